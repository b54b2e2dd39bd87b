"""The one training loop. A task describes its work as a `Job`; `runs.py` describes what is written."""

import math
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list, gather_object, send_to_device
from rich.console import Console
from rich.progress import Progress
from torch import Tensor, nn

from nlp.core import runs
from nlp.core.checkpoint import staged
from nlp.core.device import choose_device
from nlp.core.errors import UserError
from nlp.core.schedule import Schedule

Metrics = dict[str, float]
Batch = Mapping[str, Tensor]

_LOG_POINTS = 200
_WARM_UP = 0.03


@dataclass(frozen=True)
class Job:
    """`make_model` and `batch` may draw on the seed alone, which is what makes a run repeatable."""

    make_model: Callable[[], nn.Module]
    make_optimizers: Callable[[Any], Sequence[torch.optim.Optimizer]]  # At their peak learning rates.
    batches_per_epoch: int
    batch: Callable[[int, int], Batch]  # (epoch from 0, index) -> tensors on the CPU
    loss: Callable[[Any, Batch], Tensor]  # Must call the model it is given, which may be a wrapper.
    validate: Callable[[Any], Metrics]
    save: Callable[[Any, Path, Metrics], None]  # Writes a checkpoint's files into an empty folder.
    identity: Mapping[str, object]  # Plain values that describe data and settings; a resumed run must match.
    monitor: str = "loss"  # The validation metric that picks the best epoch.
    higher_is_better: bool = False
    accumulate: int = 1  # Batches whose gradients add up to one step.


@dataclass
class Run:
    """Where a run stands, and at its end, its result."""

    step: int = 0
    seconds: float = 0.0
    best: Metrics = field(default_factory=dict)
    stale_epochs: int = 0
    log: list[runs.Record] = field(default_factory=list)


def fit(
    job: Job,
    out: Path,
    schedule: Schedule,
    *,
    stop: threading.Event | None = None,
    on_record: Callable[[runs.Record], None] | None = None,
) -> Run:
    """Train until the epochs, the minutes or the patience run out, or `stop` is set."""
    runs.check_run_folder(out, schedule.resume)
    return _Trainer(job, out, schedule, stop or threading.Event(), on_record).train()


