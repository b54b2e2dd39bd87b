"""What kind of character each code point is, looked up for a whole array at once."""

import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np
import regex

# Two codes past the end of Unicode mark where a line begins and ends.
BEGIN, END = 0x110000, 0x110001

BLANK, BREAK, HANGUL, JAMO, FOREIGN, JOINING, MARK = (1 << bit for bit in range(7))
_MARKS = r"\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}"
# Every grapheme cluster of several code points, other than CRLF, holds one of these.
JOINING_CLASS = rf"[{_MARKS}\p{{GCB=Prepend}}\p{{GCB=RI}}\p{{GCB=L}}\p{{GCB=V}}\p{{GCB=T}}]"
_KINDS = {
    BLANK: r"[\s\x1c-\x1f]",
    BREAK: r"[\t-\r\x1c-\x1f\x85\u2028\u2029]",
    HANGUL: r"\p{Hangul}",
    JAMO: r"[ㄱ-ㆎ]",
    FOREIGN: r"(?!\p{Hangul})[\p{L}\p{N}]",
    JOINING: JOINING_CLASS,
    MARK: f"[{_MARKS}]",
}
# Which digit, Latin letter, Hanja or emoji it is says little about spaces, so one stands for each kind.
_STAND_INS = {
    "0": regex.compile(r"\p{Nd}"),
    "①": regex.compile(r"\p{No}"),
    "A": regex.compile(r"\p{Lu}"),
    "a": regex.compile(r"\p{Ll}"),
    "漢": regex.compile(r"\p{Han}"),
    "あ": regex.compile(r"[\p{Hiragana}\p{Katakana}ー]"),
    "ع": regex.compile(r"(?!\p{Hangul})\p{L}"),
    "★": regex.compile(r"[\p{Extended_Pictographic}\p{GCB=RI}]"),
}


class CodeTable:
    """A function of one code point, applied to arrays. Each value is computed when it is first met."""

    def __init__(self, value_of: Callable[[str], int], begin: int = 0, end: int = 0) -> None:
        self._value_of = value_of
        self._values_plus_one = np.zeros(END + 1, np.int32)
        self._values_plus_one[[BEGIN, END]] = begin + 1, end + 1

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        found = self._values_plus_one[codes]
        if not found.all():
            new = np.unique(codes[found == 0])
            self._values_plus_one[new] = [self._value_of(chr(code)) + 1 for code in new]
            found = self._values_plus_one[codes]
        return found - 1


def to_codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def to_text(codes: np.ndarray) -> str:
    return codes.astype(np.int32, copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def kinds_of(codes: np.ndarray) -> np.ndarray:
    """A set of the bits above for each code."""
    return _kind_table()(codes)


def fold(character: str) -> str:
    if "가" <= character <= "힣":
        return character
    stand_in = next((key for key, kind in _STAND_INS.items() if kind.match(character)), None)
    full_width = "！" <= character <= "～"
    return stand_in or (unicodedata.normalize("NFKC", character) if full_width else character)


@cache
def _kind_table() -> CodeTable:
    patterns = {bit: regex.compile(pattern) for bit, pattern in _KINDS.items()}
    return CodeTable(lambda character: sum(bit for bit, kind in patterns.items() if kind.match(character)))
