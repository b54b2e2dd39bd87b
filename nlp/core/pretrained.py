"""Opening, fine-tuning and saving the models of the transformers library. None of their own code is run."""

import copy
import pickle
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging

from nlp.core import checkpoint
from nlp.core.errors import UserError
from nlp.core.sources import name_of

_MOST_LAYERS = 128
_FAILURES = (OSError, ValueError, TypeError, KeyError, RuntimeError, SafetensorError, pickle.PickleError)
_loading = threading.Lock()  # transformers' logging settings are global.


def open_model(
    folder: Path, kind: Any, new_head: Mapping[str, object] | None = None
) -> tuple[Any, Any, bool]:
    """The network, its tokenizer, and whether the files held all of its weights.

    `kind` is one of the AutoModel classes. `new_head` changes the config, and a head that no longer fits
    starts anew.
    """
    try:
        with _quietly():
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            _check_sizes(folder, config, kind)
            config.update(dict(new_head or {}))
            network, report = kind.from_pretrained(
                folder,
                config=config,
                dtype=torch.float32,
                trust_remote_code=False,
                output_loading_info=True,
                ignore_mismatched_sizes=new_head is not None,
            )
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except _FAILURES as error:
        reason = str(error).strip().split("\n")[0].split(". ")[0][:200].rstrip(".")
        raise UserError("{name} cannot be opened: {reason}.", name=name_of(folder), reason=reason) from None
    known = network.get_input_embeddings().num_embeddings
    if not tokenizer.is_fast or not len(tokenizer.all_special_ids) < tokenizer.vocab_size <= known:
        raise checkpoint.damaged(folder, "tokenizer.json")
    return network, tokenizer, not report["missing_keys"]


def plain_backend(tokenizer: Any) -> Any:
    """A copy of the tokenizer's engine that neither cuts nor pads, and to which a typed "[SEP]" is text."""
    backend = copy.deepcopy(tokenizer.backend_tokenizer)
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True
    return backend


def save_model(folder: Path, network: Any, tokenizer: Any) -> dict[str, Any]:
    """Write a standard Hub folder. Returns its config, for the caller to write again with more in it."""
    with _quietly():
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    config = checkpoint.read_json(folder, checkpoint.CONFIG)
    config.pop("task", None)
    return config


def _check_sizes(folder: Path, config: Any, kind: Any) -> None:
    """transformers allocates whatever a config claims, even for weights that the files do not hold."""
    stored = sum(file.stat().st_size for file in folder.iterdir() if file.suffix in (".safetensors", ".bin"))
    if not stored:
        raise checkpoint.damaged(folder, checkpoint.WEIGHTS)
    if any("layers" in name and isinstance(n, int) and n > _MOST_LAYERS for name, n in vars(config).items()):
        raise checkpoint.mismatched(folder)
    with torch.device("meta"):
        empty = kind.from_config(copy.deepcopy(config), trust_remote_code=False)
    if empty.num_parameters() > stored:
        raise checkpoint.mismatched(folder)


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
