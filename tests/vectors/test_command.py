import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest

from models.recipes.vectors import is_offensive
from nlp import vectors
from nlp.vectors import presets
from tests.serving import ASCII_LOCALE, ASCII_PYTHON, MALNUN, PACKAGES, ROOT
from tests.vectors.corpora import purity, topical_lines


def test_a_table_of_reviews_trains_and_answers(malnun, tmp_path):
    rows = [f"{number};{line}" for number, line in enumerate(presets.preset("restaurant").text.splitlines())]
    (tmp_path / "reviews.csv").write_text("\n".join(["3월 리뷰", "번호;리뷰", *rows]), "cp949")
    done = malnun("vectors", "train", tmp_path / "reviews.csv", "--out", tmp_path / "m", "--content-only")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    done = malnun("vectors", "similar", "매워요", "--model", tmp_path / "m", "--top", 1)
    assert done.stderr == "매워요 is read as 맵다.\n"
    assert done.stdout.split("\t")[0] in presets.preset("restaurant").groups["Soups"]
    assert malnun("vectors", "export", tmp_path / "m", tmp_path / "m.txt").returncode == 0
    done = malnun("vectors", "odd", "라면", "짬뽕", "푸딩", "찌개", "--model", tmp_path / "m.txt", "--json")
    assert json.loads(done.stdout)["results"][0]["word"] == "푸딩"


def test_the_same_seed_gives_the_same_vectors_in_another_process(malnun, tmp_path):
    lines = topical_lines(60_000, topics=100, words=30)  # Enough for two workers.
    options = ["--tokenizer", "words", "--epochs", 1, "--dim", 8, "--seed", 7]
    assert (
        malnun("vectors", "train", "-", "--out", tmp_path / "m", *options, stdin="\n".join(lines)).returncode
        == 0
    )
    same, other = (
        vectors.train(lines=lines, tokenizer="words", epochs=1, dim=8, seed=seed) for seed in (7, 8)
    )
    assert np.array_equal(vectors.load(tmp_path / "m").vectors, same.vectors)
    assert not np.array_equal(same.vectors, other.vectors)


def test_respace_separates_words_before_they_are_counted(malnun, tmp_path):
    options = ["--out", tmp_path / "m", "--tokenizer", "words", "--respace"]
    assert malnun("vectors", "train", "-", *options, stdin="오늘은날씨가정말좋다\n").returncode == 0
    assert "날씨가" in vectors.load(tmp_path / "m")


def test_ctrl_c_keeps_the_vectors(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(topical_lines(5000)), "utf-8")
    options = ["--out", tmp_path / "m", "--tokenizer", "words", "--epochs", "100000", "--keep-epochs"]
    with subprocess.Popen(
        [*MALNUN, "vectors", "train", tmp_path / "text.txt", *options], cwd=ROOT
    ) as process:
        while not (tmp_path / "m/epochs/003").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    model = vectors.load(tmp_path / "m")
    assert (model.training["ended_early"], purity(model)) == (True, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "missing.txt", "--out", "unused"], "Cannot read missing.txt"),
        (["odd", "영화", "배우"], "at least three"),
        (["similar", "영화", "--top", "0"], "top must be"),
    ],
)
def test_bad_input_ends_with_one_sentence_and_status_2(malnun, arguments, message):
    done = malnun("vectors", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_the_bundled_model_knows_films_and_no_abuse():
    model = vectors.load()
    assert "음악" in [each.word for each in model.similar("ost").results]
    assert all(map(is_offensive, ["씨발", "병신", "개새끼", "짱깨", "존나"]))
    assert not any(map(is_offensive, ["시발점", "새롭다", "보다", "개봉"]))
    assert [word for word in model.words if is_offensive(word)] == []


def test_a_korean_argument_is_read_under_an_ascii_locale(malnun):
    done = subprocess.run(
        [*ASCII_PYTHON, "-m", "nlp", "vectors", "similar", "영화"],
        env={**os.environ, **ASCII_LOCALE, "PYTHONPATH": PACKAGES},
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0 and done.stdout == malnun("vectors", "similar", "영화").stdout
