"""The `/compare` endpoint."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nlp.compare.checkpoints import Checkpoint
from nlp.compare.comparer import Comparer
from nlp.compare.data import probe, read_data
from nlp.compare.results import Comparison
from nlp.compare.rounding import SUFFIX
from nlp.compare.tasks import TASKS
from nlp.core.errors import UserError
from nlp.core.limits import MEGABYTE
from nlp.ui.endpoints import endpoint
from nlp.ui.shell import Shell


def build(shell: Shell, comparer: Comparer) -> None:
    def listed(name: str) -> Checkpoint:
        for task in TASKS:
            if name in (task + SUFFIX, *shell.library.names(task)):
                return shell.library.checkpoint(task, name)
        raise UserError('There is no model "{name}" in the list.', name=name[:100])

    def compare(a: str, b: str, data: str = "", text: str = "", context: str = "") -> dict[str, Any]:
        """Say whether model B is better than model A. Both are names from the page's lists.

        `data` is the content of a data file; without it, the task's probe set is used. Returns `difference`
        (B minus A on the main metric), its 95% `interval`, the `verdict`, slices and changed examples.
        `text` is one more input to show through both models, and `context` a question's passage.
        """
        deadline = time.monotonic() + shell.limits.training_seconds
        shell.limits.check_text(text)
        shell.limits.check_text(context)
        first, second = listed(a), listed(b)
        typed = comparer.answers(first, second, text, context) if text else None
        with TemporaryDirectory() as folder:
            (file := Path(folder, "data")).write_text(data, "utf-8", errors="replace")
            shell.limits.check_upload(file)
            limit = shell.limits.upload_megabytes * MEGABYTE
            examples = read_data(first.task, [file], limit) if data else probe(first.task)
        *_, result = comparer.compare(first, second, examples, lambda: time.monotonic() > deadline)
        assert isinstance(result, Comparison)
        return replace(result, typed=typed).as_json()

    endpoint(shell, "compare", compare)
