"""The reading tab in a real browser, and its endpoint."""

import httpx
import pytest
from playwright.sync_api import expect

WHO = "건물을 설계한 사람은 누구인가?"
MARKUP = "<img src=x onerror=alert(1)> **a**"

expect.set_options(timeout=60_000)


@pytest.fixture
def tab(page):
    page.get_by_role("tab", name="Reading").click()
    expect(page.locator(".qa-answer strong")).to_have_text("1446년")
    return page


def ask(tab, question, passage, answer):
    tab.fill("#qa-passage textarea", passage)
    tab.fill("#qa-question textarea", question)
    expect(tab.locator(".qa-answer strong")).to_have_text(answer)


def lens(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def test_the_answer_lights_up_in_its_place_and_the_passage_stays_text(tab, passage):
    text = f"👨‍👩‍👧 {MARKUP} 오미란은 산을 좋아한다. {passage}"
    ask(tab, WHO, text, "오미란")
    shown = tab.locator(".qa-passage")
    assert shown.text_content() == text and shown.locator("img").count() == 0
    before = shown.evaluate(
        "p => { const r = new Range(); r.setStart(p, 0); r.setEndBefore(p.querySelector('mark'));"
        "return r.toString() }"
    )
    assert before == text[: text.rindex("오미란")]

    tab.fill("#qa-question textarea", "화성 탐사선을 발사한 로켓의 이름은 무엇인가?")
    expect(tab.locator(".qa-verdict")).to_contain_text("Best guess")
    tab.fill("#qa-question textarea", "왜" * 501)
    expect(tab.locator("#qa-result [role=alert]")).to_contain_text("the limit is 500")
    tab.fill("#qa-question textarea", "")
    expect(tab.locator("#qa-result [role=alert]")).to_contain_text("The question is empty")


def test_each_lens_explains_the_answer(tab, passage):
    ask(tab, WHO, passage, "오미란")
    lens(tab, "Start and end")
    tab.locator(".qa-edge.best").hover()
    expect(tab.locator(".tooltip[role=status]")).to_contain_text("Starts here: 9")

    lens(tab, "Attention")
    tab.locator(".qa-words button", has_text="설계한").hover()
    word = tab.locator(".qa-passage .shaded", has_text="설계")
    assert word.get_attribute("data-tip").startswith("설계한 → 설계")
    mean = word.get_attribute("data-tip")
    tab.get_by_role("button", name="Layer 1, head 1").click()
    assert word.get_attribute("data-tip") != mean

    lens(tab, "Leave one out")
    changed = tab.locator(".qa-omissions section").last.locator(".changed .qa-left-out")
    expect(changed).to_have_text(["건물은 오미란이 설계했다."])

    lens(tab, "Check it")
    tab.fill("#qa-right", "건축가 오미란")
    expect(tab.locator(".qa-working dd")).to_have_text(["0", "100.0%", "50.0%", "66.7%"])
    tab.fill("#qa-right", "대전")
    expect(tab.locator(".qa-places mark")).to_have_text(["오미란", "대전"])
    expect(tab.locator(".qa-fault")).to_contain_text("another sentence")

    lens(tab, "Tokens and windows")
    tab.get_by_role("button", name="긴 글: 태양계").click()
    expect(tab.locator(".qa-windows button")).to_have_count(2)
    tab.locator(".qa-windows button").first.click()
    expect(tab.locator(".qa-passage.qa-tokens")).to_contain_text("수성NN")
    tab.get_by_role("button", name="세레스는 누가 발견했나요?").click()
    expect(tab.locator(".qa-answer strong")).to_contain_text("피아치")


def test_a_data_set_is_described_and_its_mistakes_can_be_opened(tab, passage, squad_file, tmp_path):
    tab.get_by_role("tab", name="Data set").click()
    expect(tab.locator("#qa-browser dd").first).to_have_text("96 / 96")
    (tmp_path / "two.json").write_text('{"data": [{"context": "<html>", "qas": []}]}')
    tab.set_input_files("#qa-upload input[type=file]", tmp_path / "two.json")
    expect(tab.locator(".toast-body")).to_contain_text("KorQuAD 2.0")

    rows = [(passage, WHO, "오미란", 3), (passage, f"{MARKUP} {WHO}", "대전")]
    tab.set_input_files("#qa-upload input[type=file]", squad_file(rows, encoding="cp949"))
    expect(tab.locator(".qa-faults td")).to_contain_text(["q0", "wrong offset", "오미란"])
    expect(tab.locator(".qa-examples b")).to_have_text([rows[1][1]])
    expect(tab.locator("#qa .js-plotly-plot")).to_have_count(5)

    expect(tab.locator("#qa-cloud text", has_text="설계")).to_have_count(1)
    noun = tab.locator("#qa-cloud text", has_text="도서관")
    noun.dispatch_event("click")
    expect(noun).to_have_count(0)
    assert tab.input_value("#qa-stop textarea").endswith(" 도서관")

    lens(tab, "Look inside")
    expect(tab.locator("#qa-question textarea")).to_have_value(rows[1][1])
    expect(tab.locator(".qa-answer strong")).to_be_visible()


def test_the_endpoint_gives_what_python_gives_and_keeps_the_limits(server, reader, passage):
    def post(**body):
        return httpx.post(f"{server.url}/qa", json={"question": WHO, "passage": passage, **body}, timeout=60)

    assert post().json() == reader.ask(WHO, passage).as_json()
    for body, cause in [
        ({"passage": "가" * 20_001}, "20,000"),
        ({"question": "가" * 501}, "500"),
        ({"passage": ""}, "passage is empty"),
        ({"top": 0}, "above 0"),
        ({"model": "models/qa"}, "no model"),
    ]:
        response = post(**body)
        assert response.status_code == 400 and cause in response.json()["error"]
