"""Where the bundled files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_ROOT = PACKAGE if (PACKAGE / "assets").is_dir() else PACKAGE.parent

ASSETS = _ROOT / "assets"
MODELS = _ROOT / "models"
