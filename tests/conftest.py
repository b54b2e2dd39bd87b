import os
import subprocess

import pytest

from tests.serving import MALNUN, ROOT, chromium, serving


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("no CUDA device")


def pytest_configure():
    from hypothesis import settings

    os.environ.setdefault("OMP_NUM_THREADS", "1")  # Two test processes share the cores.
    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


@pytest.fixture(scope="session")
def malnun():
    """Run the command in a process of its own. Its output is decoded, with line endings as they came."""

    def run(*arguments, stdin=b"", **options):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(
            [*MALNUN, *map(str, arguments)], input=data, capture_output=True, cwd=ROOT, **options
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    return run


@pytest.fixture(scope="session")
def server():
    """The app with default settings, so its clients are the owner."""
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def guarded_server():
    """The app with `--auth teacher:secret`, so its clients are visitors until they sign in."""
    with serving("--auth", "teacher:secret") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)  # Speed is for the benchmarks to judge.
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Open a URL in a new browser profile. A script error or a request to another host fails the test."""
    contexts, faults = [], []

    def open_url(url, **options):
        contexts.append(browser.new_context(**{"locale": "en-US", **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        local = ("http://127.0.0.1:", "blob:", "data:")
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        page.goto(url)
        page.locator("#language").wait_for()
        return page

    yield open_url
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(open_page, server):
    return open_page(server.url)
