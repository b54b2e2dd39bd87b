import csv
import gzip
import io
import json
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from nlp.core.errors import UserError
from nlp.core.tables import is_table, read_table

HEADER = ["id", "리뷰", "label"]
ROWS = [
    ["1", "국물이 진하고, 면이 쫄깃해요", "NA"],
    ["2", '사장님이 "서비스"를 주셨어요; 또 갈게요', "good"],
    ["3", "첫 줄\n둘째 줄도 있어요", "bad"],
    ["4", "배송이 빨라요", ""],
]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("above", [[], [["3월 리뷰 모음"], []], [["3월 리뷰 모음", "", ""], ["", "", ""]]])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, encoding, separator, above):
    text = as_csv([*above, HEADER, *ROWS[:2], [], ["", "", ""], *ROWS[2:]], separator)
    table = read_table(written(tmp_path, "a.CSV", text, encoding))
    assert (table.columns, list(table)) == (HEADER, ROWS)


def test_excel_json_lines_and_archives_give_the_same_rows(tmp_path):
    book = Workbook()
    sheet = book.create_sheet()
    for row in [["3월 리뷰"], [], HEADER, *([int(row[0]), *row[1:]] for row in ROWS)]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    written(tmp_path, "a.jsonl", "\n\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS))
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(as_csv([HEADER, *ROWS]).encode()))
    for path in tmp_path.iterdir():
        assert is_table(path)
        assert (read_table(path).columns, list(read_table(path))) == (HEADER, ROWS)


def test_a_date_in_a_workbook_gains_no_time_of_day(tmp_path):
    book = Workbook()
    for row in [["day", "moment"], [date(2026, 3, 1), datetime(2026, 3, 1, 9, 30)]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert list(read_table(tmp_path / "a.xlsx")) == [["2026-03-01", "2026-03-01 09:30:00"]]


@pytest.mark.parametrize("texts", [['"최고" 라고 한다', "보통"], ['"시작만 따옴표', "보통", '끝만 따옴표"']])
def test_quotes_in_an_unquoted_tsv_are_text(tmp_path, texts):
    path = written(tmp_path, "a.tsv", "text\tlabel\n" + "".join(f"{text}\t1\n" for text in texts))
    assert list(read_table(path).column("text")) == texts


def test_the_text_column_is_found_and_names_ignore_case(tmp_path):
    table = read_table(written(tmp_path, "a.csv", as_csv([HEADER, *ROWS])))
    assert list(table.column()) == [row[1] for row in ROWS]
    assert table.index(" LABEL") == 2
    with pytest.raises(UserError, match=r'no column "text". Its columns are: id, 리뷰, label'):
        table.column("text")


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    table = read_table(written(tmp_path, "a.csv", as_csv(ROWS)))
    assert (table.columns, list(table)) == (["1", "2", "3"], ROWS)


def test_one_column_keeps_its_commas(tmp_path):
    path = written(tmp_path, "a.csv", "리뷰\n싸고, 맛있다\n좋아요\n별로예요\n")
    assert list(read_table(path).column()) == ["싸고, 맛있다", "좋아요", "별로예요"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "\n\n", "is empty"),
        ("a.csv", "a,b\nx,y\nx,y\nx,y,z\n", "Line 4 of a.csv has 3 cells"),
        ("a.csv", 'a,b\nx,y\nx,"y\nx,y\n', "Line 3 of a.csv has a quote"),
        ("a.jsonl", '{"a": 1}\n[1]\n', "Line 2 of a.jsonl is not a JSON object"),
        ("a.xlsx", "a,b\n", "not an Excel workbook"),
        ("a.xls", "a,b\n", "old format"),
        ("a.csv", "a,b\n" * 500, "more than the limit"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(tmp_path, name, text, message):
    with pytest.raises(UserError, match=message):
        list(read_table(written(tmp_path, name, text), max_characters=1000))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    texts=st.lists(
        st.text('가나 a,;"\n', min_size=1).map(lambda text: f"말{text}끝"), min_size=1, max_size=8
    ),
    separator=st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, texts, separator):
    rows = [[str(number), text, "x"] for number, text in enumerate(texts)]
    path = written(tmp_path_factory.mktemp("table"), "a.csv", as_csv([HEADER, *rows], separator))
    assert list(read_table(path)) == rows
