"""One input through a running server: over HTTP, and from a keystroke to the redrawn page."""

import statistics
from collections.abc import Iterator, Mapping

import httpx

from benchmarks.measure import time_call
from tests.serving import chromium, serving

# Milliseconds from an input event to the frame after the result starts with the new first character.
KEYSTROKE = """async ([box, result, text]) => {
  const started = performance.now();
  document.querySelector(box).value = text;
  document.querySelector(box).dispatchEvent(new Event("input", { bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (document.querySelector(result)?.firstChild?.textContent !== text[0]);
  await new Promise((done) => setTimeout(done));
  return performance.now() - started;
}"""


def time_served(task: str, box: str, result: str, inputs: Mapping[str, str]) -> Iterator[list[str]]:
    """For each input, the median milliseconds of a request and of a keystroke."""
    with serving() as server, chromium() as browser, httpx.Client(base_url=server.url, timeout=60) as client:
        page = browser.new_page()
        page.goto(f"{server.url}/?tab={task}")
        page.locator(result).wait_for()
        page.wait_for_timeout(5000)  # The other tabs warm up meanwhile.
        for text in inputs.values():
            cost = time_call(
                lambda text=text: client.post(f"/{task}", json={"text": text}).raise_for_status(), 21
            )
            delays = []
            for first in "뷁쀍" * 4:
                delays.append(page.evaluate(KEYSTROKE, [box, result, first + text]))
                page.wait_for_timeout(150)
            yield [f"{cost.seconds * 1000:.1f}", f"{statistics.median(delays):.0f}"]
