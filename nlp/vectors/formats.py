"""Other tools' files: word2vec text and binary, GloVe text, and TensorFlow's Embedding Projector."""

import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, Literal, get_args

import numpy as np

from nlp.core.checkpoint import require_unused, staged
from nlp.core.errors import UserError
from nlp.core.files import read_lines
from nlp.vectors.predict import WordVectors

Format = Literal["word2vec", "binary", "glove", "projector"]
FORMATS: tuple[str, ...] = get_args(Format)

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
_HEADER = re.compile(r"\s*(\d{1,12})\s+(\d{1,12})\s*", re.ASCII)
_LARGEST_DIM = 20_000

Entries = Iterator[tuple[str, np.ndarray]]


def export(model: WordVectors, path: str | Path, format: str | None = None) -> None:
    """Write word2vec text, or binary if the name ends in .bin. For the projector, `path` is a new folder."""
    path = Path(path)
    format = format or ("binary" if _is_binary_name(path) else "word2vec")
    if format not in FORMATS:
        raise UserError(
            '{name} must be one of {choices}, not "{value}".',
            name="format",
            choices=", ".join(FORMATS),
            value=format,
        )
    words = ["_".join(word.split()) for word in model.words]  # In these formats white space ends a word.
    if format == "projector":
        require_unused(path)
        with staged(path) as stage:
            np.savetxt(stage / "vectors.tsv", model.vectors, "%.6g", "\t")
            (stage / "metadata.tsv").write_bytes("".join(f"{word}\n" for word in words).encode())
        return
    count, dim = model.vectors.shape
    row = " ".join(["%.9g"] * dim)  # Nine digits give every float32 back exactly.
    with staged(path.parent) as stage, _open(stage / path.name, "wb") as file:
        if format != "glove":
            file.write(f"{count} {dim}\n".encode())
        for word, vector in zip(words, model.vectors.astype("<f4", copy=False), strict=True):
            numbers = vector.tobytes() if format == "binary" else (row % tuple(vector.tolist())).encode()
            file.write(word.encode() + b" " + numbers + b"\n")


def read(path: Path) -> WordVectors:
    """word2vec text or binary, or GloVe text, packed or not. Of a repeated word, the first entry counts."""
    words: dict[str, None] = {}
    packed = bytearray()
    try:
        for word, vector in _binary_entries(path) if _is_binary(path) else _text_entries(path):
            if word not in words:
                words[word] = None
                packed += vector.tobytes()
    except (OSError, EOFError, lzma.LZMAError, zlib.error):
        raise UserError("{name} is a damaged or incomplete archive.", name=path.name) from None
    if not words:
        raise UserError("{name} holds no word vectors.", name=path.name)
    vectors = np.frombuffer(packed, "<f4").reshape(len(words), -1)
    finite = (np.abs(vectors) < 1e15).all(axis=1)
    if not finite.all():
        word = list(words)[int(finite.argmin())]
        raise UserError('In {name}, the vector of "{word}" is not finite.', name=path.name, word=word)
    return WordVectors(list(words), vectors)


def _open(path: Path, mode: str) -> IO[bytes]:
    return _OPENERS.get(path.suffix.lower(), open)(path, mode)


def _is_binary_name(path: Path) -> bool:
    return ".bin" in (suffix.lower() for suffix in path.suffixes[-2:])


def _is_binary(path: Path) -> bool:
    """Both word2vec formats open with the same header. What follows the first word tells them apart."""
    with _open(path, "rb") as file:
        header = _HEADER.fullmatch(file.readline(100).decode("latin-1"))
        if header is None:
            return False
        after_word = [*re.split(rb"[ \t]", file.read(2000).lstrip(), maxsplit=1), b""][1]
    return (
        re.match(rb"(?:[-+.\deEnaNif]+(?:\s+|$)){%d}" % min(int(header[2]), 8), after_word.lstrip()) is None
    )


def _binary_entries(path: Path) -> Entries:
    with _open(path, "rb") as file:
        count, dim = map(int, file.readline(100).split())
        _require_dim(path, dim)
        buffer, at = b"", 0
        for found in range(count):
            if len(buffer) - at < 4 * dim + 1000:
                buffer, at = buffer[at:] + file.read(1 << 20), 0
            space = buffer.find(b" ", at, at + 1000)
            if space < 0 or len(buffer) < space + 1 + 4 * dim:
                raise _miscounted(path, count, found)
            # word2vec cuts long words at a byte limit, which may fall inside a character.
            yield (
                buffer[at:space].strip().decode(errors="replace"),
                np.frombuffer(buffer, "<f4", dim, space + 1),
            )
            at = space + 1 + 4 * dim


def _text_entries(path: Path) -> Entries:
    lines: Iterable[tuple[int, str]] = (each for each in enumerate(read_lines(path), 1) if each[1].strip())
    first = next(iter(lines), None)
    if first is None:
        return
    header = _HEADER.fullmatch(first[1])
    dim = int(header[2]) if header else len(first[1].split()) - 1
    _require_dim(path, dim)
    found = 0
    for line, text in lines if header else chain([first], lines):
        # Some published GloVe files have words with spaces in them, so the numbers are counted from the end.
        word, *numbers = text.rsplit(None, dim)
        try:
            with np.errstate(over="ignore"):
                vector = np.array(numbers, "<f4")
        except ValueError:
            vector = np.empty(0)
        if len(vector) != dim or re.search(r"\s-?\d+\.\d+(e-?\d+)?$", word):
            raise UserError(
                "Line {line} of {name} is not a word followed by {dim} numbers.",
                line=line,
                name=path.name,
                dim=dim,
            )
        found += 1
        yield word.strip(), vector
    if header and found != int(header[1]):
        raise _miscounted(path, int(header[1]), found)


def _require_dim(path: Path, dim: int) -> None:
    if not 0 < dim <= _LARGEST_DIM:
        raise UserError("{name} holds no word vectors.", name=path.name)


def _miscounted(path: Path, count: int, found: int) -> UserError:
    return UserError(
        "{name} announces {count:,} words but holds {found:,}.", name=path.name, count=count, found=found
    )
