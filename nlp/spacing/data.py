"""Training examples: windows of a corpus kept on disk, each with spaces as a careless typist leaves them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from nlp.core.blocks import in_blocks
from nlp.core.errors import UserError
from nlp.spacing.characters import BEGIN, END
from nlp.spacing.corpus import read_sentences
from nlp.spacing.features import UNKNOWN, Features, Vocabulary, features, informative
from nlp.spacing.gaps import find_gaps
from nlp.spacing.typist import typed_spaces

# A position is one int32: its code, whether a space stands before it, and whether that is to be learned.
_CODE, _SPACE, _LEARNED = (1 << 21) - 1, 1 << 21, 1 << 22
_BLOCK_CHARACTERS = 500_000
_UNKNOWN_RATE = 0.01


@dataclass(frozen=True)
class Corpus:
    training: np.ndarray
    validation: np.ndarray
    counts: np.ndarray  # How often each code occurs in `training`.
    checksum: int


def held_out(line: str, share: float) -> bool:
    """Decided by the line's letters, so that its copies all fall on one side."""
    return zlib.crc32("".join(line.split()).encode("utf-8", "surrogatepass")) < share * 2**32


def load_corpus(files: Sequence[str | Path], validation_share: float) -> Corpus:
    """Stream the files into two temporary ones and map those: memory use stays flat."""
    counts, checksum = np.zeros(END + 1, np.int64), 0
    with TemporaryFile() as training, TemporaryFile() as validation:
        for lines in in_blocks(chain.from_iterable(map(read_sentences, files)), _BLOCK_CHARACTERS):
            # The very first line is held out too, so that a tiny corpus has something to validate on.
            opening = lines[0] if validation.tell() == 0 else None
            sides: tuple[list[str], list[str]] = [], []
            for line in lines:
                sides[line == opening or held_out(line, validation_share)].append(line)
            kept = _encode(sides[0])
            training.write(kept.tobytes())
            validation.write(_encode(sides[1]).tobytes())
            counts += np.bincount(kept & _CODE, minlength=len(counts))
            checksum = zlib.crc32(kept.tobytes(), checksum)
        if training.tell() == 0:
            raise UserError("Training needs at least two different lines of text.")
        corpus = Corpus(_mapped(training), _mapped(validation), counts, checksum)
    if not (corpus.training[:1_000_000] & _SPACE).any():
        raise UserError("The training text has no spaces to learn from.")
    return corpus


def cut_windows(stream: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
    return np.asarray(stream[(starts[:, None] + np.arange(length)) % len(stream)])


def make_batch(windows: np.ndarray, vocabulary: Vocabulary, rng: np.random.Generator | None) -> Features:
    """Features, `spaces` and the `scored` mask, each (batch, length). With no `rng`, no space is typed."""
    codes, spaces, scored = windows & _CODE, windows & _SPACE != 0, windows & _LEARNED != 0
    ids, typed = vocabulary.ids(codes), np.zeros_like(spaces)
    if rng is not None:
        typed = typed_spaces(codes, spaces, rng) & scored
        ids[(rng.random(ids.shape, np.float32) < _UNKNOWN_RATE) & (codes < BEGIN)] = UNKNOWN
    scored[:, [0, -1]] = False  # Their n-grams reach outside the window.
    return {**features(ids, typed), "spaces": spaces, "scored": scored}


def _encode(lines: list[str]) -> np.ndarray:
    gaps = find_gaps("\n".join(lines))
    stream, places = gaps.framed()
    stream[places] |= gaps.typed * _SPACE | informative(gaps) * _LEARNED
    return stream


def _mapped(file: IO[bytes]) -> np.ndarray:
    file.flush()
    return np.memmap(file, np.int32, "r")
