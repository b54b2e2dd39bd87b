"""The view in which a small model learns step by step."""

from typing import TYPE_CHECKING, Any

import gradio as gr

from nlp.ui.language import tr
from nlp.ui.requests import Request, unexpected
from nlp.ui.shell import Shell
from nlp.ui.vectors import fields
from nlp.ui.views import drawn, live, to_view, view
from nlp.vectors.presets import preset

if TYPE_CHECKING:
    from nlp.ui.vectors.frames import Lesson

_PRESETS = [
    (tr("18 restaurant reviews"), "restaurant"),
    (tr("40 film reviews"), "film"),
    (tr("60 shopping reviews"), "shopping"),
    (tr("Pairs: eat, drink, ride"), "pairs"),
    (tr("Pairs: king and queen"), "royal"),
]
# Choosing one's own text unfolds its box.
_UNFOLD = """(name) => name === "own" ? { __type__: "update", open: true } : { __type__: "update" }"""
_FOCUS = """(name) => {
    if (name === "own") setTimeout(() => document.querySelector("#vectors-text textarea")?.focus(), 300);
}"""


class Moment(Request):
    lesson: dict[str, Any]  # The values of the view's controls.
    steps: list[int] = []  # noqa: RUF012 (One for each run. pydantic copies defaults.)
    word: int = 0


def build(shell: Shell) -> None:
    def open_lesson(request: dict[str, Any]) -> "Lesson":
        from nlp.ui.vectors.frames import lesson

        if request.keys() != controls.keys():
            raise unexpected()
        shell.limits.check_text(request["text"])
        options = {name: value for name, value in request.items() if name not in ("text", "first", "second")}
        variants = [request["first"], request["second"]][: 1 + (request["second"] != "none")]
        return lesson(request["text"], tuple(fields.settings_of(variant, options) for variant in variants))

    @drawn
    def check(*values: Any) -> object:
        """The view is handed the request, and fetches the frames, which are large, by itself."""
        request = dict(zip(controls, values, strict=True))
        open_lesson(request)
        return request

    @drawn
    def overview(data: object) -> object:
        return open_lesson(Moment.read(data).lesson).overview()

    @drawn
    def step(data: object) -> object:
        moment = Moment.read(data)
        lesson = open_lesson(moment.lesson)
        return [lesson.step(index, at) for index, at in enumerate(moment.steps[: len(lesson.runs)])]

    @drawn
    def feed(data: object) -> object:
        moment = Moment.read(data)
        lesson = open_lesson(moment.lesson)
        return [
            lesson.feed(index, at, moment.word) for index, at in enumerate(moment.steps[: len(lesson.runs)])
        ]

    with gr.Row(elem_classes="vectors-choices"):
        example = fields.choice([*_PRESETS, (tr("Your own text"), "own")], tr("Text"), "vectors-preset")
        first = fields.choice(fields.VARIANTS, tr("Method"), "vectors-first")
        second = fields.choice(
            [(tr("Nothing"), "none"), *fields.VARIANTS], tr("Side by side with"), "vectors-second"
        )
    stage = view("vectors-watch", server_functions=[overview, step, feed], elem_id="vectors-watch")
    with gr.Accordion(
        tr("Your own text, and settings"), open=False, elem_id="vectors-watch-settings"
    ) as folded:
        text = gr.Textbox(
            preset("restaurant").text,
            label=tr("A sentence a line, or pairs such as eat|apple and drink^juice|apple"),
            lines=5,
            max_lines=8,
            elem_id="vectors-text",
        )
        controls = {"text": text, "first": first, "second": second, **fields.for_watching()}

    opening = {name: control.value for name, control in controls.items()}
    stage.value = to_view(opening)
    live([control.change for control in controls.values()], check, list(controls.values()), stage)
    presets = {name: preset(name).text for _, name in _PRESETS}
    shell.links.add("vectors", **controls)
    shell.links.name_values("vectors", "text", presets)
    texts = to_view(presets)
    fill = f"(name, typed) => ({texts})[name] ?? typed"
    name_of = f"(typed) => Object.entries({texts}).find(([, text]) => text === typed)?.[0] ?? 'own'"
    example.input(None, [example, text], text, js=fill, api_visibility="private")
    unfolded = example.input(None, example, folded, js=_UNFOLD, api_visibility="private")
    unfolded.then(None, example, js=_FOCUS, api_visibility="private")
    text.change(None, text, example, js=name_of, api_visibility="private")

    def warm_up() -> None:
        """Importing torch takes longer than training, so it is done while the visitor is on another tab."""
        open_lesson(opening)

    live([shell.blocks.load], warm_up, None, None)
