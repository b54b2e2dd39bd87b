"""Labelled texts from a table, and their split into folds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from nlp.core.errors import Notice, UserError
from nlp.core.tables import Table

FOLDS = 5

_TEXT_NAMES = ("text", "document", "review", "sentence", "content", "리뷰", "텍스트", "내용", "문장", "본문")
_LABEL_NAMES = ("label", "target", "class", "category", "sentiment", "라벨", "레이블", "분류", "감정", "평점")
_SAMPLE_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    text_column: str
    label_column: str
    classes: list[str]
    texts: list[str]
    labels: np.ndarray  # Places in `classes`.
    lines: list[int]  # Where each example stands in the file.
    warnings: list[Notice]


def text_column(table: Table, chosen: str | None = None, likely: Sequence[str] = ()) -> str:
    name = chosen or table.named([*likely, *_TEXT_NAMES])
    if not name and not table.text_columns():
        raise UserError(
            "No column of {name} holds words. Its columns are: {columns}.",
            name=table.name,
            columns=", ".join(table.columns),
        )
    name = name or table.text_column()
    return table.columns[table.index(name)]


def label_column(table: Table, text: str, chosen: str | None = None) -> str:
    """One with a usual name, or else the one that is filled with the fewest different values."""
    if name := chosen or table.named(name for name in _LABEL_NAMES if table.named([name]) != text):
        return table.columns[table.index(name)]
    sample, candidates = list(islice(table, _SAMPLE_ROWS)), []
    for index, column in enumerate(table.columns):
        filled = [row[index] for row in sample if row[index]]
        kinds = len(set(filled))
        if column != text and kinds < len(filled) > len(sample) / 2:
            candidates.append((kinds == 1, kinds, -index, column))
    if not candidates:
        raise UserError(
            "No column of {name} looks like labels. Its columns are: {columns}. Choose the label column.",
            name=table.name,
            columns=", ".join(table.columns),
        )
    return min(candidates)[-1]


def label_key(label: str) -> str:
    """Spellings of one label: Spam and spam, 1 and 1.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", label).casefold())


def read(table: Table, text: str | None = None, label: str | None = None) -> Dataset:
    """`text` and `label` name columns. Those that are not named are guessed."""
    text = text_column(table, text)
    label = label_column(table, text, label)
    if text == label:
        raise UserError('"{column}" cannot be both the text and the label.', column=text)
    at_text, at_label = table.index(text), table.index(label)
    rows = [(line, row[at_text], row[at_label]) for line, row in table.numbered()]
    unlabelled = [row[0] for row in rows if not row[2]]
    empty = [row[0] for row in rows if row[2] and not row[1]]
    if not (rows := [row for row in rows if row[1] and row[2]]):
        raise UserError(
            '{name} has no row with both a text in "{text}" and a label in "{label}".',
            name=table.name,
            text=text,
            label=label,
        )
    lines, texts, written = map(list, zip(*rows, strict=True))
    spellings: dict[str, str] = {}
    for spelling, _ in Counter(written).most_common():
        spellings.setdefault(label_key(spelling), unicodedata.normalize("NFC", spelling))
    keys = sorted(
        spellings, key=lambda key: (0, int(key), "") if re.fullmatch(r"-?\d{1,18}", key) else (1, 0, key)
    )
    places = {key: place for place, key in enumerate(keys)}
    numbers = {spelling: places[label_key(spelling)] for spelling in set(written)}

    warnings = []
    if unlabelled:
        warnings.append(
            Notice("Rows without a label are left out: {count:,} (line {lines}).", **_some(unlabelled))
        )
    if empty:
        warnings.append(
            Notice("Rows with an empty text are left out: {count:,} (line {lines}).", **_some(empty))
        )
    labels = np.array([numbers[spelling] for spelling in written])
    if lone := np.flatnonzero(np.bincount(labels)[labels] == 1).tolist():
        warnings.append(
            Notice(
                "Classes with a single example: {count:,} (line {lines}). Check their spelling.",
                **_some([lines[row] for row in lone]),
            )
        )
    return Dataset(table, text, label, [spellings[key] for key in keys], texts, labels, lines, warnings)


def require_classes(dataset: Dataset) -> None:
    counts = np.bincount(dataset.labels)
    if len(counts) == 1:
        raise UserError(
            'The column "{column}" holds one class only ({label}). A classifier needs two or more.',
            column=dataset.label_column,
            label=dataset.classes[0][:50],
        )
    if (counts == 1).sum() > len(dataset.labels) / 2:
        raise UserError(
            'Most rows of the column "{column}" have a label of their own. A class needs several examples.',
            column=dataset.label_column,
        )


def deal(texts: Sequence[str], labels: np.ndarray, seed: int, folds: int = FOLDS) -> np.ndarray:
    """A fold for each example. Each class is dealt out evenly, and copies of a text stay together."""
    from nlp.core.duplicates import same_groups

    _, firsts, groups = np.unique(same_groups(texts), return_index=True, return_inverse=True)
    if len(firsts) < 3:
        raise UserError("Training needs at least three different texts.")
    order = np.lexsort([np.random.default_rng(seed).random(len(firsts)), labels[firsts]])
    return (np.argsort(order) % folds)[groups]


def _some(lines: list[int]) -> dict[str, object]:
    return {"count": len(lines), "lines": ", ".join(map(str, lines[:5])) + ", …" * (len(lines) > 5)}
