"""A visitor's data set, and the pages of it that the example browser shows."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from nlp.qa.data import Dataset, Example
from nlp.qa.evaluation import Outcome, summarize
from nlp.qa.stats import Statistics

PAGE = 6
_CONTEXT = 70  # Characters on either side of an answer.


@dataclass
class Study:
    """Kept in the visitor's session. `outcomes` holds the first examples' answers, in order."""

    name: str
    dataset: Dataset
    statistics: Statistics
    nouns: Counter[str] | None = None
    outcomes: list[Outcome] = field(default_factory=list)
    model: str | None = None


def page(study: Study, show: str, search: str, number: int) -> dict[str, Any]:
    examples, outcomes = study.dataset.examples, study.outcomes
    scored = [outcome for outcome in outcomes if outcome.example.answers]
    chosen = list(range(len(examples)))
    if show == "mistakes":
        chosen = [i for i, outcome in enumerate(outcomes) if outcome.example.answers and not outcome.exact]
        chosen.sort(key=lambda i: (outcomes[i].f1, -outcomes[i].answer.confidence))
    if wanted := search.strip().casefold():
        chosen = [i for i in chosen if wanted in _searched(examples[i])]
    pages = max(-(-len(chosen) // PAGE), 1)
    number = min(max(number, 0), pages - 1)
    return {
        "scores": summarize(scored).as_json() if scored else None,
        "answered": len(outcomes),
        "total": len(examples),
        "show": show,
        "matches": len(chosen),
        "page": number,
        "pages": pages,
        "rows": [
            _row(i, examples[i], outcomes[i] if i < len(outcomes) else None)
            for i in chosen[number * PAGE : (number + 1) * PAGE]
        ],
    }


def _searched(example: Example) -> str:
    return "\n".join([example.id, example.title, example.question, *example.answers]).casefold()


def _row(index: int, example: Example, outcome: Outcome | None) -> dict[str, Any]:
    spans = {}
    if example.start is not None:
        spans["right"] = (example.start, example.start + len(example.answers[0]))
    if outcome and outcome.predicted and not outcome.exact:
        spans["predicted"] = (outcome.answer.start, outcome.answer.end)
    return {
        "index": index,
        "id": example.id,
        "question": example.question,
        "answers": example.answers,
        "outcome": outcome
        and {
            "text": outcome.predicted,
            "confidence": outcome.answer.confidence,
            "exact": outcome.exact,
            "f1": outcome.f1,
        },
        "excerpt": _excerpt(example.passage, spans),
    }


def _excerpt(passage: str, spans: dict[str, tuple[int, int]]) -> list[tuple[str, list[str]]]:
    """The passage around the spans, in pieces, each with the names of the spans that it is in."""
    edges = sorted({0, len(passage), *(edge for span in spans.values() for edge in span)})
    pieces = []
    for start, end in pairwise(edges):
        names = [name for name, (low, high) in spans.items() if low <= start < high]
        text = passage[start:end]
        if not names and len(text) > _CONTEXT * (1 + (start > 0 and end < len(passage))):
            text = (
                text[:_CONTEXT] * (start > 0 or not spans) + " … " + text[-_CONTEXT:] * (end < len(passage))
            )
        pieces.append((text, names))
    return pieces
