"""The training settings as controls. A number left empty gets its default."""

from typing import Any

import gradio as gr

from nlp.core.errors import UserError
from nlp.ui.language import tr
from nlp.vectors.settings import Settings

VARIANTS = [
    (tr("Skip-gram, full softmax"), "skipgram-softmax"),
    (tr("Skip-gram, negative sampling"), "skipgram"),
    (tr("CBOW, full softmax"), "cbow-softmax"),
    (tr("CBOW, negative sampling"), "cbow"),
    ("GloVe", "glove"),
]
_TOKENIZERS = [("Okt", "okt"), ("Kiwi", "kiwi"), (tr("Words"), "words"), (tr("Syllables"), "syllables")]


def choice(choices: list, label: Any, elem_id: str | None = None, value: str | None = None) -> gr.Dropdown:
    return gr.Dropdown(
        choices, value=value or choices[0][1], label=label, filterable=False, elem_id=elem_id, min_width=280
    )


def for_watching() -> dict[str, Any]:
    controls = _tokenizing()
    with gr.Row():
        controls |= {
            "dim": gr.Slider(1, 32, 8, step=1, label=tr("Dimensions"), elem_id="vectors-dim"),
            "window": gr.Slider(1, 5, 2, step=1, label=tr("Window")),
            "negative": gr.Slider(1, 10, 3, step=1, label=tr("Noise words")),
        }
    with gr.Row():
        return controls | _schedule("vectors-watch-rate")


def for_training() -> dict[str, Any]:
    controls = _tokenizing()
    with gr.Row():
        controls |= {
            "dim": _number(tr("Dimensions")),
            "window": _number(tr("Window")),
            "negative": _number(tr("Noise words")),
            "sample": _number(tr("Subsampling")),
        }
    with gr.Row():
        return controls | _schedule("vectors-train-rate")


def settings_of(variant: str, options: dict[str, Any]) -> Settings:
    method, _, softmax = str(variant).partition("-")
    chosen = {
        name: _parsed(value) for name, value in options.items() if name not in ("tokenizer", "content_only")
    }
    analysed = options["tokenizer"] in ("okt", "kiwi")
    chosen |= {"tokenizer": options["tokenizer"], "content_only": analysed and bool(options["content_only"])}
    return Settings.choose(method=method, **chosen | ({"negative": 0} if softmax else {}))


def _tokenizing() -> dict[str, Any]:
    with gr.Row(equal_height=True):
        return {
            "tokenizer": gr.Radio(_TOKENIZERS, value="okt", label=tr("Tokenizer"), scale=2),
            "content_only": gr.Checkbox(
                True, label=tr("Content words only"), info=tr("Okt and Kiwi drop particles and endings.")
            ),
        }


def _schedule(rate_id: str) -> dict[str, Any]:
    return {
        "learning_rate": _number(tr("Learning rate"), rate_id),
        "epochs": _number(tr("Epochs")),
        "min_count": _number(tr("Minimum count")),
        "seed": _number(tr("Seed")),
    }


def _number(label: Any, elem_id: str | None = None) -> gr.Textbox:
    # Gradio's own number box cannot start empty: it shows a 0.
    return gr.Textbox(
        "", label=label, placeholder=tr("automatic"), max_lines=1, min_width=120, elem_id=elem_id
    )


def _parsed(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return float(value) if value.strip() else None
    except ValueError:
        raise UserError('"{value}" is not a number.', value=value[:30]) from None
