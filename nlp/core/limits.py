"""How much the page and the HTTP API accept. Only a question's limit holds in the CLI and Python too."""

import os
import re
from dataclasses import dataclass, fields
from pathlib import Path

from nlp.core.errors import UserError

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    text_characters: int = 20_000
    question_characters: int = 500
    upload_megabytes: int = 20
    checkpoint_megabytes: int = 1_000
    training_seconds: int = 120

    @classmethod
    def from_environment(cls) -> "Limits":
        """The owner sets a limit with a variable such as MALNUN_TEXT_CHARACTERS, which suits a Space too."""
        chosen = {}
        for field in fields(cls):
            variable = f"MALNUN_{field.name.upper()}"
            value = os.environ.get(variable, str(field.default))
            if not value.isdecimal() or int(value) == 0:
                raise UserError(
                    '{variable} must be a whole number above 0, not "{value}".',
                    variable=variable,
                    value=value,
                )
            chosen[field.name] = int(value)
        return cls(**chosen)

    def check_text(self, text: str) -> None:
        _check_length(text, self.text_characters)

    def check_question(self, question: str) -> None:
        _check_length(question, self.question_characters)

    def check_upload(self, path: Path) -> None:
        _check_size(path, self.upload_megabytes)

    def check_checkpoint(self, path: Path) -> None:
        _check_size(path, self.checkpoint_megabytes)


def _check_length(text: str, limit: int) -> None:
    if not isinstance(text, str):
        raise UserError("The input must be a string.")
    if len(text) > limit:
        raise UserError(
            "The text has {count:,} characters, and the limit is {limit:,}.", count=len(text), limit=limit
        )
    if re.search("[\ud800-\udfff]", text):
        raise UserError("The text is not valid Unicode: it holds half of a character.")


def _check_size(path: Path, megabytes: int) -> None:
    if path.stat().st_size > megabytes * MEGABYTE:
        raise UserError("{name} is larger than the limit of {limit:,} MB.", name=path.name, limit=megabytes)
