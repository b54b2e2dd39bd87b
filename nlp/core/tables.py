"""Tables as people save them: CSV, TSV, Excel and JSON Lines. Every cell is text, so `NA` stays `NA`."""

import csv
import json
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from nlp.core.errors import UserError
from nlp.core.files import display_name, open_text, read_lines, read_text, too_long

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".jsonl", ".ndjson")

Rows = Iterator[tuple[int, list[str]]]  # Each row with the number of its line.

_SAMPLE_ROWS = 200
_SEPARATORS = "\t,;|"
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_XML_BYTES_PER_CHARACTER = 20


@dataclass(frozen=True)
class Table:
    """Iterating gives the rows, each as wide as `columns`. They stream from the file anew each time."""

    name: str
    columns: list[str]
    _rows: Callable[[], Rows]
    _header_line: int  # 0 if the file has no header; its columns are then called 1, 2, 3.

    def __iter__(self) -> Iterator[list[str]]:
        return (row for _, row in self.numbered())

    def numbered(self) -> Rows:
        width = len(self.columns)
        for line, cells in _filled(self._rows()):
            if line <= self._header_line or (self._header_line and cells == self.columns):
                continue
            if len(cells) > width:
                raise UserError(
                    "Line {line} of {name} has {found} cells, but the table has {width} columns. "
                    "Put quotes around text that holds the separator.",
                    line=line,
                    name=self.name,
                    found=len(cells),
                    width=width,
                )
            yield line, cells + [""] * (width - len(cells))

    def in_memory(self, max_characters: int) -> "Table":
        """A copy that outlives the file. A workbook may name one long text in a million cells."""
        rows, size = [], 0
        for line, row in self.numbered():
            rows.append((line, row))
            if (size := size + sum(map(len, row)) + len(row)) > 2 * max_characters:
                raise too_long(self.name, max_characters)
        return Table(self.name, self.columns, rows.__iter__, 0)

    def index(self, column: str) -> int:
        """Where a column is. Letter case and surrounding spaces do not matter."""
        if column in self.columns:
            return self.columns.index(column)
        for index, name in enumerate(self.columns):
            if _plain(name) == _plain(column):
                return index
        raise UserError(
            '{name} has no column "{column}". Its columns are: {columns}.',
            name=self.name,
            column=column,
            columns=", ".join(self.columns),
        )

    def named(self, names: Iterable[str]) -> str | None:
        """The column with the first of these lower-case names that the table has."""
        return next((column for name in names for column in self.columns if _plain(column) == name), None)

    def text_column(self) -> str:
        """The column with the most words, which is the one to read when the user names none."""
        words = self._words()
        return self.columns[words.index(max(words))]

    def text_columns(self) -> list[str]:
        """The two columns with the most words, from left to right."""
        words = self._words()
        wordiest = sorted(range(len(words)), key=lambda index: -words[index])[:2]
        return [self.columns[index] for index in sorted(wordiest) if words[index]]

    def _words(self) -> list[int]:
        words = [0] * len(self.columns)
        for row in islice(self, _SAMPLE_ROWS):
            for index, cell in enumerate(row):
                words[index] += sum(word[0].isalpha() for word in cell.split())
        return words

    def column(self, column: str | None = None) -> Iterator[str]:
        index = self.index(column or self.text_column())
        return (row[index] for row in self)


def is_table(path: str | Path) -> bool:
    return _suffix(path) in SUFFIXES


def is_workbook(path: str | Path) -> bool:
    return _suffix(path).startswith(".xls")


def is_json_lines(path: str | Path) -> bool:
    return _suffix(path) in (".jsonl", ".ndjson")


def read_table(path: str | Path, max_characters: int | None = None) -> Table:
    """Find the separator and the header. Give a maximum for an upload, which can unpack to any size."""
    name, suffix = display_name(path), _suffix(path)
    rows: Callable[[], Rows]
    if str(path) == "-":
        raise UserError("A table is read more than once, so it must be a file and not standard input.")
    if suffix == ".xls":
        raise UserError("{name} is in Excel's old format. Save it as .xlsx or .csv.", name=name)
    if is_workbook(path):
        rows = partial(_excel_rows, Path(path), max_characters)
    else:
        if max_characters is not None:
            read_text(path, max_characters)
        if is_json_lines(path):
            keys = list(dict.fromkeys(key for _, record in _records(path) for key in record))
            return Table(name, _require_columns(keys, name), partial(_json_rows, path, keys), 0)
        rows = _delimited(path)

    sample = list(islice(_filled(rows()), _SAMPLE_ROWS))
    usual = _usual_width(_require_columns(sample, name))
    # Titles and notes above the header have fewer cells than the rows below it.
    line, header = next(row for row in sample if len(row[1]) >= usual and any(row[1][: max(usual - 1, 1)]))
    if any(_NUMBER.fullmatch(cell) or len(cell.split()) > 4 for cell in header) and line == sample[0][0]:
        return Table(name, [str(number + 1) for number in range(max(len(row) for _, row in sample))], rows, 0)
    return Table(name, header, rows, line)


