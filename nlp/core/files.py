"""Text from users' files: streamed, in whatever encoding they were saved, packed or not."""

import gzip
import io
import lzma
import math
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from charset_normalizer import from_bytes

from nlp.core.errors import UserError

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp932", "cp1252"]
_SAMPLE_BYTES = 1 << 20
_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


def display_name(path: str | Path) -> str:
    return "stdin" if str(path) == "-" else Path(path).name or str(path)


@contextmanager
def open_text(path: str | Path) -> Iterator[TextIO]:
    """Open a file, or standard input for "-". Line endings come as they are; a byte order mark does not."""
    name = display_name(path)
    with ExitStack() as stack:
        raw: Any
        try:
            if str(path) == "-":
                raw = sys.stdin.buffer
            else:
                raw = _UNPACKERS.get(Path(path).suffix.lower(), open)(path, "rb")
                stack.enter_context(raw)
            # A peek waits for a full sample, but on a terminal's raw stream only for the first line.
            buffered = io.BufferedReader(raw.raw if raw.isatty() else raw, _SAMPLE_BYTES)
            stack.callback(buffered.detach)
        except OSError as error:
            raise UserError("Cannot read {name}: {reason}.", name=name, reason=error.strerror) from None
        try:
            text = io.TextIOWrapper(buffered, _encoding(buffered.peek(), name), newline="")
            stack.callback(text.detach)
            yield text
        except UnicodeDecodeError as error:
            raise UserError(
                "{name} starts as {encoding} text but does not stay so. Save it as UTF-8.",
                name=name,
                encoding=error.encoding,
            ) from None
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error):
            raise UserError("{name} is a damaged or incomplete archive.", name=name) from None


def read_text(path: str | Path, max_characters: int | None = None) -> str:
    """The whole text. Give a maximum for an upload, since a small archive can unpack to any size."""
    with open_text(path) as file:
        text = file.read(-1 if max_characters is None else max_characters + 1)
    if max_characters is not None and len(text) > max_characters:
        raise too_long(display_name(path), max_characters)
    return text


def too_long(name: str, limit: int) -> UserError:
    return UserError("{name} holds more than the limit of {limit:,} characters.", name=name, limit=limit)


def read_lines(path: str | Path) -> Iterator[str]:
    """Each line without its ending."""
    with open_text(path) as file:
        for line in file:
            yield line.rstrip("\r\n")


def _encoding(sample: bytes, name: str) -> str:
    # A long sample may end inside a character, so it is also tried one to three bytes shorter.
    ends = range(len(sample), len(sample) - (4 if len(sample) >= 4096 else 1), -1)
    # No threshold: by default, chat full of ㅋㅋ and emoji is rejected as noise.
    found = [from_bytes(sample[:end], cp_isolation=ENCODINGS, threshold=math.inf) for end in ends]
    ranked = sorted(match for matches in found for match in matches)
    if not ranked or "\0" in str(ranked[0]):
        raise UserError("{name} is not a text file.", name=name)
    is_utf_8 = any("utf_8" in match.could_be_from_charset for match in ranked)
    return "utf_8_sig" if is_utf_8 else ranked[0].encoding
