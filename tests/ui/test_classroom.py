"""Lessons, links, saved figures and accessibility, in a browser."""

import io
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from nlp.core.errors import UserError
from nlp.ui.lessons import read_lessons
from nlp.ui.page import TABS
from tests.serving import Settler

LESSONS = read_lessons(TABS)
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
# A state of each tab, and where the page shows that it has taken it.
STATES = {
    "spacing": (
        {"text": "@나는밥을먹었다", "mode": "add", "threshold": "0.7", "gap": "3"},
        ".spaced .selected",
        "밥",
    ),
    "vectors": (
        {"pane": "explore", "question": '["analogy",["남자","여자","형"],"pca",3]'},
        ".verdict",
        "형 →",
    ),
    "qa": (
        {"question": "누가 왔어?", "passage": "어제 민수가 왔다.", "lens": "tokens"},
        ".qa-token.best",
        "민수",
    ),
    "classify": ({"text": "<i>최악</i>이다"}, "#classify-result p.reasons", "<i>최악</i>이다"),
    "chat": (
        {"method": "sample", "seed": "7", "turns": '["배고파"]', "lens": "attention"},
        ".heatmap thead",
        "배",
    ),
    "compare": (
        {"task": "classify", "a": "classify-2bit", "b": "classify"},
        ".hero .model-name",
        "classify-2bit",
    ),
}


def copied(page):
    page.click("#copy-link")
    expect(page.locator("#classroom .status")).to_contain_text("Link copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_every_tab_has_a_lesson_of_five_to_eight_steps():
    assert {lesson["tab"] for lesson in LESSONS.values()} == set(TABS)
    assert all(5 <= len(lesson["steps"]) <= 8 for lesson in LESSONS.values())


def test_a_faulty_lesson_is_named_with_its_fault(tmp_path):
    (tmp_path / "mine.toml").write_text(
        'tab = "qa"\ntitle = {en = "a", ko = "b"}\n[[steps]]\nlook = "#x"', "utf-8"
    )
    with pytest.raises(UserError, match=r"mine\.toml cannot be read: steps 1 read"):
        read_lessons(TABS, tmp_path)


@pytest.mark.parametrize("name", LESSONS)
def test_the_bundled_models_bear_out_each_step_of_a_lesson(open_page, server, name):
    page = open_page(server.url)
    settler = Settler(page)
    page.get_by_role("tab", name=TABS[LESSONS[name]["tab"]].TITLE.key, exact=True).click()
    page.click("#open-lesson")
    for step in LESSONS[name]["steps"]:
        expect(page.locator(".lesson .ask")).to_have_text(step["ask"]["en"])
        settler.wait()  # Or the last step's answer could pass for this one's.
        assert "blur" in page.locator(f"{step['look']} > *").last.evaluate(
            "(each) => getComputedStyle(each).filter"
        )
        page.locator(".lesson .options button").nth(step["expect"] - 1).press("Enter")
        expect(page.locator(".lesson .outcome")).to_contain_text(step["why"]["en"])
        expect(page.locator(".lesson .outcome")).to_contain_text("You predicted it")
        page.keyboard.press("Enter")
    expect(page.locator(".lesson")).to_be_hidden()


def test_a_folded_lesson_opens_again_at_the_next_step(open_page, server):
    page = open_page(f"{server.url}/?lesson=spacing&step=1")
    page.get_by_role("button", name="Fold the lesson").click()
    expect(page.locator(".lesson .ask")).to_be_hidden()
    page.locator(".lesson .next").click()
    expect(page.locator(".lesson .ask")).to_be_visible()


@pytest.mark.parametrize("tab", TABS)
def test_a_link_opens_its_view_and_is_copied_back_unchanged(open_page, server, tab):
    state, selector, text = STATES[tab]
    state = {"tab": tab, "lang": "en", **{name: value.replace("@", "@@") for name, value in state.items()}}
    page = open_page(f"{server.url}/?{urlencode(state)}", **CLIPBOARD)
    expect(page.locator(f"#{tab} {selector}").first).to_contain_text(text)
    assert {name: value for name, (value,) in parse_qs(urlsplit(copied(page)).query).items()} == state

    Settler(page).wait()
    ours = {"include": [[".view"]]}
    for shade in ("light", "dark"):
        found = Axe().run(page, ours).response["violations"]
        serious = [
            (v["id"], v["nodes"][0]["html"][:200]) for v in found if v["impact"] in ("serious", "critical")
        ]
        assert serious == [], shade
        page.click("#shade")
        page.wait_for_timeout(400)  # Colours fade.
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_a_link_works_on_another_server_and_a_long_one_says_so(open_page, server, guarded_server):
    page = open_page(server.url, **CLIPBOARD)
    page.locator("#spacing-text textarea").fill("산에올라갔다")
    other = open_page(copied(page).replace(server.url, guarded_server.url))
    expect(other.locator(".spaced").first).to_have_text("산에 올라갔다")
    page.locator("#spacing-text textarea").fill("가" * 1000)
    page.click("#copy-link")
    expect(page.locator("#classroom .status")).to_contain_text("Shorten the text")


def test_a_link_cannot_open_a_path_even_for_the_owner(open_page, server):
    page = open_page(f"{server.url}/?tab=spacing&model=models/spacing&mode=nonsense&threshold=9")
    expect(page.locator("#spacing-result .problem")).to_contain_text('no model "models/spacing" in the list')


@pytest.mark.parametrize(
    ("tab", "figure"), [("spacing", "#spacing-result .card"), ("vectors", ".card.network")]
)
def test_a_saved_figure_looks_like_the_page(open_page, server, tab, figure):
    page = open_page(f"{server.url}/?tab={tab}")
    page.locator(figure).wait_for()
    Settler(page).wait()
    shown = Image.open(io.BytesIO(page.locator(figure).screenshot()))
    page.click("#save-image")
    with page.expect_download() as download:
        page.locator(f"{figure} > .save-figure").click()
    small = [
        np.array(each.convert("L").resize((60, 20))).ravel()
        for each in (shown, Image.open(download.value.path()))
    ]
    assert np.corrcoef(small)[0, 1] > 0.9


def test_presenting_enlarges_the_type_and_the_code_warns_of_a_private_address(page):
    def size():
        return page.locator(".spaced").first.evaluate("(text) => parseFloat(getComputedStyle(text).fontSize)")

    before = size()
    page.click("#present")
    assert size() > before
    page.click("#show-code")
    expect(page.locator("dialog img")).to_be_visible()
    expect(page.locator("dialog")).to_contain_text("Only this machine")
