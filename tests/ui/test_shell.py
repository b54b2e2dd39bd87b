import httpx
from playwright.sync_api import expect

from nlp.ui.page import TABS


def test_the_language_switches_everywhere_and_keeps_the_typed_text(page):
    page.locator("#spacing-text textarea").fill("밥을먹었다")
    page.click("#language")
    for korean in ["띄어쓰기가 없거나 틀린 글", "복사", "한도: 글 20,000자"]:
        expect(page.get_by_text(korean).first).to_be_visible()
    expect(page.get_by_role("tab", name="퀴즈")).to_be_visible()
    expect(page.get_by_text("Limits:")).to_be_hidden()
    expect(page.locator("#spacing-text textarea")).to_have_value("밥을먹었다")
    page.reload()
    expect(page.get_by_role("tab", name="퀴즈")).to_be_visible()


def test_the_browsers_language_is_the_default_and_english_the_fallback(open_page, server):
    expect(open_page(server.url, locale="ko-KR").get_by_role("tab", name="띄어쓰기")).to_be_visible()
    expect(open_page(server.url, locale="ja-JP").locator("html")).to_have_attribute("lang", "en")


def test_the_page_fits_a_phone_in_its_own_font(open_page, server):
    page = open_page(server.url, viewport={"width": 390, "height": 800})
    page.locator(".spaced .cell").first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate("document.fonts.load('16px Pretendard', '가').then((faces) => faces.length)") == 1
    expect(page.locator(".device")).to_contain_text("Runs on")


def test_the_api_lists_the_tasks_and_no_page_plumbing(server):
    listed = httpx.get(f"{server.url}/gradio_api/info").json()
    assert "/spacing" in listed["named_endpoints"]
    assert all(name.startswith(tuple(f"/{tab}" for tab in TABS)) for name in listed["named_endpoints"])
    assert listed["unnamed_endpoints"] == {}


def test_a_busy_port_is_named(malnun, server):
    done = malnun("serve", "--port", server.url.rsplit(":", 1)[1])
    assert done.returncode == 2
    assert "Choose another --host or --port" in done.stderr
