"""The panel that opens when a gap is clicked."""

from collections.abc import Callable
from dataclasses import asdict

import gradio as gr
import plotly.graph_objects as go

from nlp.spacing.explain import Explanation, explain
from nlp.spacing.rules import Mode
from nlp.ui import plots
from nlp.ui.language import both
from nlp.ui.shell import Shell
from nlp.ui.spacing.controls import Controls, open_spacer
from nlp.ui.views import live, to_view, toast_errors, view


def build(
    shell: Shell, controls: Controls, result: gr.HTML, text: gr.Textbox, prepare: Callable[[str], str] = str
) -> None:
    """`prepare` turns the box's text into what the model was given."""
    with gr.Row(elem_classes="spacing-inside"):
        with gr.Column(elem_classes="card", min_width=300):
            pushes = view("spacing-pushes")
        with gr.Column(elem_classes="card", min_width=300):
            heading = both("Why it reads both ways")
            caption = both("The probability of this space if the line ended at each character to its right.")
            gr.HTML(f'<h3>{heading}</h3><p class="note">{caption}</p>', apply_default_css=False)
            curve = gr.Plot(show_label=False, container=False)

    def look_inside(typed: str, mode: Mode, model: str | None, click: gr.EventData) -> tuple[str, go.Figure]:
        with toast_errors():
            shell.limits.check_text(typed)
            why = explain(open_spacer(shell, model), prepare(typed), int(click.index), mode)
        return to_view({**asdict(why), "ruled": click.ruled}), _context_curve(why)

    live([result.select], look_inside, [text, controls.mode, controls.model], [pushes, curve])


def _context_curve(why: Explanation) -> go.Figure:
    left, right = why.characters[: why.gap][-3:], why.characters[why.gap :]
    steps = list(range(len(right)))
    line = go.Scatter(
        x=steps,
        y=why.revealed,
        mode="lines+markers",
        line={"width": 3},
        marker={"size": 10},
        cliponaxis=False,
        text=[plots.plain("".join([*left, "│", *right[: step + 1]])) for step in steps],
        hovertemplate="%{text}<br>%{y:.1%}<extra></extra>",
    )
    ticks = {"tickvals": steps, "ticktext": list(map(plots.plain, right)), "tickfont": {"size": 22}}
    return plots.figure(
        line,
        height=230,
        xaxis={**ticks, "fixedrange": True, "zeroline": False, "range": [-0.4, len(right) - 0.6]},
        yaxis={"range": [-0.04, 1.04], "tickvals": [0, 0.5, 1], "tickformat": ".0%", "fixedrange": True},
    )
