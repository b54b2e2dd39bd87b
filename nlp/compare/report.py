"""One HTML file that needs nothing else: the Compare tab's own scripts, styles and font, with the result."""

import base64
import json
import re
import tomllib
from html import escape
from importlib.resources import files
from pathlib import Path

from nlp.compare.results import Comparison
from nlp.compare.summary import headline, summary
from nlp.core.checkpoint import staged
from nlp.core.paths import ASSETS

_IMPORT = re.compile(r'from "\./([\w-]+)\.js"')
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' data:; connect-src data:; font-src data:;
  img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<link rel="icon" href="{icon}">
<body class="gradio-container compare-file">
<main class="view"><pre>{summary}</pre></main>
<script type="application/json" id="result">{result}</script>
<style>{styles}</style>
<script type="importmap">{modules}</script>
<script type="module">import "compare-file";</script>
</body>
</html>
"""


def write_html(result: Comparison, path: str | Path) -> None:
    """Where scripts do not run, as in a mail program's preview, the file shows the plain summary."""
    font = _address("font/woff2", (ASSETS / "fonts" / "PretendardVariable.woff2").read_bytes())
    sheets = [ASSETS / "css" / f"{name}.css" for name in ("base", "compare", "classify")]
    styles = "".join(sheet.read_text("utf-8") for sheet in sheets)
    page = _PAGE.format(
        title=escape(f"{headline(result)} A: {result.a['name']}, B: {result.b['name']}"),
        icon=_address("image/svg+xml", (ASSETS / "icon.svg").read_bytes()),
        summary=escape(summary(result)),
        result=json.dumps(result.as_json(), ensure_ascii=False).replace("<", "\\u003c"),
        styles=re.sub(r'url\("[^"]+\.woff2"\)', f'url("{font}")', styles),
        modules=json.dumps({"imports": _modules("compare-file")}),
    )
    with staged(Path(path).parent) as stage:
        (stage / Path(path).name).write_text(page, encoding="utf-8", errors="replace")


def _modules(entry: str) -> dict[str, str]:
    """Each module that `entry` needs, by name. A data URL has no folder, so imports go by name too."""
    catalogue = _address("application/json", json.dumps(_catalogue(), ensure_ascii=False).encode())
    modules, waiting = {}, [entry]
    while waiting:
        name = waiting.pop()
        source = (ASSETS / "js" / f"{name}.js").read_text("utf-8")
        inlined = _IMPORT.sub(r'from "\1"', source).replace('"../ko.json"', f'"{catalogue}"')
        modules[name] = _address("text/javascript", inlined.encode())
        waiting += [needed for needed in _IMPORT.findall(source) if needed not in modules]
    return modules


def _catalogue() -> dict[str, str]:
    """The page's translations, read as files: importing the page would import Gradio."""
    folder = files("nlp") / "ui" / "translations"
    tables = [tomllib.loads(f.read_text("utf-8")) for f in folder.iterdir() if f.name.endswith(".toml")]
    return {english: korean for table in tables for english, korean in table.items()}


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
