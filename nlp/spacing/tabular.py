"""Spacing one column of a table. Ids, labels and the header stay as they are."""

from collections.abc import Callable, Iterator
from itertools import islice

from nlp.core.tables import Table

_BLOCK_ROWS = 2_000


def spaced_rows(table: Table, column: str, space: Callable[[str], str]) -> Iterator[list[str]]:
    """The header, then every row. `space` must keep a text's line breaks."""
    at, rows = table.index(column), iter(table)
    yield table.columns
    while block := list(islice(rows, _BLOCK_ROWS)):
        lines = iter(space("\n".join(row[at] for row in block)).split("\n"))
        for row in block:
            yield [*row[:at], "\n".join(islice(lines, row[at].count("\n") + 1)), *row[at + 1 :]]
