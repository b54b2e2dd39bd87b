"""Small corpora written for watching a model learn."""

import tomllib
from dataclasses import dataclass
from functools import cache

from nlp.core.paths import ASSETS

NAMES = ("restaurant", "film", "shopping", "pairs", "royal")


@dataclass(frozen=True)
class Preset:
    text: str
    tokens: str | None  # Okt's content words for each line. Pairs have none.
    groups: dict[str, list[str]]  # Words that ought to end up together.
    korean: dict[str, str]  # Each group's name in Korean.


@cache
def preset(name: str) -> Preset:
    file = tomllib.loads((ASSETS / "examples" / "vectors" / f"{name}.toml").read_text(encoding="utf-8"))
    groups = {group: words.split() for group, words in file["groups"].items()}
    return Preset(file["text"].strip(), file.get("tokens"), groups, file["korean"])


def matching(text: str) -> Preset | None:
    return next((each for each in map(preset, NAMES) if each.text == text.strip()), None)
