"""A small training run, kept so that any moment of it can be shown again."""

from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np
import torch

from nlp.core.errors import UserError
from nlp.vectors import presets
from nlp.vectors.data import Corpus, read_corpus
from nlp.vectors.projection import principal_axes
from nlp.vectors.settings import Settings
from nlp.vectors.steps import GloveSteps, Steps, Word2VecSteps
from nlp.vectors.training import loss_ceiling, require_converging

MOST_WORDS = 120
MOST_STEPS = 20_000
MOST_DIMENSIONS = 32

_USUAL_STEPS = 4800
_KEYFRAMES = 200
_RATES = {"skipgram": 0.06, "cbow": 0.1, "glove": 0.05}


@dataclass(frozen=True)
class Recording:
    corpus: Corpus
    settings: Settings
    moments: list[int]  # Steps from the first to the end of the run, as many for every run.
    keyframes: dict[int, Steps]  # The state before each of those steps.
    losses: list[float]  # The mean for each prediction, epoch by epoch.
    axes: np.ndarray  # [dim, 2]: the final vectors' principal axes, used for the whole run
    explained: float  # Their share of the final vectors' variance.

    @property
    def length(self) -> int:
        return len(self.keyframes[0].targets)

    def at(self, step: int) -> Steps:
        """The state before a step, replayed from the keyframe before it."""
        starts = list(self.keyframes)
        start = starts[bisect_right(starts, step) - 1]
        state = self.keyframes[start].copy()
        for each in range(start, step):
            state.take(each)
        return state

    def points(self, state: Steps) -> np.ndarray:
        """[2, words, 2]: the input and the output vectors on the fixed axes."""
        return _centred(state) @ self.axes


def record(text: str, settings: Settings) -> Recording:
    """Train on a little text, one example at a time. Settings left open get values that are good to watch."""
    corpus, settings = _prepare(text, settings)
    kind = GloveSteps if settings.method == "glove" else Word2VecSteps
    per_epoch = len(kind.start(corpus, replace(settings, epochs=1)).targets)
    usual = _USUAL_STEPS // 4 if kind is GloveSteps else _USUAL_STEPS
    most = 40 if corpus.inputs_per_pair is None else 120  # A pair predicts less than a window does.
    settings = replace(settings, epochs=settings.epochs or int(np.clip(usual // per_epoch, 1, most)))
    length = per_epoch * settings.epochs
    if length > MOST_STEPS:
        raise UserError(
            "That is {steps:,} steps, and at most {limit:,} can be watched. Use fewer epochs or less text.",
            steps=length,
            limit=MOST_STEPS,
        )

    # Close together at first, where the window can be followed and the weights change most.
    spaced = np.rint(np.linspace(0, 1, _KEYFRAMES) ** 1.8 * length)
    moments = np.maximum(spaced, np.arange(_KEYFRAMES)).clip(max=length).astype(int).tolist()
    wanted = set(moments)
    state, ceiling = kind.start(corpus, settings), loss_ceiling(corpus, settings)
    keyframes: dict[int, Steps] = {}
    losses = []
    with torch.inference_mode():
        for epoch in range(settings.epochs):
            steps, total = range(epoch * per_epoch, (epoch + 1) * per_epoch), 0.0
            for step in steps:
                if step in wanted:
                    keyframes[step] = state.copy()
                total += state.take(step)
            predictions = int(state.targets[steps].sum())
            blown = not np.abs(_centred(state)).max() < 1e3
            require_converging(np.inf if blown else total, predictions, ceiling, settings, epoch)
            losses.append(total / predictions)
    keyframes[length] = state
    axes, shares = principal_axes(np.concatenate(_centred(state)), 2)
    return Recording(corpus, settings, moments, keyframes, losses, axes, float(shares.sum()))


def _prepare(text: str, settings: Settings) -> tuple[Corpus, Settings]:
    if settings.dim > MOST_DIMENSIONS:
        raise UserError("At most {limit} dimensions can be watched.", limit=MOST_DIMENSIONS)
    settings = replace(
        settings,
        dim=settings.dim or 8,
        window=settings.window or 2,
        min_count=settings.min_count or 1,
        learning_rate=settings.learning_rate or _RATES[settings.method],
        max_words=MOST_WORDS,
        sample=0.0,
    )
    known = presets.matching(text)
    if known and known.tokens and settings.tokenizer == "okt" and settings.content_only:
        corpus, _ = read_corpus(known.tokens.splitlines(), replace(settings, tokenizer="words"))
        return corpus, settings
    corpus, sized = read_corpus(text.splitlines(), settings)
    return corpus, replace(sized, epochs=settings.epochs)


def _centred(state: Steps) -> np.ndarray:
    """[2, words, dim]. Each side has its own centre, or the gap between them would take up an axis."""
    sides = np.stack([state.model.inputs.numpy(), state.model.outputs.numpy()])
    return sides - sides.mean(axis=1, keepdims=True)
