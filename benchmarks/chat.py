"""The bundled chat models beside a TF-IDF search, and the time of a reply."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.measure import print_table, time_command, timed
from models.recipes.chat import split_korean
from nlp import chat
from nlp.chat import data as dialogues
from nlp.chat.metrics import score
from tests.serving import MALNUN, chromium, serving

_PROMPTS = 600


def run(data: Path) -> None:
    korean = split_korean(data)
    japanese = [
        dialogues.read(data / "chat" / f"japanese-{part}").pairs for part in ("test.jsonl", "train.jsonl.xz")
    ]
    sets = {"chat": (korean["test"], korean["train"]), "chat-ja": (japanese[0], japanese[1])}
    header = [
        "model",
        "perplexity",
        "bits a character",
        "first of ten",
        "chrF",
        "distinct-2",
        "commonest",
        "loops",
    ]
    print_table("Scores", header, (row for name, parts in sets.items() for row in scores(name, *parts)))
    prompts = {name: [pair.prompt for pair in test[:: len(test) // 30]] for name, (test, _) in sets.items()}
    print_table("A reply, median ms", ["model", *chat.METHODS, "HTTP", "page"], speeds(prompts))
    with tempfile.TemporaryDirectory() as folder:
        rows = []
        for count in (1, 30, 300):
            Path(folder, "in.txt").write_text("\n".join(p.prompt for p in korean["test"][:count]), "utf-8")
            cost = time_command([*MALNUN, "chat", "reply", Path(folder, "in.txt")])
            rows.append([count, f"{cost.seconds:.1f}", f"{cost.peak_megabytes:.0f}"])
    print_table("`malnun chat reply`", ["lines", "seconds", "peak MB"], rows)


def scores(name: str, test: list[dialogues.Pair], known: list[dialogues.Pair]) -> Iterator[list[str]]:
    found = score(chat.load(name), test, chat.Decoding(), _PROMPTS, known)
    fits = [[f"{found.perplexity:.1f}", f"{found.bits_per_character:.2f}"], ["", ""]]
    for title, fit, side in zip((name, "TF-IDF"), fits, (found.replies, found.baseline), strict=True):
        shares = (f"{share:.1%}" for share in (side.distinct_2, side.commonest_share, side.looping_share))
        yield [title, *fit, f"{side.first_of_ten:.1%}", f"{side.chrf:.1f}", *shares]


def speeds(prompts: dict[str, list[str]]) -> Iterator[list[str]]:
    def median(work, turns: list[str]) -> str:
        return f"{1000 * statistics.median(timed(lambda turn=turn: work(turn))[1] for turn in turns):.0f}"

    with serving() as server, chromium() as browser, httpx.Client(base_url=server.url, timeout=60) as client:
        for name, turns in prompts.items():
            page, bot = browser.new_page(), chat.load(name)
            page.goto(f"{server.url}/?tab=chat&model={name}")
            page.locator(".steps").wait_for()
            time.sleep(5)
            row = [
                median(lambda turn, m=m, bot=bot: bot.reply(turn, chat.Decoding(m)), turns)
                for m in chat.METHODS
            ]
            row.append(
                median(
                    lambda t, name=name: client.post(
                        "/chat", json={"text": t, "model": name}
                    ).raise_for_status(),
                    turns,
                )
            )
            delays = []
            for turn in turns[:9]:
                page.locator(".talk input").fill(turn)
                delays.append(page.evaluate(_SEND))
                page.wait_for_timeout(1000)
            yield [name, *row, f"{statistics.median(delays):.0f}"]
            page.close()


# Milliseconds from sending a turn to the first token of its reply.
_SEND = """async () => {
  const started = performance.now();
  document.querySelector(".talk form").requestSubmit();
  do await new Promise(requestAnimationFrame);
  while ([...document.querySelectorAll(".reply")].at(-1).textContent === "…");
  return performance.now() - started;
}"""
