"""The `/qa` endpoint."""

from typing import Any

from nlp.ui.endpoints import endpoint
from nlp.ui.qa.models import read
from nlp.ui.shell import Shell


def build(shell: Shell) -> None:
    @shell.host.on_gpu
    def qa(question: str, passage: str, top: int = 5, model: str = "qa") -> dict[str, Any]:
        """Find the answer to a question in a passage.

        Returns the `answer`, its `start` and `end` in code points, its `confidence` and the `runners_up`.
        `found` is false if the passage does not seem to hold the answer.
        """
        return read(shell, question, passage, model, top).as_json()

    endpoint(shell, "qa", qa)
