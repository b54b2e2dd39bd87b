"""Fine-tuning, and transformers as readers."""

import json
import shutil

import numpy as np
import pytest
import torch

from nlp import qa
from nlp.core.errors import UserError
from nlp.core.schedule import Schedule
from nlp.qa import data, explain
from nlp.qa.training import exercises
from nlp.qa.transformer_reader import TransformerReader

FILLER = "도서관은 문을 닫았다. "


def years(count, first):
    """Passages of one to three windows, with the answer anywhere in them."""
    rng = np.random.default_rng(first)
    return [
        (FILLER * rng.integers(14) + f"{year}년에 열었다. " + FILLER * rng.integers(9), "언제?", f"{year}년")
        for year in range(first, first + count)
    ]


@pytest.fixture(scope="module")
def tuned(tiny_bert, squad, tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "tuned"
    schedule = Schedule(epochs=4, device="cpu", show_progress=False)
    dataset = data.parse(squad(years(120, 1800)), "years")
    qa.train(dataset, out, base=tiny_bert, batch_size=8, learning_rate=5e-3, schedule=schedule)
    return out


def test_a_plain_encoder_learns_to_answer_and_stops_inside_a_word_piece(tuned, squad):
    reader = qa.load(tuned, "cpu")
    assert "##년에" in reader.tokens("1999년에").labels
    assert qa.evaluate(data.parse(squad(years(20, 1950)), "new"), reader).exact_match >= 90


def test_the_result_is_a_hub_folder_that_transformers_reads_as_we_do(tuned):
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    question, passage = "언제?", FILLER + "1999년에 열었다."
    inputs = AutoTokenizer.from_pretrained(tuned)(
        question, passage, return_tensors="pt", return_token_type_ids=True
    )
    network = AutoModelForQuestionAnswering.from_pretrained(tuned, attn_implementation="eager")
    with torch.no_grad():
        output = network(**inputs, output_attentions=True)
    inside = [i for i, text in enumerate(inputs.sequence_ids()) if text == 1]
    spans = (output.start_logits[0, inside, None] + output.end_logits[0, inside]).exp().triu()

    reader = qa.load(tuned, "cpu")
    reading = reader.ask(question, passage)
    np.testing.assert_allclose(reading.decoded.starts, spans.sum(1) / spans.sum(), atol=1e-4)
    theirs = torch.cat(output.attentions)[:, :, 1:4, inside]
    ours = explain.attention(reader, reading)
    assert ours.words == ["언", "제", "?"]
    np.testing.assert_allclose(ours.weights, theirs, atol=1e-5)


def test_training_windows_point_at_the_answer_and_none_is_dropped(tiny_bert, squad):
    reader = TransformerReader(tiny_bert, "cpu", new_head=True)
    answer = reader.tokens("1987년에").ids.tolist()
    for before in range(0, 45, 2):
        text = FILLER * before + "1987년에 " + FILLER * (44 - before)
        windows = exercises(reader, data.parse(squad([(text, "언제?", "1987년")]), "x").examples[0])
        targets = [w.passage[w.target[0] : w.target[1] + 1].tolist() for w in windows if w.target]
        assert len(windows) > 3 and targets and all(target == answer for target in targets)
        assert all(len(reader.window(w.question, w.passage)) <= 160 for w in windows)


def test_a_transformer_survives_long_questions_jamo_and_typed_markers(tuned):
    text = "ㅋㅋ [SEP] 👍 \0" + FILLER * 30 + "1999년에 열었다."
    best = qa.load(tuned, "cpu").ask("언제 " * 160, text).best
    assert best.text == text[best.start : best.end] != ""


def test_an_encoder_without_a_span_head_is_not_passed_off_as_a_reader(tiny_bert):
    with pytest.raises(UserError, match="has not been trained to answer"):
        qa.load(tiny_bert, "cpu")


@pytest.mark.parametrize(
    "change", [{"num_hidden_layers": 10**7}, {"vocab_size": 10**10}, {"model_type": "x"}, None]
)
def test_a_damaged_transformer_is_refused(tuned, tmp_path, change):
    folder = shutil.copytree(tuned, tmp_path / "copy")
    config, weights = folder / "config.json", folder / "model.safetensors"
    if change:
        config.write_text(json.dumps(json.loads(config.read_text("utf-8")) | change), "utf-8")
    else:
        weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(UserError, match="copy"):
        qa.load(folder, "cpu")


def test_the_bundled_reader_learns_a_new_habit_and_bad_examples_are_reported(squad, tmp_path, caplog):
    rows = [
        (f"학교는 {year}년에 문을 열었다.", "학교는 언제 문을 열었나?", f"{year}년에")
        for year in range(1900, 1960)
    ]
    dataset = data.parse(squad([*rows, ("글이다.", "왜?", "없는 답")]), "x")
    schedule = Schedule(epochs=2, device="cpu", show_progress=False)
    qa.train(dataset, tmp_path / "out", batch_size=4, schedule=schedule)
    assert "1 question (first: q60): the answer is nowhere in the passage" in caplog.text
    assert (
        qa.load(tmp_path / "out", "cpu").ask(rows[0][1], "학교는 2001년에 문을 열었다.").best.text
        == "2001년에"
    )
    with pytest.raises(UserError, match="already holds"):
        qa.train(dataset, tmp_path / "out", schedule=schedule)


def test_a_published_checkpoint_answers_through_the_hub():
    reader = qa.load("distilbert/distilbert-base-cased-distilled-squad", "cpu")
    text = "The weather was mild that spring. " * 70 + "The lighthouse was built by Margaret Oakes in 1871."
    reading = reader.ask("Who built the lighthouse?", text)
    assert (reading.best.text, len(reading.windows), reading.calibrated) == ("Margaret Oakes", 2, False)
