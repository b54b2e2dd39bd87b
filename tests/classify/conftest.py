import csv
import random
import string

import pytest

TOPICS = {
    "food": ["soup", "rice", "김치", "noodles"],
    "sport": ["goal", "match", "축구", "coach"],
    "weather": ["rain", "cloud", "태풍", "snow"],
}
FILLER = ["the", "a", "today", "오늘", "very", "그냥", "we", "saw", "some", "more", "of", "it"]


@pytest.fixture(scope="session")
def topical():
    """Rows of (id, text, label), each with one word that gives its class away."""

    def make(count, classes=3, seed=0):
        rng, rows = random.Random(seed), []
        for number in range(count):
            label = list(TOPICS)[number % classes]
            words = [*rng.sample(FILLER, 4), rng.choice(TOPICS[label])]
            rows.append([str(number), " ".join(rng.sample(words, len(words))), label])
        return rows

    return make


@pytest.fixture
def table(tmp_path):
    def write(rows, header=("id", "text", "label"), name="table.csv", encoding="utf-8", **options):
        with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
            csv.writer(file, **options).writerows([header, *rows])
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = [*FILLER, *(word for words in TOPICS.values() for word in words), *string.ascii_lowercase]
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    BertTokenizer({piece: n for n, piece in enumerate(pieces)}, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 64,
        "initializer_range": 0.15,
    }
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=34, **sizes)).save_pretrained(folder)
    return folder
