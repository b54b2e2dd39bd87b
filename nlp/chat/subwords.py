"""Subwords learned from the corpus. What they cannot spell is spelled in bytes, so nothing is unknown."""

import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from nlp.core import checkpoint

FILE = "tokenizer.json"
PAD, BEGIN, END = range(3)
_RESERVED = ["<pad>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
FIRST_PIECE = len(_RESERVED)
SPACE = "▁"

_MOST_TURNS = 100_000  # More would not change the commonest pieces.


class Subwords:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer

    def __len__(self) -> int:
        return self.tokenizer.get_vocab_size()

    @classmethod
    def learn(cls, turns: Sequence[str], size: int) -> "Subwords":
        tokenizer = Tokenizer(models.BPE(byte_fallback=True))
        # Pieces never cross a space or a punctuation mark, nor spell a reserved name.
        marks = pre_tokenizers.Split(Regex(r"[\p{P}<>]"), "isolated")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace(SPACE, "never"), marks])
        tokenizer.decoder = decoders.Sequence([decoders.Replace(SPACE, " "), decoders.ByteFallback()])
        trainer = trainers.BpeTrainer(
            vocab_size=size,
            min_frequency=2,
            special_tokens=_RESERVED,
            max_token_length=8,
            show_progress=False,
        )
        sample = [_spaced(turn) for turn in turns[:: len(turns) // _MOST_TURNS + 1]]
        tokenizer.train_from_iterator(sample, trainer)
        # Reserved names stay in the vocabulary, but a typed "</s>" is text like any other.
        return cls(Tokenizer.from_str(json.dumps({**json.loads(tokenizer.to_str()), "added_tokens": []})))

    @classmethod
    def read(cls, folder: Path) -> "Subwords":
        try:
            subwords = cls(Tokenizer.from_file(str(folder / FILE)))
        except Exception:  # tokenizers raises no narrower type.
            raise checkpoint.damaged(folder, FILE) from None
        ids = subwords.tokenizer.get_vocab()
        if (
            sorted(ids.values()) != list(range(len(ids)))
            or sorted(ids, key=ids.__getitem__)[:FIRST_PIECE] != _RESERVED
        ):
            raise checkpoint.damaged(folder, FILE)
        return subwords

    def write(self, folder: Path) -> None:
        (folder / FILE).write_text(self.tokenizer.to_str(), encoding="utf-8")

    def encode(self, turns: Sequence[str]) -> list[list[int]]:
        """Each turn's tokens, and END."""
        encoded = self.tokenizer.encode_batch_fast([_spaced(turn) for turn in turns])
        return [[*encoding.ids, END] for encoding in encoded]

    def decode(self, tokens: Sequence[int]) -> str:
        return self.tokenizer.decode([token for token in tokens if token > END]).strip()

    def piece(self, token: int) -> str:
        """A token as the page shows it."""
        return str(self.tokenizer.id_to_token(token)).replace(SPACE, " ")

    def knows_script_of(self, turn: str) -> bool:
        return any(_script(letter) in self._scripts for letter in turn if letter.isalpha())

    @cached_property
    def _scripts(self) -> set[str]:
        """Those in which at least a twentieth of the pieces of several letters end."""
        pieces = [piece.strip(SPACE) for piece in self.tokenizer.get_vocab()]
        counts = Counter(_script(piece[-1]) for piece in pieces if len(piece) > 1 and piece.isalpha())
        return {script for script, count in counts.items() if count >= counts.total() / 20}


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _spaced(turn: str) -> str:
    """A first word is cut like any other word, in a script that has words. Japanese gets no extra token."""
    return turn if not turn or _script(turn[0]) in ("HIRAGANA", "KATAKANA", "CJK") else f" {turn}"
