import json
import os
import subprocess
import sys
import time

import pytest

from nlp import spacing
from tests.serving import MALNUN, ROOT

TYPED, SPACED = "나는학교에간다\r\n\r\n\t밥을먹었다", "나는 학교에 간다\r\n\r\n\t밥을 먹었다"


def test_apply_reads_standard_input_line_for_line_in_any_locale(malnun):
    done = malnun("spacing", "apply", stdin=TYPED, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.stdout, done.stderr) == (SPACED, "")


def test_apply_takes_a_file_a_mode_and_a_word_list(malnun, tmp_path):
    (tmp_path / "글.txt").write_bytes("학 교에서딥러닝을배웠다\n".encode("cp949"))
    (tmp_path / "words.txt").write_text("딥 러닝\n", "utf-16")
    done = malnun("spacing", "apply", tmp_path / "글.txt", "--mode", "add", "--words", tmp_path / "words.txt")
    assert done.stdout == "학 교에서 딥 러닝을 배웠다\n"


def test_eval_counts_spaces_and_non_spaces(malnun):
    correct = "나는 학교에 간다\n\n밥을먹었 다\n"  # The second line is wrong on purpose, in two gaps.
    report = json.loads(malnun("spacing", "eval", "--json", stdin=correct).stdout)
    counts = {
        "spaces": 3,
        "non_spaces": 9,
        "spaces_missed": 1,
        "false_spaces": 1,
        "lines": 2,
        "lines_right": 1,
    }
    assert {name: report[name] for name in counts} == counts
    assert "83.33%  10 of 12" in malnun("spacing", "eval", stdin=correct).stdout


def test_eval_reads_the_wordiest_column_of_a_table(tmp_path):
    lines = ["나는 학교에 간다", "밥을 먹고, 집에 갔다"]
    (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
    (tmp_path / "a.csv").write_text("번호,문장\n" + "\n".join(f'7,"{line}"' for line in lines), "cp949")
    assert spacing.evaluate(tmp_path / "a.csv") == spacing.evaluate(tmp_path / "a.txt")


def test_apply_takes_a_tutorial_file(malnun, tutorial, tutorial_file):
    text = "아버지가방에들어가신다"
    gaps = zip(text[1:], tutorial.probabilities(text)[1:], strict=True)
    expected = text[0] + "".join(" " * (chance > 0.5) + character for character, chance in gaps)
    assert malnun("spacing", "apply", "--model", tutorial_file, stdin=text).stdout == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["apply", "missing.txt"], "Cannot read missing.txt"),
        (["apply", "assets/fonts/PretendardVariable.woff2"], "is not a text file"),
        (["apply", "--model", "docs/nothing"], "There is no model"),
        (["apply", "--model", "nlp"], "no config.json"),
        (["apply", "--device", "tpu"], "not a device"),
        (["apply", "--mode", "all"], "--mode"),
        (["apply", "README.md", "--threshold", "7"], "between 0 and 1"),
        (["eval"], "no text to score"),
        (["train", "README.md", "--out", "nlp"], "already holds something"),
        (["train", "README.md", "--out", "x", "--hidden", "0"], "hidden must be"),
    ],
)
def test_bad_input_ends_with_one_line_and_status_2(malnun, arguments, message):
    done = malnun("spacing", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_spacing_on_a_cpu_imports_no_heavy_library_once_its_graph_is_cached(spacer):
    script = (
        "import sys; from nlp import spacing; spacing.load(device='cpu').apply('가나'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "onnxruntime" in loaded
    assert not {"torch", "transformers", "jpype", "gradio", "pandas"} & set(loaded)


def test_a_pipe_that_delivers_half_a_character_is_still_utf_8(spacer):
    data = TYPED.encode()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*MALNUN, "spacing", "apply"], cwd=ROOT, **pipes) as process:
        process.stdin.write(data[:4])
        time.sleep(2)
        assert process.communicate(data[4:])[0].decode() == SPACED


def test_of_a_table_only_the_text_column_is_spaced(malnun, tmp_path):
    table = '번호;고객리뷰;분류이름\n1;"밥을먹었다\n집에갔다";배송관련문의\n2;;상품관련문의\n'
    (tmp_path / "리뷰.csv").write_bytes((table + "3;나는 오늘 학교에갔다;기타").encode("cp949"))
    assert malnun("spacing", "apply", tmp_path / "리뷰.csv").stdout.split("\r\n") == [
        "번호,고객리뷰,분류이름",
        '1,"밥을 먹었다\n집에 갔다",배송관련문의',
        "2,,상품관련문의",
        "3,나는 오늘 학교에 갔다,기타",
        "",
    ]
