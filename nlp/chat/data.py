"""Pairs of a prompt and its reply, from tables and from dialogues."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from pathlib import Path

import numpy as np

from nlp.core.errors import UserError
from nlp.core.files import display_name, read_lines, read_text
from nlp.core.tables import Table, is_json_lines, is_table, read_table

Source = str | Path | Sequence[str | Path]

_PROMPT_NAMES = ("q", "prompt", "question", "input", "source", "질문")
_REPLY_NAMES = ("a", "reply", "answer", "response", "output", "target", "답변", "대답", "답")
_STRETCH = 30  # One endless dialogue is split, and resampled, in stretches of this many pairs.


@dataclass(frozen=True)
class Pair:
    prompt: str
    reply: str
    dialogue: int | None = None  # Pairs of one dialogue share turns, so they stay together.


@dataclass(frozen=True)
class Dataset:
    pairs: list[Pair]
    warnings: list[str]


def tidy(turn: str) -> str:
    return " ".join(unicodedata.normalize("NFC", turn).split())


def read(
    source: Source, prompt: str | None = None, reply: str | None = None, max_characters: int | None = None
) -> Dataset:
    """`prompt` and `reply` name a table's columns."""
    pairs: list[Pair] = []
    warnings = []
    for path in [source] if isinstance(source, str | Path) else source:
        name, before, blank = display_name(path), len(pairs), 0
        in_pairs = is_table(path) and not (is_json_lines(path) and _holds_dialogues(path))
        if in_pairs:
            dialogues = _rows(read_table(path, max_characters), prompt, reply)
        else:
            if max_characters is not None:
                read_text(path, max_characters)
            dialogues = _json_dialogues(path) if is_json_lines(path) else _text_dialogues(path)
        for turns in dialogues:
            first = len(pairs)
            for number, (said, answered) in enumerate(pairwise(map(tidy, turns))):
                if said and answered:
                    pairs.append(Pair(said, answered, None if in_pairs else first + number // _STRETCH))
                else:
                    blank += 1
        if len(pairs) == before:
            raise UserError("{name} holds no prompt with a reply after it.", name=name)
        if blank:
            warnings.append(f"{name}: left out {blank:,} pairs with an empty side.")
    return Dataset(pairs, warnings)


def groups(pairs: Sequence[Pair]) -> np.ndarray:
    """A dialogue is a group. So are a table's pairs with nearly the same prompt or nearly the same reply."""
    from nlp.core.duplicates import merged, near_groups

    numbers = np.array([-1 if pair.dialogue is None else pair.dialogue for pair in pairs])
    if loose := [pair for pair in pairs if pair.dialogue is None]:
        alike = merged(near_groups([p.prompt for p in loose]), near_groups([p.reply for p in loose]))
        numbers[numbers < 0] = alike + numbers.max() + 1
    return np.unique(numbers, return_inverse=True)[1]


def hold_out(pairs: Sequence[Pair], count: int, seed: int = 0) -> tuple[list[Pair], list[Pair]]:
    """(the rest, about `count` pairs in whole groups)."""
    from nlp.core.duplicates import held_out

    held = held_out(groups(pairs), count, seed)
    if held.all():  # Everything is alike, so no split is clean.
        held = held_out(np.arange(len(pairs)), count, seed)
    if held.all():
        raise UserError("Training needs at least two pairs.")
    return [pairs[i] for i in np.flatnonzero(~held).tolist()], [
        pairs[i] for i in np.flatnonzero(held).tolist()
    ]


def _rows(table: Table, prompt: str | None, reply: str | None) -> Iterator[list[str]]:
    names = [prompt or table.named(_PROMPT_NAMES), reply or table.named(_REPLY_NAMES)]
    wordy = (name for name in table.text_columns() if name not in names)
    first, second = (name or next(wordy, None) for name in names)
    if first is None or second is None:
        raise UserError(
            "{name} needs a column of prompts and a column of replies. Its columns are: {columns}.",
            name=table.name,
            columns=", ".join(table.columns),
        )
    places = table.index(first), table.index(second)
    return ([row[place] for place in places] for row in table)


def _text_dialogues(path: str | Path) -> Iterator[list[str]]:
    """One turn a line. An empty line ends a dialogue."""
    return (list(lines) for filled, lines in groupby(read_lines(path), lambda s: bool(s.strip())) if filled)


def _holds_dialogues(path: str | Path) -> bool:
    return any(_turns(line) is not None for line in islice(read_lines(path), 20))


def _json_dialogues(path: str | Path) -> Iterator[list[str]]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            if (turns := _turns(line)) is None:
                raise UserError(
                    'Line {line} of {name} is not a dialogue such as {{"turns": ["...", "..."]}}.',
                    line=number,
                    name=display_name(path),
                )
            yield turns


def _turns(line: str) -> list[str] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if isinstance(record, dict):
        record = next((turns for key, turns in record.items() if key.lower() == "turns"), None)
    return record if isinstance(record, list) and all(isinstance(turn, str) for turn in record) else None
