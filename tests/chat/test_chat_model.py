import itertools
import json
import math
import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nlp import chat
from nlp.chat import PRESETS, Decoding, Schedule, Settings, Sizes, data, explain
from nlp.chat.batches import padded
from nlp.chat.likelihood import fit_of
from nlp.chat.metrics import distinct, line_ups
from nlp.chat.model import Seq2Seq
from nlp.chat.predict import loops
from nlp.chat.search import beam_search, sample
from nlp.chat.subwords import END, FIRST_PIECE, Subwords
from nlp.compare import compare
from nlp.core.errors import UserError
from nlp.core.paths import ASSETS, MODELS

WORDS = [FIRST_PIECE, FIRST_PIECE + 1, FIRST_PIECE + 2]
PROMPT = [WORDS[1], WORDS[0], END]
TINY = [Sizes(8, 8, 2), Sizes(8, 8, 1, bidirectional=False, attention=False, copy=False, tied=False)]
FACTS = {
    "사과": "빨갛고 달아요",
    "바다": "넓고 파래요",
    "토끼": "귀가 길어요",
    "겨울": "눈이 와요",
    "연필": "글씨를 써요",
}


def tiny(sizes, seed=0):
    torch.manual_seed(seed)
    network = Seq2Seq(FIRST_PIECE + 3, sizes).eval()
    with torch.no_grad():
        for weight in network.parameters():
            weight.normal_(0, 0.7)
        (network.bias if sizes.tied else network.output.bias)[[END, *WORDS]] += 8
    return network


def log_probability(network, reply):
    with torch.no_grad():
        return network(torch.tensor([PROMPT]), torch.tensor([reply])).sum().item()


@pytest.fixture(scope="module")
def korean():
    return chat.load()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("sizes", TINY)
def test_a_wide_beam_finds_what_exhaustive_search_finds(sizes, seed):
    network = tiny(sizes, seed)
    replies = [(*words, END) for length in (1, 2, 3, 4) for words in itertools.product(WORDS, repeat=length)]
    best = sorted(replies, key=lambda reply: -log_probability(network, reply))[:5]
    found = beam_search(network, PROMPT, 120, 4, wanted=5).finished[:5]
    assert [each.tokens for each in found] == best
    assert [each.log_probability for each in found] == pytest.approx(
        [log_probability(network, r) for r in best], abs=1e-3
    )


def test_sampling_follows_the_models_probabilities_and_a_small_nucleus_is_greedy():
    network = tiny(TINY[0])
    chances = np.exp([log_probability(network, [word]) for word in WORDS])
    firsts = [sample(network, PROMPT, 1, 1, seed, 1)[0] for seed in range(600)]
    np.testing.assert_allclose(
        [firsts.count(word) / 600 for word in WORDS], chances / chances.sum(), atol=0.06
    )
    assert {sample(network, PROMPT, 1, 0.01, seed, 1)[0] for seed in range(20)} == {WORDS[chances.argmax()]}


@pytest.mark.parametrize("sizes", TINY)
def test_padding_counts_in_no_score(sizes):
    network, replies = tiny(sizes), [[WORDS[0], END], [*WORDS, *WORDS, END]]
    assert padded(replies).shape == (2, 7)
    total = sum(log_probability(network, reply) for reply in replies)
    assert fit_of(network, [PROMPT] * 2, replies).metrics()["perplexity"] == pytest.approx(
        math.exp(-total / 9), rel=1e-4
    )


def test_the_classic_preset_is_the_lessons_network():
    with torch.device("meta"):
        shapes = {
            name: tuple(p.shape)
            for name, p in Seq2Seq(1000, PRESETS["classic"]).named_parameters()
            if p.ndim == 2
        }
    lstms = {
        f"{part}.weight_{kind}_l0": (3200, size)
        for part in ("encoder", "decoder")
        for kind, size in (("ih", 400), ("hh", 800))
    }
    assert shapes == {"embedding.weight": (1000, 400), **lstms, "output.weight": (1000, 800)}


SUBWORDS = Subwords.learn(["오늘 날씨 좋다", "今日はいい天気", "hello there"] * 3, 300)


@given(st.text().filter(lambda text: "▁" not in text) | st.sampled_from(["</s>", "<0x41>", "👍🏽 뷁"]))
def test_no_text_is_unknown_to_the_subwords(text):
    (tokens,) = SUBWORDS.encode([data.tidy(text)])
    assert SUBWORDS.decode(tokens) == data.tidy(text) and tokens.count(END) == 1


def test_tables_and_dialogues_give_the_same_pairs(tmp_path):
    files = {
        "a.csv": "label;Q;A\r\n0;안녕 친구;반가워 정말\r\n0;반가워 정말;잘 가\r\n1;누구 없나;여기 있다\r\n",
        "b.jsonl": '{"turns": ["안녕 친구", "반가워 정말", "잘 가"]}\n\n["누구 없나", "여기 있다"]',
        "c.txt": "안녕 친구\n반가워  정말\n잘 가\n\n누구 없나\n여기 있다\n",
    }
    for (name, content), encoding in zip(files.items(), ("cp949", "utf-8", "utf-16"), strict=True):
        (tmp_path / name).write_bytes(content.encode(encoding))
        pairs = [(pair.prompt, pair.reply) for pair in data.read(tmp_path / name).pairs]
        assert pairs == [("안녕 친구", "반가워 정말"), ("반가워 정말", "잘 가"), ("누구 없나", "여기 있다")]


