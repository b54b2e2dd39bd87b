"""Spacing a 200 MB file. It takes minutes, so it runs only when it is named."""

import tempfile
from pathlib import Path

from benchmarks.measure import print_table, time_command
from nlp.spacing.metrics import without_spaces
from tests.serving import MALNUN


def run(data: Path) -> None:
    text = without_spaces((data / "spacing/dev/wiki.txt").read_text("utf-8")).encode()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for megabytes in (20, 200):
            Path(folder, "in.txt").write_bytes(text * (megabytes * 10**6 // len(text) + 1))
            cost = time_command([*MALNUN, "spacing", "apply", Path(folder, "in.txt")])
            rows.append(
                [megabytes, f"{cost.seconds:.0f}", f"{cost.cpu_seconds:.0f}", f"{cost.peak_megabytes:.0f}"]
            )
    print_table("`malnun spacing apply`", ["file, MB", "seconds", "CPU seconds", "peak MB"], rows)
