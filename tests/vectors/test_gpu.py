"""CUDA against the CPU. The random choices are made on the CPU, so both see the same examples."""

import numpy as np
import pytest

from nlp import vectors
from nlp.vectors.batched import BatchedGlove, BatchedWord2Vec
from nlp.vectors.data import read_corpus
from nlp.vectors.settings import Settings
from tests.vectors.corpora import purity, topical_lines

pytestmark = pytest.mark.gpu
variants = pytest.mark.parametrize(
    ("method", "negative"), [("skipgram", 5), ("skipgram", 0), ("cbow", 5), ("cbow", 0), ("glove", 5)]
)


@variants
def test_an_epoch_on_cuda_gives_the_cpus_weights(method, negative):
    settings = Settings.choose(tokenizer="words", method=method, negative=negative, epochs=1)
    corpus, settings = read_corpus(topical_lines(1000, topics=10), settings)
    results = []
    for device in ("cpu", "cuda"):
        learner = (BatchedGlove if method == "glove" else BatchedWord2Vec)(corpus, settings, device)
        results.append((sum(loss for _, loss, _ in learner.epoch(0)), np.stack(learner.weights())))
    (cpu_loss, on_cpu), (cuda_loss, on_cuda) = results
    assert cuda_loss == pytest.approx(cpu_loss, rel=1e-3)
    np.testing.assert_allclose(on_cuda, on_cpu, atol=5e-3)


@variants
def test_training_on_cuda_finds_the_topics_and_repeats_exactly(method, negative):
    options = {"tokenizer": "words", "method": method, "negative": negative, "epochs": 4, "device": "cuda"}
    first, second = (
        vectors.train(lines=topical_lines(10_000, topics=30, words=20), **options) for _ in range(2)
    )
    assert first.training["device"] == "cuda"
    assert purity(first) > 0.97
    assert np.array_equal(first.vectors, second.vectors)