def test_pairs_that_share_an_answer_stay_on_one_side():
    rng = random.Random(0)
    sentences = ["".join(chr(rng.randrange(0xAC00, 0xD7A4)) for _ in range(12)) for _ in range(250)]
    rest, held = data.hold_out(
        [data.Pair(sentences[n], sentences[200 + n % 50] + "!" * (n % 3)) for n in range(200)], 40
    )
    assert 40 <= len(held) < 50 and not {p.reply[:12] for p in rest} & {p.reply[:12] for p in held}


def test_a_model_learns_replies_that_depend_on_the_prompt(malnun, tmp_path):
    rows = [
        f"{a} {topic} {b},{fact}"
        for topic, fact in FACTS.items()
        for a in "음아오그저"
        for b in ("어때", "알아", "좋지")
    ]
    (pairs := tmp_path / "pairs.csv").write_text("\n".join(["Q,A", *rows * 3]), "utf-8")
    settings, schedule = Settings(learning_rate=0.02, rivals=2), Schedule(epochs=6, show_progress=False)
    chat.train(
        pairs, tmp_path / "out", sizes=Sizes(16, 32), settings=settings, schedule=schedule, validation=pairs
    )
    done = malnun(
        "chat",
        "reply",
        "--model",
        tmp_path / "out",
        "--method",
        "beam",
        stdin="아 토끼 어때\n\n그 바다 알아\n",
    )
    assert done.stdout.splitlines() == [FACTS["토끼"], "", FACTS["바다"]]
    report = json.loads(
        malnun(
            "chat", "eval", pairs, "--model", tmp_path / "out", "--method", "greedy", "--sample", 25, "--json"
        ).stdout
    )
    assert report["chrf"] > 90 and 0.2 <= report["commonest_share"] < 0.3 and report["perplexity"] < 1.5
    result = compare(tmp_path / "out" / "epochs" / "001", tmp_path / "out", pairs)
    assert result.difference > 0 and -math.log2(result.metrics[0].b) == pytest.approx(
        report["bits_per_character"], abs=1e-4
    )


def test_the_measures_of_variety():
    assert (distinct(["가 나", "가나"], 1), distinct(["가나다", "가나"], 2)) == (0.5, 2 / 3)
    assert all(map(loops, ["좋아요 좋아요", "そうですね、そうですね。", "네네네네네네", "꿈은 꿈은 좋아요"]))
    assert not any(map(loops, ["천천히 하나하나 해 보세요.", "そうですね、いいですね。"]))
    pairs = [data.Pair("", str(n % 12)) for n in range(40)]
    assert all(
        len(set(row)) == 10 and row[0] == p.reply
        for p, row in zip(pairs, line_ups(pairs, pairs), strict=True)
    )


def test_the_bundled_models_are_varied_and_small(korean):
    scores = chat.evaluate(ASSETS / "examples" / "compare" / "chat.csv", korean)
    assert scores.replies.commonest_share <= 0.1 and scores.replies.looping_share == 0
    assert scores.replies.first_of_ten > 0.25
    japanese = chat.load("chat-ja")
    assert (
        japanese.reply("週末は何をしましたか？").familiar and not japanese.reply("주말에 뭐 했어?").familiar
    )
    for name in ("chat", "chat-ja"):
        assert sum(file.stat().st_size for file in (MODELS / name).iterdir()) <= 8_000_000


def test_forcing_a_runner_up_keeps_the_start_and_the_explanation_matches_the_search(korean):
    reply = korean.reply("내일 비가 온대", Decoding("beam"))
    steps, tree = explain.steps(korean, reply), explain.beam_tree(korean, reply)
    assert sum(math.log(step.chosen.probability) for step in steps) == pytest.approx(
        reply.beam.finished[0].log_probability, abs=1e-3
    )
    assert all(sum(step.attention) == pytest.approx(1, abs=1e-4) for step in steps)
    assert tuple(node.token for node in tree if node.chosen) == reply.tokens
    opening = (reply.tokens[0], steps[1].runners_up[0].token)
    for method in chat.METHODS:
        assert korean.reply("내일 비가 온대", Decoding(method), opening).tokens[:2] == opening


def test_odd_turns_get_a_reply_or_a_message(korean):
    with pytest.raises(UserError, match="Type something"):
        korean.reply(" \n")
    for turn in ("😀😀", "How are you?"):
        assert korean.reply(turn).text and not korean.reply(turn).familiar
    assert korean.reply("오늘 " * 5000).text


def test_when_the_whole_beam_loops_the_default_reply_still_does_not():
    bot, turn = chat.load("chat-ja"), "ミントミントミントミント"
    reply = bot.reply(turn, Decoding(width=1))
    assert all(loops(bot.subwords.decode(each.tokens)) for each in reply.beam.finished)
    assert reply.text and not loops(reply.text)
