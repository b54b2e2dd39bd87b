"""The bundled reader, as a user of the Python API meets it."""

import json
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nlp import qa
from nlp.core.errors import UserError
from nlp.core.paths import ASSETS, MODELS
from nlp.qa import explain
from nlp.qa.diagnosis import diagnose
from nlp.qa.morpheme_reader import MorphemeReader

FILLER = "그날은 바람이 많이 불었고 사람들은 저마다 집으로 돌아갔다. "
WHO = "건물을 설계한 사람은 누구인가?"


@pytest.mark.parametrize(
    "question",
    [
        "한빛도서관이 문을 연 해는?",
        "한빛도서관은 언제 문을 열었나요?",
        "한빛도서관 언제 문 열었어?",
        "한빛도서관은언제문을열었나요",
    ],
)
def test_the_answer_ends_before_its_particle_however_it_is_asked(reader, passage, question):
    reading = reader.ask(question, passage)
    assert (reading.best.text, reading.found, reading.calibrated) == ("1987년", True, True)


def test_the_predicted_place_is_reported_and_not_the_first_occurrence(reader):
    passage = "대전에는 비가 자주 내린다. 회사는 2004년에 본사를 대전으로 옮겼다."
    best = reader.ask("회사는 2004년에 본사를 어디로 옮겼나?", passage).best
    assert (best.text, best.start) == ("대전", passage.rindex("대전"))


@pytest.mark.parametrize("before", [0, 9, 12, 15, 18, 30])
def test_an_answer_is_found_once_wherever_the_windows_fall(reader, passage, before):
    reading = reader.ask(WHO, FILLER * before + passage + " " + FILLER * (30 - before))
    assert len(reading.windows) > 1
    assert reading.best.text == "오미란"
    assert len({answer.text for answer in reading.answers}) == len(reading.answers)


def test_the_last_of_20_000_characters_are_read(reader, passage):
    text = (FILLER * 600)[: 19_999 - len(passage)] + " " + passage
    assert reader.ask(WHO, text).best.start == text.index("오미란")


def test_decomposed_text_gives_the_same_answer_still_decomposed(reader, passage):
    text = "👨‍👩‍👧 ㅋㅋ 漢字 ABC. " + passage
    composed = reader.ask(WHO, text).best
    question, typed = (unicodedata.normalize("NFD", each) for each in (WHO, text))
    best = reader.ask(question, typed).best
    assert best.text == typed[best.start : best.end] == unicodedata.normalize("NFD", "오미란")
    assert best.confidence == composed.confidence


def test_capitals_are_kept(reader):
    assert reader.ask("망원경을 만든 기관은?", "그 망원경은 1990년에 NASA가 만들었다.").best.text == "NASA"


@settings(max_examples=60)
@given(
    st.text(
        st.sampled_from([*"가나 다.ㅋAİß漢👍\n\r\t\0\u200d\u1100\u1161\u0301\ud800", "했다"]).map(
            lambda s: s[0]
        )
    )
)
def test_any_passage_gives_slices_of_itself(reader, text):
    assume(any(character.isalpha() for character in text))
    answers = reader.ask("무엇인가?", text).answers
    assert all(answer.text and answer.text == text[answer.start : answer.end] for answer in answers)
    assert 0 <= sum(answer.confidence for answer in answers) <= 1


def test_a_question_that_the_passage_does_not_answer_gets_a_guess(reader, passage):
    reading = reader.ask("화성 탐사선을 발사한 로켓의 이름은 무엇인가?", passage)
    assert not reading.found and reading.best.confidence < 0.5


def test_a_second_question_does_not_cut_the_passage_again(reader, passage, monkeypatch):
    analyze, seen, text = reader.analyzer, [], passage + " 끝."
    monkeypatch.setattr(reader, "analyzer", lambda each: seen.append(each) or analyze(each))
    reader.ask("누구?", text)
    reader.ask("언제?", text)
    assert seen.count(text) == 1


