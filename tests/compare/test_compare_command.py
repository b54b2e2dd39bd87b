import json

import pytest
from playwright.sync_api import expect

from nlp import spacing

MARKUP = "</script><img src=x onerror=alert(1)> 태그가 그대로 보여야 한다"


def test_json_has_the_difference_and_its_interval_and_worse_fails(malnun, run, lines_file):
    done = malnun("compare", "spacing", run, "--data", lines_file, "--json", "--fail-if-worse")
    report = json.loads(done.stdout)
    expected = spacing.evaluate(lines_file, run).accuracy - spacing.evaluate(lines_file).accuracy
    assert report["difference"] == pytest.approx(expected)
    assert report["interval"][0] < expected < report["interval"][1] < 0
    assert (report["verdict"], done.returncode) == ("worse", 1)
    assert report["data"]["trained_on"] == ["B"]


def test_better_passes_and_data_may_be_piped(malnun, zipped, lines_file):
    done = malnun(
        "compare", zipped, "spacing", "--data", "-", "--fail-if-worse", stdin=lines_file.read_bytes()
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "B is better than A." in done.stdout and "was trained on" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["spacing", "qa"], "Choose two of one task."),
        (["spacing", "no-such-model"], "There is no model no-such-model"),
        (["spacing", "spacing", "--data", "no-such-file"], "Cannot read no-such-file"),
        (["spacing", "spacing", "--epochs"], "no checkpoints by epoch"),
        (["spacing", "spacing", "--html", "README.md"], "--html must name an .html file"),
    ],
)
def test_bad_input_ends_in_one_sentence_and_status_2(malnun, arguments, message):
    done = malnun("compare", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_the_report_needs_nothing_else_and_shows_markup_as_text(malnun, browser, run, lines_file, tmp_path):
    data, report = tmp_path / "<b>data.txt", tmp_path / "report.html"
    data.write_text(f"{lines_file.read_text('utf-8')}{' '.join([MARKUP] * 9)}", "utf-8")
    done = malnun("compare", "spacing", run, "--data", data, "--html", report, "--epochs", "--text", MARKUP)
    assert done.returncode == 0
    assert str(run.parent) not in report.read_text("utf-8")

    with browser.new_context(locale="en-US", offline=True) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("data:", report.as_uri())) or faults.append(r.url))
        page.goto(report.as_uri())
        expect(page.locator(".hero h2")).to_have_text("▼B is worse than A")
        expect(page.locator(".hero")).to_contain_text("<b>data.txt")
        expect(page.locator(".typed")).to_contain_text(MARKUP)
        expect(page.locator(".epoch-row")).to_have_count(3)
        expect(page.locator("main img")).to_have_count(1)
        page.get_by_role("button", name="Digits").click()
        expect(page.locator(".examples-changed .estimates")).to_contain_text("Space F1")
        page.click("#language")
        expect(page.locator(".hero h2")).to_contain_text("B가 A보다 못합니다")
        assert faults == []

    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(report.as_uri())
        assert page.locator("pre").inner_text().strip() == done.stdout.strip()
