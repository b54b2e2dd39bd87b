import gzip
import json
import unicodedata

import pytest

from nlp.core.errors import UserError
from nlp.qa import data

ROW = ("서울은 크다. 수도는 서울이다.", "수도는?", "서울")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_any_usual_encoding_gives_the_same_examples(squad_file, passage, encoding):
    (example,) = data.read(squad_file([(passage, "누가 설계했나?", "오미란")], encoding=encoding)).examples
    assert (example.passage, example.answers, example.start) == (
        passage,
        ("오미란",),
        passage.index("오미란"),
    )


@pytest.mark.parametrize("offset", [12, 12.0, "12"])
def test_the_given_offset_wins_over_an_earlier_occurrence(squad, offset):
    dataset = data.parse(squad([(*ROW, offset)]), "x")
    assert (dataset.examples[0].start, dataset.problems) == (12, [])


def test_a_wrong_offset_is_reported_and_moved_to_the_nearest_occurrence(squad):
    dataset = data.parse(squad([(*ROW, 10)]), "x")
    assert dataset.examples[0].start == 12
    assert dataset.problems == [data.Problem("q0", "wrong_offset", "서울", "는 ")]


def test_a_composed_answer_is_found_in_a_decomposed_passage(squad):
    passage = unicodedata.normalize("NFD", ROW[0])
    (example,) = data.parse(squad([(passage, "수도는?", "수도", 8)]), "x").examples
    assert unicodedata.normalize("NFC", passage[example.start :][: len(example.answers[0])]) == "수도"


def test_every_bad_question_is_counted(squad):
    document = squad([ROW, (ROW[0], "수도는?", "부산"), (ROW[0], " ", "서울"), (ROW[0], "가" * 600, "서울")])
    entries = document["data"][0]["paragraphs"][0]["qas"]
    entries += [{"id": "a", "question": "어디?"}, {"id": "b", "question": 3}, "text", dict(entries[0])]
    dataset = data.parse(document, "x")
    faults = sorted(problem.fault for problem in dataset.problems)
    assert faults == sorted([*data.FAULTS.keys() - {"wrong_offset"}, "malformed"])
    assert [example.id for example in dataset.examples if example.trainable] == ["q0", "q0", "q3"]
    assert any(line.startswith("2 questions (first: b)") for line in dataset.warnings())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not JSON"),
        ('{"data": [\n{]}', "line 2, column 2"),
        ("[1]", '"data"'),
        ("[" * 100_000, '"data"'),
        ('{"data": [{"title": "a"}]}', '"paragraphs"'),
        ('{"data": [{"paragraphs": [{"qas": []}]}]}', '"context"'),
        ('{"data": [{"paragraphs": [{"context": "a"}]}]}', '"qas"'),
        ('{"data": []}', "no question"),
        ('{"data": [{"title": "a", "context": "<html>", "raw_html": "", "qas": []}]}', "KorQuAD 2.0"),
    ],
    ids=range(9),
)
def test_json_of_another_shape_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "x.json").write_text(content, encoding="utf-8")
    with pytest.raises(UserError) as error:
        data.read(tmp_path / "x.json")
    assert cause in str(error.value)


def test_a_small_archive_cannot_unpack_past_the_limit(tmp_path, squad):
    (tmp_path / "x.json.gz").write_bytes(gzip.compress(json.dumps(squad([ROW] * 100)).encode()))
    assert len(data.read(tmp_path / "x.json.gz").examples) == 100
    with pytest.raises(UserError, match="limit"):
        data.read(tmp_path / "x.json.gz", 1_000)


@pytest.mark.parametrize(("titles", "apart"), [(20, "title"), (1, "passage")])
def test_validation_shares_no_article_or_failing_that_no_passage(titles, apart):
    examples = [data.Example(str(n), f"t{n % titles}", f"p{n % 40}", f"q{n}") for n in range(200)]
    training, held = data.hold_out(examples, 20, seed=1)
    assert len(held) == 20 and len(training) == 180
    assert not {getattr(e, apart) for e in training} & {getattr(e, apart) for e in held}


def test_a_mismatched_passage_never_holds_the_answer(squad):
    rows = [(f"{n % 5}번 선수가 이겼다.", "누가 이겼나?", f"{n % 5}번") for n in range(50)]
    examples = {example.id: example for example in data.parse(squad(rows), "x").examples}
    made = data.mismatched(examples.values(), seed=0)
    assert len(made) > 25
    assert all(each.unanswerable and examples[each.id].answers[0] not in each.passage for each in made)
