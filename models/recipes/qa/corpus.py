"""Plain paragraphs, cut into morphemes once and stored compactly for pre-training."""

from __future__ import annotations

import json
import lzma
from array import array
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch

from nlp.qa.features import RESERVED, TAG, Vocabulary
from nlp.qa.morphemes import analyze_all

END = 3  # Stands in a paragraph's last place, where a morpheme has its gap.


def cut(source: Path, target: Path) -> None:
    """Write one .txt.xz file of paragraphs as a table of (form, tag) and a stream of its rows."""
    kinds: dict[tuple[str, str], int] = {("", ""): 0}
    stream = array("I")
    with lzma.open(source, "rt", encoding="utf-8") as lines:
        for morphemes in analyze_all(line.strip() for line in lines):
            stream.extend(kinds.setdefault(m[:2], len(kinds)) * 4 + m.gap for m in morphemes)
            stream.append(END)
    codes = np.array(stream)
    # Frequent kinds get small numbers, which compress better.
    order = np.argsort(-np.bincount(codes >> 2), kind="stable")
    codes = np.argsort(order)[codes >> 2] * 4 + (codes & 3)
    names = list(kinds)
    table = json.dumps([names[row] for row in order], ensure_ascii=False).encode()
    packed = codes.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].tobytes()
    target.write_bytes(lzma.compress(table + b"\n" + packed, preset=2))


class Corpus:
    """Every paragraph as one stream of kinds, where a kind is a (form, tag) pair."""

    def __init__(self, files: list[Path], words: int = 32_768, letters: int = 3_072) -> None:
        self.numbers: dict[tuple[str, str], int] = {("", ""): 0}
        kinds, gaps = [], []
        with ThreadPoolExecutor() as pool:
            for data in pool.map(lambda file: lzma.decompress(file.read_bytes()), files):
                table, _, packed = data.partition(b"\n")
                low, middle, high = np.frombuffer(packed, np.uint8).reshape(-1, 3).T.astype("i4")
                codes = low | middle << 8 | high << 16
                numbers = [self.number(form, tag) for form, tag in json.loads(table)]
                kinds.append(np.array(numbers, np.int32)[codes >> 2])
                gaps.append((codes & 3).astype(np.int8))
        kind, gap = np.concatenate(kinds), np.concatenate(gaps)
        ends = np.flatnonzero(gap == END)
        self.bounds = np.unique(np.concatenate([[0], ends - np.arange(len(ends))]))
        self.kind, self.gap = kind[gap != END], gap[gap != END]
        self.forms, self.tags = map(list, zip(*self.numbers, strict=True))
        self.counts = np.bincount(self.kind, minlength=len(self.forms))
        self.vocabulary = self._vocabulary(words, letters)
        self.rows = self.vocabulary.rows((form, tag, 0) for form, tag in self.numbers)
        self._places = torch.from_numpy(self.kind).argsort(stable=True).int().numpy()
        self._first = np.concatenate([[0], self.counts.cumsum()])

    def number(self, form: str, tag: str) -> int:
        return self.numbers.setdefault((form, tag), len(self.numbers))

    def places(self, kind: int) -> np.ndarray:
        """Everywhere that a kind stands in the stream."""
        return self._places[self._first[kind] : self._first[kind + 1]]

    def paragraph(self, place: int) -> tuple[int, int]:
        """The bounds of the paragraph around a place."""
        number = self.bounds.searchsorted(place, "right")
        return int(self.bounds[number - 1]), int(self.bounds[number])

    def tagged(self, *tags: str) -> np.ndarray:
        """For each kind, whether it has one of the tags."""
        return np.isin(self.rows[:, TAG], [self.vocabulary.tags.index(tag) for tag in tags])

    def _vocabulary(self, words: int, letters: int) -> Vocabulary:
        forms: Counter[str] = Counter()
        spelling: Counter[str] = Counter()
        for form, count in zip(self.forms, self.counts.tolist(), strict=True):
            if count > 1:
                forms[form] += count
                for letter in form:
                    spelling[letter] += count
        return Vocabulary(
            [*RESERVED, *(form for form, _ in forms.most_common(words - len(RESERVED)))],
            [*RESERVED, *(letter for letter, _ in spelling.most_common(letters - len(RESERVED)))],
            # Filled up to a size that suits matrix units.
            [*RESERVED, *sorted(set(self.tags) - {""}), *(f"[{n}]" for n in range(63))][:63],
        )
