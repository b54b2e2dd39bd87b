import math
import threading

import numpy as np
import pytest

from nlp import vectors
from nlp.core.errors import UserError
from nlp.core.tokenizers import TOKENIZERS, tokenize
from nlp.vectors import batched, fast, presets
from nlp.vectors.data import END, read_corpus
from nlp.vectors.predict import WordVectors
from nlp.vectors.sampling import noise_words
from nlp.vectors.settings import Settings
from nlp.vectors.training import Control
from tests.vectors.corpora import purity, topical_lines

VARIANTS = [("skipgram", 5), ("skipgram", 0), ("cbow", 5), ("cbow", 0), ("glove", 5)]


def train(lines, out=None, **options):
    return vectors.train(out=out, lines=lines, **{"tokenizer": "words", "device": "cpu", **options})


def run_all(learner, corpus, epochs):
    losses = [np.sum(list(learner.epoch(epoch)), axis=0) for epoch in range(epochs)]
    return WordVectors(corpus.words, np.add(*learner.weights())), losses[-1][1] / losses[-1][2]


@pytest.mark.parametrize(("method", "negative"), VARIANTS)
def test_ten_sentences_are_enough_with_the_default_settings(method, negative):
    model = train(topical_lines(10, topics=2, words=6), method=method, negative=negative)
    assert purity(model) == 1
    assert model.log[-1]["train_loss"] < 0.8 * model.log[0]["train_loss"]


@pytest.mark.parametrize(("method", "negative"), VARIANTS)
def test_a_larger_corpus_finds_its_topics(method, negative):
    assert (
        purity(train(topical_lines(4000, topics=30, words=20), method=method, negative=negative, epochs=8))
        > 0.97
    )


@pytest.mark.parametrize(("method", "negative"), VARIANTS)
def test_large_batches_on_a_tiny_vocabulary_do_not_diverge(method, negative):
    settings = Settings.choose(tokenizer="words", method=method, negative=negative, sample=0, epochs=20)
    corpus, settings = read_corpus(topical_lines(4000, topics=2, words=4), settings)
    learner = (batched.BatchedGlove if method == "glove" else batched.BatchedWord2Vec)(
        corpus, settings, "cpu"
    )
    learner.batch_size = 4096
    model, loss = run_all(learner, corpus, 20)
    assert purity(model) == 1
    assert loss < (6 * math.log(2) if negative else math.log(8))


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_several_workers_learn_as_well_as_one_and_repeat_exactly(method):
    settings = Settings.choose(tokenizer="words", method=method, epochs=3, dim=24)
    corpus, settings = read_corpus(topical_lines(20_000, topics=40, words=25), settings)
    (_, alone), (first, shared), (second, _) = (
        run_all(fast.FastWord2Vec(corpus, settings, workers), corpus, 3) for workers in (1, 4, 4)
    )
    assert shared == pytest.approx(alone, rel=0.1)
    assert purity(first) > 0.99
    assert np.array_equal(first.vectors, second.vectors)


def test_the_loss_is_each_epochs_mean_for_one_prediction():
    model = train(topical_lines(300, topics=50), learning_rate=1e-6, epochs=3, negative=4)
    assert [record["train_loss"] for record in model.log] == pytest.approx([5 * math.log(2)] * 3, rel=0.01)


@pytest.mark.parametrize(("method", "negative"), VARIANTS)
def test_a_sentence_shorter_than_the_window_trains_its_first_and_last_words(method, negative):
    idle, busy = (
        train(["처음 끝", "앞 뒤"], method=method, negative=negative, window=5, learning_rate=rate)
        for rate in (1e-6, 0.1)
    )
    assert (np.linalg.norm(busy.vectors - idle.vectors, axis=1) > 0.1).all()


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_the_corpus_holds_the_tokenizers_tokens_line_by_line(tokenizer):
    lines = ["국물이 맛있어요! 국물이 Good", "", "👍", "배송이\t빨라요 1,000원"]
    corpus, _ = read_corpus(lines, Settings.choose(tokenizer=tokenizer))
    expected = [token for line in (lines[0], lines[3]) for token in [*tokenize(line, tokenizer), None]]
    assert [None if number == END else corpus.words[number] for number in corpus.tokens] == expected


