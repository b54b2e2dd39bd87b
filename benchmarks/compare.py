"""Compare: whether the intervals are right, what a comparison costs, and the way from a drop to a verdict."""

import json
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import httpx
import numpy as np
import psutil
from scipy import stats

from benchmarks.measure import print_table, time_call, time_command
from nlp import spacing
from nlp.compare.bootstrap import RESAMPLES, estimate
from nlp.compare.checkpoints import find
from nlp.compare.comparer import Comparer
from nlp.compare.data import read_data
from nlp.compare.tasks import comparable
from nlp.spacing import store
from nlp.spacing.corpus import read_sentences
from nlp.spacing.metrics import Scores
from nlp.ui.gpu import Host
from nlp.ui.library import Library
from tests.compare import simulation
from tests.serving import MALNUN, chromium, serving

TRIALS = 2_000


def run(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = scoring_files(data, folder)
        header = ["two equally good models", f"called different, of {TRIALS:,} trials"]
        print_table("The intervals", header, false_alarms(files["2,000 wiki lines"]))
        header = ["task", "data", "the two models", "all the rest", "added"]
        print_table("What a comparison adds to the models' own time", header, overheads(data, files))
        header = ["lines", "malnun: 5 metrics, all slices", "SciPy: 5 metrics, no slices", "lead"]
        print_table(f"The bootstrap alone, {RESAMPLES:,} resamples", header, beside_scipy(files))
        print_table("`malnun compare`", ["data", "seconds", "peak MB"], commands(files, folder))
        print_table(
            "Server, 2,000 wiki lines", ["what", "seconds"], served(files["2,000 wiki lines"], folder)
        )
        print_table("Memory", ["spacers opened", "resident MB"], memory(folder))


def scoring_files(data: Path, folder: Path) -> dict[str, Path]:
    wiki, prose, everyday = (
        list(read_sentences(data / "spacing/dev" / f"{name}.txt")) for name in ("wiki", "prose", "everyday")
    )
    long = (wiki + prose)[:2_000]
    sets = {
        "1,500 short lines": everyday[:1_500],
        "2,000 wiki lines": long,
        "20,000 wiki lines": [f"{copy} {line}" for copy in range(10) for line in long],
    }
    for name, lines in sets.items():
        (folder / f"{name}.txt").write_text("\n".join(lines), "utf-8")
    return {name: folder / f"{name}.txt" for name in sets}


@cache
def spacing_tallies(file: Path) -> list[dict[str, np.ndarray]]:
    spacers = [spacing.load(find(name).path) for name in ("spacing", "spacing-2bit")]
    scored = comparable("spacing").score(read_data("spacing", [file]).examples, spacers)
    return [each.tallies for each in scored]


def false_alarms(file: Path) -> Iterator[list[str]]:
    def dealt(rng: np.random.Generator, lines: int) -> tuple:
        """Two real spacers' results on real lines, each line's dealt to A and B by a coin."""
        tallies = spacing_tallies(file)
        rows, coin = rng.permutation(2_000)[:lines], rng.random(lines) < 0.5
        a, b = (
            {name: np.where(coin, first[name][rows], second[name][rows]) for name in first}
            for first, second in (tallies, tallies[::-1])
        )
        return "spacing", a, b, np.arange(lines)

    cases: dict[str, Callable] = {
        **{f"real spacers, {n:,} lines": partial(dealt, lines=n) for n in (200, 2_000)},
        **{f"simulated spacers, {n:,} lines": partial(simulation.spacers, lines=n) for n in (20, 150, 2_000)},
        **{
            f"simulated readers, {n} passages": partial(simulation.readers, passages=n) for n in (10, 25, 500)
        },
        **{f"simulated vectors, {n} pairs": partial(simulation.vectors, pairs=n) for n in (30, 100)},
    }
    for name, make in cases.items():
        yield [name, f"{simulation.share_missing(simulation.intervals(make, TRIALS)):.1%}"]


def overheads(data: Path, files: dict[str, Path]) -> Iterator[list[str]]:
    """From reading the file to the report's JSON, with the models loaded. The median of three."""
    document = json.loads((data / "qa/test/KorQuAD_v1.0_dev.json").read_text("utf-8"))
    questions = files["2,000 wiki lines"].with_name("questions.json")
    questions.write_text(json.dumps({"data": document["data"][:8]}), "utf-8")
    cases = [
        *(("spacing", [file]) for file in files.values()),
        ("qa", [questions]),
        ("vectors", sorted((data / "vectors").glob("*.*"))),
    ]
    for task, paths in cases:
        pair, times = [find(task), find(f"{task}-2bit")], []
        for _ in range(3):
            models = {each: comparable(task).load(each.path, "cpu") for each in pair}
            for model in models.values():
                comparable(task).answer(model, *comparable(task).sample)
            started = time.perf_counter()
            *_, result = Comparer(models.get).compare(*pair, read_data(task, paths))
            json.dumps(result.as_json())
            own = result.a["seconds"] + result.b["seconds"]
            times.append((own, time.perf_counter() - started - own))
        own, rest = map(statistics.median, zip(*times, strict=True))
        size = f"{result.data['examples']:,} {result.data['unit']}"
        yield [task, size, f"{own:.3f} s", f"{rest:.3f} s", f"{rest / own:.0%}"]


def beside_scipy(files: dict[str, Path]) -> Iterator[list[str]]:
    task = comparable("spacing")

    def differences(*columns: np.ndarray, axis: int) -> np.ndarray:
        sums = [column.sum(axis) for column in columns]
        a, b = Scores(*sums[:6]), Scores(*sums[6:])
        return np.array([getattr(b, metric.key) - getattr(a, metric.key) for metric in task.metrics])

    for file in list(files.values())[1:]:
        (a, b), suite = spacing_tallies(file), task.suite(read_data("spacing", [file]).examples, [])
        masks = [suite.groups >= 0, *(mask for masks in suite.slices.values() for mask in masks.values())]
        ours = time_call(partial(estimate, task.metrics, a, b, suite.groups, masks), 3).seconds
        options = {"n_resamples": RESAMPLES, "paired": True, "method": "percentile", "batch": 100}
        theirs = time_call(partial(stats.bootstrap, [*a.values(), *b.values()], differences, **options), 3)
        yield [
            f"{len(suite.groups):,}",
            f"{ours:.3f} s",
            f"{theirs.seconds:.3f} s",
            f"{theirs.seconds / ours:.1f}×",
        ]


def commands(files: dict[str, Path], folder: Path) -> Iterator[list[str]]:
    cases = {"the probe set": [], **{name: ["--data", file] for name, file in files.items()}}
    for name, arguments in cases.items():
        cost = time_command(
            [*MALNUN, "compare", "spacing", "spacing-2bit", *arguments, "--html", folder / "r.html"]
        )
        yield [name, f"{cost.seconds:.2f}", f"{cost.peak_megabytes:.0f}"]


def new_spacer(folder: Path) -> Path:
    """The bundled spacer with fresh noise in it, so that no cache has seen it."""
    saved, rng = store.read(find("spacing").path), np.random.default_rng()
    tensors = {name: t * rng.normal(1, 0.1, t.shape).astype(np.float32) for name, t in saved.tensors.items()}
    folder.mkdir()
    store.write(replace(saved, tensors=tensors), folder, "")
    return folder


def served(file: Path, folder: Path) -> Iterator[list[str]]:
    zips = [
        shutil.make_archive(str(folder / name), "zip", new_spacer(folder / name))
        for name in ("new-1", "new-2")
    ]
    with serving() as server, chromium() as browser:
        page = browser.new_page(locale="en-US")
        page.set_default_timeout(120_000)
        page.goto(server.url)

        def timed(action: Callable[[], object], *texts: str) -> str:
            started, hero = time.perf_counter(), page.locator(".hero")
            action()
            for text in texts:
                hero = hero.filter(has_text=text)
            hero.wait_for()
            return f"{time.perf_counter() - started:.2f}"

        tab = page.get_by_role("tab", name="Compare")
        tab.wait_for()
        yield ["opening the tab to its first verdict (probe set)", timed(tab.click, "spacing-2bit")]
        drop = page.locator("#compare-upload input[type=file]").set_input_files
        yield ["dropping the data to a verdict", timed(partial(drop, file), file.name)]
        for archive in zips:
            drop, name = (
                page.locator("#compare-checkpoint input[type=file]").set_input_files,
                Path(archive).stem,
            )
            yield [
                f"dropping the zipped spacer {name} to a verdict",
                timed(partial(drop, archive), name, file.name),
            ]
        page.locator("#compare-b input").click()
        yield ["going back to new-1", timed(page.get_by_role("option", name="new-1").click, "new-1")]
        body = {"a": "new-1", "b": "new-2", "data": file.read_text("utf-8")[1:]}
        for what in ("`POST /compare`", "the same request again"):
            cost = time_call(
                lambda: httpx.post(f"{server.url}/compare", json=body, timeout=120).raise_for_status()
            )
            yield [what, f"{cost.seconds:.2f}"]


def memory(folder: Path) -> Iterator[list[object]]:
    library = Library(Host("cpu"))
    for count in range(1, 41):
        copy = shutil.copytree(find("spacing").path, folder / f"copy-{count}")
        library.open("spacing", spacing.load, library.add("spacing", spacing.load, copy)).apply("가나다")
        shutil.rmtree(copy)
        if count in (1, 5, 10, 20, 40):
            yield [count, f"{psutil.Process().memory_info().rss / 1e6:.0f}"]
