import json
import re
from pathlib import Path

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from openpyxl import Workbook
from playwright.sync_api import expect

RESULT = "#spacing-result .spaced"


def type_in(page, text):
    page.locator("#spacing-text textarea").fill(text)


def shows(page, text):
    expect(page.locator(RESULT)).to_have_text(re.compile(f"^{re.escape(text)}$"))


def test_the_tab_opens_on_a_result_and_follows_typing(page):
    shows(page, "아름다운 별 지구에 오신 여러분을 환영합니다")
    type_in(page, "학 교에갔습니다")
    shows(page, "학교에 갔습니다")
    assert page.locator(f"{RESULT} .added").count() == page.locator(f"{RESULT} .removed").count() == 1
    page.get_by_label("Only add").check()
    shows(page, "학 교에 갔습니다")


def test_a_syllable_still_being_composed_is_spaced_and_left_alone(page):
    type_in(page, "나는학교에")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "가", "selectionStart": 1, "selectionEnd": 1})
    expect(page.locator(RESULT)).to_contain_text("가")
    keyboard.send("Input.insertText", {"text": "간다"})
    shows(page, "나는 학교에 간다")
    expect(page.locator("#spacing-text textarea")).to_have_value("나는학교에간다")


def test_hovering_shows_the_models_probability(page, spacer):
    chance = spacer.apply("아름다운별지구에오신여러분을환영합니다").probabilities[4]
    page.locator(f"{RESULT} .cell").nth(4).hover()
    expect(page.locator(".tooltip[role=status]")).to_have_text(f"A space before 별: {chance:.1%}")


def test_the_threshold_acts_in_the_browser_and_copy_gives_what_python_gives(page, spacer):
    text = "  비가올듯말듯해서👍🏽\n\n\t우산을  챙겨 가야할지 망설여보았다 \n"
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    type_in(page, text)
    expect(page.locator(RESULT)).to_contain_text("👍🏽")
    page.route("**/gradio_api/**", lambda request: None)  # The server no longer answers.
    assert spacer.apply(text, threshold=0.01).text != spacer.apply(text, threshold=0.99).text
    for threshold in (0.01, 0.99):
        expected = spacer.apply(text, threshold=threshold).text
        page.locator("#spacing-threshold input[type=range]").fill(str(threshold))
        shows(page, expected.rstrip())
        page.locator("#spacing-result .copy").click()
        assert page.evaluate("navigator.clipboard.readText()") == expected


def test_a_click_or_the_keyboard_explains_a_gap(page):
    type_in(page, "👍🏽아버지가방에들어가신다")
    expect(page.locator(RESULT)).to_contain_text("👍🏽")
    page.locator(f"{RESULT} .cell").nth(5).click()
    expect(page.get_by_text("A space between 가 and 방")).to_be_visible()
    expect(page.locator(".spacing-inside .xtick")).to_have_text(list("방에들어가신다"))
    for key in ["ArrowRight", "ArrowRight", "Enter"]:
        page.locator(RESULT).press(key)
    expect(page.get_by_text("A space between 아 and 버")).to_be_visible()
    type_in(page, "다른글")
    expect(page.get_by_text("A space between")).to_be_hidden()


def test_markup_stays_text(page):
    type_in(page, "<img src=x onerror=alert(1)>**가**")
    expect(page.locator(RESULT)).to_contain_text("onerror")
    page.locator(f"{RESULT} .cell").nth(1).click()
    expect(page.get_by_text("A space between < and i")).to_be_visible()
    assert page.locator("#spacing img").count() == 0


def test_an_over_long_text_is_refused_and_the_app_carries_on(page):
    type_in(page, "가" * 20_001)
    expect(page.locator("#spacing-result .problem .in-en")).to_have_text(
        re.compile("20,001 .* limit is 20,000")
    )
    type_in(page, "밥을먹었다")
    shows(page, "밥을 먹었다")
    expect(page.locator("#spacing-result .problem")).to_be_hidden()


def test_the_word_list_applies(page):
    page.get_by_text("Word list and model").first.click()
    page.locator("#spacing-words textarea").fill("별지구\n환 영")
    expect(page.locator(RESULT)).to_contain_text(re.compile("별지구.*환 영"))


def test_the_quiz_marks_hits_and_misses(page):
    page.get_by_role("tab", name="Quiz").click()
    page.locator("#spacing-quiz-text textarea").fill("나는 학교에 간다\n밥을먹었 다")
    quiz = page.locator("#spacing-quiz-result")
    expect(quiz.locator("dd")).to_have_text(["83.3%", "2 / 3", "66.7%", "66.7%", "66.7%"])
    assert quiz.locator(".spaced .missed").count() == quiz.locator(".spaced .false").count() == 1


