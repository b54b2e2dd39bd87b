"""The tab in a real browser, and the HTTP API."""

import zipfile

import httpx
import numpy as np
import pytest
from gensim.models import KeyedVectors
from gradio_client import Client
from playwright.sync_api import expect

from nlp import vectors
from nlp.vectors import presets
from nlp.vectors.recording import record
from nlp.vectors.settings import Settings
from tests.vectors.corpora import topical_lines

MARKUP = "<img/src=x/onerror=alert(1)>"


def watching(page):
    page.get_by_role("tab", name="Word vectors").click()
    page.locator(".transport").wait_for()
    return page


def exploring(page):
    page.get_by_role("tab", name="Word vectors").click()
    page.get_by_role("tab", name="Explore").click()
    page.locator("#vectors .plot .textpoint").first.wait_for(state="attached")
    return page


def pick(page, dropdown, option):
    page.locator(f"#{dropdown} input").click()
    page.locator(f"#{dropdown}").get_by_role("option", name=option).click()


def picture(page, card):
    return page.locator(f"#vectors .{card} canvas").first.evaluate("canvas => canvas.toDataURL()")


def figures(locator):
    return [float(text.replace("−", "-")) for text in locator.all_text_contents()]


def labels(page):
    return [text for text in page.locator("#vectors .plot .textpoint").all_text_contents() if text]


def test_a_step_shows_the_numbers_that_torch_computed(page):
    run = record(presets.preset("restaurant").text, Settings.choose(content_only=True, negative=0))
    step = run.moments[100] + 1  # No keyframe, so the server has to replay it.
    inside = run.at(step).look(step)
    word = int(np.flatnonzero(inside.roles & 1)[0])
    watching(page).locator(".transport input").fill("100")
    for _ in range(2):
        page.locator(".transport .step").click()
    expect(page.locator(".story")).to_contain_text(f"Forward: {run.corpus.words[word]} → ")
    expect(page.locator(".story")).to_contain_text(f"Loss {inside.loss:.3f}")
    assert figures(page.locator(".numbers .total td")) == pytest.approx(inside.hidden, abs=6e-4)
    expect(page.locator(".sentence .input")).to_have_text(run.corpus.words[word])

    before = picture(page, "network")
    page.locator(".transport .step").click()
    expect(page.locator(".story")).to_contain_text("1 input, 22 output")
    change = run.at(step + 1).model.inputs[word] - run.at(step).model.inputs[word]
    shown = figures(page.locator(".numbers table").first.locator("small"))
    assert shown == pytest.approx(change.tolist(), abs=6e-4)
    assert picture(page, "network") != before


def test_play_pause_reset_and_scrubbing_back(page):
    finished = picture(watching(page), "points")
    clock = page.locator(".transport output")
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(clock).to_contain_text("Step 0 of")
    start = picture(page, "network")
    assert picture(page, "points") != finished
    page.get_by_role("button", name="Play").click()
    expect(clock).not_to_contain_text("Step 0 of")
    page.get_by_role("button", name="Pause").click()
    paused = clock.text_content()
    page.wait_for_timeout(400)
    assert clock.text_content() == paused
    page.locator(".transport input").fill("0")
    assert picture(page, "network") == start
    page.locator(".transport select").select_option("fast")
    page.get_by_role("button", name="Play").click()
    expect(clock).to_have_text("Step 2,800 of 2,800")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_two_methods_side_by_side_both_feed_the_word_pointed_at(page):
    pick(watching(page), "vectors-preset", "40 film reviews")
    expect(page.locator(".points .legend")).to_contain_text("Horror")
    pick(page, "vectors-second", "GloVe")
    page.locator(".counts canvas").wait_for()
    before = {card: picture(page, card) for card in ("network", "points", "counts")}
    page.locator(".network canvas").first.hover(position={"x": 5, "y": 34})
    expect(page.locator(".story")).to_contain_text(["Near 배우 the network expects"] * 2)
    expect(page.locator(".tooltip")).to_contain_text("배우 [1] = ")
    assert all(picture(page, card) != old for card, old in before.items())