class _Trainer:
    def __init__(
        self,
        job: Job,
        out: Path,
        schedule: Schedule,
        stop: threading.Event,
        on_record: Callable[[runs.Record], None] | None,
    ) -> None:
        self.job, self.out, self.schedule, self.stop, self.on_record = job, out, schedule, stop, on_record
        device = choose_device(schedule.device)
        launched = int(os.environ.get("WORLD_SIZE", "1")) > 1
        # accelerate fixes its device for the life of the process, so it chooses only under a launcher.
        self.accelerator = Accelerator(cpu=launched and device == "cpu", device_placement=False)
        self.device = self.accelerator.device if launched else torch.device(device)
        self.processes, self.rank = self.accelerator.num_processes, self.accelerator.process_index
        self.steps_per_epoch = math.ceil(job.batches_per_epoch / self.processes / job.accumulate)
        self.identity = {**job.identity, "seed": schedule.seed, "processes": self.processes}

        torch.manual_seed(schedule.seed)
        self.model = job.make_model().to(self.device)
        self.optimizers = job.make_optimizers(self.model)
        self.peak_rates = [[group["lr"] for group in each.param_groups] for each in self.optimizers]
        # cuDNN's LSTM may compute in float16 whatever autocast asks for, so CUDA always scales the loss.
        self.scaler = torch.amp.GradScaler("cuda", enabled=self.device.type == "cuda")
        self.low_precision = low_precision(self.device)
        torch.manual_seed(schedule.seed + self.rank + 1)
        self.run = self._restore() if schedule.resume else Run()
        self.wrapped = self.accelerator.prepare_model(self.model, device_placement=False)
        self.losses: list[Tensor] = []
        self.console = Console(
            stderr=True, quiet=self.rank > 0 or not schedule.show_progress, highlight=False
        )

    def train(self) -> Run:
        run, schedule = self.run, self.schedule
        self._save_state()
        started, logged_at = time.monotonic() - run.seconds, self._progress()
        next_save = run.seconds + schedule.save_every_seconds
        with (
            _deferred_interrupt() as interrupted,
            ThreadPoolExecutor(1) as loader,
            Progress(console=self.console, transient=True, disable=not self.console.is_terminal) as bar,
        ):
            task = bar.add_task("Training", total=1)
            upcoming = loader.submit(self._batches, run.step)
            finished = run.step >= schedule.epochs * self.steps_per_epoch
            while not finished:
                batches, upcoming = upcoming.result(), loader.submit(self._batches, run.step + 1)
                self._step(batches)
                # All processes follow the first one's clock and signals, so that they decide alike.
                run.seconds, stopped, pausing = broadcast_object_list(
                    [time.monotonic() - started, self.stop.is_set(), interrupted.is_set()]
                )
                progress = self._progress()
                bar.update(task, completed=progress)
                finished = progress >= 1 or stopped
                epoch_ended = finished or run.step % self.steps_per_epoch == 0
                if epoch_ended or progress - logged_at >= 1 / _LOG_POINTS:
                    self._record(epoch_ended)
                    logged_at = progress
                    finished = finished or run.stale_epochs >= schedule.patience
                if not finished and (epoch_ended or pausing or run.seconds >= next_save):
                    self._save_state()
                    if not epoch_ended and not pausing:
                        self._save_model([self.out / runs.LATEST], self._validate())
                    # A slow validation is repeated only after nine times as much training.
                    now = time.monotonic() - started
                    wait = max(schedule.save_every_seconds, 9 * (now - run.seconds))
                    (next_save,) = broadcast_object_list([now + wait])
                    if pausing:
                        self.console.print("Stopped. Run the same command with --resume to continue.")
                        raise KeyboardInterrupt
        if self.rank == 0:
            runs.finish(self.out)
        self.accelerator.wait_for_everyone()
        return run

    def _batches(self, step: int) -> list[Batch]:
        job = self.job
        epoch, position = divmod(step, self.steps_per_epoch)
        first = (position * self.processes + self.rank) * job.accumulate
        return [job.batch(epoch, (first + index) % job.batches_per_epoch) for index in range(job.accumulate)]

    def _progress(self, steps_ahead: float = 0) -> float:
        by_steps = (self.run.step + steps_ahead) / (self.schedule.epochs * self.steps_per_epoch)
        return min(1, max(by_steps, self.run.seconds / 60 / (self.schedule.minutes or math.inf)))

    def _step(self, batches: list[Batch]) -> None:
        progress = self._progress(steps_ahead=0.5)
        rate = min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        self.wrapped.train()
        for batch in batches:
            with torch.autocast(self.device.type, self.low_precision, enabled=self.low_precision is not None):
                loss = self.job.loss(self.wrapped, send_to_device(batch, self.device))
            self.scaler.scale(loss / len(batches)).backward()
            self.losses.append(loss.detach().float())
        for optimizer, peaks in zip(self.optimizers, self.peak_rates, strict=True):
            self.scaler.unscale_(optimizer)
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * rate
        dense = [p for p in self.model.parameters() if p.grad is not None and not p.grad.is_sparse]
        nn.utils.clip_grad_norm_(dense, 1.0)
        # Sparse gradients come from torch itself; it warns unless told that they need no checking.
        with torch.sparse.check_sparse_tensor_invariants(enable=False):
            for optimizer in self.optimizers:
                self.scaler.step(optimizer)
                optimizer.zero_grad()
        self.scaler.update()
        self.run.step += 1

    def _record(self, epoch_ended: bool) -> None:
        run = self.run
        loss = self.accelerator.reduce(torch.stack(self.losses).mean(), "mean").item()
        self.losses.clear()
        if not math.isfinite(loss):
            raise UserError("Training diverged at step {step}. Lower the learning rate.", step=run.step)
        epoch = math.ceil(run.step / self.steps_per_epoch)
        record = {"step": run.step, "epoch": epoch, "seconds": round(run.seconds, 1), "train_loss": loss}
        run.log.append(record)
        if epoch_ended:
            record["validation"] = self._end_epoch(epoch)
        if self.rank == 0:
            with staged(self.out) as stage:
                runs.write_log(stage, run.log)
        if self.on_record:
            self.on_record(record)

    def _end_epoch(self, epoch: int) -> Any:
        job, run = self.job, self.run
        metrics = self._validate()
        sign = 1 if job.higher_is_better else -1
        improved = not run.best or sign * metrics[job.monitor] > sign * run.best[job.monitor]
        run.best, run.stale_epochs = (metrics, 0) if improved else (run.best, run.stale_epochs + 1)
        self._save_model([self.out / runs.EPOCHS / f"{epoch:03}"] + [self.out] * improved, metrics)
        scores = ", ".join(f"{name} {value:.5g}" for name, value in metrics.items())
        self.console.print(f"Epoch {epoch}, {run.seconds:.0f} s: validation {scores}", soft_wrap=True)
        return metrics

    def _validate(self) -> Metrics:
        with torch.no_grad():
            return broadcast_object_list([self.job.validate(self.model.eval()) if self.rank == 0 else None])[
                0
            ]

    def _save_model(self, folders: list[Path], metrics: Metrics) -> None:
        for folder in folders if self.rank == 0 else []:
            with staged(folder) as stage:
                self.job.save(self.model, stage, metrics)

    def _save_state(self) -> None:
        on_cuda = self.device.type == "cuda"
        generators = gather_object(
            [(torch.get_rng_state(), torch.cuda.get_rng_state(self.device) if on_cuda else None)]
        )
        if self.rank > 0:
            return
        state = {
            "identity": self.identity,
            "run": asdict(self.run),
            "model": self.model.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "scaler": self.scaler.state_dict(),
            "generators": generators,
        }
        with staged(self.out) as stage, (stage / runs.STATE).open("wb") as file:
            try:
                torch.save(state, file)
            except RuntimeError as error:  # On a full disk, torch's own complaint hides the OSError.
                raise error.__context__ or error from None

    def _restore(self) -> Run:
        try:
            state = torch.load(self.out / runs.STATE, map_location="cpu", weights_only=True)
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError):
            raise UserError("{folder} cannot be resumed: resume.pt is damaged.", folder=self.out) from None
        changed = [name for name, value in self.identity.items() if state["identity"].get(name) != value]
        if changed:
            raise UserError(
                "The run in {folder} was started with other settings ({names}). Use the same ones.",
                folder=self.out,
                names=", ".join(changed),
            )
        self.model.load_state_dict(state["model"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        if state["scaler"]:
            self.scaler.load_state_dict(state["scaler"])
        cpu_generator, cuda_generator = state["generators"][self.rank]
        torch.set_rng_state(cpu_generator)
        if cuda_generator is not None and self.device.type == "cuda":
            torch.cuda.set_rng_state(cuda_generator, self.device)
        return Run(**state["run"])


def low_precision(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that this hardware computes natively. Emulating one is slower than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else None


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Turn Ctrl-C into a flag, so that the step in progress ends and is saved."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)
