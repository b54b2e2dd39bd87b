"""The bundled reader's scores, and its speed beside transformers and through each way in.

A peer's speed does not depend on its weights, so KoELECTRA is timed as an untrained network of its published
shape, over our own windows, with no time counted for its tokenizing or decoding.
"""

import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx
import numpy as np
import torch
from transformers import ElectraConfig, ElectraForQuestionAnswering

from benchmarks.measure import print_table, time_call, time_command
from nlp import qa
from nlp.core.paths import ASSETS
from nlp.core.sources import locate
from nlp.qa.evaluation import Evaluation, Outcome
from nlp.qa.predict import Reader
from nlp.qa.transformer_reader import TransformerReader
from tests.serving import MALNUN, chromium, serving

Pair = tuple[str, str]
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
KOELECTRA = {
    "KoELECTRA-small": {
        "embedding_size": 128,
        "hidden_size": 256,
        "num_attention_heads": 4,
        "intermediate_size": 1024,
    },
    "KoELECTRA-base": {
        "embedding_size": 768,
        "hidden_size": 768,
        "num_attention_heads": 12,
        "intermediate_size": 3072,
    },
}
_serial = itertools.count()


def run(data: Path) -> None:
    dev = data / "qa" / "test" / "KorQuAD_v1.0_dev.json"
    reader, examples = qa.load(device="cpu"), qa.data.read(dev).examples
    print_table("Scores", ("questions", "count", "EM", "F1", "called unanswerable"), _scores(reader, dev))
    passages = list(dict.fromkeys(example.passage for example in examples))
    inputs = {
        "a dev passage": [(example.question, example.passage) for example in qa.data.spread(examples, 15)],
        "20,000 characters": [(examples[0].question, " ".join(passages)[:19_990])],
    }
    header = (
        "reader",
        *(f"{name}, ms" for name in inputs),
        *(f"ours is faster on {name}" for name in inputs),
    )
    print_table("From text to answer in Python, with nothing cached", header, _peers(reader, inputs))
    print_table("The other ways in", ("way", *inputs), _ways(reader, inputs))


def _scores(reader: Reader, dev: Path) -> Iterator[tuple[object, ...]]:
    def row(name: str, outcomes: list[Outcome]) -> tuple[object, ...]:
        part, doubted = Evaluation(outcomes, 0, []), statistics.fmean(not each.found for each in outcomes)
        return name, f"{len(outcomes):,}", f"{part.exact_match:.1f}", f"{part.f1:.1f}", f"{doubted:.0%}"

    result = qa.evaluate(dev, reader)
    yield row(f"KorQuAD 1.0 dev, in {result.seconds:.0f} s", result.outcomes)
    for low, high in itertools.pairwise((0, 0.3, 0.5, 0.7, 0.9, 1)):
        band = [each for each in result.outcomes if low <= each.answer.confidence < high]
        if band:
            mean = statistics.fmean(each.answer.confidence for each in band)
            yield row(f"… confidence {low:.0%} to {high:.0%}, mean {mean:.0%}", band)
    probe = qa.evaluate(ASSETS / "examples" / "qa" / "probe.json", reader).outcomes
    yield row("probe set", probe)
    for word in ("short", "polite", "casual", "unspaced", "news", "notice", "story"):
        yield row(f"… {word}", [each for each in probe if word in each.example.id])
    unanswerable = {
        "probe passages, questions that they do not answer": qa.data.read(
            ASSETS / "examples/qa/unanswerable.json"
        ).examples,
        "dev questions, another passage of the article": qa.data.mismatched(
            [o.example for o in result.outcomes], 0
        )[::10],
    }
    for name, examples in unanswerable.items():
        doubted = [not r.found for r in reader.ask_all((e.question, e.passage) for e in examples)]
        yield name, len(doubted), "", "", f"{statistics.fmean(doubted):.0%}"


def _median(call: Callable[[str, str], object], pairs: list[Pair], least: int = 5) -> float:
    """Milliseconds. Each passage gets a new number at its end, so that no cache has seen it."""
    times = []
    for question, passage in pairs * -(-least // len(pairs)):
        started = time.perf_counter()
        call(question, f"{passage} {next(_serial)}")
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def _peers(reader: Reader, inputs: dict[str, list[Pair]]) -> Iterator[tuple[object, ...]]:
    ours = [_median(reader.ask, pairs) for pairs in inputs.values()]

    def row(name: str, times: list[float]) -> tuple[object, ...]:
        ratios = (f"{theirs / own:.1f}×" for theirs, own in zip(times, ours, strict=True))
        return name, *(f"{each:,.0f}" for each in times), *ratios

    yield row("malnun", ours)
    for name, shape in KOELECTRA.items():
        network = ElectraForQuestionAnswering(ElectraConfig(vocab_size=35_000, **shape)).eval()
        yield row(
            f"{name}, network only", [_network_only(network, reader, pairs) for pairs in inputs.values()]
        )
    bert = TransformerReader(locate(MULTILINGUAL_BERT, "qa"), "cpu", new_head=True)
    yield row("multilingual BERT", [_median(bert.ask, pairs, least=1) for pairs in inputs.values()])


@torch.inference_mode()
def _network_only(network: torch.nn.Module, reader: Reader, pairs: list[Pair]) -> float:
    times = []
    for pair in pairs:
        asked, _, ((low, high), *others) = reader.plan(*pair)
        ids = torch.from_numpy(np.ones((1 + len(others), len(asked) + 3 + high - low), np.int64))
        times.append(time_call(lambda ids=ids: [network(part) for part in ids.split(8)]).seconds)
    return 1000 * statistics.median(times)


def _ways(reader: Reader, inputs: dict[str, list[Pair]]) -> Iterator[tuple[object, ...]]:
    def row(name: str, call: Callable[[str, str], object]) -> tuple[object, ...]:
        call(*next(iter(inputs.values()))[0])
        return name, *(f"{_median(call, pairs):,.0f} ms" for pairs in inputs.values())

    firsts = [pairs[0] for pairs in inputs.values()]
    again = (time_call(lambda pair=pair: reader.ask(*pair), 7).seconds for pair in firsts)
    yield "Python, a second question", *(f"{1000 * seconds:,.0f} ms" for seconds in again)
    with tempfile.TemporaryDirectory() as folder:
        costs, file = [], Path(folder, "passage.txt")
        for question, passage in firsts:
            file.write_text(passage, encoding="utf-8")
            costs.append(time_command([*MALNUN, "qa", "ask", question, file]))
    yield "CLI, with start-up", *(f"{cost.seconds:.1f} s, {cost.peak_megabytes:,.0f} MB" for cost in costs)

    with serving() as server, httpx.Client(base_url=server.url, timeout=60) as client, chromium() as browser:
        yield row(
            "HTTP", lambda q, p: client.post("/qa", json={"question": q, "passage": p}).raise_for_status()
        )
        page = browser.new_page(locale="en-US")
        page.goto(server.url)
        page.get_by_role("tab", name="Reading").click()
        page.locator(".qa-answer").wait_for()

        def paste(question: str, passage: str) -> None:
            page.fill("#qa-passage textarea", passage)
            page.wait_for_function(
                "end => document.querySelector('.qa-passage').textContent.endsWith(end)", arg=passage[-8:]
            )

        yield row("page, from pasting to the answer drawn", paste)
