"""Any extractive checkpoint that transformers can load, from a folder or the Hub."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoModelForQuestionAnswering

from nlp.core import checkpoint, pretrained, sources
from nlp.core.errors import UserError
from nlp.qa.calibration import read_calibration
from nlp.qa.morphemes import analyze, particle_starts
from nlp.qa.predict import Reader, Window
from nlp.qa.tokens import LONGEST_ANSWER, Tokens

WINDOW = 384
_HANGUL = re.compile("[가-힣]")


class TransformerReader(Reader):
    learning_rate = 5e-5

    def __init__(self, folder: Path, device: str, new_head: bool = False) -> None:
        """With `new_head`, a plain encoder is given an untrained span head to fine-tune."""
        self.network, self.tokenizer, trained = pretrained.open_model(folder, AutoModelForQuestionAnswering)
        if not (trained or new_head):
            raise UserError(
                "{name} has not been trained to answer questions. "
                "Fine-tune it first: malnun qa train --base.",
                name=sources.name_of(folder),
            )
        self.network.to(device).eval()
        self.padding = self.tokenizer.pad_token_id or 0
        self._backend = pretrained.plain_backend(self.tokenizer)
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
        config = pretrained.save_model(folder, self.network, self.tokenizer)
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
