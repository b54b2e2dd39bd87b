"""What the tab's scripts send to the server. Anyone can send anything, so its shape is checked."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from nlp.core.errors import UserError


class Request(BaseModel):
    @classmethod
    def read(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError:
            raise unexpected() from None


class Question(Request):
    model: str
    kind: Literal["neighbours", "atlas", "analogy", "odd", "axis"]
    words: list[str]
    method: Literal["pca", "tsne"] = "pca"
    dimensions: Literal[2, 3] = 2


class Moment(Request):
    lesson: dict[str, Any]  # The values of the view's controls.
    steps: list[int] = []  # One for each run.
    word: int = 0


def unexpected() -> UserError:
    return UserError("The request is not one that this page makes.")
