"""The bundled kind of reader: Kiwi's morphemes through `SpanNetwork`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nlp.core import checkpoint
from nlp.core.device import cores
from nlp.qa.calibration import read_calibration
from nlp.qa.features import COLUMNS, MATCHES, RESERVED, Vocabulary, pair
from nlp.qa.morphemes import Morpheme, analyze
from nlp.qa.predict import Reader, Window
from nlp.qa.tokens import Tokens

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from torch import Tensor

    from nlp.qa.model import SpanNetwork

VOCABULARY = "vocabulary.json"


class MorphemeReader(Reader):
    """On a CPU it runs as an int8 ONNX graph unless `fast` is off, and then needs no torch."""

    learning_rate = 1e-3

    def __init__(
        self,
        folder: Path,
        device: str,
        fast: bool = True,
        analyzer: Callable[[str], list[Morpheme]] = analyze,
    ) -> None:
        config = checkpoint.read_config(folder, "qa")
        super().__init__(device, room=382, overlap=64, calibration=read_calibration(folder, config))
        self.folder, self.analyzer, self.fast = folder, analyzer, fast and device == "cpu"
        self.vocabulary = _read_vocabulary(folder)
        self.tensors = checkpoint.read_tensors(folder)
        self.sizes: Any = config.get("sizes")
        counts = {name: len(names) for name, names in asdict(self.vocabulary).items()}
        if (
            not isinstance(self.sizes, dict)
            or not all(isinstance(size, int) and size > 0 for size in self.sizes.values())
            or any(self.sizes.get(name) != count for name, count in counts.items())
            or self.sizes.get("layers", 0) > len(self.tensors)
            or self.sizes.get("width", 1) % (4 * self.sizes.get("heads", 1))
        ):
            raise checkpoint.mismatched(folder)
        self._session = self._export() if self.fast else None
        if not self.fast:
            _ = self.network  # A damaged checkpoint is refused now, not at the first question.

    @cached_property
    def network(self) -> SpanNetwork:
        from nlp.qa.model import Sizes, SpanNetwork

        network = checkpoint.build_module(self.folder, lambda: SpanNetwork(Sizes(**self.sizes)), self.tensors)
        return network.to(self.device)

    def cut(self, text: str) -> Tokens:
        morphemes = self.analyzer(text)
        starts, ends = np.array([m[3:] for m in morphemes], int).reshape(-1, 2).T
        return Tokens(
            [f"{m.form}/{m.tag}" for m in morphemes], self.vocabulary.rows(morphemes), starts, ends, ends
        )

    def window(self, question: np.ndarray, passage: np.ndarray) -> Window:
        rows, matches = pair(question, passage)
        arrays: dict[str, np.ndarray] = {"rows": rows.astype(np.int64), "matches": matches}
        return Window(arrays, slice(1, len(question) + 1), slice(len(question) + 2, len(rows)))

    def span_scores(self, network: Any, batch: Mapping[str, Tensor]) -> Tensor:
        return network(batch["rows"], batch["matches"])

    def score_windows(self, inputs: Sequence[Window]) -> Iterable[np.ndarray]:
        session = self._session
        if session is None:
            return super().score_windows(inputs)

        def run(window: Window) -> np.ndarray:
            return session.run(None, {name: array[None] for name, array in window.arrays.items()})[0][0]

        if len(inputs) == 1:
            return [run(inputs[0])]
        with ThreadPoolExecutor(cores()) as pool:
            return list(pool.map(run, inputs))

    def attention(self, window: Window) -> np.ndarray:
        import torch

        batch = self.batch([window])
        with torch.no_grad():
            _, layers = self.network.encode(batch["rows"].to(self.device), batch["matches"].to(self.device))
        return torch.cat(layers).cpu().numpy()

    def save(self, folder: Path, **sections: object) -> None:
        write_checkpoint(folder, self.network, self.vocabulary, "float16", **sections)

    def _export(self) -> InferenceSession:
        from nlp.core.export import Traceable, open_session

        def make() -> Traceable:
            import torch

            examples = {
                "rows": torch.ones(1, 48, COLUMNS, dtype=torch.int64),
                "matches": (torch.arange(48) > 9).float()[None, :, None].repeat(1, 1, MATCHES),
            }
            return Traceable(self.network, examples, {"rows": [1], "matches": [1]})

        source = Path(__file__).with_name("model.py").read_bytes()
        return open_session(
            make, [source, repr(self.sizes).encode(), (self.folder / checkpoint.WEIGHTS).read_bytes()]
        )


def write_checkpoint(
    folder: Path,
    network: SpanNetwork,
    vocabulary: Vocabulary,
    precision: checkpoint.Precision,
    **sections: object,
) -> None:
    checkpoint.write_tensors(folder, checkpoint.tensors_of(network), precision)
    checkpoint.write_json(folder / VOCABULARY, asdict(vocabulary))
    checkpoint.write_config(folder, "qa", sizes=asdict(network.sizes), **sections)


def _read_vocabulary(folder: Path) -> Vocabulary:
    stored = checkpoint.read_json(folder, VOCABULARY)
    lists = [stored.get(name) if isinstance(stored, dict) else None for name in ("words", "letters", "tags")]
    for names in lists:
        if not isinstance(names, list) or len(names) < len(RESERVED) or set(map(type, names)) != {str}:
            raise checkpoint.damaged(folder, VOCABULARY)
    return Vocabulary(*lists)  # type: ignore[arg-type]
