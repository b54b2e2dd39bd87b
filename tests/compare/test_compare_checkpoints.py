"""Getting a checkpoint in: what is recognised, what is refused, and what is kept loaded."""

import json
import os
import shutil
import stat
import tempfile
import threading
import time
import weakref
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from nlp import spacing, vectors
from nlp.compare import compare
from nlp.compare.cards import card
from nlp.compare.checkpoints import find
from nlp.core.errors import UserError
from nlp.ui.gpu import Host
from nlp.ui.library import KEPT, Library


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """Where archives are unpacked."""
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def zip_of(folder, target, prefix="", extra=()):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.iterdir():
            archive.write(file, prefix + file.name)
        for name, content in extra:
            archive.writestr(name, content)
    return target


@pytest.mark.parametrize("prefix", ["", "run/", "내 실험/best/", "run\\"])
def test_a_zip_opens_as_its_folder_does_and_leaves_nothing_behind(copy, tmp_path, temporary, prefix):
    archive = zip_of(copy, tmp_path / "Model.ZIP", prefix, [("__MACOSX/run/._config.json", "junk")])
    result = compare(copy, archive)
    assert (result.b["name"], result.metrics[0].differing) == ("Model", 0)
    assert not any(temporary.glob("malnun-*"))


def test_a_zipped_run_keeps_its_epochs(zipped):
    assert list(find(zipped).epochs()) == [1, 2, 3]


def link():
    entry = zipfile.ZipInfo("link")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    "name", ["../../out.txt", "a/../../../out.txt", "..\\..\\out.txt", "C:/out.txt", "", link()]
)
def test_a_zip_with_a_path_outside_its_folder_writes_nothing(copy, tmp_path, temporary, name):
    archive = zip_of(copy, tmp_path / "bad.zip", extra=[(name or str(tmp_path / "out.txt"), "text")])
    with pytest.raises(UserError, match="leads outside its folder"):
        find(archive)
    assert not any(temporary.iterdir())
    assert not any(tmp_path.rglob("out.txt"))


@pytest.mark.parametrize("name", ["large.zip", "large.pth"])
def test_an_archive_of_absurd_unpacked_size_is_refused(copy, tmp_path, temporary, name):
    archive = zip_of(copy, tmp_path / name, extra=[("filler", bytes(40_000_000))])
    with pytest.raises(UserError, match="would unpack to 40 MB"):
        find(archive)
    assert not any(temporary.iterdir())


def test_the_limit_applies_to_what_a_zip_unpacks_to(copy, tmp_path):
    archive = zip_of(copy, tmp_path / "large.zip", extra=[("filler", bytes(3_000_000))])
    assert find(archive, megabytes=4).task == "spacing"
    with pytest.raises(UserError, match="would unpack to 3 MB"):
        find(archive, megabytes=2)


