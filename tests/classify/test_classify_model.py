import json
import re
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from nlp import classify
from nlp.classify import STEPS, Schedule, Settings, data
from nlp.classify.budget import Budget
from nlp.classify.calibration import calibrate
from nlp.classify.cleaning import clean, traced
from nlp.classify.features import Vocabulary
from nlp.classify.metrics import Predicted
from nlp.classify.training import train_classifier
from nlp.core.errors import UserError
from nlp.core.paths import ASSETS, MODELS
from nlp.core.tables import read_table

PIECES = [
    "재미",
    "없다",
    "한",
    "İ",
    "Good",
    " ",
    "\n",
    "ㅋㅋㅋㅋㅋ",
    "<br>",
    "&amp;",
    "http://a.b/c",
    "👍🏽",
    "@me",
    "the",
]
texts = st.lists(st.sampled_from([*PIECES, unicodedata.normalize("NFD", "좋아")]) | st.text(max_size=3)).map(
    "".join
)


@pytest.fixture(scope="module")
def bundled():
    return classify.load()


@pytest.mark.parametrize(
    ("step", "before", "after"),
    [
        ("html", "a<br/>b &amp; <a href='x'>c</a> <괴물> 1<2", "a b & c <괴물> 1<2"),
        ("urls", "봐요https://a.b/c?d=1에서", "봐요http에서"),
        ("mentions", "@mina 메일은 a@b.kr", " 메일은 a@b.kr"),
        ("emoji", "좋아👨‍👩‍👧요 #1", "좋아 요 #1"),
        ("punctuation", "정말…좋다!!", "정말 좋다 "),
        ("case", "GOOD Film", "good film"),
        ("repeats", "ㅋㅋㅋㅋㅋㅋ 100000원", "ㅋㅋㅋ 100000원"),
        ("stopwords", "The film 그리고 음악", " film 음악"),
    ],
)
def test_each_cleaning_step_does_its_job_and_only_when_asked(step, before, after):
    assert clean(before, [step]) == after
    assert clean(before, []) == before


@given(texts, st.lists(st.sampled_from(STEPS), unique=True))
def test_tracing_cleans_alike_and_points_forwards_into_the_text(text, steps):
    cleaned, sources = traced(text, steps)
    assert cleaned == clean(text, steps) and len(sources) == len(cleaned)
    assert (np.diff(sources[:, 0]) >= 0).all() and all(
        0 <= start < end <= len(text) for start, end in sources
    )


@settings(max_examples=50)
@given(st.lists(st.text("ab1 !가간나", max_size=9), min_size=2, max_size=4))
def test_texts_share_as_many_ngrams_as_a_plain_enumeration_finds(some):
    def ngrams(text):
        framed, words, bare = f" {text} " * bool(text), re.findall(r"\w+", text), text.replace(" ", "")
        runs = {framed[at : at + n] for n in range(1, 6) for at in range(len(framed) - n + 1)}
        opened = {
            (run[:-1], unicodedata.normalize("NFD", run[-1])[:2])
            for run in runs
            if len(run) < 4 and run[-1] >= "가"
        }
        across = {("across", m) for n in (2, 3, 4) for m in re.findall(f"(?=([가-힣]{{{n}}}))", bare)}
        return (
            runs
            | opened
            | across
            | {("words", *words[at : at + n]) for n in (1, 2) for at in range(len(words) - n + 1)}
        )

    vocabulary, matrix = Vocabulary.learn(some)
    shared = matrix.astype(int) @ matrix.astype(int).T
    assert shared.toarray().tolist() == [[len(ngrams(a) & ngrams(b)) for b in some] for a in some]
    assert (vocabulary.matrix(some) != matrix).nnz == 0


@given(texts)
def test_the_contributions_add_up_to_the_log_odds_over_a_base_that_never_changes(bundled, text):
    prediction, (negative, positive) = bundled.predict(text), bundled.probabilities(["앞의 글", text])[1]
    assert len(prediction.contributions) == len(text)
    assert bundled.predict("").score + sum(prediction.contributions) == pytest.approx(
        np.log(positive / negative), abs=1e-3
    )


