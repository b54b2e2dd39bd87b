"""The view in which the answer follows the question, and can be opened up."""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import gradio as gr
import numpy as np

from nlp.core.errors import UserError
from nlp.core.paths import ASSETS
from nlp.qa import explain, metrics
from nlp.qa.diagnosis import diagnose
from nlp.qa.predict import Reading
from nlp.ui.language import tr
from nlp.ui.qa.models import open_reader, read
from nlp.ui.shell import Shell
from nlp.ui.views import drawn, example_buttons, live, to_view, view

_SHOWN_FROM = 0.001  # Smaller probabilities would not be seen, and most of a passage has them.


@dataclass(frozen=True)
class Boxes:
    question: gr.Textbox
    passage: gr.Textbox


def build(shell: Shell, model: gr.Dropdown, opened: Sequence[Any]) -> Boxes:
    examples = json.loads((ASSETS / "examples" / "qa" / "passages.json").read_text("utf-8"))
    suggested = {example["passage"]: example["questions"] for example in examples}

    with gr.Row(elem_classes="qa-inputs"):
        with gr.Column(scale=3, min_width=320) as left:
            passage = gr.Textbox(
                examples[0]["passage"], label=tr("Passage"), lines=5, max_lines=5, elem_id="qa-passage"
            )
        with gr.Column(scale=2, min_width=320):
            question = gr.Textbox(
                examples[0]["questions"][0], label=tr("Question"), elem_id="qa-question", elem_classes="large"
            )
            suggestions = view("qa-suggestions", to_view(examples[0]["questions"]))
    with left:
        buttons = {each["title"]: [each["questions"][0], each["passage"]] for each in examples}
        example_buttons(buttons, [question, passage])
    result = view("qa", to_view({}), elem_id="qa-result", server_functions=_lenses(shell))

    @drawn
    @shell.host.on_gpu
    def answer(asked: str, told: str, name: str | None) -> object:
        return {**_shown(read(shell, asked, told, name)), "model": name}

    inputs = [question, passage, model]
    live([*opened, question.change, passage.change, model.change], answer, inputs, result)
    live([passage.change], lambda text: to_view(suggested.get(text, [])), passage, suggestions)

    def take(click: gr.EventData) -> str:
        return str(click.question)

    live([suggestions.select], take, None, question)
    shell.links.name_values("qa", "passage", {each["title"]: each["passage"] for each in examples})
    return Boxes(question, passage)


def _shown(reading: Reading) -> dict[str, Any]:
    def visible(probabilities: np.ndarray) -> dict[int, float]:
        return {
            i: round(float(probabilities[i]), 4)
            for i in np.flatnonzero(probabilities >= _SHOWN_FROM).tolist()
        }

    tokens = reading.tokens
    return {
        "question": reading.question,
        "passage": reading.passage,
        "answers": list(map(asdict, reading.answers)),
        "found": reading.found,
        "calibrated": reading.calibrated,
        "questionTokens": reading.question_tokens.labels,
        "tokens": {"labels": tokens.labels, "starts": tokens.starts.tolist(), "ends": tokens.ends.tolist()},
        "windows": reading.windows,
        "startChances": visible(reading.decoded.starts),
        "endChances": visible(reading.decoded.ends),
    }


def _lenses(shell: Shell) -> list[Callable[..., str]]:
    """What the panel asks the server for when a lens is opened. Each takes one JSON object."""

    def texts(request: object, *names: str) -> list[str]:
        values = [request.get(name) if isinstance(request, dict) else None for name in names]
        if not all(isinstance(value, str) for value in values):
            raise UserError("The input must be a string.")
        return [str(value) for value in values]

    @drawn
    @shell.host.on_gpu
    def attention(request: object) -> object:
        question, passage, model = texts(request, "question", "passage", "model")
        reading = read(shell, question, passage, model)
        found = explain.attention(open_reader(shell, model), reading)
        packed = base64.b64encode((found.weights * 65_535).round().astype("<u2").tobytes()).decode()
        return {"words": found.words, "window": found.window, "shape": found.weights.shape, "weights": packed}

    @drawn
    @shell.host.on_gpu
    def omissions(request: object) -> object:
        question, passage, model = texts(request, "question", "passage", "model")
        reading = read(shell, question, passage, model)
        return asdict(explain.omissions(open_reader(shell, model), reading))

    @drawn
    def score(request: object) -> object:
        predicted, right = texts(request, "predicted", "right")
        shell.limits.check_text(predicted)
        shell.limits.check_question(right)
        result = metrics.score(predicted, [right])
        return {**asdict(result), "exact": result.exact}

    @drawn
    @shell.host.on_gpu
    def diagnosis(request: object) -> object:
        question, passage, model, right = texts(request, "question", "passage", "model", "right")
        shell.limits.check_question(right)
        reading = read(shell, question, passage, model)
        return asdict(diagnose(open_reader(shell, model), reading, right))

    return [attention, omissions, score, diagnosis]
