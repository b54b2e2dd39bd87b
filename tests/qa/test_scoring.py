import re
import string
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.core.comparable import calibration_bins, calibration_error
from nlp.qa import calibration
from nlp.qa.metrics import normalize, score
from nlp.qa.spans import Candidate, Decoded

ANSWERS = st.text("가나다라 AaB1漢.,-'\"《》<>〈〉()‘’“·\n", max_size=12)


def official_form(text):
    """KorQuAD's rules, one step at a time."""
    text = re.sub("['\"《》<>〈〉()‘’]", " ", text).lower()
    return " ".join("".join(c for c in text if c not in string.punctuation).split())


@given(ANSWERS, ANSWERS)
def test_scores_follow_the_official_rules(predicted, right):
    ours, theirs = (list(official_form(text).replace(" ", "")) for text in (predicted, right))
    result = score(predicted, [right])
    assert result.exact == (official_form(predicted) == official_form(right))
    if theirs:
        shared = sum(min(ours.count(c), theirs.count(c)) for c in set(ours))
        assert result.f1 == pytest.approx(2 * shared / (len(ours) + len(theirs)))


def test_a_trailing_particle_costs_exact_match_and_a_little_f1():
    result = score("1446년에", ["1446년"])
    assert (result.exact, result.shared, result.recall) == (False, 5, 1)
    assert result.f1 == pytest.approx(10 / 11)


def test_the_best_of_several_right_answers_counts():
    assert score("《세종》", ["세종 대왕", "세종"]).exact


def test_decomposed_hangul_scores_as_composed():
    assert normalize(unicodedata.normalize("NFD", "한글")) == "한글"


def test_calibration_corrects_an_overconfident_reader():
    rng = np.random.default_rng(0)

    def simulate(count):
        chances = rng.uniform(0.5, 0.99, count)
        stated = chances**3 / (chances**3 + (1 - chances) ** 3)
        pairs = [[Candidate("a", 0, 1, share), Candidate("b", 1, 2, 1 - share)] for share in stated]
        return [Decoded(pair, rng.normal(6), np.empty(0), np.empty(0)) for pair in pairs], rng.random(
            count
        ) < chances

    fitted = calibration.fit(*simulate(2_000), [])
    fresh, exact = simulate(4_000)
    before, after = (
        calibration_error(
            calibration_bins(np.array([each.confidences(d)[0] for d in fresh]), np.array(exact))
        )
        for each in (calibration.Calibration(), fitted)
    )
    assert before > 0.1 and after < 0.04
    assert np.mean([decoded.evidence < fitted.threshold for decoded in fresh]) == pytest.approx(
        0.04, abs=0.02
    )
