"""The app as a Hugging Face Space: the files that it needs, and their upload."""

import re
import shutil
from dataclasses import dataclass
from importlib.metadata import requires, version
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi, SpaceCard, SpaceCardData, SpaceHardware
from huggingface_hub.errors import HfHubHTTPError, LocalTokenNotFoundError
from huggingface_hub.utils import httpx

from nlp.compare import checkpoints
from nlp.compare.tasks import TASKS
from nlp.core import checkpoint, runs
from nlp.core.errors import UserError
from nlp.core.paths import ASSETS, MODELS, PACKAGE

_CODE = (".py", ".toml")
_ASSETS = (".css", ".js", ".json", ".toml", ".csv", ".txt", ".svg", ".woff2")
_FOLDERS = ("nlp", "assets", "models", "checkpoints")
_ZERO_GPU_TORCH = "torch<2.12"

_APP = '''"""Starts malnun. `malnun deploy` wrote this file."""

from pathlib import Path

from nlp.cli.main import main

extra = Path(__file__).with_name("checkpoints")
main(["serve", "--no-browser", *(["--checkpoints", str(extra)] if extra.is_dir() else [])])
'''
_ABOUT = """# malnun

A browser lab for Korean NLP: use real models and look inside them.
The card of each model, in `models/`, credits its data and states its licence.
"""


@dataclass(frozen=True)
class Space:
    name: str
    hardware: str | None = None  # None leaves it as it is, which for a new Space is the free CPU.
    private: bool | None = None  # None leaves it as it is, which for a new Space is public.
    checkpoints: Path | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", self.name, re.ASCII):
            raise UserError('A Space is named as OWNER/SPACE, and "{name}" is not.', name=self.name)
        if self.hardware not in (None, *(kinds := [kind.value for kind in SpaceHardware])):
            raise UserError(
                "There is no hardware {name}. Choose from: {kinds}.",
                name=self.hardware,
                kinds=", ".join(kinds),
            )
        if self.checkpoints and not any(checkpoints.under(self.checkpoints)):
            raise UserError("There is no checkpoint under {folder}.", folder=self.checkpoints)


def write_tree(space: Space, folder: Path) -> None:
    checkpoint.require_unused(folder)
    files = _own_files() | _extra_files(space.checkpoints)
    with checkpoint.staged(folder) as stage:
        for target, source in files.items():
            (stage / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, stage / target)
        (stage / "app.py").write_text(_APP, "utf-8")
        # The cap holds for any hardware, since the owner can switch to ZeroGPU in the Space's settings.
        (stage / "requirements.txt").write_text("\n".join([*_requirements(), _ZERO_GPU_TORCH, ""]), "utf-8")
        settings = SpaceCardData(
            title="malnun",
            emoji="👀",
            colorFrom="blue",
            colorTo="green",
            sdk="gradio",
            sdk_version=version("gradio"),
            python_version="3.12",
            app_file="app.py",
            short_description="A browser lab for Korean NLP",
            fullWidth=True,
        )
        SpaceCard(f"---\n{settings.to_yaml()}\n---\n\n{_ABOUT}").save(stage / "README.md")


def deploy(space: Space, auth: str | None = None) -> str:
    """Create or update the Space, and return its address. `auth` becomes the owner's sign-in."""
    hub, name = HfApi(), space.name
    hardware = SpaceHardware(space.hardware) if space.hardware else None
    with TemporaryDirectory() as folder:
        write_tree(space, Path(folder))
        try:
            if not hub.repo_exists(name, repo_type="space"):
                hub.create_repo(name, repo_type="space", space_sdk="gradio", private=space.private)
            elif hub.file_exists(name, "app.py", repo_type="space") and not hub.file_exists(
                name, "nlp/ui/space.py", repo_type="space"
            ):
                raise UserError("{name} holds another app. Choose a new name.", name=name)
            elif space.private is not None:
                hub.update_repo_settings(name, repo_type="space", private=space.private)
            if auth:
                hub.add_space_secret(name, "MALNUN_AUTH", auth)
            # Files of an earlier version go. Its checkpoints stay, unless new ones take their place.
            replaced = [f"{top}/*" for top in _FOLDERS if Path(folder, top).is_dir()]
            hub.upload_folder(
                repo_id=name,
                repo_type="space",
                folder_path=folder,
                delete_patterns=replaced,
                commit_message="Deploy malnun",
            )
            if hardware:  # Last, so that a failed upload costs nothing.
                hub.request_space_hardware(name, hardware)
        except (HfHubHTTPError, LocalTokenNotFoundError) as error:
            reason = getattr(error, "server_message", None) or str(error).splitlines()[0]
            raise UserError(
                "Hugging Face refused: {reason}. Run `hf auth login` with a token that may write to {name}.",
                reason=reason.rstrip("."),
                name=name,
            ) from None
        except (OSError, httpx.TransportError):
            raise UserError("The Hugging Face Hub cannot be reached.") from None
    return f"{hub.endpoint}/spaces/{name}"


def _own_files() -> dict[Path, Path]:
    """Only known kinds of file from known folders, so that no key, data set or run goes along."""
    found = {}
    for top, source, suffixes in (("nlp", PACKAGE, _CODE), ("assets", ASSETS, _ASSETS)):
        for file in source.rglob("*"):
            inside = file.relative_to(source)
            hidden = any(part.startswith(".") for part in inside.parts) or inside.parts[0] in _FOLDERS
            if file.suffix in suffixes and not hidden and not file.is_symlink():
                found[Path(top, inside)] = file
    for task in TASKS:
        for bundled in checkpoints.bundled(task).values():
            found |= {Path("models", file.relative_to(MODELS)): file for file in _files_of(bundled)}
    return found


def _extra_files(folder: Path | None) -> dict[Path, Path]:
    """Each run's best checkpoint, without its epochs."""
    if folder is None:
        return {}
    folder = folder.resolve()
    found = [checkpoints.Checkpoint(path.name, task, path) for path, task in checkpoints.under(folder)]
    best = [each for each in found if each.run_folder() == each.path or each.path == folder]
    top = folder.parent if best and best[0].path == folder else folder
    return {Path("checkpoints", file.relative_to(top)): file for each in best for file in _files_of(each)}


def _files_of(model: checkpoints.Checkpoint) -> list[Path]:
    if model.path.is_file():
        return [model.path]
    names = [*(name for name, *_ in model.stamp()), checkpoint.CARD, runs.LOG]
    return [model.path / name for name in names if not name.startswith(".") and (model.path / name).is_file()]


def _requirements() -> list[str]:
    if (listed := MODELS.with_name("requirements.txt")).is_file():
        return listed.read_text("utf-8").splitlines()
    return [line for line in requires("malnun") or [] if "extra ==" not in line]
