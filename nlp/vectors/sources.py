"""Lines of text from the files that a user names."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from nlp.core.files import read_lines, read_text
from nlp.core.tables import is_table, read_table


def read_files(
    files: Iterable[str | Path], column: str | None = None, max_characters: int | None = None
) -> Iterator[str]:
    """A text file's lines, or the cells of a table's column: the named one, or else the wordiest."""
    for file in files:
        if is_table(file) or column:
            yield from read_table(file, max_characters).column(column)
        elif max_characters is None:
            yield from read_lines(file)
        else:
            yield from read_text(file, max_characters).splitlines()
