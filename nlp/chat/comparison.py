"""Chat models in a comparison. Scores are per character, so models with different subwords compare too."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sacrebleu import CHRF

from nlp import chat
from nlp.chat import data
from nlp.chat.data import Pair
from nlp.chat.metrics import characters, fit_pairs, without_prompt
from nlp.chat.predict import Chatbot
from nlp.chat.settings import Decoding
from nlp.core.comparable import Comparable, Metric, Scored, Suite, bands, phrase
from nlp.core.paths import ASSETS

_BATCH_PAIRS = 16


def read(path: Path, max_characters: int | None) -> tuple[list[Pair], list[str]]:
    dataset = data.read(path, max_characters=max_characters)
    return dataset.pairs, dataset.warnings


def suite(pairs: Sequence[Pair], chatbots: Sequence[Chatbot]) -> Suite:
    def lengths(turns: list[str]) -> dict[str, np.ndarray]:
        return bands(np.array(list(map(len, turns))), [10, 20], ["1–10", "11–20", "21+"])

    asks = np.array([pair.prompt.endswith(("?", "？")) for pair in pairs])
    slices = {
        phrase("Characters in the prompt"): lengths([pair.prompt for pair in pairs]),
        phrase("Characters in the reply"): lengths([pair.reply for pair in pairs]),
        phrase("Kind of prompt"): {phrase("With a question mark"): asks, phrase("Without one"): ~asks},
    }
    return Suite(pairs, data.groups(pairs), np.full(len(pairs), 1 / _BATCH_PAIRS), slices)


def score(pairs: Sequence[Pair], chatbots: Sequence[Chatbot]) -> Iterator[Scored]:
    """The models' own replies are greedy ones: the default method would take ten times as long."""
    prompts, true_replies, chrf = [p.prompt for p in pairs], [[p.reply] for p in pairs], CHRF()
    for chatbot in chatbots:
        started = time.perf_counter()
        logs = fit_pairs(chatbot, pairs).log_probability
        gains = logs - without_prompt(chatbot, chatbot.subwords.encode([pair.reply for pair in pairs]))
        replies = [chatbot.reply(prompt, Decoding("greedy")).text for prompt in prompts]
        seconds = time.perf_counter() - started
        tallies = {
            "pairs": np.ones(len(pairs)),
            "characters": characters(pairs).astype(float),
            "log_probability": logs,
            "bits_gained": gains / math.log(2),
            "chrf": np.array(
                [chrf.sentence_score(*each).score for each in zip(replies, true_replies, strict=True)]
            ),
        }
        chances = np.exp(logs / tallies["characters"]).tolist()
        yield Scored(
            [{"text": r, "chance": c} for r, c in zip(replies, chances, strict=True)], tallies, seconds
        )


TASK = Comparable(
    load=chat.load,
    metrics=[
        Metric(
            "probability_per_character",
            phrase("Probability per character"),
            of_sums=lambda sums: np.exp(sums["log_probability"] / sums["characters"]),
        ),
        Metric(
            "bits_gained",
            phrase("Bits gained from the prompt"),
            "plain",
            of_sums=lambda sums: sums["bits_gained"] / sums["pairs"],
        ),
        Metric(
            "chrf",
            phrase("chrF of greedy replies"),
            "percent",
            of_sums=lambda sums: sums["chrf"] / sums["pairs"],
        ),
    ],
    units=("pairs", phrase("groups of pairs")),
    probe=[ASSETS / "examples" / "compare" / "chat.csv"],
    sample=("내일 면접인데 너무 떨려", ""),
    read=read,
    suite=suite,
    score=score,
    gains=lambda a, b: b["log_probability"] - a["log_probability"],
    show=lambda pair: {"text": pair.prompt, "right": pair.reply},
    answer=lambda chatbot, text, _: {"text": chatbot.reply(text).text},
)
