"""Guided lessons: the TOML files in `assets/lessons`. `docs/teaching.md` describes the format."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from nlp.core.errors import UserError
from nlp.core.files import read_text
from nlp.core.paths import ASSETS


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Words(_Strict):
    en: str
    ko: str


class Option(Words):
    shows: str  # A regular expression. The option is right if the page's answer matches it.


class Step(_Strict):
    set: dict[str, str | float | bool] = {}
    look: str
    read: str
    ask: Words
    options: list[Option] = Field(min_length=2)
    expect: int  # Which option the bundled model makes right, from 1.
    why: Words

    @model_validator(mode="after")
    def expects_an_option(self) -> Self:
        if not 1 <= self.expect <= len(self.options):
            raise ValueError("expect must be the number of an option")
        return self


class Lesson(_Strict):
    tab: str
    title: Words
    steps: list[Step] = Field(min_length=1)


def read_lessons(tabs: Collection[str], folder: Path = ASSETS / "lessons") -> dict[str, Any]:
    lessons = {}
    for file in sorted(folder.glob("*.toml")):
        try:
            lesson = Lesson.model_validate(tomllib.loads(read_text(file)))
            problem = "" if lesson.tab in tabs else f"tab must be one of {', '.join(tabs)}"
        except tomllib.TOMLDecodeError as error:
            problem = str(error)
        except ValidationError as error:
            first = error.errors()[0]
            where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
            problem = f"{where}: {first['msg']}"
        if problem:
            raise UserError("The lesson {name} cannot be read: {problem}.", name=file.name, problem=problem)
        lessons[file.stem] = lesson.model_dump()
    return lessons
