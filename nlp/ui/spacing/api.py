"""The `/spacing` endpoint."""

from typing import Any

from nlp.spacing.rules import Mode
from nlp.ui.endpoints import endpoint
from nlp.ui.shell import Shell
from nlp.ui.spacing.controls import open_spacer, word_list


def build(shell: Shell) -> None:
    @shell.host.on_gpu
    def spacing(
        text: str, mode: Mode = "fix", threshold: float = 0.5, words: str = "", model: str = "spacing"
    ) -> dict[str, Any]:
        """Restore Korean word spacing.

        Returns the spaced `text` and, for each character other than white space, the probability of a
        space before it. `words` holds spellings that always win, one a line.
        """
        shell.limits.check_text(text)
        result = open_spacer(shell, model).apply(
            text, mode, threshold=threshold, words=word_list(shell, words)
        )
        return {"text": result.text, "probabilities": result.probabilities}

    endpoint(shell, "spacing", spacing)
