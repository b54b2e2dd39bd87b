"""Each task's figures in a comparison are those of its own `evaluate`, or of a count made here."""

import json
import re
import unicodedata

import numpy as np
import pytest

from nlp import qa, spacing, vectors
from nlp.compare import compare
from nlp.compare.checkpoints import find
from nlp.compare.comparer import Comparer, Progress
from nlp.compare.data import read_data
from nlp.compare.tasks import comparable
from nlp.core.errors import UserError


@pytest.fixture(scope="module")
def result(run):
    return compare("spacing", run, epochs=True)


def mistakes(correct, guessed):
    def places(text):
        return set(np.cumsum([len(word) for word in text.split()]))

    return len(places(correct) ^ places(guessed))


def test_spacing_scores_are_those_of_eval(result, run, lines_file):
    first, second = spacing.evaluate(lines_file), spacing.evaluate(lines_file, run)
    for metric in result.metrics:
        assert (metric.a, metric.b) == pytest.approx(
            (getattr(first, metric.key), getattr(second, metric.key))
        )
    assert result.difference == pytest.approx(second.accuracy - first.accuracy)
    assert result.verdict == "worse"
    assert compare(run, "spacing").verdict == "better"


def test_broken_lines_are_counted_and_listed_worst_first(result, run, lines_file):
    lines, (a, b) = lines_file.read_text("utf-8").splitlines(), (spacing.load(), spacing.load(run))
    guesses = {line: [each.apply(line.replace(" ", "")).text for each in (a, b)] for line in lines}
    added = [mistakes(line, second) - mistakes(line, first) for line, (first, second) in guesses.items()]
    whole = result.slices[0]
    assert (whole.broken, whole.fixed) == (sum(n > 0 for n in added), sum(n < 0 for n in added))
    listed = [result.examples[key] for key in whole.most_broken]
    assert [-example["gain"] for example in listed] == sorted(added, reverse=True)[: len(listed)]
    assert all(example["outputs"] == guesses[example["text"]] for example in listed)


def test_a_slice_scores_as_a_file_of_its_lines_does(result, run, lines_file, tmp_path):
    lines = [line for line in lines_file.read_text("utf-8").splitlines() if re.search(r"\d", line)]
    (tmp_path / "digits.txt").write_text("\n".join(lines), "utf-8")
    digits = next(each for each in result.slices if each.label == "Digits")
    assert digits.size == len(lines)
    assert digits.metrics[0].b == pytest.approx(spacing.evaluate(tmp_path / "digits.txt", run).accuracy)
    assert {result.examples[key]["text"] for key in digits.most_broken} <= set(lines)


def test_each_epoch_is_scored_and_asked(result, run, lines_file):
    assert [each.epoch for each in result.epochs] == [1, 2, 3]
    for each in result.epochs:
        folder = run / "epochs" / f"{each.epoch:03}"
        assert each.estimate.b == pytest.approx(spacing.evaluate(lines_file, folder).accuracy)
        assert each.answer["text"] == spacing.load(folder).apply(result.typed["text"]).text


def test_a_model_against_itself_changes_nothing(run):
    same = compare(run, run)
    assert (same.difference, same.interval, same.verdict, same.examples) == (0, (0, 0), "cannot tell", {})


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("windows.txt", lambda lines: "\r\n\r\n".join(lines).encode("cp949")),
        ("notepad.txt", lambda lines: "\n".join(f" {line} " for line in lines).encode("utf-16")),
        ("mac.txt", lambda lines: unicodedata.normalize("NFD", "\n".join(lines)).encode()),
        ("table.csv", lambda lines: "\n".join(["id;문장", *(f"7;{line}" for line in lines)]).encode()),
        ("table.tsv", lambda lines: "\n".join(["id\t문장", *(f"7\t{line}" for line in lines)]).encode()),
        (
            "labels.tsv",
            lambda lines: "\n".join(
                "".join(f"{c}\t{int(bool(space))}\n" for space, c in re.findall(r"( ?)(\S)", line))
                for line in lines
            ).encode(),
        ),
    ],
)
def test_lines_score_the_same_however_they_were_saved(run, lines_file, tmp_path, name, encode):
    lines = lines_file.read_text("utf-8").splitlines()[:60]
    (tmp_path / "clean.txt").write_text("\n".join(lines), "utf-8")
    (tmp_path / name).write_bytes(encode(lines))
    models = (run / "epochs" / "001", run)
    assert compare(*models, tmp_path / name).metrics == compare(*models, tmp_path / "clean.txt").metrics


@pytest.mark.parametrize("content", ["", "띄어쓰기가없다\n하나도없다", '{"data": [], "version": "1 0"}'])
def test_data_with_no_spacing_to_score_is_refused(run, tmp_path, content):
    (tmp_path / "data.txt").write_text(content, "utf-8")
    with pytest.raises(UserError, match="not correctly spaced text"):
        compare(run, run, tmp_path / "data.txt")


def test_reader_scores_are_those_of_eval():
    result, evaluated = compare("qa", "qa"), qa.evaluate(comparable("qa").probe[0])
    assert [metric.b for metric in result.metrics] == pytest.approx([evaluated.f1, evaluated.exact_match])
    assert result.b["calibration"]["error"] == pytest.approx(evaluated.calibration_error)
    assert result.metrics[0].groups == len({outcome.example.passage for outcome in evaluated.outcomes})
    assert result.data["warnings"] == []
    who = [outcome.f1 for outcome in evaluated.outcomes if re.search("누구|누가", outcome.example.question)]
    assert next(s for s in result.slices if s.label == "누구").metrics[0].a == pytest.approx(
        100 * np.mean(who)
    )


