"""Questions, passages and answers from files in the format of SQuAD and KorQuAD 1.0."""

from __future__ import annotations

import json
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from nlp.core.errors import UserError
from nlp.core.files import display_name, read_text
from nlp.core.limits import Limits

Fault = Literal[
    "wrong_offset", "answer_not_in_passage", "no_answer", "empty", "long_question", "malformed", "repeated_id"
]
FAULTS: dict[Fault, str] = {
    "wrong_offset": "the answer is not at answer_start, so its nearest occurrence is used",
    "answer_not_in_passage": "the answer is nowhere in the passage, so it is scored but not trained on",
    "no_answer": "no answer is given, so it is answered but neither scored nor trained on",
    "empty": "the question or its passage is empty, so it is left out",
    "long_question": "the question is longer than the limit, so only its end is read",
    "malformed": "it is not an object with a question and a list of answers, so it is left out",
    "repeated_id": "an earlier question has the same id",
}


@dataclass(frozen=True)
class Example:
    """`start` places `answers[0]` in the passage. SQuAD 2.0's unanswerable ones have the answer ""."""

    id: str
    title: str
    passage: str
    question: str
    answers: tuple[str, ...] = ()
    start: int | None = None

    @property
    def unanswerable(self) -> bool:
        return self.answers == ("",)

    @property
    def trainable(self) -> bool:
        return self.start is not None or self.unanswerable


@dataclass(frozen=True)
class Problem:
    """Something wrong with one question. For an answer, `found` is what stands at its offset."""

    id: str
    fault: Fault
    answer: str = ""
    found: str = ""


@dataclass
class Dataset:
    examples: list[Example] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def warnings(self) -> list[str]:
        """One line for each kind of problem, with a count and the first id."""
        first = {problem.fault: problem.id for problem in reversed(self.problems)}
        counts = Counter(problem.fault for problem in self.problems)
        return [
            f"{count:,} question{'s' * (count > 1)} (first: {first[fault]}): {FAULTS[fault]}."
            for fault, count in counts.items()
        ]


Source = Dataset | str | Path | Sequence[str | Path]


def read(source: Source, max_characters: int | None = None) -> Dataset:
    """Read one file or several. A bad question is listed in `problems`; a bad file is a `UserError`."""
    if isinstance(source, Dataset):
        return source
    dataset = Dataset()
    for path in [source] if isinstance(source, str | Path) else source:
        name = display_name(path)
        try:
            document = json.loads(read_text(path, max_characters))
        except json.JSONDecodeError as error:
            raise UserError(
                "{name} is not JSON: it goes wrong at line {line}, column {column}.",
                name=name,
                line=error.lineno,
                column=error.colno,
            ) from None
        except (RecursionError, ValueError):
            raise _other_shape(name, "data") from None
        part = parse(document, name)
        dataset.examples += part.examples
        dataset.problems += part.problems
    return dataset


def parse(document: Any, name: str) -> Dataset:
    dataset = Dataset()
    seen: set[str] = set()
    for article in _list(document, "data", name):
        if isinstance(article, dict) and "qas" in article and "context" in article:
            raise UserError(
                "{name} is in the format of KorQuAD 2.0, whose passages are whole HTML pages. "
                "Use a file in the format of KorQuAD 1.0 or SQuAD.",
                name=name,
            )
        for paragraph in _list(article, "paragraphs", name):
            questions = _list(paragraph, "qas", name)
            if not isinstance(paragraph.get("context", []), str | None):
                raise _other_shape(name, "context")
            title, passage = _printable(article.get("title") or ""), _printable(paragraph["context"] or "")
            for entry in questions:
                given = entry.get("id") if isinstance(entry, dict) else None
                key = f"#{len(seen) + 1}" if given is None else _printable(given)
                if key in seen:
                    dataset.problems.append(Problem(key, "repeated_id"))
                seen.add(key)
                _add(dataset, key, title, passage, entry)
    if not dataset.examples:
        raise UserError("{name} holds no question with a passage.", name=name)
    return dataset


