"""How good a chatbot is: at predicting people's replies, and in its own."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from sacrebleu import CHRF

from nlp.chat.batches import Tokens
from nlp.chat.data import Pair
from nlp.chat.likelihood import NO_PROMPT, Fit, fit_of
from nlp.chat.predict import LONGEST_PROMPT, Chatbot, loops
from nlp.chat.settings import Decoding
from nlp.core.errors import UserError

CHOICES = 10
_LONGEST_REPLY = 512


@dataclass(frozen=True)
class ReplyScores:
    """Distinct-n is the share of character n-grams that are different, since Japanese has no spaces."""

    chrf: float
    distinct_1: float
    distinct_2: float
    commonest_reply: str
    commonest_share: float
    looping_share: float
    first_of_ten: float | None  # How often the true reply is ranked above nine others. None with too few.


@dataclass(frozen=True)
class Scores:
    pairs: int
    perplexity: float  # Per subword, so it compares only models with the same subwords.
    bits_per_character: float
    token_accuracy: float
    prompts: int  # How many of the pairs `replies` and `baseline` are about.
    replies: ReplyScores
    baseline: ReplyScores | None

    def report(self) -> dict[str, object]:
        report = asdict(self)
        return {**report.pop("replies"), **report}


def score(
    chatbot: Chatbot, pairs: Sequence[Pair], decoding: Decoding, sample: int, known: Sequence[Pair] | None
) -> Scores:
    fit = fit_pairs(chatbot, pairs)
    asked = [pairs[i] for i in np.linspace(0, len(pairs) - 1, min(sample, len(pairs))).astype(int)]
    prompts, choices = [pair.prompt for pair in asked], line_ups(asked, pairs)
    replies = [chatbot.reply(prompt, decoding).text for prompt in prompts]
    baseline = None
    if known:
        from nlp.chat.retrieval import Retriever

        retriever = Retriever(known)
        ranking = retriever.rank(prompts, choices) if choices else None
        baseline = score_replies(asked, retriever.replies(prompts), ranking)
    return Scores(
        pairs=len(pairs),
        perplexity=fit.metrics()["perplexity"],
        bits_per_character=float(-fit.log_probability.sum() / math.log(2) / characters(pairs).sum()),
        token_accuracy=fit.metrics()["token_accuracy"],
        prompts=len(asked),
        replies=score_replies(
            asked, replies, mutual_information(chatbot, prompts, choices) if choices else None
        ),
        baseline=baseline,
    )


def fit_pairs(chatbot: Chatbot, pairs: Sequence[Pair]) -> Fit:
    return fit_of(chatbot.network, *_encode(chatbot, [p.prompt for p in pairs], [p.reply for p in pairs]))


def characters(pairs: Sequence[Pair]) -> np.ndarray:
    """The end of a reply counts as one, since the model has to predict it too."""
    return np.array([len(pair.reply) + 1 for pair in pairs])


def line_ups(asked: Sequence[Pair], pairs: Sequence[Pair]) -> list[list[str]] | None:
    """Each true reply, then nine different ones drawn from the file."""
    pool, rng = list(dict.fromkeys(pair.reply for pair in pairs)), np.random.default_rng(0)
    if len(pool) < CHOICES:
        return None
    draws = ([pool[i] for i in rng.choice(len(pool), CHOICES, replace=False)] for _ in asked)
    return [
        [pair.reply, *(other for other in drawn if other != pair.reply)][:CHOICES]
        for pair, drawn in zip(asked, draws, strict=True)
    ]


def mutual_information(
    chatbot: Chatbot, prompts: Sequence[str], choices: Sequence[Sequence[str]]
) -> np.ndarray:
    """[prompts, choices]: log P(reply | prompt) − log P(reply)."""
    repeated = [prompt for prompt, row in zip(prompts, choices, strict=True) for _ in row]
    said, answered = _encode(chatbot, repeated, [reply for row in choices for reply in row])
    given = fit_of(chatbot.network, said, answered).log_probability
    return (given - without_prompt(chatbot, answered)).reshape(len(prompts), -1)


def without_prompt(chatbot: Chatbot, replies: Sequence[Tokens]) -> np.ndarray:
    """log P(reply)."""
    return fit_of(chatbot.network, [NO_PROMPT] * len(replies), replies).log_probability


def score_replies(asked: Sequence[Pair], replies: Sequence[str], ranking: np.ndarray | None) -> ReplyScores:
    """`ranking` is [prompts, choices] with the true reply first. A tie counts as a miss."""
    commonest, count = Counter(replies).most_common(1)[0]
    return ReplyScores(
        chrf=CHRF().corpus_score(replies, [[pair.reply for pair in asked]]).score,
        distinct_1=distinct(replies, 1),
        distinct_2=distinct(replies, 2),
        commonest_reply=commonest,
        commonest_share=count / len(replies),
        looping_share=sum(map(loops, replies)) / len(replies),
        first_of_ten=None if ranking is None else float(np.mean(ranking[:, 0] > ranking[:, 1:].max(axis=1))),
    )


def distinct(replies: Sequence[str], n: int) -> float:
    joined = ["".join(reply.split()) for reply in replies]
    grams = [text[at : at + n] for text in joined for at in range(len(text) - n + 1)]
    return len(set(grams)) / max(len(grams), 1)


def _encode(chatbot: Chatbot, prompts: Sequence[str], replies: Sequence[str]) -> tuple[list, list]:
    said, answered = chatbot.subwords.encode(prompts), chatbot.subwords.encode(replies)
    if (longest := max(map(len, answered))) > _LONGEST_REPLY:
        raise UserError(
            "A reply has {count:,} tokens, and the limit is {limit}.", count=longest, limit=_LONGEST_REPLY
        )
    return [tokens[-LONGEST_PROMPT:] for tokens in said], answered
