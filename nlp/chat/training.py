"""Training a chat model, described as a job for the shared trainer."""

import logging
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from nlp.chat import store
from nlp.chat.batches import by_length, padded
from nlp.chat.data import Pair
from nlp.chat.likelihood import NO_PROMPT, fit_of
from nlp.chat.model import Seq2Seq
from nlp.chat.settings import Settings, Sizes
from nlp.chat.subwords import PAD, Subwords
from nlp.core.schedule import Schedule
from nlp.core.trainer import Batch, Job, Metrics, Run, fit

_UNPROMPTED_SHARE = 0.1
_LEAST_BATCHES = 20
_RIVALRY = 4
_PRIOR_WEIGHT = 0.3

_CARD = """# A sequence-to-sequence chat model

A small teaching model for malnun: `malnun chat reply --model THIS_FOLDER`.

- Data: {files} ({pairs:,} pairs). Its credit and licence apply to this model.
- Made by `malnun chat train` with the sizes and settings in `config.json`.
- On held-out pairs its perplexity is {perplexity:.1f} a subword.
- It sees one turn, knows no facts, and may repeat anything that its data says.
"""


def train_chatbot(
    training: Sequence[Pair],
    validation: Sequence[Pair],
    out: Path,
    sizes: Sizes,
    settings: Settings,
    schedule: Schedule,
    base: Path | None,
    origin: Mapping[str, object],
) -> Run:
    """A `base` checkpoint gives the subwords, the sizes and the first weights."""
    if base:
        start, subwords = store.read(base, settings.dropout)
        sizes = start.sizes
    else:
        turns = list(dict.fromkeys(turn for pair in training for turn in (pair.prompt, pair.reply)))
        start, subwords = None, Subwords.learn(turns, settings.subwords)
    prompts, replies = _encode(training, subwords, settings.max_length)
    held = _encode(validation, subwords, settings.max_length)
    size = max(1, min(settings.batch_size, len(training) // _LEAST_BATCHES))
    described = {**origin, "pairs": len(training), "validation_pairs": len(validation), **asdict(settings)}

    @lru_cache(maxsize=2)
    def epoch(number: int) -> tuple[list[list[int]], list[list[int]], list[np.ndarray]]:
        rng = np.random.default_rng([schedule.seed, number])
        extra = rng.choice(len(replies), int(len(replies) * _UNPROMPTED_SHARE) + 1, replace=False)
        said, answered = prompts + [NO_PROMPT] * len(extra), replies + [replies[index] for index in extra]
        return said, answered, by_length(said, answered, size, rng)

    def batch(number: int, index: int) -> Batch:
        said, answered, batches = epoch(number)
        chosen = batches[index]
        return {
            "prompts": padded([said[i] for i in chosen]),
            "replies": padded([answered[i] for i in chosen]),
        }

    batches = len(epoch(0)[2])
    usual_tokens = sum(map(len, epoch(0)[1])) / batches

    def loss(network: Seq2Seq, batch: Batch) -> Tensor:
        # Batches differ in length. Dividing by their usual size gives every token the same weight.
        return -_gain(network, batch["prompts"], batch["replies"], settings.rivals) / usual_tokens

    def save(network: Seq2Seq, folder: Path, metrics: Metrics) -> None:
        timing = {name: getattr(schedule, name) for name in ("epochs", "minutes", "seed")}
        card = _CARD.format(**described, **metrics)
        store.write(folder, network, subwords, card, training={**described, **timing}, metrics=metrics)

    job = Job(
        make_model=lambda: start or Seq2Seq(len(subwords), sizes, settings.dropout),
        make_optimizers=lambda network: [
            torch.optim.AdamW(
                network.parameters(), settings.learning_rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True
            )
        ],
        batches_per_epoch=batches,
        batch=batch,
        loss=loss,
        validate=lambda network: fit_of(network, *held).metrics(),
        save=save,
        identity={**described, **asdict(sizes), "data": zlib.crc32(repr((prompts, replies)).encode())},
    )
    return fit(job, out, schedule)


def _gain(network: Seq2Seq, prompts: Tensor, replies: Tensor, rivals: int) -> Tensor:
    """The replies' log-probability, and with rivals, that of picking each out by mutual information."""

    def logs(said: Tensor, answered: Tensor) -> Tensor:
        return (network(said, answered) * (answered != PAD)).sum(1)

    if not rivals or prompts.shape[1] == len(NO_PROMPT):
        return logs(prompts, replies).sum()
    places = torch.arange(len(replies), device=replies.device)
    line_up = (places + places[: rivals + 1, None]) % len(replies)  # Row 0 holds the true replies.
    given = logs(prompts.repeat(len(line_up), 1), replies[line_up.flatten()]).view_as(line_up)
    alone = logs(prompts.new_tensor([NO_PROMPT]).expand(len(replies), -1), replies)
    picked = (given - alone[line_up]).log_softmax(0)[0]
    return (given[0] + _PRIOR_WEIGHT * alone + _RIVALRY * picked).sum()


def _encode(pairs: Sequence[Pair], subwords: Subwords, most: int) -> tuple[list[list[int]], list[list[int]]]:
    """A long prompt keeps its end, which is what the reply answers, and a long reply its start."""
    prompts = subwords.encode([pair.prompt for pair in pairs])
    replies = subwords.encode([pair.reply for pair in pairs])
    if long := sum(max(len(p), len(r)) > most for p, r in zip(prompts, replies, strict=True)):
        logging.getLogger(__name__).warning(f"Shortened {long:,} pairs with a turn of over {most} tokens.")
    return [prompt[-most:] for prompt in prompts], [reply[:most] for reply in replies]
