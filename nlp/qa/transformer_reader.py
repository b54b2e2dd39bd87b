"""Any extractive checkpoint that transformers can load, from a folder or the Hub."""

from __future__ import annotations

import copy
import pickle
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer
from transformers.utils import logging

from nlp.core import checkpoint
from nlp.core.errors import UserError
from nlp.qa.calibration import read_calibration
from nlp.qa.morphemes import analyze, particle_starts
from nlp.qa.predict import Reader, Window
from nlp.qa.tokens import LONGEST_ANSWER, Tokens

WINDOW = 384
_MOST_LAYERS = 128
_HANGUL = re.compile("[가-힣]")
_loading = threading.Lock()  # transformers' logging settings are global.


class TransformerReader(Reader):
    learning_rate = 5e-5

    def __init__(self, folder: Path, device: str, new_head: bool = False) -> None:
        """With `new_head`, a plain encoder is given an untrained span head to fine-tune."""
        self.network, self.tokenizer = _open(folder, new_head)
        self.network.to(device).eval()
        self.padding = self.tokenizer.pad_token_id or 0
        self._backend = copy.deepcopy(self.tokenizer.backend_tokenizer)
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # A typed "[SEP]" is text.
        # The special tokens before, between and after the two texts differ from model to model.
        self._template = self._backend.encode("a", "a")
        positions = getattr(self.network.config, "max_position_embeddings", WINDOW + 2) - 2
        room = min(WINDOW, positions) - self._template.sequence_ids.count(None)
        if room < 3 * LONGEST_ANSWER:
            raise UserError("{name} reads too few tokens at a time to answer questions.", name=folder.name)
        config = checkpoint.read_json(folder, checkpoint.CONFIG)
        super().__init__(device, room, overlap=room // 3, calibration=read_calibration(folder, config))

    def cut(self, text: str) -> Tokens:
        encoding = self._backend.encode(text, add_special_tokens=False)
        starts, ends = np.array(encoding.offsets, int).reshape(-1, 2).T
        answer_ends = ends
        if _HANGUL.search(text):
            # A word piece may hold the end of a noun and its particle (년에), and no answer wants both.
            particles = np.array([*particle_starts(analyze(text)), len(text)])
            answer_ends = np.minimum(ends, particles[particles[:-1].searchsorted(starts, "right")])
        return Tokens(encoding.tokens, np.array(encoding.ids, np.int64), starts, ends, answer_ends)

    def window(self, question: np.ndarray, passage: np.ndarray) -> Window:
        ids: list[int] = []
        types: list[int] = []
        places: dict[int, slice] = {}
        template = self._template
        for token, kind, text in zip(template.ids, template.type_ids, template.sequence_ids, strict=True):
            if text not in places:
                part = [token] if text is None else (question, passage)[text].tolist()
                if text is not None:
                    places[text] = slice(len(ids), len(ids) + len(part))
                ids += part
                types += [kind] * len(part)
        arrays = {"input_ids": np.array(ids)}
        if getattr(self.network.config, "type_vocab_size", 0) > 1:
            arrays["token_type_ids"] = np.array(types)
        return Window(arrays, places[0], places[1])

    def span_scores(self, network: Any, batch: Mapping[str, Tensor]) -> Tensor:
        output = network(**_arguments(batch))
        ends = F.pad(output.end_logits.float(), (0, LONGEST_ANSWER - 1)).unfold(1, LONGEST_ANSWER, 1)
        return output.start_logits.float()[..., None] + ends

    def attention(self, window: Window) -> np.ndarray:
        batch = {name: tensor.to(self.device) for name, tensor in self.batch([window]).items()}
        with torch.no_grad():
            layers = self._eager(**_arguments(batch), output_attentions=True).attentions
        return torch.cat(layers).float().cpu().numpy()

    def save(self, folder: Path, **sections: object) -> None:
        with _quietly():
            self.network.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
        config = checkpoint.read_json(folder, checkpoint.CONFIG)
        config.pop("task", None)
        checkpoint.write_config(folder, "qa", **{**config, **sections})

    @cached_property
    def _eager(self) -> Any:
        """The same weights under the slower attention code, which alone reports its weights."""
        with torch.device("meta"):
            twin = AutoModelForQuestionAnswering.from_config(
                copy.deepcopy(self.network.config), attn_implementation="eager"
            )
        twin.load_state_dict(self.network.state_dict(), assign=True)
        for name, buffer in self.network.named_buffers():
            owner, _, attribute = name.rpartition(".")
            setattr(twin.get_submodule(owner), attribute, buffer)
        return twin.eval()


def _arguments(batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
    ids = {name: tensor for name, tensor in batch.items() if name.endswith("_ids")}
    return {**ids, "attention_mask": batch["real"].long()}


def _open(folder: Path, new_head: bool) -> tuple[Any, Any]:
    try:
        with _quietly():
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            _check_sizes(folder, config)
            network, report = AutoModelForQuestionAnswering.from_pretrained(
                folder, config=config, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
            )
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (
        OSError,
        ValueError,
        TypeError,
        KeyError,
        RuntimeError,
        SafetensorError,
        pickle.PickleError,
    ) as error:
        reason = str(error).strip().split("\n")[0].split(". ")[0][:200].rstrip(".")
        raise UserError(
            "{name} cannot be opened as a reader: {reason}.", name=_name(folder), reason=reason
        ) from None
    if report["missing_keys"] and not new_head:
        raise UserError(
            "{name} has not been trained to answer questions. Fine-tune it first: malnun qa train --base.",
            name=_name(folder),
        )
    known = network.get_input_embeddings().num_embeddings
    if not tokenizer.is_fast or not len(tokenizer.all_special_ids) < tokenizer.vocab_size <= known:
        raise checkpoint.damaged(folder, "tokenizer.json")
    return network, tokenizer


def _check_sizes(folder: Path, config: Any) -> None:
    """transformers allocates whatever a config claims, even for weights that the files do not hold."""
    stored = sum(file.stat().st_size for file in folder.iterdir() if file.suffix in (".safetensors", ".bin"))
    if not stored:
        raise checkpoint.damaged(folder, checkpoint.WEIGHTS)
    if any("layers" in name and isinstance(n, int) and n > _MOST_LAYERS for name, n in vars(config).items()):
        raise checkpoint.mismatched(folder)
    with torch.device("meta"):
        empty = AutoModelForQuestionAnswering.from_config(copy.deepcopy(config), trust_remote_code=False)
    if empty.num_parameters() > stored:
        raise checkpoint.mismatched(folder)


def _name(folder: Path) -> str:
    """The Hub's cache keeps a model in models--OWNER--NAME/snapshots/COMMIT."""
    if folder.parent.name == "snapshots":
        return folder.parent.parent.name.removeprefix("models--").replace("--", "/")
    return folder.name


@contextmanager
def _quietly() -> Iterator[None]:
    with _loading:
        level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            yield
        finally:
            logging.set_verbosity(level)
            if bars:
                logging.enable_progress_bar()