def hold_out(examples: Sequence[Example], count: int, seed: int) -> tuple[list[Example], list[Example]]:
    """Split into (training, about `count` for validation), keeping each article on one side.

    A file of a few large articles is split by passage instead, and one of a single passage by question.
    """
    for key in (lambda e: e.title, lambda e: e.passage, lambda e: e.question):
        sizes = Counter(map(key, examples))
        groups = [group for group, size in sizes.items() if size <= 2 * count and size < len(examples)]
        if sum(sizes[group] for group in groups) >= count:
            break
    else:
        raise UserError(
            "Training needs at least two different questions whose answers are in their passages."
        )
    random.Random(seed).shuffle(groups)
    held: set[str] = set()
    while count > 0:
        count -= sizes[groups[-1]]
        held.add(groups.pop())
    return [e for e in examples if key(e) not in held], [e for e in examples if key(e) in held]


@cache
def question_limit() -> int:
    return Limits.from_environment().question_characters


def spread(examples: list[Example], count: int | None) -> list[Example]:
    """At most `count` examples, at even steps through the list."""
    if count is None or count >= len(examples):
        return examples
    return [examples[index * len(examples) // count] for index in range(count)]


def mismatched(examples: Iterable[Example], seed: int) -> list[Example]:
    """Each question with a passage that lacks its answer: from the same article, where there is one."""
    examples = [example for example in examples if example.start is not None]
    by_title: dict[str, list[str]] = {}
    for example in examples:
        by_title.setdefault(example.title, []).append(example.passage)
    rng, made = random.Random(seed), []
    for example in examples:
        others = [*rng.choices(by_title[example.title], k=4), rng.choice(examples).passage]
        for passage in others:
            if not any(answer in passage for answer in example.answers):
                made.append(Example(example.id, example.title, passage, example.question, ("",)))
                break
    return made


def _add(dataset: Dataset, key: str, title: str, passage: str, entry: Any) -> None:
    given = entry.get("answers") or [] if isinstance(entry, dict) else None
    if (
        not isinstance(given, list)
        or not isinstance(entry.get("question"), str)
        or not all(isinstance(each, dict) and isinstance(each.get("text"), str | int) for each in given)
    ):
        dataset.problems.append(Problem(key, "malformed"))
        return
    question = _printable(entry["question"])
    if not question.strip() or not passage.strip():
        dataset.problems.append(Problem(key, "empty"))
        return
    if len(question) > (limit := question_limit()):
        dataset.problems.append(Problem(key, "long_question"))
        question = question.strip()[-limit:]
    given = [(_printable(each["text"]), each.get("answer_start")) for each in given]
    given = [(text, offset) for text, offset in given if text.strip()]
    answers, start = [text for text, _ in given], None
    if entry.get("is_impossible") is True:
        answers = [""]
    elif not given:
        dataset.problems.append(Problem(key, "no_answer"))
    else:
        whole = re.fullmatch(r"(\d{1,12})(\.0)?", str(given[0][1]))  # Tables export 171 as "171" or 171.0.
        offset = int(whole[1]) if whole else 0
        answers[0], start = _place(answers[0], passage, offset)
        if start != offset:
            fault: Fault = "answer_not_in_passage" if start is None else "wrong_offset"
            found = passage[offset : offset + len(answers[0])]
            dataset.problems.append(Problem(key, fault, answers[0], found))
    dataset.examples.append(Example(key, title, passage, question, tuple(answers), start))


def _place(answer: str, passage: str, offset: int) -> tuple[str, int | None]:
    """The answer as the passage writes it, and where it stands nearest to `offset`."""
    if passage.startswith(answer, offset):
        return answer, offset
    for text in (answer.strip(), *(unicodedata.normalize(f, answer.strip()) for f in ("NFC", "NFD"))):
        places = [
            p for p in (passage.rfind(text, 0, offset + len(text)), passage.find(text, offset)) if p >= 0
        ]
        if places:
            return text, min(places, key=lambda place: abs(place - offset))
    return answer, None


def _printable(value: object) -> str:
    """JSON can spell half of a surrogate pair, which no encoding can write."""
    return re.sub("[\ud800-\udfff]", "\ufffd", str(value))


def _list(parent: Any, key: str, name: str) -> list[Any]:
    if not isinstance(parent, dict) or not isinstance(parent.get(key), list):
        raise _other_shape(name, key)
    return parent[key]


def _other_shape(name: str, key: str) -> UserError:
    return UserError(
        '{name} is not in the format of SQuAD or KorQuAD 1.0 (data → paragraphs → context and qas): "{key}" '
        "is missing or of the wrong type.",
        name=name,
        key=key,
    )