def _require_columns(found: list, name: str) -> list:
    if not found:
        raise UserError("{name} is empty.", name=name)
    return found


def _suffix(path: str | Path) -> str:
    return Path(str(path).lower().removesuffix(".gz").removesuffix(".xz")).suffix


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def _filled(rows: Rows) -> Rows:
    """Without spaces around cells, empty cells at the end of a row, and empty rows."""
    for line, cells in rows:
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _usual_width(rows: Iterable[tuple[int, list[str]]]) -> int:
    widths = Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _delimited(path: str | Path) -> Callable[[], Rows]:
    lines = list(islice(read_lines(path), _SAMPLE_ROWS))

    def fit(separator: str) -> float:
        """The share of rows that this separator cuts into the same number of cells, two or more."""
        widths = [len(cells) for cells in csv.reader(lines, delimiter=separator) if "".join(cells).strip()]
        tabbed = [line.count("\t") + 1 for line in lines if line.strip()] if separator == "\t" else []
        shares = [each.count(width) / len(each) for each in (widths, tabbed) for width in set(each) - {1}]
        return max(shares, default=0)

    csv.field_size_limit(2**31 - 1)
    separator = max(_SEPARATORS, key=fit)
    if fit(separator) < 0.5:
        separator = "\t"  # One column, whose commas belong to its text.
    quoted = partial(_csv_rows, path, separator, csv.QUOTE_MINIMAL)
    if separator != "\t":
        return quoted

    # Spreadsheets quote the cells of a TSV file. Data sets mostly do not, and their text may hold quotes.
    bare = partial(_csv_rows, path, separator, csv.QUOTE_NONE)
    try:
        records = sum(1 for _ in _filled(quoted()))
    except UserError:
        return bare
    widths = Counter(len(cells) for _, cells in bare() if any(cells))
    return bare if len(widths) == 1 and 1 not in widths and widths.total() > records else quoted


def _csv_rows(path: str | Path, separator: str, quoting: int) -> Rows:
    with open_text(path) as file:
        options = {"delimiter": separator, "quoting": quoting, "skipinitialspace": separator != "\t"}
        reader = csv.reader(file, strict=True, **options)  # type: ignore[arg-type]
        line = 1
        try:
            for cells in reader:
                if not (line == 1 and separator.join(cells).lower() == f"sep={separator}"):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise UserError(
                "Line {line} of {name} has a quote that is not closed where its cell ends.",
                line=line,
                name=display_name(path),
            ) from None


def _excel_rows(path: Path, max_characters: int | None) -> Rows:
    """The first sheet that holds anything."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if max_characters is not None and unpacked > max_characters * _XML_BYTES_PER_CHARACTER:
            raise too_long(path.name, max_characters)
        with path.open("rb") as file:
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs write a wrong size, which would cut the table short.
                found = False
                for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                    found = found or any(value is not None for value in values)
                    yield line, [_as_text(value) for value in values]
                if found:
                    return
    except OSError as error:
        raise UserError("Cannot read {name}: {reason}.", name=path.name, reason=error.strerror) from None
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError):
        raise UserError("{name} is not an Excel workbook, or it is damaged.", name=path.name) from None


def _records(path: str | Path) -> Iterator[tuple[int, dict]]:
    for line, text in enumerate(read_lines(path), 1):
        if text.strip():
            try:
                record = json.loads(text)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise UserError(
                    "Line {line} of {name} is not a JSON object.", line=line, name=display_name(path)
                )
            yield line, record


def _json_rows(path: str | Path, keys: list[str]) -> Rows:
    return ((line, [_as_text(record.get(key)) for key in keys]) for line, record in _records(path))


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):  # Excel keeps a plain date as its midnight.
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
