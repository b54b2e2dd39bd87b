"""Korean and English. The code holds the English, and `translations/*.toml` maps it to Korean.

The page switches language in the browser alone, so whatever the server sends holds both.
"""

import tomllib
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from gradio.i18n import I18nData


@cache
def catalogue() -> dict[str, str]:
    files = sorted(Path(__file__).with_name("translations").glob("*.toml"))
    return {key: value for file in files for key, value in tomllib.loads(file.read_text("utf-8")).items()}


def tr(english: str) -> Any:
    """For a Gradio component's label, info, placeholder, button text or choice. It takes no values."""
    return I18nData(english)


def say(language: str, template: str, /, **values: object) -> str:
    """Plain text in one language, for where HTML cannot go, such as a plot."""
    return (catalogue().get(template, template) if language.startswith("ko") else template).format(**values)


def both(template: str, /, **values: object) -> str:
    """Escaped HTML in both languages, of which the style sheet shows one."""
    return "".join(
        f'<span class="in-{language}">{escape(say(language, template, **values))}</span>'
        for language in ("en", "ko")
    )
