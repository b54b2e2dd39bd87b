"""Recorded runs as the browser draws them: every number on screen is computed here."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from nlp.core.schedule import require_within
from nlp.vectors import presets
from nlp.vectors.data import END
from nlp.vectors.projection import rotation
from nlp.vectors.recording import Recording, record
from nlp.vectors.settings import Settings
from nlp.vectors.steps import GloveSteps, Steps

_COUNTED_WORDS = 40  # GloVe's matrices show this many, the most frequent.


@dataclass(frozen=True, eq=False)
class Lesson:
    """One text and one or two runs on it. Words are numbered in the order of the rows on screen."""

    text: str
    runs: list[Recording]
    turns: list[np.ndarray]  # Each run's map is turned to match the first one's.
    order: np.ndarray  # The corpus's word number for each row.

    def overview(self) -> dict[str, Any]:
        corpus, known = self.runs[0].corpus, presets.matching(self.text)
        words = [corpus.words[number] for number in self.order]
        groups = known.groups if known else {}
        rows = np.append(np.argsort(self.order), END)
        return {
            "words": words,
            "groups": {
                name: [words.index(word) for word in group if word in words] for name, group in groups.items()
            },
            "koreanGroups": known.korean if known else {},
            "tokens": rows[corpus.tokens].tolist(),
            "inputsPerPair": None if corpus.inputs_per_pair is None else corpus.inputs_per_pair.tolist(),
            "counted": self._counted().tolist(),
            "runs": [self._run(index) for index in range(len(self.runs))],
        }

    def step(self, index: int, step: int) -> dict[str, Any]:
        """Two frames at full precision: before the step and after it."""
        run = self.runs[index]
        step = int(require_within("step", step, 0, run.length - 1))
        return self._pack(index, [step, step + 1], [run.at(step), run.at(step + 1)], "<f4")

    def feed(self, index: int, step: int, row: int) -> dict[str, Any]:
        """What the network makes of one word at a moment of the run."""
        run = self.runs[index]
        state = run.at(int(require_within("step", step, 0, run.length)))
        word = int(self.order[int(require_within("word", row, 0, len(self.order) - 1))])
        return {
            "hidden": state.model.inputs[word].tolist(),
            "predicted": state.feed(word)[self.order].tolist(),
        }

    def _run(self, index: int) -> dict[str, Any]:
        run = self.runs[index]
        states = [run.keyframes[step] for step in run.moments]
        counted = self.order[self._counted()]
        start = states[0]
        return {
            "settings": vars(run.settings),
            "length": run.length,
            "losses": run.losses,
            "explained": run.explained,
            "counts": start.counts[np.ix_(counted, counted)].tolist()
            if isinstance(start, GloveSteps)
            else None,
            "frames": self._pack(index, run.moments, states, "<f2"),
        }

    def _counted(self) -> np.ndarray:
        return np.flatnonzero(self.order < _COUNTED_WORDS)

    def _pack(self, index: int, steps: Sequence[int], states: Sequence[Steps], kind: str) -> dict[str, Any]:
        """`numbers` holds the frames end to end, and each frame its fields in the order of `sizes`."""
        run, order, counted = self.runs[index], self.order, self.order[self._counted()]
        frames, facts = [], []
        for step, state in zip(steps, states, strict=True):
            inside = state.look(min(step, run.length - 1))
            fields = {
                "inputs": state.model.inputs.numpy()[order],
                "outputs": state.model.outputs.numpy()[order],
                "points": run.points(state)[:, order] @ self.turns[index],
                "hidden": inside.hidden,
                "roles": inside.roles[order],
                "predicted": inside.predicted[order],
                "errors": inside.errors[order],
            }
            if isinstance(state, GloveSteps):
                fields["fitted"] = state.model.predict(slice(None)).exp().numpy()[np.ix_(counted, counted)]
            frames.append(np.concatenate([field.ravel() for field in fields.values()]))
            facts.append({"step": step, "place": inside.place, "loss": inside.loss, "rate": state.rate(step)})
        numbers = np.clip(frames, -6e4, 6e4).astype(kind)
        return {
            "facts": facts,
            "sizes": {name: field.size for name, field in fields.items()},
            "half": kind == "<f2",
            "numbers": base64.b64encode(numbers.tobytes()).decode(),
        }


@lru_cache(maxsize=64)
def lesson(text: str, settings: tuple[Settings, ...]) -> Lesson:
    """A run is fixed by its text and settings, so the server need remember nothing about who asked."""
    runs = [record(text, each) for each in settings]
    finals = [run.points(run.keyframes[run.length])[0] for run in runs]
    words, known = runs[0].corpus.words, presets.matching(text)
    # Rows that end up alike are put together, which makes blocks appear in the matrices.
    listed = [word for group in known.groups.values() for word in group] if known else []
    ranks = [listed.index(word) if word in listed else len(listed) for word in words]
    order = np.lexsort((np.arctan2(*finals[0].T), ranks))
    return Lesson(text, runs, [np.eye(2), *(rotation(final, finals[0]) for final in finals[1:])], order)