def test_bad_input_is_explained_and_the_last_run_stays(page):
    pick(watching(page), "vectors-preset", "Your own text")
    text, problem = page.locator("#vectors-text textarea"), page.locator("#vectors-watch .problem")
    expect(text).to_be_focused()
    text.fill(f"{MARKUP}|apple")
    expect(page.locator(".sentence .input")).to_have_text(MARKUP)
    for box, typed, message in [
        (text, "eat|apple\neat|", 'Line 2: "eat|" is not a pair'),
        (text, "", "The corpus is empty"),
        (text, "가" * 20_001, "the limit is 20,000"),
    ]:
        box.fill(typed)
        expect(problem).to_contain_text(message)
        expect(problem).to_be_in_viewport()
        expect(page.locator(".sentence .input")).to_have_text(MARKUP)
    page.locator("#vectors-watch-rate input").fill("900")
    text.fill(presets.preset("pairs").text)
    expect(problem).to_contain_text("diverged")
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(page.locator(".transport output")).to_contain_text("Step 0 of")
    assert page.locator("#vectors img").count() == 0


def test_every_kind_of_question_is_answered_and_drawn(page):
    model, box = vectors.load(), exploring(page).locator("#vectors .boxes input").first
    listed = page.locator("#vectors .result li span:first-child")
    box.fill("맛있어요")
    expect(listed).to_have_text([each.word for each in model.similar("맛있다").results])
    expect(page.locator("#vectors .result")).to_contain_text("맛있어요 → 맛있다")
    box.fill("에니메이숀")
    page.locator("#vectors .notice").get_by_role("button", name="애니메이션").click()
    expect(box).to_have_value("애니메이션")

    page.get_by_role("button", name="Analogy").click()
    expect(page.locator(".verdict strong")).to_have_text("엄마")
    expect(page.locator("#vectors .plot .annotation-arrow-g")).to_have_count(2)
    page.get_by_role("button", name="Odd one out").click()
    expect(page.locator(".verdict strong")).to_have_text("팝콘")
    page.get_by_role("button", name="Axis", exact=True).click()
    expect(page.locator("#vectors .plot .xtick").first).to_have_text("← 최악")
    page.get_by_role("button", name="Neighbours").click()
    page.get_by_role("button", name="3D").click()
    expect(page.locator("#vectors .plot canvas").first).to_be_visible()


