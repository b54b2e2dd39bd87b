"""The view for asking what a model has learned."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.responses import FileResponse
from starlette.routing import Route

from nlp import vectors
from nlp.core.errors import UserError
from nlp.core.paths import ASSETS
from nlp.ui.language import both, tr
from nlp.ui.picker import model_picker
from nlp.ui.shell import Shell
from nlp.ui.vectors import train
from nlp.ui.vectors.answers import MOST_WORDS, Question, answer
from nlp.ui.vectors.models import Models
from nlp.ui.views import ASSETS_URL, drawn, live, note, view
from nlp.vectors.predict import UnknownWord, WordVectors


def build(shell: Shell, models: Models) -> None:
    @drawn
    def describe(name: str | None, word: str = "") -> object:
        model = models.open(name)
        words, dim = model.vectors.shape
        return {
            "model": name or "vectors",
            "words": words,
            "dim": dim,
            "examples": _examples(model),
            "word": word,
        }

    @drawn
    def ask(data: object) -> object:
        question = Question.read(data)
        check_words(shell, question.words)
        try:
            return answer(models.open(question.model), question)
        except UnknownWord as error:
            return {"unknown": error.values["word"], "suggestions": error.suggestions}

    explorer = view("vectors-explore", describe(None), server_functions=[ask], elem_id="vectors-explore")
    with gr.Accordion(tr("Train on your own text"), open=False, elem_id="vectors-train"):
        trained = train.build(shell, models)
    with gr.Accordion(tr("Model"), open=False, elem_id="vectors-models"):
        picker = model_picker(shell, "vectors", vectors.load)
        note(both("The owner can also open word2vec text or binary files and GloVe text files."))
    word = gr.Textbox(visible="hidden", elem_id="vectors-word")  # Another tab sets it to open a word here.
    live([picker.change, word.change], describe, [picker, word], explorer)
    shell.links.add("vectors", model=picker)
    live([trained.change], describe, trained, explorer)

    # Gradio's plot reports neither clicks nor zooming, so the map uses the script that Plotly ships.
    plotly = find_spec("plotly")
    assert plotly and plotly.origin
    script = Path(plotly.origin).with_name("package_data") / "plotly.min.js"
    shell.routes.append(Route(f"/{ASSETS_URL}/plotly.min.js", lambda _: FileResponse(script)))


def check_words(shell: Shell, words: list[str]) -> list[str]:
    if len(words) > MOST_WORDS:
        raise UserError("At most {limit} words can be asked about at once.", limit=MOST_WORDS)
    for word in words:
        shell.limits.check_question(word)
    return words


def _examples(model: WordVectors) -> dict[str, Any]:
    """The written examples that this model has the words for, or else some of its own words."""
    written = json.loads((ASSETS / "examples" / "vectors" / "questions.json").read_text(encoding="utf-8"))
    own = model.words[:12]
    made = {
        "neighbours": [[word] for word in own[:6]],
        "analogy": [own[:3]],
        "odd": [own[:4]],
        "axis": [own[:2]],
    }
    usable = {
        kind: [words for words in written[kind] if all(word in model for word in words)] for kind in made
    }
    return {kind: usable[kind] or made[kind] for kind in made}
