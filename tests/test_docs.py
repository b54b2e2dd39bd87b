"""The manual's examples run, and its links lead somewhere."""

import asyncio
import json
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from nlp.ui.lessons import read_lessons
from tests.serving import ROOT, serving

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted(ROOT.glob("models/*/README.md"))]
ADDRESS = r"(http://127\.0\.0\.1|localhost):7860"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_examples_run(page, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = ROOT / "assets" / "examples" / "compare"
    for name, source in {"reviews.csv": "classify.csv", "held-out.txt": "spacing.txt"}.items():
        (tmp_path / name).write_bytes((examples / source).read_bytes())
    (tmp_path / "similarity.csv").write_text("배우,감독,7\n배우,음악,3\n영화,감독,6\n", "utf-8")
    for example in blocks(page, "python"):
        exec(re.sub(ADDRESS, server.url, example), {})


def test_the_curl_examples_answer(server):
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [re.sub(ADDRESS, server.url, line) for line in lines if line.startswith("curl")]
    assert len(commands) >= 6
    for command in commands:
        answer = subprocess.run([*shlex.split(command), "--fail-with-body"], capture_output=True, check=True)
        assert "error" not in json.loads(answer.stdout)


def test_the_endpoints_serve_as_mcp_tools():
    from mcp import ClientSession
    from mcp.client.streamable_http import streamable_http_client

    async def use(address):
        async with streamable_http_client(address) as (read, write, _), ClientSession(read, write) as session:
            await session.initialize()
            return await session.list_tools(), await session.call_tool("spacing", {"text": "나는학교에간다"})

    with serving("--mcp") as server, ThreadPoolExecutor(1) as pool:  # Playwright holds this thread's loop.
        listed, answer = pool.submit(asyncio.run, use(f"{server.url}/gradio_api/mcp/")).result()
    assert {tool.name.partition("_")[0] for tool in listed.tools} == {
        "spacing",
        "vectors",
        "qa",
        "classify",
        "chat",
        "compare",
    }
    assert "나는 학교에 간다" in answer.content[0].text


def test_the_example_lesson_is_valid(tmp_path):
    (tmp_path / "mine.toml").write_text(blocks(ROOT / "docs" / "teaching.md", "toml")[0], "utf-8")
    assert len(read_lessons(["spacing"], tmp_path)["mine"]["steps"]) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for target, _, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(#([^)]+))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
