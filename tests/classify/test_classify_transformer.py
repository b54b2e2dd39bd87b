import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from nlp import classify
from nlp.core.errors import UserError


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_a_fine_tuned_encoder_learns_explains_and_is_a_standard_hub_folder(
    device, tiny_encoder, table, topical, tmp_path
):
    settings = classify.Settings("transformer", base=str(tiny_encoder), learning_rate=5e-3)
    schedule = classify.Schedule(epochs=6, device=device, show_progress=False)
    scores = classify.train(table(topical(600)), tmp_path / "out", settings=settings, schedule=schedule)
    assert scores.accuracy > 0.95 and 100 < scores.examples < 140

    model, text = classify.load(tmp_path / "out", device), "we saw some rain today"
    network = AutoModelForSequenceClassification.from_pretrained(tmp_path / "out")
    with torch.no_grad():
        logits = network(**AutoTokenizer.from_pretrained(tmp_path / "out")(text, return_tensors="pt")).logits
    np.testing.assert_allclose(model.margins([text, "soup"])[:1], logits, atol=0.01)
    prediction = model.predict(text)
    assert prediction.label == network.config.id2label[int(logits.argmax())] == "weather"
    assert text.index("rain") <= np.argmax(prediction.contributions) < text.index(" today")
    # The telling word stands far beyond the first window.
    assert model.predict("the " * 30 + "we saw some 축구 today " * 60).label == "sport"
    assert model.predict("").contributions == []


def test_an_encoder_without_a_head_is_refused_as_a_classifier(tiny_encoder):
    with pytest.raises(UserError, match="Fine-tune it first"):
        classify.load(tiny_encoder)


def test_a_hub_classifier_loads_by_name_and_is_scored_by_its_class_numbers(table):
    model = classify.load("distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    prediction = model.predict("What a wonderful film")
    assert (prediction.label, prediction.calibrated) == ("POSITIVE", False)
    assert classify.evaluate(table([[1, "I loved it", 1], [2, "A dreadful bore", 0]]), model).accuracy == 1
