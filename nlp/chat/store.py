"""Chat checkpoints on disk."""

from dataclasses import asdict
from pathlib import Path

from nlp.chat.model import Seq2Seq
from nlp.chat.settings import Sizes
from nlp.chat.subwords import Subwords
from nlp.core import checkpoint
from nlp.core.errors import UserError

TASK = "chat"


def write(folder: Path, network: Seq2Seq, subwords: Subwords, card: str, **sections: object) -> None:
    checkpoint.write_tensors(folder, checkpoint.tensors_of(network), "int8")
    subwords.write(folder)
    checkpoint.write_config(folder, TASK, sizes=asdict(network.sizes), **sections)
    (folder / checkpoint.CARD).write_text(card, encoding="utf-8")


def read(folder: Path, dropout: float = 0) -> tuple[Seq2Seq, Subwords]:
    config = checkpoint.read_config(folder, TASK)
    try:
        sizes = Sizes(**config["sizes"])
    except (KeyError, TypeError, UserError):
        raise checkpoint.mismatched(folder) from None
    subwords, tensors = Subwords.read(folder), checkpoint.read_tensors(folder)
    return checkpoint.build_module(folder, lambda: Seq2Seq(len(subwords), sizes, dropout), tensors), subwords
