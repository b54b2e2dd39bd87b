"""What may change in a text and what may not. Extreme thresholds make the model want every space, or none."""

import io
import unicodedata
from itertools import accumulate

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from nlp.core.errors import UserError
from nlp.spacing import predict
from nlp.spacing.metrics import score, without_spaces
from nlp.spacing.rules import MODES
from nlp.spacing.runtime import MARGIN, windows_of

EAGER, RELUCTANT = 1e-12, 1 - 1e-12
PIECES = [
    *["학교", "에", "갔다", "ㅋㅋ", "됬", "Ａ", "①", "漢字", "New", "1,2", ".", "https://a.kr/", "@"],
    *[" ", " ", "  ", "\t", "\n", "\r\n", "\u00a0", "\u3000", "\u200b", "\u200d", "\u0301", "\ufe0f"],
    *["\0", "\ud800", "\u0600", "👨‍👩‍👧", "👍🏽", "🇰", "🇷", "\u1100", "\u1161", "\u11a8", "क्षि"],
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)
thresholds = st.sampled_from([EAGER, 0.5, RELUCTANT])


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("아름다운별지구에오신여러분을환영합니다", "아름다운 별 지구에 오신 여러분을 환영합니다"),
        ("학 교에 갔 습니다", "학교에 갔습니다"),
        ("오늘은 날씨가좋아서 산책을 했어요", "오늘은 날씨가 좋아서 산책을 했어요"),
        ("\t  나는학교에간다\r\n\r\n  밥을먹었다  \r\n", "\t  나는 학교에 간다\r\n\r\n  밥을 먹었다  \r\n"),
    ],
)
def test_the_default_mode_restores_spacing(spacer, typed, expected):
    assert spacer.apply(typed).text == expected


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("before", "whole", "after"),
    [
        ("새로나온", "iPhone15Pro", "를샀다"),
        ("자료는", "https://example.com/a?b=1,2&c=(d)", "에있고"),
        ("자료는", "www.example.com/a?b=1", "에있고"),
        ("여기", "https://ko.wikipedia.org/wiki/대한민국의역사", " 참고"),
        ("문의는", "first.last+tag@example.co.kr", "으로"),
        ("가격은", "1,234.56", "원이고"),
        ("시각은", "12:30", "이다"),
        ("파일", "my_notes-v2.txt", "를열어"),
        ("우리가족", "👨‍👩‍👧‍👦", "최고"),
        ("최고", "👍🏽", "야"),
        ("진짜웃겨", "ㅋㅋㅋㅋㅠㅠ", ""),
    ],
)
def test_no_space_is_ever_put_inside(spacer, mode, before, whole, after):
    result = spacer.apply(before + whole + after, mode, threshold=EAGER).text
    assert whole in result
    assert result.startswith(" ".join(before))


def test_a_particle_after_an_address_is_not_part_of_it(spacer):
    assert spacer.apply("https://example.com/에서확인하세요").text == "https://example.com/에서 확인하세요"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "kept", ["I love New York", "Hello , world & all", "010 1234", "https://a.kr/b 에", "둘  칸"]
)
def test_typed_spaces_that_are_not_korean_spacing_stay(spacer, mode, kept):
    assert kept in spacer.apply(f"정말 {kept} 좋아요", mode, threshold=RELUCTANT).text


@pytest.mark.parametrize(
    "text", ["", "\n", "   ", "Hello,world.NoSpaces(here)", "  a  b \t", "日本語です。漢字"]
)
def test_text_without_hangul_comes_back_as_it_came(spacer, text):
    assert spacer.apply(text, threshold=EAGER).text == text


def test_add_never_removes_and_redo_never_listens(spacer):
    assert spacer.apply("학 교에갔 습니다", "add").text == "학 교에 갔 습니다"
    assert (
        spacer.apply("아버지 가방에 들어가신다", "redo").text == spacer.apply("아버지가방에들어가신다").text
    )


def test_fix_takes_typed_spaces_as_evidence(spacer):
    for reading in ["아버지 가방에 들어가신다", "아버지가 방에 들어가신다"]:
        assert spacer.apply(reading).text == reading


@pytest.mark.parametrize(
    "text", ["아름다운별지구에오신것을환영합니다", "학 교에 갔 습니다", "café에서만나요"]
)
def test_decomposed_hangul_is_spaced_as_composed_and_stays_decomposed(spacer, text):
    assert spacer.apply(nfd(text)).text == nfd(spacer.apply(text).text)


@pytest.mark.parametrize("form", [str, nfd])
def test_the_word_list_wins(spacer, form):
    words = [form("서울숲역"), "", form(" 딥  러닝 "), "숲 역"]
    assert "서울숲역" in spacer.apply("서울 숲역에서내려요", words=words, threshold=EAGER).text
    assert spacer.apply("딥러닝을배워요", words=words, threshold=RELUCTANT).text == "딥 러닝을배워요"
    assert spacer.apply("서울\n숲역", words=words).text == "서울\n숲 역"


def test_a_word_list_that_contradicts_itself_is_refused(spacer):
    with pytest.raises(UserError, match="딥러닝"):
        spacer.apply("글", words=["딥 러닝", "딥러닝"])


@given(texts, st.sampled_from(MODES), thresholds)
def test_only_spaces_change(spacer, text, mode, threshold):
    result = spacer.apply(text, mode, threshold=threshold).text
    assert result.replace(" ", "") == text.replace(" ", "")
    edges = r"(?m)^ +| +$|  +"
    assert regex.findall(edges, result) == regex.findall(edges, text)


@given(texts)
def test_no_grapheme_cluster_is_split(spacer, text):
    boundaries = {0, *accumulate(map(len, regex.findall(r"\X", text)))}
    result = spacer.apply(text, "add", threshold=EAGER)
    added = [
        at for at, was, now in zip(result.offsets, result.typed, result.spaced, strict=True) if now > was
    ]
    assert set(added) <= boundaries
    assert len(result.text) == len(text) + len(added)


@given(st.lists(texts, max_size=4))
def test_a_line_is_spaced_the_same_whatever_surrounds_it(spacer, lines):
    alone = [chance for line in lines for chance in spacer.apply(line).probabilities]
    assert spacer.apply("\n".join(lines)).probabilities == alone


@given(st.integers(1, 5000))
def test_windows_cover_a_line_once_with_context_on_both_sides(length):
    windows = list(windows_of(0, length))
    assert [at for w in windows for at in range(w.keep_from, w.keep_to)] == list(range(length))
    assert all(
        w.start <= max(0, w.keep_from - MARGIN) and w.end >= min(length, w.keep_to + MARGIN) for w in windows
    )


def test_a_very_long_line_is_spaced_as_well_as_a_short_one(spacer, sentences):
    short, long = (" ".join(sentences * times) for times in (1, 10))
    by_sentence = score(short, spacer.apply(without_spaces("\n".join(sentences))).text.replace("\n", " "))
    in_one = score(long, spacer.apply(without_spaces(long)).text)
    assert in_one.characters > 100_000
    assert in_one.accuracy > by_sentence.accuracy - 0.003


def test_streaming_gives_what_one_call_gives(spacer, sentences, monkeypatch):
    monkeypatch.setattr(predict, "BLOCK_CHARACTERS", 37)
    text = without_spaces("\r\n".join(sentences[:60]))
    pieces = list(spacer.stream(io.StringIO(text, newline="")))
    assert len(pieces) > 10
    assert "".join(pieces) == spacer.apply(text).text
