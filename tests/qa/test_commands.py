import json
import os
import socket

import pytest

from nlp import qa
from nlp.cli.main import main
from nlp.qa.stats import question_word

WHO = "건물을 설계한 사람은 누구인가?"


@pytest.fixture
def run(capsys):
    """The command in this process, which has already started Kiwi."""

    def call(*arguments):
        with pytest.raises(SystemExit) as exited:
            main(["qa", *map(str, arguments)])
        return exited.value.code or 0, *capsys.readouterr()

    return call


def test_ask_prints_the_answer_alone(malnun, passage):
    done = malnun("qa", "ask", WHO, stdin=passage.encode("cp949"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "오미란\n", "")


def test_ask_gives_offsets_as_json_and_calls_a_guess_a_guess(run, passage, tmp_path):
    (tmp_path / "p.txt").write_text(passage, "utf-16")
    report = json.loads(run("ask", WHO, tmp_path / "p.txt", "--json", "--top", 3)[1])
    assert passage[report["start"] : report["end"]] == report["answer"] == "오미란"
    assert len(report["runners_up"]) == 2
    assert "a guess" in run("ask", "화성 탐사선을 발사한 로켓의 이름은 무엇인가?", tmp_path / "p.txt")[2]


def test_predict_answers_every_id_and_eval_scores_the_same_answers(run, squad_file, passage, tmp_path):
    file = squad_file([(passage, WHO, "오미란"), (passage, WHO, "건축가 오미란"), ("", WHO, "x")])
    code, _, errors = run("predict", file, "--out", tmp_path / "out.json")
    assert code == 0 and "first: q2" in errors
    assert json.loads((tmp_path / "out.json").read_bytes()) == {"q0": "오미란", "q1": "오미란", "q2": ""}
    report = json.loads(run("eval", file, "--json")[1])
    assert (report["exact_match"], report["f1"]) == (50, pytest.approx(100 * (1 + 2 / 3) / 2))


def test_predict_does_not_overwrite_its_data(run, squad_file, passage):
    file = squad_file([(passage, WHO, "오미란")])
    assert run("predict", file, "--out", file)[0] == 2
    assert qa.data.read(file).examples


def test_stats_describes_the_file(run, squad_file, passage):
    file = squad_file(
        [(passage, WHO, "오미란"), (passage, "연 해는?", "1987년", 3), (passage * 12, "언제?", "2004년")]
    )
    report = json.loads(run("stats", file, "--json", "--nouns", 3, "--stop", "문")[1])
    assert [report[name] for name in ("articles", "passages", "questions")] == [3, 2, 3]
    assert report["lengths"]["passages"]["characters"]["max"] == 12 * len(passage)
    assert report["lengths"]["questions"]["words"]["median"] == 2
    assert report["overflowing"] == pytest.approx(1 / 3)
    assert report["question_words"] == {"누구": 1, "none": 1, "언제": 1}
    assert report["answers_by_tenth"] == [2, 0, 0, 1, 0, 0, 0, 0, 0, 0]
    assert [problem["id"] for problem in report["problems"]] == ["q1"]
    assert report["nouns"]["도서관"] == 26 and "문" not in report["nouns"]
    assert "q1: '1987년', but the offset holds" in run("stats", file, "--nouns", 0)[1]


@pytest.mark.parametrize(
    ("question", "word"),
    [("임진왜란이 난 해는?", "none"), ("왜 갔어?", "왜"), ("누가왔어", "누구"), ("Whose is it?", "who")],
)
def test_question_words(question, word):
    assert question_word(question) == word


def test_an_unreachable_hub_gets_a_plain_message(malnun, passage, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path)}
        done = malnun("qa", "ask", WHO, "--model", qa.MOST_ACCURATE, stdin=passage, env=os.environ | hub)
    assert done.returncode == 2
    assert done.stderr.strip().endswith("the Hugging Face Hub cannot be reached.")
