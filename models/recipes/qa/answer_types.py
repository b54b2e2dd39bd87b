"""What kind of thing an answer is, and so which words can ask for it. All of it is counted."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from corpus import Corpus

from nlp.qa.morphemes import NEW_SENTENCE, SPACED, Morpheme

Piece = tuple[str, str]  # A form and its tag.
DATE_UNITS = {"년", "월", "일", "세기", "년대", "년도", "시", "시대"}


def pieces(text: str) -> list[Piece]:
    """`누구/NP 이/VCP` as a list of pieces."""
    return [tuple(piece.rsplit("/", 1)) for piece in text.split()]


class AnswerTypes:
    def __init__(self, corpus: Corpus, real: Iterable[tuple[list[Morpheme], list[Morpheme]]]) -> None:
        """`real` holds the morphemes of people's training questions, each with its answer's."""
        self.corpus = corpus
        self._find_people_and_places()
        self._find_hypernyms()
        # How people end a question (…한 *사람은 누구인가?*), by the answer that they had in mind.
        self.endings: dict[object, list[list[Piece]]] = defaultdict(list)
        for question, answer in real:
            tags = [morpheme.tag for morpheme in question]
            if answer and "ETM" in tags[-9:]:
                ending = [m[:2] for m in question[len(tags) - tags[::-1].index("ETM") :]]
                if 1 <= sum(tag in ("NNG", "NNB") for _, tag in ending) <= 2 and not any(
                    tag in ("NNP", "VV", "XSV", "SN", "SL", "JKO") for _, tag in ending
                ):
                    for key in self._keys([m[:2] for m in answer]):
                        self.endings[key].append(ending)

    def of(self, answer: list[Piece]) -> str:
        """date, number, person, place, name or thing."""
        form, tag = answer[-1]
        if any(tag in ("SN", "NR") for _, tag in answer[-3:]) and tag != "NNP":
            return "date" if form in DATE_UNITS else "number"
        kind = self.corpus.numbers.get(answer[-1], 0)
        if self.place[kind]:
            return "place"
        if self.person[kind]:
            return "person"
        return "name" if tag in ("NNP", "SL", "SH") else "thing"

    def hypernym(self, answer: list[Piece]) -> Piece | None:
        """A noun that the corpus has used for this thing: 나라 or 국가 for 이집트."""
        nouns = self.hypernyms.get(self.corpus.numbers.get(answer[-1], 0))
        return (self.corpus.forms[random.choice(nouns)], "NNG") if nouns else None

    def ending(self, answer: list[Piece]) -> list[Piece]:
        """An ending that people wrote for the same answer, or failing that for a similar one."""
        for key in self._keys(answer):
            if len(self.endings.get(key, ())) > 1:
                return random.choice(self.endings[key])
        return pieces("것/NNB 은/JX ?/SF")

    def _keys(self, answer: list[Piece]) -> list[object]:
        form, group = answer[-1][0], self.of(answer)
        if group in ("person", "name"):
            return [group]
        # The last syllable of a long noun is often a suffix that says what it is: 한나라당, 경복궁.
        suffix = [(group, "…", form[-1])] if len(form) > 2 else []
        return [(group, form), *suffix, *([group] if group != "thing" else [])]

    def _find_people_and_places(self) -> None:
        """People are followed by 에게 or are subjects; places are followed by 에, 에서 and 으로."""
        corpus = self.corpus

        def followed_by(*forms: str) -> np.ndarray:
            before = [corpus.kind[corpus.places(corpus.numbers[p]) - 1] for p in pieces(*forms)]
            return np.bincount(np.concatenate(before), minlength=len(corpus.counts))

        where = followed_by("에서/JKB 에/JKB 으로/JKB 로/JKB")
        who = followed_by("은/JX 는/JX 이/JKS 가/JKS 와/JKB 과/JKB") + 8 * followed_by("에게/JKB")
        proper = corpus.tagged("NNP")
        self.place = proper & (where > 0.6 * who)
        self.person = proper & (who > 5 * where)

    def _find_hypernyms(self) -> None:
        """From definitions (A는 … B이다) and from titles before names (가수 보아)."""
        corpus, kind = self.corpus, self.corpus.kind
        noun, proper = corpus.tagged("NNG"), corpus.tagged("NNP")
        copulas = corpus.places(corpus.numbers["이", "VCP"])
        copulas = copulas[copulas < len(kind) - 3]
        copulas = copulas[noun[kind[copulas - 1]] & (corpus.gap[copulas + 3] == NEW_SENTENCE)]
        starts = np.flatnonzero(corpus.gap == NEW_SENTENCE)
        subjects = starts[starts.searchsorted(copulas, "right") - 1]
        topic = np.isin(kind[subjects + 1], [corpus.numbers[p] for p in pieces("은/JX 는/JX (/SSO")])
        defined = topic & (noun | proper)[kind[subjects]]
        things, nouns = kind[subjects[defined]], kind[copulas[defined] - 1]
        # A noun names a type if it ends definitions often, for a noun that common.
        uses = np.bincount(nouns, minlength=len(noun))
        self.is_type = (uses >= 3) & (uses > corpus.counts / 1500)
        titled = np.flatnonzero(proper[kind[1:-1]] & (corpus.gap[1:-1] == SPACED))
        ends_name = corpus.tagged("JKS", "JX", "JKO", "JC")[kind[titled + 2]]
        titled = titled[self.is_type[kind[titled]] & ends_name]
        self.hypernyms: dict[int, list[int]] = defaultdict(list)
        things = np.concatenate([things, kind[titled + 1]])
        nouns = np.concatenate([nouns, kind[titled]])
        for thing, hypernym in zip(things.tolist(), nouns.tolist(), strict=True):
            if self.is_type[hypernym] and thing != hypernym:
                self.hypernyms[thing].append(hypernym)
