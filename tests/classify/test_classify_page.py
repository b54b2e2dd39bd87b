import csv
import time
import zipfile

import httpx
from playwright.sync_api import expect

from nlp import classify

MARKUP = "<img src=x onerror=alert(1)>"


def table_pane(open_page, server):
    page = open_page(f"{server.url}/?tab=classify&pane=table")
    expect(page.locator("#classify-scores")).to_contain_text("108 / 108")
    return page


def drop(page, file):
    page.locator("#classify-upload input[type=file]").set_input_files(file)
    expect(page.locator("#classify-facts")).to_contain_text(file.name)


def saved(page, act):
    with page.expect_download() as download:
        act()
    return download.value


def rows_of(download):
    with download.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_prediction_follows_typing(open_page, server):
    page = open_page(f"{server.url}/?tab=classify")
    expect(page.locator(".classify-label")).to_have_text("positive")
    page.locator("#classify-text textarea").fill("돈이 아깝다 👨‍👩‍👧")
    expect(page.locator(".classify-label")).to_have_text("negative")
    expect(page.locator("p.reasons > span")).to_have_count(8)
    page.locator("p.reasons > span", has_text="깝").hover()
    expect(page.locator(".tooltip")).to_contain_text("→ negative")


def test_a_visitor_trains_on_a_table_alone_and_leaves_nothing_behind(
    open_page, guarded_server, table, topical, tmp_path
):
    rows = [[*row[:2], row[2].replace("food", MARKUP)] for row in topical(150, classes=2)]
    rows += [[0, "=soup rice 김치 비밀글", label] for label in ("sport", "sport", MARKUP)]
    page, other = (table_pane(open_page, guarded_server) for _ in range(2))
    drop(page, table(rows, ("번호", "글", "종류"), "내 표.csv", "cp949"))
    expect(page.locator("#classify-label-column input")).to_have_value("종류")
    expect(page.locator("#classify-scores")).to_be_hidden()
    page.click("#classify-start")
    expect(page.locator("#classify-scores")).to_contain_text("153 / 153")
    expect(page.locator(".confusion tbody th").first).to_have_text(MARKUP)
    expect(page.locator("#classify-scores .texts")).to_contain_text("비밀글")
    page.locator(".confusion button").last.click()
    expect(page.locator("#classify-scores h3")).to_contain_text("sport, predicted as sport")
    before = page.locator(".confusion").inner_text()
    page.locator("#classify-threshold input[type=range]").fill("0.99")
    expect(page.locator(".confusion")).not_to_have_text(before, use_inner_text=True)

    held = rows_of(saved(page, page.locator("#classify-save-held").click))
    assert len(held) == 154 and held[-1][1].startswith("'=soup")
    model = saved(page, page.locator("#classify-save-model").click)
    zipfile.ZipFile(model.path()).extractall(tmp_path / "model")
    assert classify.load(tmp_path / "model").predict("a goal").label == "sport"
    with page.expect_file_chooser() as chooser:
        page.click("#classify-label-file")
    labelled = saved(
        page, lambda: chooser.value.set_files(table([["x", "the coach"]], ("누구", "글"), "new.csv"))
    )
    assert rows_of(labelled)[1][:3] == ["x", "the coach", "sport"]
    page.get_by_text("Check the labels").click()
    expect(page.locator("#classify-audit")).to_contain_text("different labels: 1")
    assert rows_of(saved(page, page.get_by_text("majority vote").click))[-1][2] == "sport"

    other.locator(".confusion button").first.click()
    expect(other.locator("#classify-scores h3")).to_contain_text("배송, predicted as 배송")
    assert (
        "비밀글"
        not in other.content() + httpx.get(f"{guarded_server.url}/config").text + guarded_server.log()
    )
    assert httpx.get(model.url).status_code == 200
    page.close()
    deadline = time.monotonic() + 60
    while httpx.get(model.url).status_code == 200:
        assert time.monotonic() < deadline
        time.sleep(0.3)
    assert not [file for file in guarded_server.folder.rglob("*.csv") if "내 표" in file.name]


def test_a_third_run_waits_in_the_queue_until_a_closed_page_frees_its_place(open_page, guarded_server):
    pages = [table_pane(open_page, guarded_server) for _ in range(3)]
    pages[0].get_by_text("Transformer", exact=True).click()
    pages[0].click("#classify-start")
    expect(pages[0].locator("#classify-progress")).to_contain_text("Only the owner")
    for page in pages:
        page.get_by_text("LightGBM", exact=True).click()
    for page in pages[:2]:
        page.click("#classify-start")
        expect(page.locator("#classify-progress")).to_contain_text("Searching")
    pages[2].click("#classify-start")
    expect(pages[2].locator("#classify-progress")).to_contain_text("queue: 1/1")
    pages[0].close()
    expect(pages[2].locator("#classify-progress")).to_contain_text("Searching")
    for page in pages[1:]:
        page.click("#classify-stop")
        expect(page.locator("#classify-progress")).to_contain_text("Trained in")
