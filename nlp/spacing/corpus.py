"""Correctly spaced lines from plain text, `character<TAB>label` rows, or a table's wordiest column."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import regex

from nlp.core.errors import UserError
from nlp.core.files import display_name, read_lines, read_text
from nlp.core.tables import is_table, is_workbook, read_table

# A spreadsheet may have changed the tab to a comma or a semicolon, and added quotes.
_CHARACTER = r"""(?|"(")""|"(\X)"|(\X))[\t,;] *"""
_ROW = regex.compile(_CHARACTER + r""""?([01BIbi])(?:\.0)?"?\s*""")
_LIKE_A_ROW = regex.compile(_CHARACTER + r"[^\s\p{Hangul}]*\s*")
_ROWS_TO_RECOGNISE = 50


def read_sentences(path: str | Path, max_characters: int | None = None) -> Iterator[str]:
    """In a labelled file, 1 or B means a space before the character, and a blank line ends a sentence."""
    if not is_workbook(path):
        if max_characters is not None:
            read_text(path, max_characters)
        lines = read_lines(path)
        head = list(islice(lines, _ROWS_TO_RECOGNISE))
        rows = [line for line in head if line.strip()]
        if 2 * sum(_LIKE_A_ROW.fullmatch(row) is not None for row in rows) > len(rows):
            return _labelled_sentences(chain(head, lines), display_name(path))
        if not is_table(path):
            return (line for line in chain(head, lines) if line.strip())
    cells = read_table(path, max_characters).column()
    return (line for cell in cells for line in cell.splitlines() if line.strip())


def _labelled_sentences(lines: Iterator[str], name: str) -> Iterator[str]:
    pieces: list[str] = []
    started = False
    for number, line in enumerate(chain(lines, [""]), 1):
        if row := _ROW.fullmatch(line):
            started = True
            pieces.append(" " + row[1] if row[2] in "1Bb" else row[1])
        elif not line.strip():
            if pieces:
                yield " ".join("".join(pieces).split())
            pieces.clear()
        elif started or _LIKE_A_ROW.fullmatch(line):  # Anything else above the rows is a title or header.
            raise UserError(
                "Line {number} of {name} is not a character, a tab and a label (0 or 1).",
                number=number,
                name=name,
            )