def test_a_file_goes_in_and_comes_back_spaced(page, server):
    def upload(name, data):
        file = {"name": name, "mimeType": "text/plain", "buffer": data}
        page.locator("#spacing-upload input[type=file]").set_input_files(file)

    page.get_by_role("tab", name="File", exact=True).click()
    upload("<b>그림.txt", bytes(range(256)) * 9)
    expect(page.locator(".toast-body .in-en")).to_contain_text("is not a text file")
    upload("일기.txt", "나는학교에간다\r\n\r\n밥을먹었다".encode("cp949"))
    expect(page.locator("#spacing-preview")).to_contain_text("2 of 3 lines changed")
    expect(page.locator("#spacing-preview .spaced")).to_have_text("나는 학교에 간다 밥을 먹었다")
    with page.expect_download() as download:
        page.get_by_text("Download the spaced file").click()
    assert download.value.suggested_filename == "일기-spaced.txt"
    assert Path(download.value.path()).read_bytes().decode() == "나는 학교에 간다\r\n\r\n밥을 먹었다"
    assert not list(server.folder.rglob("일기.txt"))


def test_the_owner_opens_a_tutorial_file_on_the_page_and_over_http(page, server, tutorial, tutorial_file):
    page.get_by_text("Word list and model").first.click()
    with page.expect_file_chooser() as chooser:
        page.locator("#spacing").get_by_text("Upload a checkpoint").click()
    chooser.value.set_files(tutorial_file)
    expect(page.locator("#spacing").get_by_label("Model", exact=True)).to_have_value(
        tutorial_file.name, timeout=60_000
    )
    answer = httpx.post(
        f"{server.url}/spacing", json={"text": "아버지가방에", "model": tutorial_file.name}
    ).json()
    assert answer["probabilities"][1:] == pytest.approx(tutorial.probabilities("아버지가방에")[1:], abs=1e-4)
    type_in(page, "아버지가방에")
    shows(page, answer["text"])


def test_both_http_routes_answer_as_python_does(server, spacer):
    result = spacer.apply("나는학교에 간다")
    expected = {"text": "나는 학교에 간다", "probabilities": pytest.approx(result.probabilities, abs=0.02)}
    assert httpx.post(f"{server.url}/spacing", json={"text": "나는학교에 간다"}).json() == expected
    client = Client(server.url, verbose=False)
    assert client.predict("나는학교에 간다", api_name="/spacing") == expected
    assert client.predict("학 교", mode="add", api_name="/spacing")["text"] == "학 교"
    with pytest.raises(AppError, match="limit is 20,000"):
        client.predict("가" * 20_001, api_name="/spacing")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"text": "가" * 20_001}, "limit is 20,000"),
        ({"text": 7}, "text: "),
        ({}, "text: "),
        ({"text": "가", "mode": "all"}, "mode: "),
        ({"text": "가", "colour": 1}, "colour: "),
        ({"text": "가", "model": "../models/spacing"}, "no model"),
        ({"text": "가\ud800"}, "not valid Unicode"),
        ([], "JSON object"),
    ],
)
def test_a_bad_request_gets_400_and_its_cause(server, body, message):
    response = httpx.post(f"{server.url}/spacing", content=json.dumps(body))
    assert response.status_code == 400
    assert message in response.json()["error"]


def test_a_long_result_is_drawn_to_its_end_as_it_is_scrolled(page):
    type_in(page, "나는학교에간다." * 500 + "끝")
    expect(page.locator(RESULT)).to_contain_text("학교에")
    page.wait_for_function(
        "(selector) => { const r = document.querySelector(selector); r.scrollTop = 1e6;"
        " return r.textContent.endsWith('끝') }",
        arg=RESULT,
    )
    assert page.locator(f"{RESULT} .cell").count() == 4001


def test_a_workbook_comes_back_with_its_text_column_spaced(open_page, server, tmp_path):
    book = Workbook()
    for row in [["번호", "리뷰", "분류이름"], [1, "밥을 먹고 집에갔다", "배송관련문의"]]:
        book.active.append(row)
    book.save(tmp_path / "리뷰.xlsx")
    page = open_page(f"{server.url}/?tab=spacing&pane=file")
    page.set_input_files("#spacing-upload input[type=file]", tmp_path / "리뷰.xlsx")
    expect(page.locator("#spacing-preview")).to_contain_text("Column 리뷰: 1 of 1 rows changed")
    with page.expect_download() as download:
        page.get_by_text("Download the spaced file").click()
    rows = download.value.path().read_text("utf-8-sig").splitlines()
    assert rows == ["번호,리뷰,분류이름", "1,밥을 먹고 집에 갔다,배송관련문의"]
