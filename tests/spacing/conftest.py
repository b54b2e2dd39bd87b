import random

import pytest
import torch
from torch import nn

from nlp import spacing

SUBJECTS = ["고양이가", "동생은", "선생님이", "우리는", "친구가", "할머니께서"]
PLACES = ["부엌에서", "공원에서", "교실에서", "집 앞에서", "바닷가에서"]
ACTIONS = ["책을 읽는다", "노래를 불렀다", "밥을 먹었어요", "그림을 그린다", "잠을 잡니다"]


@pytest.fixture(scope="session")
def spacer():
    return spacing.load(device="cpu")


@pytest.fixture(scope="session")
def sentences():
    rng = random.Random(0)
    return [
        f"{rng.randint(1, 12)}월에 {rng.choice(SUBJECTS)} {rng.choice(PLACES)} {rng.choice(ACTIONS)}."
        for _ in range(600)
    ]


@pytest.fixture(scope="session")
def corpus(sentences, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "문장 모음.txt"
    path.write_text("\n".join(sentences), "utf-8")
    return path


class Tutorial(nn.Module):
    """The tutorial network, written apart from the product's."""

    def __init__(self, characters):
        super().__init__()
        self.index = {token: i for i, token in enumerate(["<PAD>", "<UNK>", "<BOL>", "<EOL>", *characters])}
        self.embedding = nn.Embedding(len(self.index), 512)
        self.lstm = nn.LSTM(512, 128, 2, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(256, 1)

    @torch.no_grad()
    def probabilities(self, text):
        ids = torch.tensor([[2, *(self.index.get(character, 1) for character in text), 3]])
        return self.fc(self.lstm(self.embedding(ids))[0]).sigmoid()[0, 1:-1, 0].tolist()

    def as_saved(self):
        return {
            "character_to_index": self.index,
            "hidden_dim": 128,
            "embedding_dim": 512,
            "vocab_size": len(self.index),
            "model_state_dict": self.state_dict(),
        }


@pytest.fixture(scope="session")
def tutorial():
    torch.manual_seed(0)
    network = Tutorial("아버지가방에들어신다12")
    network.fc.weight.data *= 40  # Spreads the untrained probabilities out.
    return network


@pytest.fixture(scope="session")
def tutorial_file(tutorial, tmp_path_factory):
    path = tmp_path_factory.mktemp("tutorial") / "model_epoch_3.pth"
    optimizer = torch.optim.Adam(tutorial.parameters()).state_dict()
    torch.save({**tutorial.as_saved(), "epoch": 3, "loss": 0.25, "optimizer_state_dict": optimizer}, path)
    return path
