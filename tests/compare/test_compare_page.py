import re
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from nlp import spacing
from nlp.compare import compare
from tests.serving import serving

SLOW = 60_000
OWNER = {"username": "teacher", "password": "secret"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (made := tmp_path_factory.mktemp("served") / "runs").mkdir()
    return made


@pytest.fixture(scope="module")
def lab(folder):
    with serving("--auth", "teacher:secret", "--checkpoints", folder) as running:
        yield running
        assert "Traceback" not in running.log()


@pytest.fixture
def visit(open_page, lab):
    def open_tab(owner=False):
        page = open_page(lab.url)
        page.set_default_timeout(SLOW)
        if owner:
            page.request.post(f"{lab.url}/login", form=OWNER)
            page.reload()
        page.get_by_role("tab", name="Compare").click()
        page.locator(".hero").wait_for()
        return page

    return open_tab


def shows(page, selector, text):
    expect(page.locator(selector).first).to_contain_text(text, timeout=SLOW)


def choose(page, box, name):
    page.locator(f"#{box} input").click()
    page.get_by_role("option", name=name, exact=True).click()


def test_the_tab_opens_on_a_verdict_for_every_task_and_an_example_opens_in_its_tab(visit):
    page = visit()
    shows(page, ".hero", "spacing-2bit")
    page.locator("#compare-task").get_by_text("Word vectors").click()
    shows(page, ".hero", "Spearman")
    page.locator(".word-map .named").first.hover()
    expect(page.locator(".word-map .lit")).to_have_count(2)
    word = page.locator(".changed-word button").first
    typed = word.inner_text()
    word.click()
    expect(page.locator("#vectors-explore input").first).to_have_value(typed, timeout=SLOW)

    page.get_by_role("tab", name="Compare").click()
    page.locator("#compare-task").get_by_text("Reading").click()
    shows(page, ".hero", "qa-2bit")
    page.get_by_role("tab", name="One input").click()
    shows(page, ".qa-row", "sure")
    expect(page.locator("#compare-context textarea")).to_be_visible()


def test_a_run_that_appears_is_listed_compared_and_followed_through_its_epochs(visit, folder, run):
    page = visit()
    shutil.copytree(run, folder / "live")
    choose(page, "compare-b", "runs/live")
    shows(page, ".hero h2", "B is worse than A")
    page.locator("#compare-swap").click()
    shows(page, ".hero h2", "B is better than A")
    page.locator("#compare-swap").click()
    shows(page, ".hero h2", "B is worse than A")

    page.get_by_role("tab", name="One input").click()
    page.locator(".spacing-row").first.wait_for()
    text = "비가와서우산을챙겨학교에갔다"
    page.locator("#compare-text textarea").fill(text)
    a, b = (spacing.load(model).apply(text).spaced for model in (None, run))
    shows(page, ".spacing-row", "우산")
    expect(page.locator(".typed .model-row .disputed")).to_have_count(2 * sum(map(bool.__ne__, a, b)))
    page.locator(".follow").click()
    expect(page.locator(".epoch-row")).to_have_count(3, timeout=SLOW)

    page.get_by_role("tab", name="Model cards").click()
    expect(page.locator("#compare-cards tr.differs", has_text="hidden")).to_contain_text("8")
    expect(page.locator("#compare-cards .chart").first).to_be_visible()
    shutil.rmtree(folder / "live")


def test_the_owner_drops_a_zip_and_reads_what_broke(visit, lab, zipped, run):
    page, expected = visit(owner=True), compare("spacing", run)
    page.locator("#compare-checkpoint input[type=file]").set_input_files(zipped)
    shows(page, ".hero", "새 모델")
    shows(page, ".gap-between strong", f"−{-100 * expected.difference:.2f}")

    # The list is read in the same turn as the click, which leaves no time to ask the server.
    click = "(row) => (row.click(), document.querySelector('.changes.worse h4').textContent)"
    digits = next(each for each in expected.slices if each.label == "Digits")
    assert page.locator("tr.slice", has_text="Digits").evaluate(click) == f"▼ B broke {digits.broken}"
    page.locator(".examples-changed select").select_option(index=0)
    expect(page.locator(".changes.worse h4")).to_have_text(f"▼ B broke {expected.slices[0].broken}")

    with page.expect_download() as download:
        page.get_by_role("button", name="Save the report").click()
    assert "B is worse than A." in download.value.path().read_text("utf-8")

    page.locator(".changes.worse li").first.click()
    worst = expected.examples[expected.slices[0].most_broken[0]]
    expect(page.locator("#spacing-quiz-text textarea")).to_have_value(worst["text"], timeout=SLOW)
    expect(page.locator("#spacing-quiz-result .spaced")).to_have_text(worst["outputs"][1], timeout=SLOW)
    page.get_by_text("Word list and model").first.click()
    page.locator("#spacing-card").get_by_text("Model card").first.click()
    shows(page, "#spacing-card .facts", "새 모델")
    assert not list((lab.folder / "gradio").rglob("*.zip"))


def test_a_long_comparison_shows_progress_and_can_be_stopped(visit, lines_file, tmp_path):
    lines = lines_file.read_text("utf-8").splitlines()
    (file := tmp_path / "long.txt").write_text(
        "".join(f"{n} {s}\n" for n in range(900) for s in lines), "utf-8"
    )
    page = visit()
    choose(page, "compare-b", "spacing-2bit")
    page.locator("#compare-upload input[type=file]").set_input_files(file)
    shows(page, "#compare-status", f"/ {900 * len(lines):,}")
    page.locator("#compare-status button").click()
    shows(page, ".hero", "Stopped after")
    shows(page, ".hero", "long.txt")
    other = visit()
    other.locator("#compare-data input").click()
    expect(other.get_by_role("option", name="Built-in probe set")).to_be_visible()
    expect(other.get_by_role("option", name="long.txt")).to_have_count(0)


def test_a_visitor_cannot_add_a_model_even_with_the_owners_controls(visit, zipped, run):
    page = visit()
    expect(page.locator("#compare-path")).to_be_hidden()
    page.evaluate("document.body.classList.add('owner')")
    page.locator("#compare-path input").fill(str(run))
    page.keyboard.press("Enter")
    refusals = page.locator(".toast-body .in-en", has_text="Only the owner")
    expect(refusals).to_have_count(1, timeout=SLOW)
    page.locator("#compare-checkpoint input[type=file]").set_input_files(zipped)
    expect(refusals).to_have_count(2, timeout=SLOW)
    page.locator("#compare-b input").fill(str(run))
    page.keyboard.press("Enter")
    shows(page, "#compare-result .problem", "in the list")


def test_it_fits_a_phone(visit):
    page = visit()
    page.set_viewport_size({"width": 390, "height": 800})
    page.click("#language")
    expect(page.locator(".hero h2")).to_have_text(re.compile("습니다|합니다"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_endpoint_answers_as_python_does_and_takes_no_path(lab, folder, run, lines_file):
    shutil.copytree(run, folder / "api")
    body = {"a": "spacing", "b": "runs/api", "data": lines_file.read_text("utf-8"), "text": "아버지가방에"}
    answer = httpx.post(f"{lab.url}/compare", json=body, timeout=60).json()
    expected = compare("spacing", run, lines_file, text="아버지가방에")
    assert (answer["difference"], *answer["interval"]) == pytest.approx(
        (expected.difference, *expected.interval)
    )
    assert (answer["verdict"], answer["typed"]) == ("worse", expected.typed)
    for b, message in ((str(run), "in the list"), ("qa", "two of one task")):
        refused = httpx.post(f"{lab.url}/compare", json={"a": "spacing", "b": b}, timeout=60)
        assert refused.status_code == 400
        assert message in refused.json()["error"]
    shutil.rmtree(folder / "api")
