"""Correctly spaced lines from a file of plain text, or of `character<TAB>label` rows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import regex

from nlp.core.errors import UserError
from nlp.core.files import display_name, read_lines

# A spreadsheet may have changed the tab to a comma or a semicolon, and added quotes.
_CHARACTER = r"""(?|"(")""|"(\X)"|(\X))[\t,;] *"""
_ROW = regex.compile(_CHARACTER + r""""?([01BIbi])(?:\.0)?"?\s*""")
_LIKE_A_ROW = regex.compile(_CHARACTER + r"[^\s\p{Hangul}]*\s*")
_ROWS_TO_RECOGNISE = 50
_BLOCK_CHARACTERS = 500_000


def read_sentences(path: str | Path) -> Iterator[str]:
    """In a labelled file, 1 or B means a space before the character, and a blank line ends a sentence."""
    lines = read_lines(path)
    head = list(islice(lines, _ROWS_TO_RECOGNISE))
    rows = [line for line in head if line.strip()]
    if 2 * sum(_LIKE_A_ROW.fullmatch(row) is not None for row in rows) > len(rows):
        return _labelled_sentences(chain(head, lines), display_name(path))
    return (line for line in chain(head, lines) if line.strip())


def in_blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size >= _BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block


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