def test_a_reader_may_abstain_in_every_batch_of_a_file_with_an_unanswerable_question(tmp_path):
    document = json.loads(comparable("qa").probe[0].read_text("utf-8"))
    document["data"][0]["paragraphs"][0]["qas"][0]["is_impossible"] = True
    (file := tmp_path / "v2.json").write_text(json.dumps(document), "utf-8")
    reader = qa.load()
    reader.calibration = type(reader.calibration)(threshold=1e9)  # It finds no answer anywhere.
    *_, result = Comparer(lambda _: reader).compare(find("qa"), find("qa"), read_data("qa", [file]))
    assert result.metrics[0].a == pytest.approx(qa.evaluate(file, reader).f1)
    assert 0 < result.metrics[0].a < 2


@pytest.fixture
def rated(tmp_path):
    """Random vectors, and a file that rates pairs of them by their cosine."""
    matrix = np.random.default_rng(0).normal(size=(200, 12))
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    rows = [f"w{n},w{n + 100},{5 + 5 * unit[n] @ unit[n + 100]:.5f}" for n in range(100)]
    (tmp_path / "pairs.csv").write_text("\n".join(rows), "utf-8")
    return matrix, tmp_path / "pairs.csv"


def test_vector_scores_are_those_of_eval():
    result = compare("vectors", "vectors-2bit")
    pairs, analogies = comparable("vectors").probe
    for side, model in (("a", None), ("b", find("vectors-2bit").path)):
        expected = [vectors.evaluate(pairs, model).spearman, vectors.evaluate(analogies, model).accuracy]
        assert [getattr(metric, side) for metric in result.metrics] == pytest.approx(expected)


def test_only_shared_words_count(rated, save_vectors):
    matrix, file = rated
    noisy = matrix + np.random.default_rng(1).normal(size=matrix.shape)
    result = compare(save_vectors("a", matrix), save_vectors("b", noisy[:170]), file)
    assert (result.data["examples"], result.data["skipped"], result.verdict) == (70, 30, "worse")
    assert result.metrics[0].a == pytest.approx(1)
    assert result.extras["vocabulary"] == {"a": 200, "b": 170, "shared": 170, "watched": 170}


def test_a_turned_and_widened_copy_has_the_same_map_and_one_moved_word_is_found(rated, save_vectors):
    matrix, file = rated
    turned = matrix @ np.linalg.qr(np.random.default_rng(1).normal(size=(20, 20)))[0][:12]
    same = compare(save_vectors("a", matrix), save_vectors("b", turned), file).extras
    assert same["changed"] == []
    np.testing.assert_allclose(same["map"]["a"], same["map"]["b"], atol=1e-3)
    turned[7] *= -1
    moved = compare(save_vectors("c", matrix), save_vectors("d", turned), file).extras["changed"][0]
    assert (moved["word"], moved["kept"]) == ("w7", 0)


def test_vectors_with_nothing_in_common_are_refused(rated, save_vectors):
    matrix, file = rated
    with pytest.raises(UserError, match="share only 0 words"):
        compare("vectors", save_vectors("b", matrix), file)
    with pytest.raises(UserError, match="words that both models know"):
        compare("vectors", "vectors", file)


class Counting:
    """A spacer that counts the characters that it is asked about."""

    def __init__(self, path):
        self.spacer, self.characters = spacing.load(path), 0

    def probabilities(self, gaps, *rest):
        self.characters += len(gaps)
        return self.spacer.probabilities(gaps, *rest)


def test_going_back_and_changing_b_run_no_model_twice(run):
    a, b, c = (find(run / "epochs" / name) for name in ("001", "002", "003"))
    models = {each: Counting(each.path) for each in (a, b, c)}
    comparer, data = Comparer(models.get), read_data("spacing", [])
    *_, first = comparer.compare(a, b, data)
    once = models[a].characters
    list(comparer.compare(a, c, data))
    list(comparer.compare(b, a, data))
    assert [model.characters for model in models.values()] == [once] * 3
    (again,) = comparer.compare(a, b, data)
    assert again is first


def test_a_stopped_comparison_reports_a_random_part_and_can_go_on(run, lines_file, tmp_path):
    lines = lines_file.read_text("utf-8").splitlines()
    (file := tmp_path / "many.txt").write_text(
        "".join(f"{n} {s}\n" for n in range(50) for s in lines), "utf-8"
    )
    a, b, data = find(run / "epochs" / "001"), find(run), read_data("spacing", [file])
    models = {each: Counting(each.path) for each in (a, b)}
    comparer = Comparer(models.get)
    *_, part = comparer.compare(a, b, data, stop=lambda: True)
    assert 0 < part.data["examples"] < part.data["total"] / 2
    assert max(part.examples) > 0.9 * part.data["total"]
    *steps, whole = comparer.compare(a, b, data)
    assert steps[1] == Progress(part.data["examples"], 50 * len(lines))
    assert whole.metrics == compare(a.path, b.path, file).metrics
    assert models[a].characters < 1.001 * len("".join(file.read_text("utf-8").split()))