def test_the_bundled_model_reads_sentiment_and_fits_its_budget(bundled):
    assert classify.evaluate(ASSETS / "examples" / "compare" / "classify.csv", bundled).accuracy > 0.75
    text = "<b>어제</b> 본 영화는 최악이었다"
    assert text[np.argmin(bundled.predict(text).contributions)] in "최악"
    assert bundled.predict(unicodedata.normalize("NFD", text)).score == pytest.approx(
        bundled.predict(text).score
    )
    assert sum(file.stat().st_size for file in (MODELS / "classify").iterdir()) <= 8_000_000
    with ThreadPoolExecutor(8) as pool:
        assert len({each.score for each in pool.map(classify.load().predict, [text] * 32)}) == 1


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("method", ["linear", "lightgbm"])
def test_a_saved_model_has_learned_and_shades_the_telling_word(method, classes, table, topical, tmp_path):
    options = {
        "settings": Settings(method),
        "schedule": Schedule(minutes=0.03 if method == "lightgbm" else None),
    }
    assert classify.train(table(topical(300, classes)), tmp_path / "out", **options).accuracy > 0.9
    assert {file.suffix for file in (tmp_path / "out").iterdir()} <= {".json", ".safetensors", ".md", ".txt"}
    model, text = classify.load(tmp_path / "out"), "we saw a goal today"
    assert classify.evaluate(table(topical(90, classes, seed=1)), model).accuracy > 0.9
    prediction = model.predict(text)
    assert prediction.label == prediction.toward == "sport"
    assert text.index(" goal") <= np.argmax(prediction.contributions) <= text.index(" today")
    np.testing.assert_allclose(
        list(prediction.probabilities.values()), model.probabilities([text])[0], atol=1e-5
    )


def test_copies_of_a_text_do_not_leak_across_the_split(table, tmp_path):
    rng = np.random.default_rng(0)
    noise = [("".join(rng.choice(list("abcdefghijklmnop"), 12)), rng.integers(2)) for _ in range(150)]
    rows = [
        (0, copy, label)
        for text, label in noise
        for copy in (text, text.upper(), f"{text}!", f"{text} http://a.b")
    ]
    assert classify.train(table(rows), tmp_path / "out").accuracy < 0.65


def test_a_stopped_run_keeps_the_last_finished_model(table, topical, tmp_path):
    budget = Budget()
    budget.report = lambda share: budget.stop.set()
    dataset = data.read(read_table(table(topical(300))))
    predicted = train_classifier(dataset, tmp_path / "out", Settings(), Schedule(), budget)
    assert (
        50 < len(predicted.rows) < 70 and classify.load(tmp_path / "out").predict("rain").label == "weather"
    )


def test_scores_and_the_curve_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    labels, chances = rng.integers(3, size=400), rng.dirichlet([1, 1, 1], 400)
    predicted = Predicted(list("abc"), np.arange(400), labels, chances)
    scores, chosen = predicted.scores(), chances.argmax(axis=1)
    assert scores.confusion == metrics.confusion_matrix(labels, chosen).tolist()
    assert scores.f1 == pytest.approx(metrics.f1_score(labels, chosen, average="macro"))
    ours = [[each.precision, each.recall, each.f1, each.examples] for each in scores.classes]
    np.testing.assert_allclose(np.transpose(ours), metrics.precision_recall_fscore_support(labels, chosen))
    precision, recall, thresholds = metrics.precision_recall_curve(labels == 2, chances[:, 2])
    np.testing.assert_allclose(predicted.curve(2, thresholds), [precision[:-1], recall[:-1]])
    assert predicted.scores(thresholds[99], 2).classes[2].recall == recall[99]


def test_calibration_recovers_the_true_scale_and_offset():
    rng = np.random.default_rng(0)
    margins = np.stack([np.zeros(20_000), rng.normal(size=20_000)], axis=1)
    found = calibrate(margins, (rng.logistic(size=20_000) < 1.7 * margins[:, 1] + 0.5).astype(int), 3)
    assert (found.scale, np.diff(found.offsets)[0]) == pytest.approx((1.7, 0.5), abs=0.07)


@pytest.mark.parametrize(
    "change",
    [
        {"classes": ["a", "b", "c"]},
        {"classes": 3},
        {"cleaning": ["x"]},
        {"method": "x"},
        {"calibration": {"scale": "x"}},
    ],
)
def test_a_damaged_config_is_refused(change, tmp_path):
    folder = shutil.copytree(MODELS / "classify", tmp_path / "copy")
    config = json.loads((folder / "config.json").read_text("utf-8"))
    (folder / "config.json").write_text(json.dumps(config | change), "utf-8")
    with pytest.raises(UserError, match="damaged"):
        classify.load(folder)


def test_trees_that_were_cut_short_never_reach_lightgbm(table, topical, tmp_path):
    classify.train(
        table(topical(60)), tmp_path / "out", settings=Settings("lightgbm"), schedule=Schedule(minutes=0.01)
    )
    trees = tmp_path / "out" / "trees.txt"
    trees.write_bytes(trees.read_bytes()[:-3000])
    with pytest.raises(UserError, match=r"trees\.txt"):
        classify.load(tmp_path / "out")