def test_noise_words_follow_the_counts_to_the_power_three_quarters():
    noise = noise_words(np.arange(3), np.array([81, 16, 1]), 3600, np.random.default_rng(0))
    assert np.bincount(noise).tolist() == [2700, 800, 100]


@pytest.mark.parametrize("method", ["skipgram", "cbow", "glove"])
def test_wevis_pairs_put_words_with_the_same_role_together(method):
    model = vectors.train(lines=presets.preset("pairs").text, method=method)
    assert model.similar("버스").results[0].word in ("기차", "자전거")


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([], {}, "corpus is empty"),
        (["", "!!! 👍"], {}, "corpus is empty"),
        (["하나", "둘"], {}, "no line holds two words"),
        (["가 나 가 나 다"], {"min_count": 5}, "minimum count of 5 .* Lower it to 2"),
        (["eat|apple", "", "drink|milk, eat|"], {}, r'Line 3: "eat\|" is not a pair'),
        (["eat apple", "eat|rice", "drink|milk"], {}, 'Line 1: "eat apple"'),
        (["a|b", "a^|b|c"], {}, "Line 2"),
        (["가 나"], {"dim": 0}, "dim must be a number from 1"),
        (["가 나"], {"learning_rate": math.nan}, "learning rate must be"),
        (["가 나"], {"window": 1.5}, "whole number"),
        (["가 나"], {"method": "bert"}, "must be one of"),
        (["가 나"], {"content_only": True}, "Only the okt and kiwi"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(tmp_path, lines, options, message):
    with pytest.raises(UserError, match=message):
        train(lines, tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("method", "negative"), VARIANTS)
def test_a_run_that_diverges_blames_the_learning_rate(method, negative):
    with pytest.raises(UserError, match=r"diverged in epoch \d+: the learning rate of 500"):
        train(topical_lines(200), method=method, negative=negative, learning_rate=500)


def test_a_stopped_run_keeps_what_it_has():
    stop = threading.Event()
    control = Control(stop=stop, on_progress=lambda progress: stop.set() if progress.done > 0.1 else None)
    model = train(topical_lines(500), epochs=100, control=control)
    assert (model.training["ended_early"], len(model.log), purity(model)) == (True, 11, 1)


def test_the_time_limit_also_ends_the_reading_of_one_endless_line():
    model = train([" ".join(topical_lines(20_000))], control=Control(minutes=1e-9))
    assert model.training["ended_early"]
    assert model.training["tokens"] < 10_000


def test_the_spacer_runs_first_and_excluded_words_stay_out():
    model = train(["가_나_욕", "나_다"], spacer=lambda text: text.replace("_", " "), exclude="욕".__eq__)
    assert model.words == ["나", "가", "다"]


def test_a_checkpoint_comes_back_as_it_was_saved_and_is_never_overwritten(tmp_path):
    model = train(topical_lines(50), tmp_path / "run", epochs=2, keep_epochs=True)
    for folder in ("run", "run/epochs/002"):
        loaded = vectors.load(tmp_path / folder)
        assert (loaded.words, loaded.training, loaded.log) == (model.words, model.training, model.log)
        assert np.array_equal(loaded.vectors, model.vectors)
    assert not np.array_equal(vectors.load(tmp_path / "run/epochs/001").vectors, model.vectors)
    with pytest.raises(UserError, match="already holds something"):
        train(topical_lines(50), tmp_path / "run")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("config.json", b'"words": 40', b'"words": 4000000000'),
        ("config.json", b'"tokenizer": "words"', b'"tokenizer": 7'),
        ("vocabulary.json", b'"t0w0",', b""),
        ("vocabulary.json", b'"t0w0"', b'"t0w1"'),
        ("model.safetensors", b"vectors", b"vectorz"),
    ],
)
def test_a_damaged_checkpoint_is_refused(tmp_path, name, old, new):
    train(topical_lines(200), tmp_path, epochs=1)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(old, new))
    with pytest.raises(UserError, match="damaged"):
        vectors.load(tmp_path)
