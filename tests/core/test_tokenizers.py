import subprocess
import sys
import time
import unicodedata

import pytest

from nlp.core.tokenizers import TOKENIZERS, kiwi, okt_nouns, okt_tags, tokenize, tokenize_lines


@pytest.mark.parametrize(
    ("tokenizer", "content_only", "tokens"),
    [
        ("okt", False, ["pizza", "국물", "이", "맛있다"]),
        ("okt", True, ["pizza", "국물", "맛있다"]),
        ("kiwi", False, ["pizza", "국물", "이", "맛있다", "어요"]),
        ("kiwi", True, ["pizza", "국물", "맛있다"]),
        ("words", False, ["pizza", "국물이", "맛있어요"]),
        ("syllables", False, list("pizza국물이맛있어요")),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_tokens_are_composed_lower_case_and_free_of_punctuation(tokenizer, content_only, tokens, form):
    text = unicodedata.normalize(form, "Pizza, 국물이 맛있어요!! 👍")
    assert tokenize(text, tokenizer, content_only) == tokens


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_every_line_gets_one_list_even_when_blank(tokenizer):
    lines = list(tokenize_lines(["물", "", " \t", "👨‍👩‍👧‍👦", "불"], tokenizer))
    assert lines == [["물"], [], [], [], ["불"]]


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize("text", ["ㅋ" * 5000, "아버지가방에들어가신다" * 455])
def test_long_runs_without_spaces_do_not_stall(tokenizer, text):
    tokenize("시작", tokenizer)
    start = time.thread_time()
    assert tokenize(text, tokenizer)
    assert time.thread_time() - start < 5  # Uncut, Okt needs minutes.


def test_okt_run_by_run_equals_okt_on_the_whole_sentence():
    sentence = "어제 본 영화는 정말 재미있었어요, 배우들이 3시간 내내 연기를 잘해서요!"
    ours = okt_tags(sentence, stem=True)
    from konlpy.tag import Okt

    assert ours == Okt().pos(sentence, stem=True)
    assert okt_nouns(sentence) == Okt().nouns(sentence)


def test_okt_on_many_lines_at_once_keeps_their_order():
    lines = [f"{number}번 손님이 국수를 먹었어요" for number in range(200)]
    assert list(tokenize_lines(lines)) == [
        [f"{n}", "번", "손님", "이", "국수", "를", "먹다"] for n in range(200)
    ]


def test_kiwi_is_shared_and_gives_offsets():
    assert kiwi() is kiwi()
    text = "훈민정음은 1446년에 반포되었다"
    assert "1446" in [text[token.start : token.end] for token in kiwi().tokenize(text)]


def test_eight_threads_can_make_the_first_okt_call_and_the_process_exits():
    script = """
from concurrent.futures import ThreadPoolExecutor
from nlp.core.tokenizers import tokenize
with ThreadPoolExecutor(8) as pool:
    print(sum(tokens[-1] == "맛있다" for tokens in pool.map(tokenize, [f"{n}번 맛있어요" for n in range(8)])))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"8", b"")
