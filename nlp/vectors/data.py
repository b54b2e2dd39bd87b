"""From lines of text to a corpus of word numbers."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, filterfalse, islice

import numpy as np

from nlp.core.blocks import in_blocks
from nlp.core.errors import UserError
from nlp.core.tokenizers import tokenize_lines
from nlp.vectors.pairs import DECIDING_LINES, Pair, looks_like_pairs, parse_pairs
from nlp.vectors.settings import Settings

END = -1  # Stands after each sentence, and pads rows of word numbers.
BLOCK_CHARACTERS = 20_000

_END_BYTES = END.to_bytes(4, "little", signed=True)
_REMEMBERED_RUNS = 1_000_000
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Corpus:
    words: list[str]  # The most frequent first.
    counts: np.ndarray  # [words]
    tokens: np.ndarray  # int32 word numbers, with END after each sentence.
    # For wevi's pairs each "sentence" is one pair, and this is how many of its words are inputs.
    inputs_per_pair: np.ndarray | None = None

    @property
    def size(self) -> int:
        return int(self.counts.sum())


def read_corpus(
    lines: Iterable[str], settings: Settings, exclude: Callable[[str], bool] | None = None
) -> tuple[Corpus, Settings]:
    """Tokenize and count. The settings come back with the defaults for this corpus's size filled in."""
    lines = iter(lines)
    head = list(islice(lines, DECIDING_LINES))
    numbers: dict[str, int] = defaultdict(count().__next__)
    if looks_like_pairs(head):
        return _from_pairs(parse_pairs(chain(head, lines)), numbers, settings)

    packed = bytearray()
    for sentence in _numbered(chain(head, lines), numbers, settings):
        if sentence:
            packed += sentence
            packed += _END_BYTES
    tokens = np.frombuffer(packed, "<i4")
    counts = _count(tokens, len(numbers))
    if not numbers:
        raise UserError("The corpus is empty: it holds no words.")
    settings = settings.sized(int(counts.sum()))
    if exclude:
        counts[[number for word, number in numbers.items() if exclude(word)]] = 0
    if len(numbers) > 1 and np.count_nonzero(counts >= settings.min_count) < 2:
        raise UserError(
            "A minimum count of {min_count} leaves fewer than two words. Lower it to {enough} or less.",
            min_count=settings.min_count,
            enough=max(1, int(np.sort(counts)[-2])),
        )
    corpus = _renumber(numbers, counts, tokens, settings.min_count, settings.max_words)
    tokens = corpus.tokens
    if len(corpus.words) < 2 or not np.any((tokens[:-1] != END) & (tokens[1:] != END)):
        raise UserError(
            "There is nothing to learn from: no line holds two words. Put a sentence on each line."
        )
    return corpus, settings


def _numbered(lines: Iterator[str], numbers: dict[str, int], settings: Settings) -> Iterator[bytes]:
    """Each line as packed int32 word numbers."""

    def pack(tokens: list[str]) -> bytes:
        return b"".join([numbers[token].to_bytes(4, "little") for token in tokens])

    if settings.tokenizer == "kiwi":
        yield from map(pack, tokenize_lines(lines, "kiwi", settings.content_only))
        return

    # The other tokenizers read each run between spaces on its own, so each distinct run is read once.
    known: dict[str, bytes] = {}
    for block in in_blocks(lines, BLOCK_CHARACTERS):
        if len(known) > _REMEMBERED_RUNS:
            known.clear()
        rows = [line.split() for line in block]
        new = list(dict.fromkeys(filterfalse(known.__contains__, chain.from_iterable(rows))))
        tokens = tokenize_lines(new, settings.tokenizer, settings.content_only)
        known.update(zip(new, map(pack, tokens), strict=True))
        yield from (b"".join(map(known.__getitem__, runs)) for runs in rows)


def _from_pairs(pairs: list[Pair], numbers: dict[str, int], settings: Settings) -> tuple[Corpus, Settings]:
    rows = ([*(numbers[word] for word in inputs + targets), END] for inputs, targets in pairs)
    tokens = np.fromiter(chain.from_iterable(rows), np.int32)
    corpus = _renumber(numbers, _count(tokens, len(numbers)), tokens)
    if settings.max_words and len(corpus.words) > settings.max_words:
        raise UserError(
            "The pairs hold more than the limit of {limit:,} different words.", limit=settings.max_words
        )
    if len(corpus.words) < 2:
        raise UserError("There is nothing to learn from: the pairs hold only one word.")
    inputs_per_pair = np.array([len(inputs) for inputs, _ in pairs])
    settings = replace(settings, tokenizer="words", content_only=False, min_count=1, sample=0.0)
    return replace(corpus, inputs_per_pair=inputs_per_pair), settings.sized(corpus.size)


def _count(tokens: np.ndarray, words: int) -> np.ndarray:
    counts = np.zeros(words + 1, np.int64)
    for start in range(0, len(tokens), 4 * _CHUNK):
        counts += np.bincount(tokens[start : start + 4 * _CHUNK] + 1, minlength=words + 1)
    return counts[1:]


def _renumber(
    words: Collection[str],
    counts: np.ndarray,
    tokens: np.ndarray,
    min_count: int = 1,
    max_words: int | None = None,
) -> Corpus:
    """Number the words by frequency and drop the rare ones, in place: tokens may fill most of memory."""
    kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)][:max_words]
    dropped = END - 1
    numbers = np.full(len(words) + 1, dropped, np.int32)
    numbers[kept], numbers[END] = np.arange(len(kept)), END
    end = 0
    for start in range(0, len(tokens), _CHUNK):
        chunk = numbers[tokens[start : start + _CHUNK]]
        chunk = chunk[chunk != dropped]
        tokens[end : end + len(chunk)] = chunk
        end += len(chunk)
    spelled = list(words)
    return Corpus([spelled[number] for number in kept], counts[kept], tokens[:end])