@pytest.mark.parametrize(
    ("question", "text", "cause"),
    [
        (" \n", "글", "question is empty"),
        ("왜?", "", "passage is empty"),
        ("왜?", " \t\n", "passage is empty"),
        ("왜" * 501, "글", "501 characters"),
    ],
    ids=range(4),
)
def test_bad_input_is_refused_with_its_cause(reader, question, text, cause):
    with pytest.raises(UserError, match=cause):
        reader.ask(question, text)


def test_a_question_of_more_tokens_than_a_window_keeps_its_end(reader, passage):
    assert reader.ask("1," * 240 + WHO, passage).question_tokens.labels[-1] == "?/SF"


def test_the_int8_graph_agrees_with_the_torch_network(reader, passage):
    plain = MorphemeReader(MODELS / "qa", "cpu", fast=False)
    for text in (passage, FILLER * 25 + passage):
        ours, theirs = (each.ask(WHO, text).decoded for each in (reader, plain))
        np.testing.assert_allclose(ours.starts, theirs.starts, atol=0.05)
        assert ours.evidence == pytest.approx(theirs.evidence, abs=0.5)


def test_an_answer_depends_neither_on_its_batch_nor_on_threads(reader, passage):
    pairs = [(WHO, FILLER * n + passage) for n in range(0, 32, 4)]
    with ThreadPoolExecutor(8) as pool:
        alone = [reading.answers for reading in pool.map(lambda pair: reader.ask(*pair), pairs)]
    assert [reading.answers for reading in reader.ask_all(pairs)] == alone


def test_only_the_sentence_with_the_answer_changes_it_when_left_out(reader, passage):
    found = explain.omissions(reader, reader.ask(WHO, passage))
    assert [passage[s.start : s.end] for s in found.sentences if s.changed] == ["건물은 오미란이 설계했다."]
    assert [WHO[word.start : word.end] for word in found.words] == WHO.split()
    assert found.words[1].confidence == pytest.approx(
        sum(
            a.confidence
            for a in reader.ask("건물을  사람은 누구인가?", passage, 40).answers
            if a.text == "오미란"
        )
    )


def test_a_question_word_attends_to_its_match_in_the_answers_window(reader, passage):
    reading = reader.ask(WHO, FILLER * 30 + passage)
    found = explain.attention(reader, reading)
    assert found.window == reading.windows[-1] and found.words == WHO.split()
    most = found.weights[0, 0, 1].argsort()[-3:] + found.window[0]
    assert "설계/NNG" in [reading.tokens.labels[token] for token in most]


def test_visitors_styles_of_question_are_answered(reader):
    assert qa.evaluate(ASSETS / "examples" / "qa" / "probe.json", reader).f1 > 70


@pytest.mark.parametrize(
    "damage",
    [
        {"sizes": {"width": 2**20}},
        {"sizes": {"layers": 10**9}},
        {"sizes": {"x": 1}},
        {"calibration": {"slope": "1"}},
    ],
)
def test_a_config_that_does_not_fit_the_weights_is_refused(tmp_path, damage):
    folder = shutil.copytree(MODELS / "qa", tmp_path / "copy")
    config = json.loads((folder / "config.json").read_text("utf-8"))
    for section, values in damage.items():
        config[section] = config.get(section, {}) | values
    (folder / "config.json").write_text(json.dumps(config), "utf-8")
    with pytest.raises(UserError, match="damaged"):
        qa.load(folder, "cpu")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("right", "fault", "slice_of_passage"),
    [
        ("오미란", "none", "오미란"),
        ("건물은오미란", "edges", "건물은 오미란"),
        ("설계", "same sentence", "설계"),
        ("대전", "other sentence", "대전"),
        ("부산(", "absent", None),
        (" ", "absent", None),
    ],
)
def test_a_diagnosis_names_the_fault_and_finds_the_right_place(
    reader, passage, form, right, fault, slice_of_passage
):
    text = unicodedata.normalize(form, passage)
    found = diagnose(reader, reader.ask("건물은 누가 설계했나?", text), right)
    place = found.right and unicodedata.normalize("NFC", text[slice(*found.right.answer)])
    assert (found.fault, place) == (fault, slice_of_passage)
    assert found.chosen.clues == found.clues == ["건물", "설계"]
    if fault == "other sentence":
        assert found.right.clues == [] and found.alone in text[slice(*found.right.sentence)]
