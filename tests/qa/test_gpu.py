"""CUDA against the CPU. Nothing here needs Gradio or Kiwi."""

import re

import numpy as np
import pytest

from nlp import qa
from nlp.core.paths import MODELS
from nlp.core.schedule import Schedule
from nlp.qa import data, explain
from nlp.qa.morpheme_reader import MorphemeReader
from nlp.qa.morphemes import SPACED, Morpheme

pytestmark = pytest.mark.gpu

DEVICE = "cuda"


def by_words(text):
    return [Morpheme(match[0], "NNG", SPACED, *match.span()) for match in re.finditer(r"\w+|\S", text)]


def assert_alike(readers, question, passage):
    readings = [reader.ask(question, passage) for reader in readers]
    assert len(readings[0].windows) > 1
    np.testing.assert_allclose(*(reading.decoded.starts for reading in readings), atol=0.02)
    np.testing.assert_allclose(
        *(explain.attention(reader, readings[0]).weights for reader in readers), atol=0.02
    )


def test_the_bundled_reader_agrees_with_the_cpu(passage):
    readers = [MorphemeReader(MODELS / "qa", each, fast=False, analyzer=by_words) for each in ("cpu", DEVICE)]
    assert_alike(readers, "건물은 누가 설계했다 ?", "바람 이 불 었 다 . " * 80 + passage)


def test_a_transformer_trained_on_the_gpu_answers_alike_on_the_cpu(tiny_bert, squad, tmp_path):
    rows = [("? " * (n % 40) + f"{1800 + n}" + " ?" * (n % 9), "?", f"{1800 + n}") for n in range(120)]
    schedule = Schedule(epochs=4, device=DEVICE, show_progress=False)
    dataset = data.parse(squad(rows), "x")
    run = qa.train(
        dataset, tmp_path / "out", base=tiny_bert, batch_size=8, learning_rate=5e-3, schedule=schedule
    )
    assert run.best["f1"] > 80
    assert_alike([qa.load(tmp_path / "out", each) for each in ("cpu", DEVICE)], "?", "? " * 200 + "1875 ?")
