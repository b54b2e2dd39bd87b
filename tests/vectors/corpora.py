"""Made-up text whose structure is known: word t3w7 belongs to topic 3, and a sentence keeps to one topic."""

import numpy as np


def topical_lines(lines, topics=4, words=10, seed=0):
    random = np.random.default_rng(seed)
    chances = 1 / np.arange(3, words + 3)
    picks = random.choice(words, (lines, 8), p=chances / chances.sum())
    return [" ".join(f"t{line % topics}w{word}" for word in row) for line, row in enumerate(picks)]


def purity(model):
    """The share of words whose nearest neighbour is of their own topic."""
    topics = np.array([word.partition("w")[0] for word in model.words])
    cosines = model.unit @ model.unit.T
    np.fill_diagonal(cosines, -2)
    return (topics[cosines.argmax(axis=1)] == topics).mean()
