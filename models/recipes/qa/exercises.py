"""An endless stream of reading exercises made from plain paragraphs."""

from __future__ import annotations

import random
from collections.abc import Iterator
from random import random as chance

import numpy as np
from answer_types import AnswerTypes, Piece
from corpus import Corpus
from questions import ask, choose_answer, thin

from nlp.qa.features import GAP, UNKNOWN, WORD, pair
from nlp.qa.morphemes import NEW_SENTENCE, Morpheme
from nlp.qa.tokens import LONGEST_ANSWER

AROUND = np.arange(-18, 19)

Real = tuple[list[Morpheme], list[Morpheme], int, int]  # Question, passage, the answer's first and last.
Exercise = tuple[list[tuple[str, str, int]], np.ndarray, int, int]


class Exercises:
    """Batches of (rows, matches, targets), every window exactly `length` morphemes long.

    Most questions are made from a sentence of the passage. Some are made from another paragraph
    that mentions the same answer, which words them differently, and some have no answer.
    """

    def __init__(
        self,
        corpus: Corpus,
        real: list[Real],
        synonyms: np.ndarray,
        batch: int,
        length: int,
        real_share: float,
    ) -> None:
        """`synonyms` holds a row of near words for each word of the vocabulary."""
        self.synonyms = synonyms
        self.corpus, self.real, self.batch, self.length = corpus, real, batch, length
        self.types = AnswerTypes(
            corpus, ((asked, told[first : last + 1]) for asked, told, first, last in real)
        )
        self.real_share = real_share  # Of the attempts, of which about a third succeed.
        self.content = corpus.tagged("NNG", "NNP", "VV", "VA", "SL", "SN", "MAG", "XR")
        self.topical = corpus.tagged("NNG", "NNP") & (corpus.counts > 1)
        self.telling = self.content & (corpus.counts < len(corpus.kind) / 2_000)
        self.replaceable = corpus.tagged("NNG", "VV", "VA", "MAG", "XR")
        self.sentences = np.append(np.flatnonzero(corpus.gap == NEW_SENTENCE), len(corpus.kind))

    def __iter__(self) -> Iterator[tuple[np.ndarray, ...]]:
        while True:
            made = []
            while len(made) < self.batch:
                if exercise := self.recall() if chance() < self.real_share else self.make():
                    question, passage, first, last = exercise
                    rows, matches = pair(self.corpus.vocabulary.rows(question), passage)
                    shift = len(question) + 2
                    target = (0, 0) if first < 0 else (first + shift, last + shift)
                    made.append((rows, matches, np.array(target)))
            yield tuple(np.stack(column) for column in zip(*made, strict=True))

    def recall(self) -> Exercise | None:
        """A question that a person wrote, so that their way of asking is not new at fine-tuning."""
        asked, told, first, last = random.choice(self.real)
        if len(asked) > 56 or last - first >= LONGEST_ANSWER:
            return None
        corpus, room = self.corpus, self.length - len(asked) - 2
        skip = random.randint(max(last + 1 - room, 0), min(first, max(len(told) - room, 0)))
        rows = corpus.vocabulary.rows(told[skip : skip + room])
        start = int(random.choice(corpus.bounds[:-100]))
        filler = self._rows(np.arange(start, start + room - len(rows)))
        question = [m[:2] for m in asked]
        kinds = np.array([corpus.numbers.get(piece, 0) for piece in question])
        return self._reword(question, kinds), np.concatenate([rows, filler]), first - skip, last - skip

    def make(self) -> Exercise | None:
        corpus = self.corpus
        number = random.randrange(1, len(self.sentences) - 1)
        start, stop = self.sentences[number : number + 2].tolist()
        if not 8 <= stop - start <= 120:
            return None
        words, gaps = self._read(start, stop)
        span = choose_answer(words, gaps)
        if not span or span[1] - span[0] > 20:
            return None
        question = ask(words, gaps, span, self.types)
        first, size, home = start + span[0], span[1] - span[0], corpus.paragraph(start)
        if start > home[0] and chance() < 0.35:  # Name the subject, as an earlier sentence did.
            earlier = random.choice((home[0], int(self.sentences[number - 1])))
            opening = self._read(earlier, min(earlier + random.randint(3, 12), start))
            question = [*thin(*opening, 0, len(opening[0])), *question]
        kinds = np.array([corpus.numbers.get(piece, 0) for piece in question])
        clues = kinds[self.telling[kinds]]
        answer = corpus.kind[first : first + size]
        if not len(clues) or len(question) > 56:
            return None
        if corpus.counts[answer].min() > len(corpus.kind) / 4_000 and size == 1 and chance() < 0.6:
            return None  # People seldom ask about the commonest nouns.
        if set(answer.tolist()) <= set(kinds.tolist()):
            return None

        # The home paragraph is the passage, unless the answer is found elsewhere or withheld.
        parts = [home]
        if chance() < 0.03:
            first, parts = -1, []
        elif (other := self._elsewhere(answer, clues, home)) is not None:
            first, parts = other, [corpus.paragraph(other)]
        elif chance() < 0.68:
            return None  # Questions in other words are scarce, and worth the most.
        places = self._passage(parts, first, size, clues, home, self.length - len(question) - 2)
        found = -1 if first < 0 else int(np.flatnonzero(places == first)[0])
        return self._reword(question, kinds), self._rows(places), found, found + size - 1

    def _rows(self, places: np.ndarray) -> np.ndarray:
        rows = self.corpus.rows[self.corpus.kind[places]]
        rows[:, GAP] = self.corpus.gap[places]
        return rows

    def _read(self, start: int, stop: int) -> tuple[list[Piece], list[int]]:
        corpus = self.corpus
        words = [(corpus.forms[k], corpus.tags[k]) for k in corpus.kind[start:stop].tolist()]
        return words, corpus.gap[start:stop].tolist()

    def _elsewhere(self, answer: np.ndarray, clues: np.ndarray, home: tuple[int, int]) -> int | None:
        """Another paragraph's mention of the answer, with enough of the question's words near."""
        corpus = self.corpus
        rarest = int(corpus.counts[answer].argmin())
        places = corpus.places(answer[rarest])
        skip = random.randrange(max(len(places) - 150, 0) + 1)
        places = places[skip : skip + 150] - rarest
        places = places[(places < home[0]) | (places >= home[1])]
        places = places[(places > 20) & (places < len(corpus.kind) - 40)]
        places = places[(corpus.kind[places[:, None] + np.arange(len(answer))] == answer).all(1)]
        clues = np.setdiff1d(clues, answer)
        if not len(places) or len(clues) < 2:
            return None
        shared = (corpus.kind[places[:, None] + AROUND] == clues[:, None, None]).any(2).sum(0)
        best = int(places[shared.argmax()])
        whole = corpus.paragraph(best)[1] >= best + len(answer)
        return best if whole and shared.max() >= max(2, 0.4 * len(clues)) else None

    def _passage(
        self,
        parts: list[tuple[int, int]],
        first: int,
        size: int,
        clues: np.ndarray,
        home: tuple[int, int],
        room: int,
    ) -> np.ndarray:
        """Stream places of a passage, filled up with paragraphs that use the question's words."""
        corpus = self.corpus
        topics = clues[self.topical[clues]]
        topics = topics[corpus.counts[topics].argsort()].tolist()
        tries = 0
        while sum(stop - start for start, stop in parts) < room:
            tries += 1
            if topics and tries < 10:
                place = random.choice(corpus.places(topics[int(chance() ** 2 * len(topics))]))
            else:
                place = random.randrange(len(corpus.kind))
            if (part := corpus.paragraph(place)) != home and part not in parts:
                parts.append(part)
        random.shuffle(parts)
        places = np.concatenate([np.arange(*part) for part in parts])
        low, high = 0, len(places) - room
        if first >= 0:
            at = int(np.flatnonzero(places == first)[0])
            high = min(high, max(at - 25, 0))
            low = min(max(at + size + 25 - room, 0), high)
        skip = random.choice((low, random.randint(low, high)))
        return places[skip : skip + room]

    def _reword(self, question: list[Piece], kinds: np.ndarray) -> list[tuple[str, str, int]]:
        rate = random.choice((0.0, 0.15, 0.3, 0.45))
        reworded = []
        for (form, tag), kind in zip(question, kinds.tolist(), strict=True):
            word = self.corpus.rows[kind, WORD]
            if self.replaceable[kind] and word > UNKNOWN and chance() < rate:
                form = self.corpus.vocabulary.words[random.choice(self.synonyms[word])]
            reworded.append((form, tag, 0))
        return reworded
