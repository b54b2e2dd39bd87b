"""The `/classify` endpoint."""

from dataclasses import asdict
from typing import Any

from nlp import classify as task
from nlp.ui.endpoints import endpoint
from nlp.ui.shell import Shell


def build(shell: Shell) -> None:
    @shell.host.on_gpu
    def classify(text: str, model: str = "classify") -> dict[str, Any]:
        """Classify a text. The bundled model says whether a Korean review is negative (0) or positive (1).

        Returns the `label`, the `probabilities`, and each character's `contributions` to the `score`.
        """
        shell.limits.check_text(text)
        return asdict(shell.library.open("classify", task.load, model).predict(text))

    endpoint(shell, "classify", classify)
