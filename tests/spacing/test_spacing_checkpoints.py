import json
import os
import shutil

import numpy as np
import pytest
import torch

from nlp import spacing
from nlp.core.errors import UserError
from nlp.core.paths import MODELS
from nlp.spacing.explain import explain
from nlp.spacing.features import features
from nlp.spacing.gaps import find_gaps
from nlp.spacing.metrics import without_spaces
from nlp.spacing.predict import sigmoid
from nlp.spacing.runtime import _OnTorch, windows_of

TEXT = "아버지가방에1들어가신대요"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(MODELS / "spacing", tmp_path / "copy")


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text("utf-8"))
    change(config)
    (folder / "config.json").write_text(json.dumps(config), "utf-8")


def test_a_tutorial_file_answers_as_the_tutorial_network_does(tutorial, tutorial_file):
    ours = spacing.load(tutorial_file, "cpu").apply(TEXT).probabilities
    assert np.ptp(ours[1:]) > 0.3
    assert ours[1:] == pytest.approx(tutorial.probabilities(TEXT)[1:], abs=1e-4)


def test_the_revealed_context_is_the_tutorial_network_on_shorter_lines(tutorial, tutorial_file):
    why = explain(spacing.load(tutorial_file, "cpu"), f"첫 줄\n{TEXT}", 2 + 4)
    assert why.characters[why.gap - 1 : why.gap + 1] == ["가", "방"]
    assert why.probability == pytest.approx(tutorial.probabilities(TEXT)[4], abs=1e-4)
    expected = [tutorial.probabilities(TEXT[:end])[4] for end in range(5, 13)]
    assert why.revealed == pytest.approx(expected, abs=1e-4)


def test_a_push_is_the_logit_lost_by_hiding_a_character(tutorial, tutorial_file):
    why = explain(spacing.load(tutorial_file, "cpu"), TEXT, 4)
    plain, hidden = (
        torch.tensor(tutorial.probabilities(text)[4]).logit() for text in (TEXT, TEXT.replace("지", "?"))
    )
    assert why.pushes[2] == pytest.approx((plain - hidden).item(), abs=1e-3)


def test_the_int8_graph_agrees_with_the_torch_network(spacer, sentences):
    ids, typed, _ = spacer.network_input(find_gaps(without_spaces(" ".join(sentences[:20]))), "fix")
    (exact,) = _OnTorch(spacer.checkpoint, "cpu")(features(ids, typed), list(windows_of(0, len(ids))))
    assert np.abs(sigmoid(spacer.logits(ids, typed)) - sigmoid(exact))[2:-1].max() < 0.08


@pytest.mark.gpu
def test_cuda_agrees_with_the_cpu(spacer, sentences):
    text = without_spaces("\n".join([*sentences, " ".join(sentences)]))
    on_gpu, on_cpu = spacing.load(device="cuda").apply(text), spacer.apply(text)
    assert np.abs(np.subtract(on_gpu.probabilities, on_cpu.probabilities)).mean() < 0.002
    assert np.mean(np.equal(on_gpu.spaced, on_cpu.spaced)) > 0.998


def test_the_bundled_weights_fit_their_budget():
    assert sum(file.stat().st_size for file in (MODELS / "spacing").iterdir()) <= 20_000_000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda config: config.update(task="qa"), "not a spacing checkpoint"),
        (lambda config: config.update(format_version=99), "Upgrade"),
        (lambda config: config.pop("sizes"), "sizes do not match"),
        (lambda config: config["sizes"].update(hidden=4096), "sizes do not match"),
        (lambda config: config["sizes"].update(layers=10**9), "sizes do not match"),
        (lambda config: config["sizes"].update(trigram_buckets=2**24), "sizes do not match"),
        (lambda config: config["sizes"].update(embedding="wide"), "sizes do not match"),
    ],
)
def test_a_false_config_is_refused(copy, change, message):
    edit_config(copy, change)
    with pytest.raises(UserError, match=message):
        spacing.load(copy)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "vocab.json"])
def test_a_half_written_file_is_named(copy, name):
    os.truncate(copy / name, (copy / name).stat().st_size // 2)
    with pytest.raises(UserError, match=f"damaged: {name}"):
        spacing.load(copy)


def test_a_pickle_that_holds_code_is_refused_and_not_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model_state_dict": Trap()}, tmp_path / "trap.pth")
    with pytest.raises(UserError, match="more than weights"):
        spacing.load(tmp_path / "trap.pth")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_state_dict": None}, "not a spacing checkpoint"),
        ({"hidden_dim": 64}, "sizes do not match"),
        ({"vocab_size": 10**9}, "character_to_index"),
        (
            {"model_state_dict": {"embedding.weight": torch.zeros(1).expand(10**6, 10**6)}},
            "sizes do not match",
        ),
    ],
)
def test_a_foreign_pth_file_is_refused(tutorial, tmp_path, changes, message):
    torch.save(tutorial.as_saved() | changes, tmp_path / "other.pth")
    with pytest.raises(UserError, match=message):
        spacing.load(tmp_path / "other.pth")
