"""What the page's scripts send to the server. Anyone can send anything, so its shape is checked."""

from typing import Self

from pydantic import BaseModel, ValidationError

from nlp.core.errors import UserError


class Request(BaseModel):
    @classmethod
    def read(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError:
            raise unexpected() from None


def unexpected() -> UserError:
    return UserError("The request is not one that this page makes.")
