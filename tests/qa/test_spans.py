import re
import unicodedata

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nlp.qa.features import RESERVED, Vocabulary, pair
from nlp.qa.model import Sizes, SpanNetwork, span_loss
from nlp.qa.spans import decode
from nlp.qa.tokens import LONGEST_ANSWER, Tokens, cut_composed, windows


def words(text):
    found = list(re.finditer(r"\S+", text))
    starts, ends = np.array([match.span() for match in found], int).reshape(-1, 2).T
    return Tokens([match[0] for match in found], np.arange(len(found)), starts, ends, ends)


@given(st.integers(1, 5_000), st.integers(65, 400))
def test_every_span_lies_whole_in_some_window(count, room):
    ranges = windows(count, room, 64)
    assert all(0 <= low < high <= count and high - low <= room for low, high in ranges)
    seen = np.zeros(count, bool)
    for low, high in ranges:
        seen[low : high if high == count else high - LONGEST_ANSWER + 1] = True
    assert seen.all()


@given(st.integers(0, 1_000), st.integers(1, 120))
def test_decoding_agrees_with_trying_every_span(seed, count):
    rng, passage = np.random.default_rng(seed), " ".join(f"w{n}" for n in range(count))
    ranges = windows(count, 60, 40)
    odds = [rng.normal(0, 3, (high - low, LONGEST_ANSWER)) for low, high in ranges]
    best = {}
    for (low, high), scores in zip(ranges, odds, strict=True):
        for first in range(low, high):
            for last in range(first, min(first + LONGEST_ANSWER, high)):
                best[first, last] = max(best.get((first, last), -np.inf), scores[first - low, last - first])
    total = np.exp(list(best.values())).sum()
    first, last = max(best, key=best.get)
    decoded = decode(passage, words(passage), ranges, odds)
    assert decoded.candidates[0].text == " ".join(passage.split()[first : last + 1])
    assert decoded.candidates[0].share == pytest.approx(np.exp(best[first, last]) / total)
    assert decoded.evidence == pytest.approx(np.log(total))
    assert decoded.ends[last] == pytest.approx(
        sum(np.exp(v) for (_, j), v in best.items() if j == last) / total
    )
    assert len({candidate.text for candidate in decoded.candidates}) == len(decoded.candidates)


def test_a_repeated_wording_is_listed_once_at_its_best_place():
    odds = np.full((3, LONGEST_ANSWER), -30.0)
    odds[:, 0] = np.log([0.25, 0.4, 0.35])
    best, second = decode("서울 부산 서울", words("서울 부산 서울"), [(0, 3)], [odds]).candidates[:2]
    assert (best.text, best.start, best.share, second.text) == ("서울", 6, pytest.approx(0.6), "부산")


@given(st.text("한글가 ㅋé漢👍", max_size=30))
def test_offsets_point_into_the_decomposed_text(text):
    typed = unicodedata.normalize("NFD", text)
    tokens = cut_composed(typed, words)
    assert tokens.labels == text.split()
    assert [typed[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == typed.split()


def test_a_name_cut_in_two_ways_still_matches_by_its_syllables():
    vocabulary = Vocabulary(RESERVED, [*RESERVED, *"네페르티왕비"], RESERVED)
    question, passage = (
        vocabulary.rows((f, "", 0) for f in forms) for forms in (["네페르티티"], ["네페르", "왕비"])
    )
    name, other = pair(question, passage)[1][-2:]
    assert name[1] == 0 and name[9:].any() and not other[9:].any()


def test_the_loss_is_the_cross_entropy_over_the_passages_spans():
    scores = torch.randn(1, 8, LONGEST_ANSWER, generator=torch.Generator().manual_seed(0))
    in_passage = torch.tensor([[False] * 3 + [True] * 4 + [False]])
    allowed = [scores[0, 0, 0], *(scores[0, i, j - i] for i in range(3, 7) for j in range(i, 7))]
    expected = torch.stack(allowed).logsumexp(0) - scores[0, 4, 2]
    assert span_loss(scores, in_passage, torch.tensor([[4, 6]])).item() == pytest.approx(expected.item())


def test_a_question_words_attention_is_a_distribution_that_favours_its_own_form():
    torch.manual_seed(0)
    vocabulary = Vocabulary([*RESERVED, *"가나다라"], [*RESERVED, *"가나다라"], RESERVED)
    question, passage = (vocabulary.rows((form, "", 0) for form in forms) for forms in ("다", "가나다라"))
    rows, matches = (torch.from_numpy(array)[None] for array in pair(question, passage))
    _, (looks,) = SpanNetwork(Sizes(9, 9, 5, width=16, layers=1, heads=2)).eval().encode(rows.long(), matches)
    assert looks[0, 0, 1].argmax() == 5
    assert looks[0, :, 1, [0, 3, 4, 5, 6]].sum(1).tolist() == pytest.approx([1, 1])
