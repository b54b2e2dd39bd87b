import shutil

import numpy as np
import pytest

from nlp import spacing
from nlp.compare.tasks import comparable
from nlp.vectors import storage
from nlp.vectors.predict import WordVectors

TINY = spacing.Sizes(embedding=8, typed=2, bigram=0, trigram=0, mix=0, hidden=8, head=0)


@pytest.fixture(scope="session")
def lines_file():
    return comparable("spacing").probe[0]


@pytest.fixture(scope="session")
def run(tmp_path_factory, lines_file):
    """Three epochs of a spacer far too small to be any good."""
    folder = tmp_path_factory.mktemp("runs") / "tiny"
    schedule = spacing.Schedule(epochs=3, device="cpu", show_progress=False)
    settings = spacing.Settings(learning_rate=0.02, validation_share=0.1)
    spacing.train(lines_file, folder, sizes=TINY, settings=settings, schedule=schedule)
    return folder


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run, tmp_path / "copy", ignore=shutil.ignore_patterns("epochs"))


@pytest.fixture(scope="session")
def zipped(run, tmp_path_factory):
    return shutil.make_archive(tmp_path_factory.mktemp("zips") / "새 모델", "zip", run.parent, run.name)


@pytest.fixture
def save_vectors(tmp_path):
    def save(name, matrix, words=None):
        words = words or [f"w{number}" for number in range(len(matrix))]
        storage.save(WordVectors(words, np.asarray(matrix, np.float32)), tmp_path / name)
        return tmp_path / name

    return save
