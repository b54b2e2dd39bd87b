"""Twenty minutes of visitors who come and go. It runs only when it is named."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from benchmarks.load import Lesson, crowd, megabytes
from benchmarks.measure import print_table
from benchmarks.visitor import Visitor
from tests.serving import serving


def run(data: Path) -> None:
    lesson = Lesson(data)

    async def train_and_rest(visitor: Visitor) -> None:
        await lesson.train(visitor)
        await asyncio.sleep(25)

    def rounds() -> Iterator[list[object]]:
        visits = errors = 0
        with serving("--auth", "teacher:secret") as server:
            for minute in range(2, 21, 2):
                times = asyncio.run(crowd(server, [*lesson.tabs, train_and_rest], 120, stay=8))
                visits, errors = visits + len(times["visits"]), errors + len(times["errors"])
                files = sum(
                    file.is_file() and file.stat().st_size > 0
                    for file in (server.folder / "gradio").rglob("*")
                )
                yield [minute, visits, errors, megabytes(server), files]

    print_table("Soak", ["minute", "visits", "errors", "server MB", "files kept"], rounds())
