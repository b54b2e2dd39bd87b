from playwright.sync_api import expect

from nlp import chat


def say(page, turn):
    page.locator(".talk input").fill(turn)
    page.keyboard.press("Enter")


def test_a_conversation_is_the_visitors_own_and_every_lens_opens(open_page, server):
    page, other = (open_page(f"{server.url}/?tab=chat") for _ in range(2))
    page.locator(".steps").wait_for()
    turn, bot = "<b>오늘</b> 너무 피곤해", chat.load()
    say(page, turn)
    expect(page.locator(".turn").last).to_have_text(turn)
    expect(page.locator(".reply").last).to_have_text(bot.reply(turn).text)
    for method in chat.METHODS:
        expect(page.locator(f"[data-method={method}] .said")).to_have_text(
            bot.reply(turn, chat.Decoding(method)).text
        )
    runner_up = page.locator(".steps button").first
    piece = runner_up.locator("b").inner_text()
    runner_up.click()
    expect(page.locator(".steps .forced b")).to_have_text(piece)
    page.get_by_text("Stop forcing").click()
    expect(page.locator(".steps .forced")).to_have_count(0)
    for lens, drawn in {
        "attention": ".heatmap td.shaded",
        "beam": ".tree button.chosen",
        "ranking": ".ranking td",
        "training": ".chart",
    }.items():
        page.click(f".inside [data-key={lens}]")
        expect(page.locator(f".lens {drawn}").first).to_be_visible()
    expect(other.locator(".turn")).to_have_count(1)
    page.get_by_text("日本語").click()
    expect(page.locator(".turn")).to_have_text(["週末に家族で温泉へ行きました。"])


def test_enter_during_composition_sends_the_syllable_once_and_bad_turns_are_kept(open_page, server):
    page = open_page(f"{server.url}/?tab=chat")
    page.locator(".steps").wait_for()
    page.locator(".talk input").fill("안")
    browser = page.context.new_cdp_session(page)
    browser.send("Input.imeSetComposition", {"text": "녕", "selectionStart": 1, "selectionEnd": 1})
    browser.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    browser.send("Input.insertText", {"text": "녕"})
    page.keyboard.press("Enter")
    expect(page.locator(".turn")).to_have_text(["주말에 볼 영화를 고르는 중이야", "안녕"])
    expect(page.locator(".talk input")).to_have_value("")
    say(page, "가" * 501)
    expect(page.locator(".talk .problem")).to_contain_text("limit is 500")
    expect(page.locator(".talk input")).to_have_value("가" * 501)
    say(page, "😀")
    expect(page.locator(".log")).to_contain_text("the reply is a guess")
