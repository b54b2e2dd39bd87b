"""Spaces, without the real service: the uploaded tree, the Hub calls, and a stand-in for ZeroGPU."""

import shutil
from unittest.mock import create_autospec

import httpx
import pytest
from huggingface_hub import HfApi, SpaceCard

from nlp.core.errors import UserError
from nlp.core.paths import MODELS
from nlp.ui import space
from tests.serving import serving

# As in the real package, the function runs in a forked process, and its arguments and result are pickled.
SPACES = """
import multiprocessing, pickle, sys, torch

def GPU(duration):
    def decorate(task):
        def call(*arguments, **keywords):
            arguments, keywords = pickle.loads(pickle.dumps((arguments, keywords)))
            ours, theirs = multiprocessing.Pipe()
            def work():
                theirs.send(task(*arguments, **keywords))
            worker = multiprocessing.get_context("fork").Process(target=work)
            worker.start()
            theirs.close()
            result = ours.recv()
            worker.join()
            print("lent a GPU", file=sys.stderr, flush=True)
            return result
        return call
    return decorate
"""


@pytest.fixture
def hub(monkeypatch):
    """It takes only the calls that the real client takes."""
    made = create_autospec(HfApi, instance=True)
    made.endpoint = "https://hub.example"
    monkeypatch.setattr(space, "HfApi", lambda: made)
    return made


def test_the_dry_run_tree_starts_as_a_zero_gpu_space_and_nobody_owns_it(malnun, open_page, tmp_path):
    runs, tree = tmp_path / "runs", tmp_path / "tree"
    shutil.copytree(MODELS / "classify", runs / "mine")
    shutil.copytree(MODELS / "classify", runs / "mine" / "epochs" / "001")
    for private in ("notes.txt", "mine/.env", "mine/resume.pt"):
        (runs / private).write_text("secret", "utf-8")
    assert malnun("deploy", "someone/lab", "--checkpoints", runs, "--dry-run", tree).returncode == 0
    top = ["README.md", "app.py", "assets", "checkpoints", "models", "nlp", "requirements.txt"]
    assert sorted(each.name for each in tree.iterdir()) == top and not (tree / "models" / "recipes").exists()
    extra = sorted(each.name for each in (tree / "checkpoints").rglob("*"))
    assert extra == ["README.md", "config.json", "mine", "model.safetensors"]
    settings = SpaceCard.load(tree / "README.md").data
    assert (settings.sdk, settings.app_file, settings.python_version) == ("gradio", "app.py", "3.12")

    (tmp_path / "spaces.py").write_text(SPACES, "utf-8")
    environment = {"SPACE_ID": "someone/lab", "SPACES_ZERO_GPU": "true", "PYTHONPATH": str(tmp_path)}
    with (
        serving(environment=environment, root=tree) as server,
        httpx.Client(base_url=server.url, timeout=120) as client,
    ):
        assert client.get("/health").json() == {"status": "ok"}
        assert (
            client.post("/classify", json={"text": "최고", "model": "checkpoints/mine"}).json()["label"]
            == "1"
        )
        assert "Type something" in client.post("/chat", json={"text": " "}).json()["error"]
        assert server.log().count("lent a GPU") == 2 and "nobody can open other models" in server.log()
        page = open_page(f"{server.url}/?tab=spacing&text=밥을먹었다")
        page.get_by_text("Runs on ZeroGPU").wait_for()
        page.wait_for_function("document.querySelector('.spaced')?.innerText === '밥을 먹었다'")
        assert server.log().count("lent a GPU") > 2 and not page.locator("body.owner").count()


def test_a_new_space_gets_no_hardware_unless_asked(hub):
    hub.repo_exists.return_value = False
    assert space.deploy(space.Space("someone/lab", private=True)) == "https://hub.example/spaces/someone/lab"
    hub.create_repo.assert_called_once_with(
        "someone/lab", repo_type="space", space_sdk="gradio", private=True
    )
    assert [call[0] for call in hub.method_calls] == ["repo_exists", "create_repo", "upload_folder"]


def test_an_update_changes_only_what_is_named(hub):
    space.deploy(space.Space("someone/lab", hardware="t4-small"), "teacher:secret")
    assert [call[0] for call in hub.method_calls][-3:] == [
        "add_space_secret",
        "upload_folder",
        "request_space_hardware",
    ]
    assert not hub.create_repo.called and not hub.update_repo_settings.called
    assert hub.upload_folder.call_args.kwargs["delete_patterns"] == ["nlp/*", "assets/*", "models/*"]


def test_another_app_is_never_overwritten(hub):
    hub.file_exists.side_effect = lambda name, file, repo_type: file == "app.py"
    with pytest.raises(UserError, match="holds another app"):
        space.deploy(space.Space("someone/lab"))
    assert not hub.upload_folder.called


@pytest.mark.parametrize(
    ("wrong", "message"), [({"name": "lab"}, "OWNER/SPACE"), ({"name": "a/b", "hardware": "big"}, "t4-small")]
)
def test_a_wrong_name_or_hardware_is_refused(wrong, message):
    with pytest.raises(UserError, match=message):
        space.Space(**wrong)
