import httpx
import pytest
from playwright.sync_api import expect
from starlette.requests import Request

from nlp.core.errors import UserError
from nlp.core.limits import Limits
from nlp.ui.access import Access


def request(**headers):
    named = {"host": "127.0.0.1:7860", **headers}
    return Request(
        {"type": "http", "headers": [(k.replace("_", "-").encode(), v.encode()) for k, v in named.items()]}
    )


@pytest.mark.parametrize(
    ("host", "share", "auth", "headers", "owner"),
    [
        ("127.0.0.1", False, None, {}, True),
        ("localhost", False, None, {"host": "localhost:1", "origin": "http://localhost:1"}, True),
        ("::1", False, None, {"host": "[::1]:7860"}, True),
        ("0.0.0.0", False, None, {}, False),
        ("127.0.0.1", True, None, {}, False),
        ("127.0.0.1", False, "a:b", {}, False),
        ("127.0.0.1", False, "a:b", {"cookie": "malnun-owner=guess"}, False),
        ("127.0.0.1", False, None, {"x_forwarded_for": "127.0.0.1"}, False),
        ("127.0.0.1", False, None, {"host": "lab.example"}, False),
        ("127.0.0.1", False, None, {"origin": "https://other.example"}, False),
    ],
)
def test_who_is_the_owner(host, share, auth, headers, owner):
    assert Access.of_server(host, share, auth).is_owner(request(**headers)) == owner


def test_nobody_owns_a_space_by_default(monkeypatch):
    monkeypatch.setenv("SPACE_ID", "someone/malnun")
    assert not Access.of_server("127.0.0.1", False, None).is_owner(request())


def test_the_owner_raises_a_limit_with_a_variable(monkeypatch):
    monkeypatch.setenv("MALNUN_TEXT_CHARACTERS", "50000")
    assert Limits.from_environment() == Limits(text_characters=50_000)
    monkeypatch.setenv("MALNUN_TEXT_CHARACTERS", "lots")
    with pytest.raises(UserError, match="MALNUN_TEXT_CHARACTERS"):
        Limits.from_environment()


def test_a_visitor_cannot_upload_past_the_limit_but_the_owner_can(guarded_server):
    files = {"files": ("big.pth", bytes(22_000_000))}
    with httpx.Client(base_url=guarded_server.url, timeout=60) as client:
        assert client.post("/gradio_api/upload", files=files).status_code == 413
        assert client.post("/login", data={"username": "teacher", "password": "guess"}).status_code == 401
        assert client.post("/login", data={"username": "teacher", "password": "secret"}).is_success
        assert client.post("/gradio_api/upload", files=files).is_success


def test_signing_in_on_the_page_reveals_the_owners_controls(open_page, guarded_server):
    page = open_page(guarded_server.url)
    page.get_by_text("Word list and model").first.click()
    expect(page.locator("#spacing-words")).to_be_visible()
    expect(page.locator("#spacing .owner-only").first).to_be_hidden()
    page.get_by_text("Owner sign-in").click()
    page.locator("[name=username]").fill("teacher")
    page.locator("[name=password]").fill("secret")
    page.get_by_role("button", name="Sign in", exact=True).click()
    expect(page.locator("#spacing .owner-only").first).to_be_visible()


def test_a_fault_is_logged_without_the_visitors_text(guarded_server):
    with httpx.Client(base_url=guarded_server.url, timeout=60) as client:
        config = client.get("/config").json()
        box = next(
            each["id"] for each in config["components"] if each["props"].get("elem_id") == "spacing-text"
        )
        handler = next(each["id"] for each in config["dependencies"] if [box, "change"] in each["targets"])
        body = {"fn_index": handler, "session_hash": "a", "data": ["글", "private words", "", "spacing"]}
        assert client.post("/gradio_api/run/predict", json=body).is_error
    assert "Traceback" in guarded_server.log() and "private words" not in guarded_server.log()


def test_two_visitors_who_upload_the_same_file_each_get_their_own(guarded_server):
    address, files = f"{guarded_server.url}/gradio_api/upload", {"files": ("handout.txt", b"the same")}
    assert httpx.post(address, files=files).json() != httpx.post(address, files=files).json()
