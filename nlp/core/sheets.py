"""Writing tables that a spreadsheet will open."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from nlp.core.checkpoint import staged
from nlp.core.errors import UserError

# What a spreadsheet would work out. A number, a lone sign and a mention such as @name are left alone.
_FORMULA = re.compile(r"\s*(=|[-+](?!\d+(\.\d+)?\Z).|@(?!\w+(\s[^(|]*)?\Z))", re.DOTALL)


def write_rows(file: TextIO, rows: Iterable[Sequence[str]], separator: str = ",") -> None:
    """An apostrophe keeps a cell such as =1+1 text."""
    guarded = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(file, delimiter=separator).writerows(guarded)


def save_rows(path: Path, rows: Iterable[Sequence[str]], encoding: str = "utf-8") -> None:
    """The file appears whole or not at all. Excel reads UTF-8 only as "utf-8-sig"."""
    with staged(path.parent) as stage, (stage / path.name).open("w", encoding=encoding, newline="") as file:
        write_rows(file, rows, separator_for(path))


def separator_for(path: str | Path) -> str:
    return "\t" if ".tsv" in Path(str(path).lower()).suffixes else ","


def require_writable(out: Path, source: str | Path) -> None:
    """Call before the work: a result never replaces the table that it was made from."""
    if out.suffix.lower() not in (".csv", ".tsv") or not out.resolve().parent.is_dir() or out.is_dir():
        raise UserError("{name} must be a .csv or .tsv file in an existing folder.", name=out)
    if out.exists() and Path(source).exists() and out.samefile(source):
        raise UserError("{name} is the input file. Choose another name for the result.", name=out)
