import numpy as np
import pytest

from nlp import chat
from nlp.chat.data import Pair
from nlp.chat.metrics import fit_pairs

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize(
    ("model", "turns"),
    [
        ("chat", ["주말에 뭐 할까", "잠이 안 와", "푹 쉬세요."]),
        ("chat-ja", ["猫が好きです", "おはよう", "いいですね。"]),
    ],
)
def test_cuda_agrees_with_the_cpu(model, turns):
    bots = [chat.load(model, device) for device in ("cpu", "cuda")]
    pairs = [Pair(prompt, reply) for prompt in turns for reply in turns]
    np.testing.assert_allclose(*(fit_pairs(bot, pairs).log_probability for bot in bots), atol=0.05)
    for method in chat.METHODS:
        on_cpu, on_gpu = (bot.reply(turns[0], chat.Decoding(method)).text for bot in bots)
        assert on_cpu == on_gpu