def test_the_whole_map_keeps_its_labels_apart_and_shows_more_on_zooming(page):
    exploring(page).get_by_role("button", name="Whole map").click()
    expect(page.locator("#vectors .plot .point")).to_have_count(700)
    boxes = page.locator("#vectors .plot .textpoint text").evaluate_all(
        "texts => texts.filter(text => text.textContent).map(text => text.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 60
    for at, a in enumerate(boxes):
        for b in boxes[:at]:
            assert min(a["right"], b["right"]) - max(a["x"], b["x"]) < 2 or abs(a["y"] - b["y"]) > 12
    before = set(labels(page))
    page.locator('#vectors .plot [data-title="Zoom in"]').click()
    page.wait_for_function(
        "before => [...document.querySelectorAll('#vectors .textpoint')]"
        ".some(label => label.textContent && !before.includes(label.textContent))",
        arg=list(before),
    )


def test_a_visitor_trains_on_a_table_stops_explores_and_downloads(open_page, guarded_server, tmp_path):
    rows = [f"{number},{line}" for number, line in enumerate(topical_lines(3000))]
    (tmp_path / "mine.csv").write_text("\n".join(["id,글", *rows]), "cp949")
    page = exploring(open_page(guarded_server.url))
    page.get_by_role("button", name="Train on your own text").click()
    status = page.locator("#vectors-progress")
    page.locator("#vectors-start").click()
    expect(status).to_contain_text("The corpus is empty")

    page.locator("#vectors-upload input[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(status).to_contain_text("Ready to train on mine.csv")
    panel = page.locator("#vectors-train")
    panel.get_by_role("button", name="Training settings").click()
    panel.get_by_label("Words", exact=True).check()
    panel.get_by_label("Epochs").fill("100000")
    page.locator("#vectors-start").click()
    expect(status).to_contain_text("Training: ")
    page.locator("#vectors-stop").click()
    expect(status).to_contain_text("Stopped early, with vectors for 40 words")
    expect(page.locator("#vectors .source")).to_contain_text("Your run")
    assert not list(guarded_server.folder.rglob("mine.csv"))

    expect(page.locator("#vectors-download")).to_be_enabled()
    with page.expect_download() as download:
        page.locator("#vectors-download").click()
    keyed = KeyedVectors.load_word2vec_format(str(download.value.path()))
    asked = page.locator("#vectors .boxes input").input_value()
    expect(page.locator("#vectors .result li span").first).to_have_text(keyed.most_similar(asked)[0][0])

    pick(page, "vectors-format", "malnun checkpoint")
    expect(page.locator("#vectors-download")).to_contain_text("vectors-checkpoint.zip")
    with page.expect_download() as download:
        page.locator("#vectors-download").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path / "run")
    assert np.array_equal(vectors.load(tmp_path / "run").vectors, keyed.vectors)

    other = exploring(open_page(guarded_server.url))
    expect(other.locator("#vectors .source")).not_to_contain_text("Your run")


def test_the_owners_uploaded_vectors_are_drawn_as_text(page, tmp_path):
    (tmp_path / "two.txt").write_text(f"{MARKUP} 1\n<b>a</b> -2\n", "utf-8")
    exploring(page).locator("#vectors-models > button").click()
    with page.expect_file_chooser() as chooser:
        page.locator("#vectors-models").get_by_role("button", name="Upload a checkpoint").click()
    chooser.value.set_files(tmp_path / "two.txt")
    expect(page.locator("#vectors .plot .textpoint")).to_have_text([MARKUP, "<b>a</b>"])
    assert page.locator("#vectors .view img").count() == 0


def test_both_views_fit_a_phone_in_korean(open_page, server):
    page = open_page(server.url, locale="ko-KR", viewport={"width": 390, "height": 800})
    page.get_by_role("tab", name="단어 벡터").click()
    page.get_by_role("button", name="재생").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("tab", name="탐색").click()
    expect(page.locator("#vectors .plot .xtitle")).to_contain_text("주성분 1")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_http_api_answers_as_python_does(server):
    def post(name, **body):
        return httpx.post(f"{server.url}/{name}", json=body, timeout=60)

    model = vectors.load()
    answer = post("vectors", word="배우", top=3).json()
    assert [each["word"] for each in answer["results"]] == [
        each.word for each in model.similar("배우", 3).results
    ]
    assert answer["vector"] == model["배우"].tolist()
    assert Client(server.url, verbose=False).predict("배우", 3, api_name="/vectors") == answer
    assert post("vectors_analogy", a="남자", b="여자", c="아빠").json()["results"][0]["word"] == "엄마"
    assert post("vectors_odd", words=["엄마", "아빠", "좀비", "동생"]).json()["results"][0]["word"] == "좀비"
    assert (
        post("vectors_axis", left="최악", right="최고", words=["명작", "졸작"]).json()["results"][0]["word"]
        == "졸작"
    )
    for body, message in [
        ({"word": "가" * 501}, "the limit is 500"),
        ({"word": "배우", "top": 10**6}, "top must be"),
        ({"word": "배우", "model": "models/vectors"}, "no model"),
        ({"word": "배우", "model": "run:guess"}, "no longer on the server"),
    ]:
        refused = post("vectors", **body)
        assert (refused.status_code, message in refused.json()["error"]) == (400, True)
