import subprocess
import sys

import numpy as np
import pytest

from nlp.core.errors import UserError
from nlp.core.tokenizers import tokenize
from nlp.vectors import presets
from nlp.vectors.recording import MOST_WORDS, record
from nlp.vectors.settings import Settings
from nlp.vectors.steps import INPUT, TARGET
from tests.vectors.corpora import topical_lines

REVIEWS = ["restaurant", "film", "shopping"]
variants = pytest.mark.parametrize(
    ("method", "negative"), [("skipgram", 0), ("skipgram", 3), ("cbow", 0), ("cbow", 3), ("glove", 3)]
)


def recorded(name, **options):
    return record(presets.preset(name).text, Settings.choose(content_only=True, **options))


@pytest.mark.parametrize("name", REVIEWS)
def test_a_presets_stored_tokens_are_okts(name):
    preset = presets.preset(name)
    stored = [line.split() for line in preset.tokens.splitlines()]
    assert stored == [tokenize(line, "okt", content_only=True) for line in preset.text.splitlines()]


def test_presets_start_no_jvm():
    script = """
import sys
from nlp.vectors import presets, recording, settings
for name in presets.NAMES:
    recording.record(presets.preset(name).text, settings.Settings(content_only=True, epochs=1))
sys.exit("jpype" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@variants
@pytest.mark.parametrize("name", REVIEWS)
def test_the_groups_of_a_preset_emerge(name, method, negative):
    run = recorded(name, method=method, negative=negative)
    groups = {word: group for group, words in presets.preset(name).groups.items() for word in words}
    rows, labels = [run.corpus.words.index(word) for word in groups], np.array(list(groups.values()))

    def share_beside_their_own(step):
        vectors = run.at(step).model.inputs.numpy()[rows]
        distances = np.linalg.norm(vectors - vectors[:, None], axis=2) + 1e9 * np.eye(len(rows))
        return (labels[distances.argmin(axis=1)] == labels).mean()

    assert share_beside_their_own(0) < 0.6 < 0.9 < share_beside_their_own(run.length)


@variants
def test_replaying_from_a_keyframe_gives_the_run_exactly(method, negative):
    run = recorded("restaurant", method=method, negative=negative, epochs=20)
    state = run.at(0)
    for step in range(run.length - 1):
        state.take(step)
    assert run.length - 1 not in run.keyframes
    assert state.model.inputs.equal(run.at(run.length - 1).model.inputs)


def test_two_methods_start_alike_and_follow_the_same_window():
    skipgram, cbow = (
        recorded("restaurant", method=method, negative=0).at(0) for method in ("skipgram", "cbow")
    )
    assert skipgram.model.inputs.equal(cbow.model.inputs)
    for step in (0, 1, 500):
        first, second = skipgram.look(step), cbow.look(step)
        assert first.place == second.place
        assert np.array_equal(first.roles & INPUT > 0, second.roles & TARGET > 0)


def test_the_map_moves_only_as_far_as_the_vectors_do():
    run = recorded("film")
    for before, after in zip(run.moments, run.moments[1:], strict=False):
        a, b = run.keyframes[before], run.keyframes[after]
        moved = (b.model.inputs - a.model.inputs).norm()
        assert np.linalg.norm(run.points(b)[0] - run.points(a)[0]) <= moved + 1e-5


@variants
def test_two_words_in_one_dimension_can_be_watched(method, negative):
    run = record("가 나", Settings.choose(tokenizer="words", method=method, negative=negative, dim=1))
    assert np.isfinite(run.points(run.at(run.length))).all()


def test_a_large_vocabulary_is_cut_and_a_long_run_refused():
    text = "\n".join(topical_lines(200, topics=20))
    assert len(record(text, Settings.choose(tokenizer="words", epochs=1)).corpus.words) == MOST_WORDS
    with pytest.raises(UserError, match="at most 20,000 can be watched"):
        record(text, Settings.choose(tokenizer="words", epochs=1000))
