"""Spacing: accuracy beside Kiwi and quickspacer, then speed through each interface."""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import httpx
import numpy as np

from benchmarks import spacing_peers
from benchmarks.measure import print_table, time_call, time_command
from benchmarks.served import KEYSTROKE
from nlp import spacing
from nlp.spacing.characters import HANGUL
from nlp.spacing.corpus import read_sentences
from nlp.spacing.gaps import find_gaps
from nlp.spacing.metrics import score, without_spaces
from nlp.spacing.predict import Spacer
from tests.serving import MALNUN, chromium, serving

PEER = [sys.executable, "-m", "benchmarks.spacing_peers"]
SENTENCE = "주말에비가온다고해서등산약속을다음달로미루기로했어요"


def run(data: Path) -> None:
    spacer, sets = spacing.load(), scoring_sets(data)
    long_text = without_spaces("\n".join(sets["KorQuAD passages"]))[:20_000]
    with tempfile.TemporaryDirectory() as folder:
        header = ["text", "malnun", "Kiwi", "quickspacer", "errors against quickspacer's", "out of reach"]
        print_table("Accuracy with all spaces removed", header, accuracy(spacer, sets, Path(folder)))
        print_table(
            "`fix`", ["text", "gaps changed in correct text", "F1 on careless text"], fixing(spacer, sets)
        )
        header = [
            "input",
            "tool",
            "seconds",
            "CPU seconds",
            "characters per CPU second",
            "peak MB",
            "malnun's lead",
        ]
        print_table("Whole commands", header, commands(data, sets, Path(folder)))
    print_table("Python", ["input", "malnun", "Kiwi", "lead"], in_python(spacer, long_text))
    print_table("Server", ["what", "median"], served(long_text))


def scoring_sets(data: Path) -> dict[str, list[str]]:
    sets = {
        name: list(read_sentences(data / "spacing/dev" / f"{name}.txt"))
        for name in ("wiki", "prose", "everyday")
    }
    articles = json.loads((data / "qa/test/KorQuAD_v1.0_dev.json").read_text("utf-8"))["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    sets["KorQuAD questions"] = [qa["question"] for paragraph in paragraphs for qa in paragraph["qas"][:2]]
    sets["KorQuAD passages"] = [paragraph["context"] for paragraph in paragraphs[::5]]
    return {name: [" ".join(line.split()) for line in lines] for name, lines in sets.items()}


def accuracy(spacer: Spacer, sets: dict[str, list[str]], folder: Path) -> Iterator[list[str]]:
    bare, out = folder / "bare.txt", folder / "out.txt"
    bare.write_text(
        "".join(f"{without_spaces(line)}\n" for lines in sets.values() for line in lines), "utf-8"
    )
    answers = []
    for command in ([*MALNUN, "spacing", "apply"], [*PEER, "kiwi"], [*PEER, "quickspacer"]):
        time_command([*command, bare], out)
        answers.append(iter(out.read_text("utf-8").splitlines()))
    for name, lines in sets.items():
        rows = zip(lines, *(islice(each, len(lines)) for each in answers), strict=True)
        # Kiwi now and then adds a letter, and then its gaps cannot be matched up.
        rows = [row for row in rows if len(set(map(without_spaces, row))) == 1]
        correct, *spaced = map("\n".join, zip(*rows, strict=True))
        ours, kiwi, quick = (score(correct, text).accuracy for text in spaced)
        # Spaces that a rule forbids, nearly all between two Latin words that were run together.
        forbidden = np.mean(find_gaps(correct).typed & spacer.apply(without_spaces(correct)).ruled)
        shares = [f"{share:.2%}" for share in (ours, kiwi, quick)]
        yield [
            f"{name}, {len(rows):,} of {len(lines):,} lines",
            *shares,
            f"{(1 - ours) / (1 - quick) - 1:+.0%}",
            f"{forbidden:.2%}",
        ]


def fixing(spacer: Spacer, sets: dict[str, list[str]]) -> Iterator[list[str]]:
    """Careless text lacks a third of its spaces, and has a false one in 3% of the gaps inside words."""
    rng = np.random.default_rng(0)
    for name, lines in sets.items():
        correct = "\n".join(lines)
        gaps = find_gaps(correct)
        luck = rng.random(len(gaps))
        careless = gaps.write(np.where(gaps.typed, luck > 1 / 3, gaps.between(HANGUL) & (luck < 0.03)))
        kept, mended = (score(correct, spacer.apply(text).text) for text in (correct, careless))
        yield [name, f"{1 - kept.accuracy:.2%}", f"{mended.f1:.2%}"]


def commands(data: Path, sets: dict[str, list[str]], folder: Path) -> Iterator[list[str]]:
    reviews = [row.split("\t")[1] for row in (data / "reviews/test.tsv").read_text("utf-8").split("\n")[1:-1]]
    inputs = {
        "one sentence": [SENTENCE],
        "20,000 reviews": reviews,
        "wiki, ten times over": 10 * sets["wiki"],
    }
    for name, lines in inputs.items():
        text = without_spaces("\n".join(lines))
        (folder / "in.txt").write_text(text, "utf-8")
        ours = time_command([*MALNUN, "spacing", "apply", folder / "in.txt"])
        for tool, cost in {"malnun": ours, "Kiwi": time_command([*PEER, "kiwi", folder / "in.txt"])}.items():
            lead = f"{cost.seconds / ours.seconds:.1f}× ({cost.cpu_seconds / ours.cpu_seconds:.1f}× CPU)"
            figures = [
                f"{cost.seconds:.2f}",
                f"{cost.cpu_seconds:.2f}",
                f"{len(text) / cost.cpu_seconds:,.0f}",
            ]
            yield [name, tool, *figures, f"{cost.peak_megabytes:.0f}", "" if cost is ours else lead]


def in_python(spacer: Spacer, long_text: str) -> Iterator[list[str]]:
    kiwi = spacing_peers.kiwi()
    for name, text, repeats in [("one sentence", SENTENCE, 501), ("20,000 characters", long_text, 11)]:
        ours = time_call(lambda text=text: spacer.apply(text), repeats).seconds
        theirs = time_call(lambda text=text: list(kiwi(text.split("\n"))), repeats).seconds
        yield [name, f"{ours * 1000:.2f} ms", f"{theirs * 1000:.2f} ms", f"{theirs / ours:.1f}×"]


def served(long_text: str) -> Iterator[list[str]]:
    started = time.perf_counter()
    with serving() as server:
        yield ["start of `python app.py` to a listening server", f"{time.perf_counter() - started:.1f} s"]
        with chromium() as browser, httpx.Client(base_url=server.url) as client:
            page, opened = browser.new_page(), time.perf_counter()
            page.goto(server.url)
            page.locator(".spaced .cell").first.wait_for()
            yield ["first visit to a drawn result", f"{time.perf_counter() - opened:.1f} s"]
            page.wait_for_timeout(2000)
            for name, text in [("one sentence", SENTENCE), ("20,000 characters", long_text[:-1])]:
                cost = time_call(
                    lambda text=text: client.post("/spacing", json={"text": text}).json()["text"], 21
                )
                yield [f"`POST /spacing`, {name}", f"{cost.seconds * 1000:.1f} ms"]
                delays = []
                for first in "뷁쀍" * 6:
                    delays.append(
                        page.evaluate(
                            KEYSTROKE, ["#spacing-text textarea", "#spacing-result .spaced", first + text]
                        )
                    )
                    page.wait_for_timeout(150)
                yield [f"keystroke to redrawn page, {name}", f"{statistics.median(delays):.0f} ms"]
