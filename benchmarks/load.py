"""A class of forty on one server, which this benchmark starts on loopback. The clients share its cores."""

import asyncio
import json
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.measure import print_table
from benchmarks.visitor import Times, Visitor
from nlp import qa
from nlp.chat import Decoding
from nlp.core.tables import read_table
from tests.serving import Server, serving

STUDENTS, TRAINERS = 40, 3
Act = Callable[[Visitor], Awaitable[None]]


class Lesson:
    """What students do. All but those on the spacing tab pause for a few seconds between requests."""

    def __init__(self, data: Path) -> None:
        self.table, self.rng = data / "tweets/train.csv", random.Random(0)
        self.texts = [text for text in read_table(data / "reviews/test.tsv").column("document") if text]
        self.questions = qa.data.read(data / "qa/test/KorQuAD_v1.0_dev.json").examples
        self.tabs = [self.space, self.explore, self.read, self.classify, self.chat]

    async def space(self, visitor: Visitor) -> None:
        await visitor.type(
            "spacing", "spacing-text", {"spacing-text": self.rng.choice(self.texts).replace(" ", "")}
        )

    async def explore(self, visitor: Visitor) -> None:
        question = {
            "model": "vectors",
            "kind": "neighbours",
            "words": [self.rng.choice(["배우", "음악", "여름"])],
        }
        await visitor.ask_view("vectors", "vectors-explore", "ask", question)
        await self.think()

    async def read(self, visitor: Visitor) -> None:
        example = self.rng.choice(self.questions)
        await visitor.type(
            "question", "qa-question", {"qa-question": example.question, "qa-passage": example.passage}
        )
        await self.think()

    async def classify(self, visitor: Visitor) -> None:
        await visitor.type("classifier", "classify-text", {"classify-text": self.rng.choice(self.texts)})
        await self.think()

    async def chat(self, visitor: Visitor) -> None:
        turn = {**asdict(Decoding()), "model": "chat", "turn": self.rng.choice(self.texts)}
        for function in ("reply", "methods"):
            await visitor.ask_view("chat", "chat-stage", function, turn)
        await self.think()

    async def train(self, visitor: Visitor) -> None:
        started = time.perf_counter()
        await visitor.upload("classify-upload", self.table)
        await visitor.queued("classify-start", "click", {})
        visitor.times["training on the tweets"].append(time.perf_counter() - started)

    async def think(self) -> None:
        await asyncio.sleep(self.rng.uniform(2, 6))


async def crowd(server: Server, acts: list[Act], seconds: float, stay: float = np.inf) -> Times:
    """Each act is repeated by one visitor, who leaves after `stay` seconds and is followed by another."""
    times: Times = defaultdict(list)
    async with httpx.AsyncClient(
        base_url=server.url, timeout=300, limits=httpx.Limits(max_connections=None)
    ) as client:
        config, end = json.loads((await client.get("/config")).text), time.monotonic() + seconds

        async def seat(act: Act, delay: float) -> None:
            await asyncio.sleep(delay)
            while (arrived := time.monotonic()) < end:
                async with Visitor(client, config, times).present() as visitor:
                    while time.monotonic() < min(end, arrived + stay):
                        await act(visitor)
                times["visits"].append(time.monotonic() - arrived)

        await asyncio.gather(*(seat(act, 5 * number / len(acts)) for number, act in enumerate(acts)))
    return times


def megabytes(server: Server) -> str:
    return f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f}"


def run(data: Path) -> None:
    lesson, rows = Lesson(data), []
    mixed = [lesson.tabs[number % len(lesson.tabs)] for number in range(STUDENTS - TRAINERS)]
    with serving("--auth", "teacher:secret") as server:
        asyncio.run(crowd(server, [*lesson.tabs, lesson.train], 12))  # Loads every model.
        for name, acts, seconds in (
            ("all type in the spacing tab", [lesson.space] * STUDENTS, 25),
            ("all tabs, and three train", [*mixed, *[lesson.train] * TRAINERS], 45),
        ):
            times = asyncio.run(crowd(server, acts, seconds))
            errors, _ = len(times.pop("errors", [])), times.pop("visits")
            for kind, taken in times.items():
                figures = (f"{value:.2f}" for value in np.percentile(taken, [50, 95]))
                rows.append([name, kind, len(taken), *figures, errors, megabytes(server)])
    print_table(
        "Forty clients", ["class", "request", "count", "median s", "p95 s", "errors", "server MB"], rows
    )