def test_a_zip_of_no_or_several_checkpoints_says_so(run, tmp_path):
    with pytest.raises(UserError, match="holds 3"):
        find(shutil.make_archive(tmp_path / "epochs", "zip", run / "epochs"))
    (tmp_path / "empty").mkdir()
    with pytest.raises(UserError, match="holds 0"):
        find(shutil.make_archive(tmp_path / "empty", "zip", tmp_path / "empty"))


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "vocab.json"])
def test_a_half_written_file_is_named(copy, name):
    os.truncate(copy / name, (copy / name).stat().st_size // 2)
    with pytest.raises(UserError, match=f"damaged: {name}"):
        compare("spacing", copy)


def test_a_half_written_zip_is_refused(copy, tmp_path):
    archive = zip_of(copy, tmp_path / "half.zip")
    os.truncate(archive, archive.stat().st_size // 2)
    with pytest.raises(UserError, match="damaged or incomplete archive"):
        find(archive)


def test_a_config_that_claims_huge_sizes_is_refused(copy):
    config = json.loads((copy / "config.json").read_text("utf-8"))
    config["sizes"] |= {"hidden": 4096, "layers": 16, "mix": 4096}
    (copy / "config.json").write_text(json.dumps(config), "utf-8")
    with pytest.raises(UserError, match="sizes do not match its weights"):
        compare("spacing", copy)


@pytest.mark.parametrize("name", ["model.pth", "model.pkl"])
def test_a_pickle_that_holds_code_is_refused_and_not_run(tmp_path, name):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model_state_dict": MakesAFolder()}, tmp_path / name)
    with pytest.raises(UserError, match=r"holds more than weights|is not a checkpoint"):
        compare("spacing", tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_checkpoints_of_different_tasks_are_refused(run):
    with pytest.raises(UserError, match="vectors is a vectors checkpoint and tiny is a spacing checkpoint"):
        compare("vectors", run)
    with pytest.raises(UserError, match="tiny is a spacing checkpoint, not a vectors one"):
        Library(Host("cpu")).add("vectors", vectors.load, run)


def test_two_folders_of_one_name_are_told_apart(copy, tmp_path):
    result = compare(*(shutil.copytree(copy, tmp_path / name / "best") for name in ("old", "new")))
    assert (result.a["name"], result.b["name"]) == ("old/best", "new/best")


def test_a_folder_is_listed_by_task_and_followed_as_it_grows(run, tmp_path, save_vectors):
    (folder := tmp_path / "runs").mkdir()
    library = Library(Host("cpu"), folder)
    assert library.names("spacing") == ["spacing"]
    shutil.copytree(run / "epochs" / "001", folder / "live" / "epochs" / "001")
    shutil.copytree(run / "epochs" / "002", folder / "live" / "epochs" / ".partial-1")
    (folder / "live" / "resume.pt").touch()
    (folder / "live" / "loop").symlink_to(folder)
    (folder / "linked").symlink_to(save_vectors("elsewhere", np.eye(5)))
    (folder / "notes.txt").write_text("3 runs so far", "utf-8")
    vectors.export(vectors.load(folder / "linked"), folder / "exported.txt")
    (folder / "bert").mkdir()
    (folder / "bert" / "config.json").write_text('{"architectures": ["BertForQuestionAnswering"]}', "utf-8")
    assert library.open("spacing", spacing.load, "runs/live/epochs/001").apply("가나").text
    assert library.names("spacing") == ["spacing", "runs/live/epochs/001"]
    assert library.names("vectors") == ["vectors", "runs/exported.txt", "runs/linked"]
    assert library.names("qa") == ["qa", "runs/bert"]


def test_a_name_that_is_not_listed_is_never_a_path(run, tmp_path):
    for name in (str(run), f"{tmp_path.name}/{os.path.relpath(run, tmp_path)}", "../spacing"):
        with pytest.raises(UserError, match="in the list"):
            Library(Host("cpu"), tmp_path).open("spacing", spacing.load, name)


def test_an_overwritten_checkpoint_is_reloaded(save_vectors):
    library = Library(Host("cpu"))
    name = library.add("vectors", vectors.load, save_vectors("model", np.eye(4)))
    before = library.open("vectors", vectors.load, name)
    assert library.open("vectors", vectors.load, name) is before
    save_vectors("model", np.eye(6))
    assert len(library.open("vectors", vectors.load, name).words) == 6


def test_a_load_that_overlaps_a_write_is_done_again(save_vectors):
    def load(path, device):
        model = vectors.load(path)
        if len(model.words) == 4:
            save_vectors("model", np.eye(6))
        return model

    assert len(Library(Host("cpu")).load(find(save_vectors("model", np.eye(4))), load).words) == 6


def test_old_models_are_freed_and_the_bundled_one_stays(save_vectors):
    def load(path, device):
        model = vectors.load(path)
        model.cycle = model
        return model

    library = Library(Host("cpu"))
    bundled = weakref.ref(library.open("vectors", load))
    opened = [
        weakref.ref(library.load(find(save_vectors(f"m{n}", np.eye(4))), load)) for n in range(KEPT + 3)
    ]
    assert [model() is not None for model in opened] == [False] * 3 + [True] * KEPT
    assert bundled() is not None


@pytest.mark.gpu
def test_gpu_memory_stays_flat(copy, tmp_path):
    library, used = Library(SimpleNamespace(device="cuda", lends=False)), []
    for number in range(3 * KEPT):
        library.load(find(shutil.copytree(copy, tmp_path / str(number))), spacing.load)
        used.append(torch.cuda.memory_allocated())
    assert used[0] < used[KEPT - 1] == used[-1]


def test_many_who_ask_at_once_load_a_model_once():
    loads = []

    def load(path, device):
        loads.append(path)
        time.sleep(0.05)
        return object()

    library = Library(Host("cpu"))
    threads = [threading.Thread(target=library.open, args=("spacing", load)) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(loads) == 1


def test_a_card_holds_the_size_settings_scores_and_curves(run):
    found, config = (
        card(find(run / "epochs" / "002")),
        json.loads((run / "epochs/002/config.json").read_bytes()),
    )
    network = spacing.load(run).checkpoint.network()
    assert found["name"] == "tiny/epochs/002"
    assert found["parameters"] == sum(weight.numel() for weight in network.parameters())
    assert (found["scores"], found["training"]["learning_rate"]) == (config["metrics"], 0.02)
    assert found["curves"]["accuracy"][1][1] == config["metrics"]["accuracy"]
    assert found["curves"]["train_loss"][0][1] > found["curves"]["train_loss"][-1][1]


@pytest.mark.parametrize("log", ['{"step": 1, "train_lo', "[1]", '{"step": 1, "train_loss": NaN}'])
def test_a_card_leaves_out_what_it_cannot_draw(copy, log):
    (copy / "metrics.jsonl").write_text(log, "utf-8")
    (copy / "config.json").write_text('{"task": "spacing", "training": 3, "metrics": {"f1": NaN}}', "utf-8")
    found = json.loads(json.dumps(card(find(copy)), allow_nan=False))
    assert (found["curves"], found["training"], found["scores"]) == ({}, {}, {"f1": "nan"})
