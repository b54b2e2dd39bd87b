"""Faults in a labelled table: texts with several labels, near-duplicates and probable wrong labels."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from nlp.classify.budget import Budget
from nlp.classify.data import Dataset
from nlp.classify.training import cross_validate
from nlp.core.duplicates import near_groups

_SURE = 0.9


@dataclass(frozen=True)
class Group:
    text: str  # Of its first row.
    lines: list[int]
    labels: dict[str, int]  # The commonest first.

    @property
    def majority(self) -> str | None:
        (label, most), *others = self.labels.items()
        return None if others and others[0][1] == most else label


@dataclass(frozen=True)
class Suspect:
    text: str
    line: int
    label: str
    suggested: str
    probability: float  # Of the suggestion, from a model that has seen neither this row nor its copies.


@dataclass(frozen=True)
class Audit:
    dataset: Dataset
    conflicts: list[Group]  # Identical texts with different labels.
    near_duplicates: list[Group]  # The largest first.
    suspects: list[Suspect]  # The surest first.

    def report(self) -> dict[str, Any]:
        return {
            "rows": len(self.dataset.texts),
            "conflicts": [{**asdict(group), "majority": group.majority} for group in self.conflicts],
            "near_duplicates": list(map(asdict, self.near_duplicates)),
            "suspects": list(map(asdict, self.suspects)),
        }

    def corrected(self) -> Iterator[list[str]]:
        """The whole table, header first, with each conflict's majority label. A tie stays as it was."""
        table = self.dataset.table
        votes = {line: group.majority for group in self.conflicts for line in group.lines}
        at = table.index(self.dataset.label_column)
        yield table.columns
        for line, row in table.numbered():
            yield [*row[:at], votes.get(line) or row[at], *row[at + 1 :]]


def audit_labels(dataset: Dataset, budget: Budget | None = None) -> Audit:
    predicted, texts, classes = cross_validate(dataset, budget), dataset.texts, dataset.classes
    chosen, sureness = predicted.choices(), predicted.probabilities.max(axis=1)
    doubted = np.flatnonzero((chosen != predicted.labels) & (sureness >= _SURE))
    suspects = [
        Suspect(
            texts[row],
            dataset.lines[row],
            classes[dataset.labels[row]],
            classes[chosen[at]],
            float(sureness[at]),
        )
        for at in doubted[np.argsort(-sureness[doubted], kind="stable")]
        for row in [predicted.rows[at]]
    ]
    identical = _groups(dataset, [unicodedata.normalize("NFC", text) for text in texts])
    conflicts = [group for group in identical if len(group.labels) > 1]
    return Audit(dataset, conflicts, _groups(dataset, near_groups(texts).tolist()), suspects)


def _groups(dataset: Dataset, keys: list[Any]) -> list[Group]:
    members = defaultdict(list)
    for row, key in enumerate(keys):
        members[key].append(row)
    return [
        Group(
            dataset.texts[rows[0]],
            [dataset.lines[row] for row in rows],
            dict(Counter(dataset.classes[dataset.labels[row]] for row in rows).most_common()),
        )
        for rows in sorted(members.values(), key=len, reverse=True)
        if len(rows) > 1
    ]
