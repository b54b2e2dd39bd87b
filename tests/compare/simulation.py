"""Simulated pairs of models whose true difference is known, to test and to measure the intervals."""

import numpy as np

from nlp.compare.bootstrap import estimate
from nlp.compare.tasks import comparable


def _logistic(x):
    return 1 / (1 + np.exp(-x))


def spacers(rng, lines):
    """Lines differ in length and difficulty, and each model has lines of its own that it gets very wrong."""
    lengths, difficulty = rng.lognormal(3.4, 0.7, lines).astype(int) + 2, rng.normal(-4, 0.8, lines)
    spaces = rng.binomial(lengths, 0.25)

    def model():
        slip = _logistic(difficulty + rng.normal(0, 0.7, lines))
        missed, false = rng.binomial(spaces, slip), rng.binomial(lengths - spaces, slip)
        return {
            "spaces_found": spaces - missed,
            "spaces_missed": missed,
            "false_spaces": false,
            "non_spaces_kept": lengths - spaces - false,
            "lines": np.ones(lines),
            "lines_right": missed + false == 0,
        }

    return "spacing", model(), model(), np.arange(lines)


def readers(rng, passages, questions=6, lost=0.0):
    """Each model understands some passages better than the other does. B loses a share of its answers."""
    groups = np.repeat(np.arange(passages), questions)
    ease = rng.normal(0, 1, len(groups))

    def model(lost):
        chance = _logistic(ease + rng.normal(0, 2, passages)[groups]) * (1 - lost)
        right = (rng.random(len(groups)) < chance).astype(float)
        return {"questions": np.ones(len(groups)), "exact_match": right, "f1": right}

    return "qa", model(0), model(lost), groups


def vectors(rng, pairs):
    ratings, shared = rng.uniform(0, 10, pairs).round(), rng.normal(0, 2, pairs)

    def model():
        cosines, none = ratings + shared + rng.normal(0, 2, pairs), np.zeros(pairs)
        return {"pairs": none + 1, "analogies": none, "rating": ratings, "cosine": cosines, "solved": none}

    return "vectors", model(), model(), np.arange(pairs)


def intervals(make, trials):
    """The main metric's interval in each trial, [trials, 2]. `make(rng)` is one of the functions above."""
    rng, found = np.random.default_rng(1), []
    for trial in range(trials):
        task, a, b, groups = make(rng)
        ((main,),) = estimate(comparable(task).metrics[:1], a, b, groups, [groups >= 0], seed=trial)
        found.append(main.interval)
    return np.array(found)


def share_missing(found, truth=0.0):
    return float(np.mean((found[:, 0] > truth) | (found[:, 1] < truth)))
