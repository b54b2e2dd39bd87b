import json
import re

import pytest

from nlp import qa

PASSAGE = (
    "한빛도서관은 1987년에 문을 열었다. 건물은 오미란이 설계했다. "
    "도서관은 2004년에 불이 나서 문을 닫았고, 이듬해 대전으로 옮겨졌다."
)


@pytest.fixture(scope="session")
def passage():
    return PASSAGE


@pytest.fixture(scope="session")
def reader():
    return qa.load(device="cpu")


@pytest.fixture(scope="session")
def squad():
    """A SQuAD document from (passage, question, answer) rows. A fourth value replaces the answer's offset."""

    def make(rows):
        articles = []
        for number, (passage, question, answer, *offset) in enumerate(rows):
            answers = [{"text": answer, "answer_start": offset[0] if offset else passage.find(answer)}]
            entry = {"id": f"q{number}", "question": question, "answers": answers}
            articles.append({"title": f"t{number}", "paragraphs": [{"context": passage, "qas": [entry]}]})
        return {"data": articles}

    return make


@pytest.fixture
def squad_file(squad, tmp_path):
    def write(rows, name="data.json", encoding="utf-8"):
        (tmp_path / name).write_text(json.dumps(squad(rows), ensure_ascii=False), encoding=encoding)
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """An untrained BERT with no span head. It knows the digits, 년에 and the syllables of PASSAGE."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    letters = sorted(set(re.sub(r"\s", "", PASSAGE + "0123456789언제누구?")))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{each}" for each in [*letters, "년에"])]
    backend = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    folder = tmp_path_factory.mktemp("bert")
    special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep")}
    PreTrainedTokenizerFast(tokenizer_object=backend, **special).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=160, **sizes)).save_pretrained(
        folder
    )
    return folder
