"""Cleaning steps. Each is a substitution, so a cleaned character can be traced to what was typed."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import regex

Rule = tuple[Any, Callable[[Any], str]]  # A compiled pattern, and what a match becomes.

_KOREAN_STOP_WORDS = "그 그것 그래서 그런데 그리고 그러나 근데 것 등 또 및 수 이 이것 저 좀 즉 하지만"
_COMPOSE: Rule = (
    regex.compile(r"\p{Hangul}?[\u1100-\u11ff]+\p{M}*|\P{M}\p{M}+"),
    lambda match: unicodedata.normalize("NFC", match[0]),
)
_ONE_SPACE: Rule = (re.compile(r"[\s\0\ud800-\udfff]{2,}|[^\S ]|[\0\ud800-\udfff]"), lambda match: " ")


def clean(text: str, steps: Sequence[str]) -> str:
    for pattern, replace in _rules_for(text, tuple(steps)):
        text = pattern.sub(replace, text)
    return text


def traced(text: str, steps: Sequence[str]) -> tuple[str, np.ndarray]:
    """The cleaned text, and [characters, 2]: the stretch of `text` that each of its characters came from."""
    sources = np.arange(len(text))[:, None] + [0, 1]
    for pattern, replace in _rules_for(text, tuple(steps)):
        pieces, origins, done = [], [], 0
        for match in pattern.finditer(text):
            (start, end), new = match.span(), replace(match)
            whole = np.tile([sources[start, 0], sources[end - 1, 1]], (len(new), 1))
            pieces += [text[done:start], new]
            origins += [sources[done:start], sources[start:end] if len(new) == end - start else whole]
            done = end
        text, sources = "".join([*pieces, text[done:]]), np.concatenate([*origins, sources[done:]])
    return text, sources


def spread(values: np.ndarray, starts: np.ndarray, ends: np.ndarray, length: int) -> np.ndarray:
    """Share each row of `values` equally among the places from its start to its end."""
    shares, steps = values / (ends - starts)[:, None], np.zeros((length + 1, values.shape[1]))
    np.add.at(steps, starts, shares)
    np.subtract.at(steps, ends, shares)
    return steps.cumsum(axis=0)[:-1]


def _rules_for(text: str, steps: tuple[str, ...]) -> list[Rule]:
    return _rules(steps) if unicodedata.is_normalized("NFC", text) else [_COMPOSE, *_rules(steps)]


@cache
def _rules(steps: tuple[str, ...]) -> list[Rule]:
    return [*(rule for step in steps for rule in _step(step)), _ONE_SPACE]


def _step(name: str) -> list[Rule]:
    def drop(match: Any) -> str:
        return " "

    match name:
        case "html":  # A title such as <괴물> is no tag.
            return [
                (re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>=]*=[^<>]*)?\s?/?>"), drop),
                (re.compile(r"&#?\w{1,8};"), lambda match: html.unescape(match[0])),
            ]
        case "urls":  # That a text holds a link says something, and its address mostly does not.
            return [(re.compile(r"(?:https?://|www\.)[!-~]+"), lambda match: "http")]
        case "mentions":
            return [(re.compile(r"(?<!\w)@\w+"), drop)]
        case "emoji":
            return [(regex.compile(r"[\p{Extended_Pictographic}\p{EMod}\p{RI}\u200d\ufe0f\u20e3]+"), drop)]
        case "punctuation":
            return [(regex.compile(r"[\p{P}$+<=>^`|~]+"), drop)]
        case "case":
            return [(regex.compile(r"\p{Lu}+"), lambda match: match[0].lower())]
        case "repeats":  # 10000 stays, and ㅋㅋㅋㅋㅋ becomes ㅋㅋㅋ.
            return [(re.compile(r"(\D)\1{3,}"), lambda match: match[1] * 3)]
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = ENGLISH_STOP_WORDS | set(_KOREAN_STOP_WORDS.split())
    return [(re.compile(r"\w+"), lambda match: " " if match[0].lower() in words else match[0])]
