"""The shared trainer, on a problem whose answer is known: least squares."""

import random
import subprocess
import sys
import threading
import time
from dataclasses import replace

import psutil
import pytest
import torch

from nlp.core import checkpoint
from nlp.core.errors import UserError
from nlp.core.runs import read_log
from nlp.core.schedule import Schedule
from nlp.core.trainer import Job, fit
from tests.serving import ROOT

X = torch.randn(80, 3, generator=torch.Generator().manual_seed(0))
Y = X @ torch.tensor([[1.0], [-2.0], [0.5]])


def save(model, folder, metrics):
    checkpoint.write_tensors(folder, checkpoint.tensors_of(model))
    checkpoint.write_config(folder, "line", metrics=metrics)


JOB = Job(
    make_model=lambda: torch.nn.Linear(3, 1, bias=False),
    make_optimizers=lambda model: [torch.optim.SGD(model.parameters(), 0.2)],
    batches_per_epoch=20,
    batch=lambda epoch, index: {"x": X[index::20], "y": Y[index::20]},
    loss=lambda model, batch: (model(batch["x"]).float() - batch["y"]).square().mean(),
    validate=lambda model: {"loss": (model(X) - Y).square().mean().item()},
    save=save,
    identity={"data": 1},
)


def schedule(**options):
    return Schedule(**{"device": "cpu", "show_progress": False, **options})


def weights(folder):
    return checkpoint.read_tensors(folder)["weight"][0]


def test_it_finds_the_least_squares_solution(tmp_path):
    fit(JOB, tmp_path, schedule())
    assert weights(tmp_path) == pytest.approx([1, -2, 0.5], abs=0.02)


def test_accumulated_batches_equal_one_large_batch(tmp_path):
    def doubled(epoch, index):
        halves = [JOB.batch(epoch, 2 * index + half) for half in (0, 1)]
        return {name: torch.cat([half[name] for half in halves]) for name in "xy"}

    fit(replace(JOB, accumulate=2), tmp_path / "a", schedule(epochs=1))
    fit(replace(JOB, batches_per_epoch=10, batch=doubled), tmp_path / "b", schedule(epochs=1))
    assert weights(tmp_path / "a") == pytest.approx(weights(tmp_path / "b"), abs=0.01)


def test_it_stops_early_and_keeps_the_best_epoch(tmp_path):
    losses = iter([3.0, 1.0, 2.0, 2.0, 0.0])
    run = fit(
        replace(JOB, validate=lambda _: {"loss": next(losses)}), tmp_path, schedule(epochs=9, patience=2)
    )
    assert (run.best, read_log(tmp_path)[-1]["epoch"]) == ({"loss": 1.0}, 4)
    assert weights(tmp_path).tolist() == weights(tmp_path / "epochs" / "002").tolist()


def test_a_time_budget_or_a_stop_ends_the_run_with_a_checkpoint(tmp_path):
    endless = replace(JOB, batches_per_epoch=10**9, batch=lambda epoch, index: JOB.batch(epoch, index % 20))
    assert fit(endless, tmp_path / "timed", schedule(minutes=0.005)).seconds >= 0.3
    stop = threading.Event()
    stop.set()
    assert fit(endless, tmp_path / "stopped", schedule(), stop=stop).step == 1
    assert len(weights(tmp_path / "timed")) == len(weights(tmp_path / "stopped")) == 3


def test_a_folder_that_holds_something_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine", "utf-8")
    for resume, message in [(False, "already holds"), (True, "no unfinished run")]:
        with pytest.raises(UserError, match=message):
            fit(JOB, tmp_path, schedule(resume=resume))
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


def test_divergence_is_named_and_other_data_cannot_resume_the_run(tmp_path):
    with pytest.raises(UserError, match="diverged"):
        fit(replace(JOB, loss=lambda model, batch: JOB.loss(model, batch) / 0), tmp_path, schedule())
    with pytest.raises(UserError, match=r"other settings \(data\)"):
        fit(replace(JOB, identity={"data": 2}), tmp_path, schedule(resume=True))


def test_a_long_epoch_leaves_a_checkpoint_while_it_runs(tmp_path):
    seen = []
    fit(
        JOB,
        tmp_path,
        schedule(epochs=1, save_every_seconds=0),
        on_record=lambda record: record["step"] > 1 and seen.append(weights(tmp_path / "latest")),
    )
    assert len(seen[0]) == 3
    assert not (tmp_path / "latest").exists()


def in_another_process(out, options, before=""):
    imports = "from pathlib import Path; from tests.core.test_trainer import JOB, fit, schedule"
    script = f"{imports}\n{before}\nfit(JOB, Path({str(out)!r}), schedule({options}))"
    return subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stderr=subprocess.PIPE, text=True)


def test_a_run_that_saves_all_the_time_can_be_killed_at_any_moment(tmp_path):
    """A stopped process leaves the disk as a killed one would, so one run serves for many kills."""
    run = in_another_process(tmp_path / "out", "epochs=100_000, patience=100_000, save_every_seconds=0")
    process, rng = psutil.Process(run.pid), random.Random(0)
    try:
        while not (tmp_path / "out" / "config.json").exists():
            assert run.poll() is None
            time.sleep(0.05)
        for _ in range(60):
            time.sleep(rng.uniform(0, 0.02))
            process.suspend()
            while process.status() != psutil.STATUS_STOPPED:
                time.sleep(0.001)
            for folder in [tmp_path / "out", *(tmp_path / "out" / "epochs").glob("[0-9]*")]:
                assert checkpoint.read_config(folder, "line") and len(weights(folder)) == 3
            assert torch.load(tmp_path / "out" / "resume.pt")["run"]["step"] > 0
            process.resume()
    finally:
        run.kill()
        run.communicate()


def test_a_full_disk_is_named_and_the_last_checkpoint_survives(tmp_path):
    """A limit on the size of a file stands in for the disk. The growing log reaches it after some epochs."""
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"
    _, errors = in_another_process(tmp_path, "epochs=500, patience=500", limit).communicate()
    assert "UserError: Cannot write" in errors and "File too large" in errors
    assert len(weights(tmp_path)) == 3 and not list(tmp_path.rglob(".partial-*"))
