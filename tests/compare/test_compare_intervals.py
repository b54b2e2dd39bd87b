import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from nlp.compare.bootstrap import estimate, tail
from nlp.compare.tasks import comparable
from nlp.vectors.comparison import weighted_spearman
from tests.compare import simulation
from tests.compare.simulation import intervals, share_missing


def mean_f1(a, b, groups=None, masks=None):
    a, b = ({"questions": np.ones(len(f1)), "f1": np.array(f1, float)} for f1 in (a, b))
    groups = np.arange(len(a["f1"])) if groups is None else groups
    found = estimate(comparable("qa").metrics[:1], a, b, groups, masks or [groups >= 0])
    return [each for (each,) in found]


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: simulation.spacers(rng, 150),
        lambda rng: simulation.readers(rng, 15),
        lambda rng: simulation.readers(rng, 80),
        lambda rng: simulation.vectors(rng, 50),
    ],
    ids=["150 lines", "15 passages", "80 passages", "50 pairs"],
)
def test_equally_good_models_are_called_different_about_one_time_in_twenty(make):
    # Over 500 trials the share's own standard error is one point.
    assert 0.02 <= share_missing(intervals(make, 500)) <= 0.08


def test_resampling_single_questions_would_not_be():
    def ungrouped(rng):
        task, a, b, groups = simulation.readers(rng, 30)
        return task, a, b, np.arange(len(groups))

    assert share_missing(intervals(ungrouped, 200)) > 0.12


def test_a_real_difference_is_covered_and_found():
    found = intervals(lambda rng: simulation.readers(rng, 100, lost=0.4), 300)
    assert 0.02 <= share_missing(found, truth=-20) <= 0.085  # A is right half the time, and B 30% of it.
    assert (found[:, 1] < 0).mean() > 0.9


def test_the_interval_is_that_of_scipys_paired_bootstrap():
    rng = np.random.default_rng(0)
    a = rng.random(800)
    b = np.clip(a + rng.normal(0.01, 0.1, 800), 0, 1)
    theirs = stats.bootstrap(
        (a, b), lambda a, b, axis: 100 * (b - a).mean(axis), paired=True, method="percentile", random_state=0
    )
    (ours,) = mean_f1(a, b)
    assert ours.difference == pytest.approx(100 * (b - a).mean())
    assert ours.interval == pytest.approx(theirs.confidence_interval, abs=0.08)


@pytest.mark.parametrize("groups", [6, 12, 50, 5000])
def test_small_samples_widen_as_students_t_does(groups):
    widened = stats.t.ppf(0.975, groups - 1) * np.sqrt(groups / (groups - 1))
    assert -stats.norm.ppf(tail(groups)) == pytest.approx(widened, rel=0.01)


@pytest.mark.parametrize(("wins", "verdict"), [(0, "cannot tell"), (5, "cannot tell"), (8, "better")])
def test_a_handful_of_wins_proves_nothing(wins, verdict):
    (found,) = mean_f1([0] * 500, [1] * wins + [0] * (500 - wins))
    assert (found.verdict, found.differing) == (verdict, wins)


def test_many_questions_on_one_passage_are_one_piece_of_evidence():
    assert mean_f1([0] * 50, [1] * 50, np.zeros(50, int))[0].verdict == "cannot tell"


def test_each_slice_gets_its_own_verdict():
    first = np.arange(40) < 20
    whole, left, right = mean_f1(first, ~first, masks=[first | True, first, ~first])
    assert [each.verdict for each in (whole, left, right)] == ["cannot tell", "worse", "better"]
    assert (left.examples, left.difference) == (20, -100)


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.sampled_from([0, 0.25, 1])] * 2), min_size=1, max_size=40))
def test_swapping_the_models_mirrors_the_result(rows):
    a, b = zip(*rows, strict=True)
    (forward,), (backward,) = mean_f1(a, b), mean_f1(b, a)
    assert forward.interval[0] <= forward.difference <= forward.interval[1]
    assert backward.interval == pytest.approx((-forward.interval[1], -forward.interval[0]))


def test_a_weighted_correlation_is_that_of_the_repeated_pairs():
    rng = np.random.default_rng(0)
    ratings, cosines, weights = rng.integers(5, size=30), rng.random(30), rng.integers(4, size=(5, 30))
    expected = [stats.spearmanr(ratings.repeat(row), cosines.repeat(row)).statistic for row in weights]
    assert weighted_spearman({"rating": ratings, "cosine": cosines}, weights) == pytest.approx(expected)
