import errno

import numpy as np
import pytest

from nlp.core import checkpoint
from nlp.core.errors import UserError
from nlp.core.paths import MODELS
from nlp.core.sources import locate


def test_int8_keeps_each_row_to_its_own_precision(tmp_path):
    rng = np.random.default_rng(0)
    table = (rng.normal(size=(10_000, 32)) * np.logspace(-2, 2, 10_000)[:, None]).astype(np.float32)
    checkpoint.write_tensors(tmp_path, {"table": table, "counts": np.arange(3)}, "int8")
    read = checkpoint.read_tensors(tmp_path)
    assert (np.abs(read["table"] - table).max(1) / np.abs(table).max(1)).max() < 0.005
    assert (read["table"].dtype, read["counts"].tolist(), len(read)) == (np.float32, [0, 1, 2], 2)
    assert (tmp_path / checkpoint.WEIGHTS).stat().st_size < table.nbytes / 3.5


def test_weights_that_are_not_numbers_are_refused(tmp_path):
    checkpoint.write_tensors(tmp_path, {"bias": np.array([1, np.nan])})
    with pytest.raises(UserError, match="bias"):
        checkpoint.read_tensors(tmp_path)


def test_a_failed_write_keeps_the_last_checkpoint_and_leaves_nothing_behind(tmp_path):
    with checkpoint.staged(tmp_path / "out") as stage:
        checkpoint.write_config(stage, "first")
        assert not (tmp_path / "out").exists()
    with pytest.raises(UserError, match="No space"), checkpoint.staged(tmp_path / "out") as stage:
        checkpoint.write_config(stage, "second")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert checkpoint.read_config(tmp_path / "out", "first")
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "config.json"]


def test_a_name_means_the_bundled_model_unless_a_checkpoint_of_that_name_is_here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spacing").mkdir()
    assert locate("spacing", "spacing") == MODELS / "spacing"
    checkpoint.write_config(tmp_path / "spacing", "spacing")
    assert locate("spacing", "spacing") == locate("spacing/config.json", "spacing") == tmp_path / "spacing"


def test_a_hub_name_is_downloaded_without_code_or_pickles(tmp_path, monkeypatch):
    from huggingface_hub.utils import filter_repo_objects

    def snapshot_download(name, **patterns):
        offered = ["config.json", "model.safetensors", "code.py", "resume.pt", "epochs/001/config.json"]
        assert list(filter_repo_objects(offered, **patterns)) == offered[:2]
        return tmp_path / name

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    assert locate("someone/spacer", "spacing") == tmp_path / "someone/spacer"
