import csv
import io
import json

import numpy as np
import pytest
from openpyxl import Workbook

from nlp import classify
from nlp.classify import data
from nlp.classify.bulk import predict_file
from nlp.compare import compare
from nlp.core.errors import UserError
from nlp.core.sheets import write_rows
from nlp.core.tables import read_table


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_a_table_as_people_save_it_reads_as_the_clean_one(table, topical, tmp_path):
    rows = [[*row[:2], row[2].replace("food", "NA")] for row in topical(30)]
    book = Workbook()
    for row in [["Inquiries"], [], ["No", "Body", "Kind"], *rows]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    (tmp_path / "lines.jsonl").write_text(
        "\n".join(json.dumps({"label": r[2], "text": r[1]}) for r in rows), "utf-8"
    )
    shouting = [[*row[:2], row[2].upper()] for row in rows[:2]]
    files = [
        table([*shouting, [], *rows[2:]], ("번호", "문의", "유형"), "엑셀 저장.csv", "cp949", delimiter=";"),
        table(rows, ("ID", "TEXT", "Label"), "wide.tsv", "utf-16", delimiter="\t"),
        tmp_path / "book.xlsx",
        tmp_path / "lines.jsonl",
    ]
    for file in files:
        found = data.read(read_table(file))
        assert [[text, found.classes[n]] for text, n in zip(found.texts, found.labels, strict=True)] == [
            r[1:] for r in rows
        ]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([[1, "a b", "x"], [2, "c d", "x"], [3, "e f", "x"]], {}, '"label" holds one class only'),
        ([[n, f"text {n}", f"c{n}"] for n in range(9)], {}, "label of their own"),
        (
            [[1, "a b", "x"], [2, "c d", "y"]],
            {"text": "review"},
            'no column "review". Its columns are: id, text, label',
        ),
        ([[1, "a b", "x"], [2, "c", "d", "y"], [3, "e f", "x"]], {}, "Line 3 of table.csv has 4 cells"),
        ([[1, "", "x"], [2, "", "y"]], {}, "no row with both"),
    ],
)
def test_a_table_that_cannot_teach_is_refused_with_the_cause(rows, options, message, table, tmp_path):
    with pytest.raises(UserError, match=message):
        classify.train(table(rows), tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_odd_rows_are_named_and_the_rest_still_trains(table, topical, tmp_path, caplog):
    scores = classify.train(
        table([[0, "no label"], [0, "", "food"], [0, "only one", "rare"], *topical(90)]), tmp_path / "out"
    )
    assert scores.examples == 91 and scores.accuracy > 0.85
    assert all(
        words in caplog.text
        for words in ("left out: 1 (line 2)", "left out: 1 (line 3)", "example: 1 (line 4)")
    )


def test_predictions_keep_every_row_in_order(malnun, table, topical, tmp_path):
    model, out = tmp_path / "새 모델", tmp_path / "out.csv"
    trained = malnun(
        "classify", "train", table(topical(150), ("id", "text", "target")), "--out", model, "--json"
    )
    assert json.loads(trained.stdout)["accuracy"] > 0.9
    rows = [*topical(9000, seed=2), ["=1+1", "", ""], ["007", "two\nlines of rain", "weather"]]
    source = table([row[:2] for row in rows], ("id", "text"))
    assert malnun("classify", "predict", source, "--out", out, "--model", model).returncode == 0
    header, *found = rows_of(out)
    assert header == ["id", "target"] and [row[0] for row in found] == [
        *map(str, range(9000)),
        "'=1+1",
        "007",
    ]
    assert np.mean([ours[1] == row[2] for ours, row in zip(found, rows, strict=True)]) > 0.95
    before, refused = source.read_bytes(), malnun("classify", "predict", source, "--out", source)
    assert refused.returncode == 2 and "input file" in refused.stderr and source.read_bytes() == before


def test_a_text_file_is_read_line_for_line(tmp_path):
    (tmp_path / "a.txt").write_text("최고, 정말\n\n최악, 정말\n", "utf-8")
    header, first, _, last = predict_file(classify.load(), tmp_path / "a.txt")
    assert (header, first, last) == (["label"], ["1"], ["0"])


def test_the_audit_finds_planted_faults_and_corrects_a_copy(malnun, table, topical, tmp_path):
    planted = [["a", "late train", label] for label in ("food", "sport", "food")] + [
        ["b", "tie", "food"],
        ["b", "tie", "sport"],
    ]
    long = "our little village football club has finally won the regional cup"
    planted += [["c", "rain cloud snow 태풍", "food"], ["d", long, "sport"], ["d", f"{long} again", "sport"]]
    source = table([*planted, *topical(300)])
    before = source.read_bytes()
    report = json.loads(malnun("classify", "audit", source, "--json", "--out", tmp_path / "fixed.csv").stdout)
    assert [(group["lines"], group["majority"]) for group in report["conflicts"]] == [
        ([2, 3, 4], "food"),
        ([5, 6], None),
    ]
    assert [8, 9] in [group["lines"] for group in report["near_duplicates"]]
    assert (report["suspects"][0]["line"], report["suspects"][0]["suggested"]) == (7, "weather")
    expected = rows_of(source)
    expected[2][2] = "food"
    assert rows_of(tmp_path / "fixed.csv") == expected and source.read_bytes() == before


def test_only_what_a_spreadsheet_would_work_out_is_guarded():
    formulas, texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =x"], ["-1", "+", "-0.5", "@mina hello", "a=b"]
    write_rows(file := io.StringIO(), [formulas, texts])
    assert list(csv.reader(io.StringIO(file.getvalue()))) == [[f"'{cell}" for cell in formulas], texts]


def test_a_comparison_agrees_with_eval_and_notices_the_better_model(table, topical, tmp_path):
    classify.train(table(topical(200, classes=2)), tmp_path / "two")
    classify.train(table(topical(200)), tmp_path / "three")
    file = table(topical(120, seed=3))
    result = compare(tmp_path / "two", tmp_path / "three", file)
    scores = classify.evaluate(file, tmp_path / "two")
    assert [metric.a for metric in result.metrics] == pytest.approx([scores.accuracy, scores.f1])
    assert result.verdict == "better" and result.slices[0].fixed >= 35
    with pytest.raises(UserError, match="not the model's classes"):
        classify.evaluate(file)
