"""Starts the real app and a real browser, for tests and benchmarks."""

import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
MALNUN = [sys.executable, "-m", "nlp"]
# Under an ASCII locale, Python cannot start if an editable install's path is Korean, so -S leaves that out.
ASCII_PYTHON = [sys.executable, "-S"]
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
PACKAGES = os.pathsep.join(site.getsitepackages())
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    folder: Path  # Holds `log`, and Gradio's uploads and downloads under `gradio`.

    def log(self):
        return (self.folder / "log").read_text("utf-8")


@contextmanager
def serving(*arguments, environment=None, root=ROOT):
    """`python app.py` on a free loopback port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "app.py", *map(str, arguments)],
            cwd=root,
            env={
                **os.environ,
                "GRADIO_SERVER_PORT": str(port),
                "GRADIO_TEMP_DIR": str(Path(folder, "gradio")),
                **(environment or {}),
            },
            stdout=log,
            stderr=log,
        )
        server = Server(f"http://127.0.0.1:{port}", process, Path(folder))
        try:
            deadline = time.monotonic() + 180
            while "malnun is running" not in server.log():
                assert process.poll() is None and time.monotonic() < deadline, server.log()
                time.sleep(0.05)
            yield server
        finally:
            process.kill()
            process.wait()


@contextmanager
def chromium():
    """The Chromium or Chrome on PATH, or else Playwright's own, which is downloaded once."""
    from playwright.sync_api import sync_playwright

    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not found:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=QUIET_BROWSER)
        yield browser
        browser.close()


class Settler:
    """Waits until a page has asked the server for nothing for a moment, and no answer is outstanding."""

    def __init__(self, page):
        self.page, self.open, self.last = page, set(), time.monotonic()
        page.on("request", lambda request: self._note(request, True))
        for event in ("requestfinished", "requestfailed"):
            page.on(event, lambda request: self._note(request, False))

    def _note(self, request, started):
        if "heartbeat" not in request.url:
            (self.open.add if started else self.open.discard)(request)
            self.last = time.monotonic()

    def wait(self, quiet=0.7):
        self.last, deadline = time.monotonic(), time.monotonic() + 120
        while self.open or time.monotonic() - self.last < quiet:
            assert time.monotonic() < deadline, self.open
            self.page.wait_for_timeout(50)
