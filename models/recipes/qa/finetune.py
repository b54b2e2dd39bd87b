"""Step 3: python models/recipes/qa/finetune.py WORK PRETRAINED OUT MINUTES

Fine-tunes with the code behind `malnun qa train`, stores the result as int8, and calibrates that.
"""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path

from prepared import stored_analyzer

from nlp.core import checkpoint, runs
from nlp.core.device import choose_device
from nlp.core.schedule import Schedule
from nlp.qa import data
from nlp.qa.evaluation import calibrate
from nlp.qa.morpheme_reader import MorphemeReader, write_checkpoint
from nlp.qa.training import fine_tune


def main(work: Path, pretrained: Path, out: Path, minutes: float) -> None:
    checkpoint.require_unused(out)
    examples = data.read([work / "training.json", work / "reworded.json"]).examples
    held, run = data.read(work / "held.json").examples, out.with_name(f"{out.name}-run")
    analyzer = stored_analyzer(work)
    fine_tune(
        MorphemeReader(pretrained, choose_device(), fast=False, analyzer=analyzer),
        examples,
        held,
        run,
        Schedule(epochs=3, minutes=minutes),
        batch_size=24,
        learning_rate=1e-3,
        origin={"pretraining": checkpoint.read_config(pretrained, "qa")["training"]},
    )
    best, training = MorphemeReader(run, "cpu", fast=False), checkpoint.read_config(run, "qa")["training"]
    with checkpoint.staged(out) as stage:
        write_checkpoint(stage, best.network, best.vocabulary, "int8")
        stored = MorphemeReader(stage, choose_device(), fast=False, analyzer=analyzer)
        metrics = calibrate(stored, held)
        sections = {"training": training, "metrics": metrics, "calibration": asdict(stored.calibration)}
        write_checkpoint(stage, best.network, best.vocabulary, "int8", **sections)
        runs.write_log(stage, runs.read_log(run))
    print(metrics)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]), float(sys.argv[4]))
