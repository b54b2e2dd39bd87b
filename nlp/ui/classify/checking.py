"""The audit of a table's labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import gradio as gr

from nlp.classify.budget import Budget
from nlp.core.errors import UserError
from nlp.core.sheets import save_rows
from nlp.core.tables import Table
from nlp.ui.classify.table import Choice, chosen_data
from nlp.ui.jobs import TRAINING, Jobs
from nlp.ui.language import tr
from nlp.ui.shell import Shell
from nlp.ui.uploads import download_path, offer_download
from nlp.ui.views import error_view, to_view, view

if TYPE_CHECKING:
    from nlp.classify.auditing import Audit

_LISTED, _LONGEST = 20, 200


def build(shell: Shell, choice: Choice) -> None:
    with gr.Accordion(tr("Check the labels"), open=False, elem_id="classify-check") as folded:
        report = view("classify-audit", elem_id="classify-audit")
    latest, jobs = gr.State(), Jobs(shell)

    def audit(table: Table | None, text: str, label: str, request: gr.Request) -> Iterator[dict]:
        from nlp.classify.auditing import audit_labels

        try:
            with jobs.start(request) as job:
                found = audit_labels(
                    chosen_data(table, text, label), Budget(shell.limits.training_seconds / 60, job.stop)
                )
        except UserError as error:
            yield {report: error_view(error)}
            return
        lists = {
            name: {
                "count": len(items),
                "first": [
                    {**each, "text": each["text"][:_LONGEST], "lines": each.get("lines", [])[:5]}
                    for each in items[:_LISTED]
                ],
            }
            for name, items in found.report().items()
            if name != "rows"
        }
        yield {report: to_view(lists), latest: found}

    def corrected(found: "Audit | None") -> Path:
        if found is None:
            raise UserError("There is no result to save yet.")
        path = download_path(f"{Path(found.dataset.table.name).stem}-corrected.csv")
        save_rows(path, found.corrected(), "utf-8-sig")
        return path

    folded.expand(audit, choice.inputs[:3], [report, latest], **TRAINING)
    for changed in (choice.replaced, choice.text.input, choice.label.input):
        changed(lambda: gr.update(open=False), None, folded, queue=False, api_visibility="private")
    offer_download(report.download, corrected, [latest])
