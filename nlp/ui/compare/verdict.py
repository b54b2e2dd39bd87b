"""The view of a whole data set. The browser gets every slice at once, so changing slice costs nothing."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr

from nlp.compare.comparer import Comparer, Progress
from nlp.compare.report import write_html
from nlp.compare.results import Comparison
from nlp.core.errors import UserError
from nlp.ui.compare import opening
from nlp.ui.compare.controls import Controls, Files, data_set, pair
from nlp.ui.jobs import Jobs
from nlp.ui.shell import Shell
from nlp.ui.uploads import download_path, offer_download
from nlp.ui.views import error_view, live, to_view, view


def build(shell: Shell, controls: Controls, comparer: Comparer) -> None:
    status = view("compare-status", elem_id="compare-status")
    report = view("compare", elem_id="compare-result")
    latest = gr.State()
    jobs = Jobs(shell)

    def compare(task: str, a: str, b: str, choice: str, files: Files, request: gr.Request) -> Iterator[Any]:
        with jobs.start(request) as job:
            try:
                for step in comparer.compare(
                    *pair(shell, task, a, b), data_set(task, choice, files), job.over
                ):
                    if job.replaced:
                        break
                    if not isinstance(step, Progress):
                        yield {status: "{}", report: to_view(step.as_json()), latest: step}
                        return
                    if not step.done or job.update_due():
                        yield {status: to_view({"running": True, **vars(step)})}
            except UserError as error:
                if not job.replaced:
                    yield {status: "{}", report: error_view(error)}
                    return
            yield gr.skip()  # Gradio sends a generator's last output again when it ends.

    def save(result: Comparison | None) -> Path:
        if result is None:
            raise UserError("There is no result to save yet.")
        write_html(result, path := download_path(f"compare-{result.task}.html"))
        return path

    hidden: Any = {"api_visibility": "private", "show_progress": "minimal", "show_progress_on": status}
    outputs = [status, report, latest]
    gr.on(
        [controls.chosen, report.retry],
        compare,
        controls.inputs,
        outputs,
        trigger_mode="multiple",
        concurrency_limit=4,
        **hidden,
    )
    live([status.stop], jobs.stop, None, None)
    offer_download(report.download, save, [latest])
    opening.build(shell, report)
