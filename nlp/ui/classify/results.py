"""A finished run: its scores, its mistakes, its threshold, and what can be taken home."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import gradio as gr
import numpy as np
import plotly.graph_objects as go

from nlp.classify.bulk import predict_table
from nlp.classify.metrics import Scores
from nlp.classify.predict import shown
from nlp.core.errors import UserError
from nlp.core.sheets import save_rows
from nlp.ui import plots
from nlp.ui.classify import checking
from nlp.ui.classify.table import MOST_CLASSES, Choice
from nlp.ui.classify.train import Run, Training
from nlp.ui.language import both, say, tr
from nlp.ui.shell import Shell
from nlp.ui.uploads import download_path, offer_download, taken, uploaded_table
from nlp.ui.views import drawn, live, to_view, view

_EXAMPLES, _LONGEST_EXAMPLE = 30, 300


def build(shell: Shell, choice: Choice, training: Training) -> None:
    run = training.run
    with gr.Column(visible=False, elem_id="classify-run") as panel:
        scores = view("classify-scores", elem_id="classify-scores")
        with gr.Row():
            with gr.Column(elem_classes="card", min_width=320):
                gr.HTML(f"<h3>{both('Precision against recall')}</h3>", apply_default_css=False)
                curve = gr.Plot(show_label=False, container=False, elem_id="classify-curve")
                with gr.Row():
                    target = gr.Dropdown([], label=tr("Class"), allow_custom_value=True, min_width=110)
                    threshold = gr.Slider(
                        0.01,
                        0.99,
                        0.5,
                        step=0.01,
                        label=tr("Threshold"),
                        scale=2,
                        elem_id="classify-threshold",
                    )
            with gr.Column(min_width=320):
                text = gr.Textbox(label=tr("Try the new model"), max_lines=4, elem_id="classify-try")
                tried = view("classify", elem_id="classify-tried")
        with gr.Row(equal_height=True):
            model = gr.Button(tr("Download the model"), elem_id="classify-save-model")
            held = gr.Button(tr("Download the held-out predictions"), elem_id="classify-save-held")
            upload = gr.UploadButton(tr("Label another table"), elem_id="classify-label-file")
    checking.build(shell, choice)

    def present(current: Run | None) -> Any:
        if current is None:
            return gr.skip()
        classes, sample = current.predicted.classes, current.dataset.texts[current.predicted.rows[0]]
        return (
            gr.update(visible=True),
            gr.update(choices=classes, value=classes[1]),
            0.5,
            sample[:_LONGEST_EXAMPLE],
        )

    def draw(current: Run | None, name: str, language: str) -> Any:
        if current is None or name not in current.predicted.classes:
            return gr.skip()
        place = current.predicted.classes.index(name)
        found = current.predicted.scores(current.threshold, place)
        return to_view(_scores(current, found, place)), _curve(current, found, place, language)

    def move(current: Run | None, name: str, language: str, value: float) -> Any:
        if current:
            current.threshold = value
        return draw(current, name, language)

    def open_cell(current: Run | None, name: str, language: str, click: gr.EventData) -> Any:
        if current:
            current.cell = int(click.true), int(click.chosen)
        return draw(current, name, language)

    @drawn
    def predict(current: Run | None, typed: str) -> object:
        shell.limits.check_text(typed)
        return shown(_required(current).classifier, typed)

    def held_out(current: Run | None, name: str) -> Path:
        found = _required(current)
        dataset, predicted = found.dataset, found.predicted
        place = predicted.classes.index(name) if name in predicted.classes else 1
        chosen = predicted.choices(found.threshold, place)
        rows = [
            [str(dataset.lines[row]), dataset.texts[row], *(predicted.classes[n] for n in (true, guess))]
            + [f"{chance:.4f}" for chance in chances]
            for row, true, guess, chances in zip(
                predicted.rows, predicted.labels, chosen, predicted.probabilities, strict=True
            )
        ]
        header = ["line", "text", "label", "predicted", *(f"p_{each}" for each in predicted.classes)]
        save_rows(path := download_path("held-out.csv"), [header, *rows], "utf-8-sig")
        return path

    def label_file(current: Run | None, file: str | None) -> Path:
        with taken(file) as path:
            table, classifier = uploaded_table(path, shell.limits), _required(current).classifier
            rows = predict_table(classifier, table, probabilities=True, every_column=True)
            save_rows(out := download_path(f"{path.stem}-labelled.csv"), rows, "utf-8-sig")
        return out

    inputs, outputs = [run, target, shell.language], [scores, curve]
    presented = live([training.finished], present, run, [panel, target, threshold, text])
    quiet: Any = {"queue": False, "show_progress": "hidden", "api_visibility": "private"}
    presented.success(draw, inputs, outputs, **quiet)
    presented.success(predict, [run, text], tried, **quiet)
    choice.replaced(lambda: (gr.update(visible=False), None), None, [panel, run], **quiet)
    live([target.input, shell.language.change], draw, inputs, outputs)
    live([threshold.input], move, [*inputs, threshold], outputs)
    live([scores.select], open_cell, inputs, outputs)
    live([text.change], predict, [run, text], tried)
    offer_download(model.click, lambda current: _required(current).archive, [run])
    offer_download(held.click, held_out, [run, target])
    offer_download(upload.upload, label_file, [run, upload])


def _required(run: Run | None) -> Run:
    if run is None:
        raise UserError("That run is no longer on the server. Train it again.")
    return run


def _scores(run: Run, scores: Scores, target: int) -> dict[str, Any]:
    predicted, dataset = run.predicted, run.dataset
    chosen = predicted.choices(run.threshold, target)
    confusion = np.array(scores.confusion)
    largest = np.sort(np.argsort(-confusion.sum(axis=1), kind="stable")[:MOST_CLASSES])
    mistakes = (confusion - np.diag(confusion.diagonal()))[np.ix_(largest, largest)]
    true, guess = run.cell or largest[list(np.unravel_index(mistakes.argmax(), mistakes.shape))].tolist()
    inside = np.flatnonzero((predicted.labels == true) & (chosen == guess))
    surest = sorted(inside, key=lambda at: -predicted.probabilities[at, guess])[:_EXAMPLES]
    return {
        **scores.headline(),
        "total": len(dataset.texts),
        "classes": [{**asdict(scores.classes[place]), "place": place} for place in largest.tolist()],
        "confusion": confusion[np.ix_(largest, largest)].tolist(),
        "cell": {"true": true, "chosen": guess, "count": len(inside)},
        "texts": [
            [dataset.texts[predicted.rows[at]][:_LONGEST_EXAMPLE], float(predicted.probabilities[at, guess])]
            for at in surest
        ],
    }


def _curve(run: Run, scores: Scores, target: int, language: str) -> go.Figure:
    steps = np.arange(1, 100) / 100
    precision, recall = run.predicted.curve(target, steps)
    now = scores.classes[target]
    words = say(language, "Threshold"), say(language, "Precision"), say(language, "Recall")
    tip = f"{words[1]} %{{y:.1%}}<br>{words[2]} %{{x:.1%}}<extra></extra>"
    line = go.Scatter(
        x=recall, y=precision, text=steps, line={"width": 3}, hovertemplate=f"{words[0]} %{{text}}<br>{tip}"
    )
    dot = go.Scatter(
        x=[now.recall], y=[now.precision], mode="markers", marker={"size": 15}, hovertemplate=tip
    )
    axis = {"range": [-0.03, 1.04], "tickformat": ".0%", "fixedrange": True}
    return plots.figure(
        line,
        dot,
        height=270,
        showlegend=False,
        xaxis={**axis, "title": words[2]},
        yaxis={**axis, "title": words[1]},
    )
