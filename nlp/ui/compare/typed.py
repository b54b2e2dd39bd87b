"""The view of one input: through both models as it is typed, and on request through B's epochs."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from nlp.compare.comparer import Comparer, Progress
from nlp.compare.tasks import comparable
from nlp.core.errors import UserError
from nlp.ui.compare.controls import Controls, Files, data_set, pair
from nlp.ui.jobs import Jobs
from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.views import drawn, error_view, live, to_view, toast_errors, view


def build(shell: Shell, controls: Controls, comparer: Comparer, tab: gr.Tab) -> None:
    context = gr.Textbox(label=tr("Passage"), lines=3, max_lines=8, visible=False, elem_id="compare-context")
    text = gr.Textbox(
        label=tr("Input for both models"), max_lines=6, elem_id="compare-text", elem_classes="large"
    )
    answers = view("compare-typed", elem_id="compare-answers")
    status = view("compare-status", elem_id="compare-epochs-status")
    timeline = view("compare-epochs", elem_id="compare-epochs")
    filled_for = gr.Textbox(visible=False)  # The task whose sample the boxes were last given.
    shell.links.add("compare", text=text, passage=context, typed_for=filled_for)
    jobs = Jobs(shell)

    def fill(task: str, earlier: str) -> Any:
        with toast_errors():
            sample, passage = comparable(task).sample
        if task == earlier:
            return [gr.skip(), gr.skip(), gr.update(visible=bool(passage))]
        return [task, sample, gr.update(value=passage, visible=bool(passage))]

    def check(text: str, context: str) -> None:
        shell.limits.check_text(text)
        shell.limits.check_text(context)

    @drawn
    def answer(task: str, a: str, b: str, text: str, context: str | None) -> object:
        check(text, context or "")
        first, second = pair(shell, task, a, b)
        typed = comparer.answers(first, second, text, context or "")
        return {"task": task, "names": [first.name, second.name], "epochs": len(second.epochs()), **typed}

    def follow(
        task: str,
        a: str,
        b: str,
        choice: str,
        files: Files,
        text: str,
        context: str | None,
        request: gr.Request,
    ) -> Iterator[Any]:
        with jobs.start(request) as job:
            try:
                check(text, context or "")
                first, second = pair(shell, task, a, b)
                data, epochs = data_set(task, choice, files), []
                facts = {"task": task, "text": text, "context": context, "data": data.name, "names": [a, b]}
                for step in comparer.epochs(first, second, data, text, context or "", job.over):
                    if isinstance(step, Progress):
                        yield {status: to_view({"running": True, **vars(step)})}
                    else:
                        epochs.append({**vars(step), "estimate": vars(step.estimate)})
                        yield {timeline: to_view({**facts, "epochs": epochs})}
            except UserError as error:
                yield {timeline: error_view(error)}
            yield {status: "{}"}

    inputs = [controls.task, controls.a, controls.b, text, context]
    # Nothing is loaded for this view until it has been opened.
    opened = gr.Number(0, visible=False)
    tab.select(None, opened, opened, js="(count) => count + 1", api_visibility="private")
    controls.chosen(None, opened, opened, js="(count) => count && count + 1", api_visibility="private")
    controls.chosen(None, None, timeline, js="() => '{}'", api_visibility="private")
    filled = live([opened.change], fill, [controls.task, filled_for], [filled_for, text, context])
    filled.success(answer, inputs, answers, queue=False, show_progress="hidden", api_visibility="private")
    live([text.change, context.change], answer, inputs, answers)
    answers.submit(
        follow,
        [*controls.inputs, text, context],
        [status, timeline],
        concurrency_limit=2,
        show_progress="hidden",
        api_visibility="private",
    )
    live([status.stop, controls.chosen], jobs.stop, None, None)
