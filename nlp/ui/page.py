"""The page: a header, one tab a task, and the limits."""

import json
from pathlib import Path
from typing import cast

import gradio as gr
from gradio.i18n import I18nData

from nlp.core.device import describe_device
from nlp.core.limits import Limits
from nlp.ui import chat, classify, classroom, compare, qa, spacing, vectors
from nlp.ui.access import Access
from nlp.ui.language import both, say
from nlp.ui.library import Library
from nlp.ui.links import Links
from nlp.ui.privacy import forget_those_who_leave
from nlp.ui.shell import Shell
from nlp.ui.views import drawn, live, note, view

# Each is a package with a TITLE and a `build(shell)`.
TABS = {
    "spacing": spacing,
    "vectors": vectors,
    "qa": qa,
    "classify": classify,
    "chat": chat,
    "compare": compare,
}


def build_page(access: Access, limits: Limits, library: Library) -> Shell:
    with gr.Blocks(title="malnun 말눈", analytics_enabled=False, delete_cache=(300, 1800)) as blocks:
        shell = Shell(blocks, access, limits, library, gr.Textbox("en", visible=False), Links())
        header = _header(shell)
        toolbar = classroom.toolbar(shell)
        with gr.Tabs(elem_id="tasks") as tabs:
            for name, tab in TABS.items():
                with gr.Tab(tab.TITLE, id=name, elem_id=name):
                    tab.build(shell)
        note(
            both(
                "Limits: {text:,} characters of text, {question:,} for a question, {upload:,} MB for a file, "
                "{checkpoint:,} MB for a checkpoint, {seconds:,} seconds of training.",
                text=limits.text_characters,
                question=limits.question_characters,
                upload=limits.upload_megabytes,
                checkpoint=limits.checkpoint_megabytes,
                seconds=limits.training_seconds,
            )
        ).elem_id = "limits"
        _follow_language(shell, header)
        classroom.connect(shell, toolbar, tabs, TABS)
        forget_those_who_leave(blocks)
    return shell


def _header(shell: Shell) -> gr.HTML:
    facts = {
        "device": "ZeroGPU" if shell.host.lends else describe_device(shell.host.device),
        "signIn": shell.access.credentials is not None,
        "localeModule": _locale_module(),
    }

    @drawn
    def greet(request: gr.Request | None) -> object:
        return {**facts, "owner": shell.access.is_owner(request)}

    header = view("header", greet(None), elem_id="header")
    live([shell.blocks.load, header.submit], greet, None, header)
    return header


def _follow_language(shell: Shell, header: gr.HTML) -> None:
    """Tell the handlers the language, and rename the tabs: Gradio translates only those already opened."""
    tabs = [
        b for b in shell.blocks.blocks.values() if isinstance(b, gr.Tab) and isinstance(b.label, I18nData)
    ]
    english = [cast(I18nData, tab.label).key for tab in tabs]
    updates = {
        language: [language, *(gr.update(label=say(language, label)) for label in english)]
        for language in ("en", "ko")
    }
    script = f"() => ({json.dumps(updates)})[document.documentElement.lang.startsWith('ko') ? 'ko' : 'en']"
    header.select(None, None, [shell.language, *tabs], js=script, api_visibility="private")


def _locale_module() -> str:
    """The script behind the language menu in Gradio's settings, which has no Python interface."""
    folder = Path(gr.__file__).with_name("templates") / "frontend" / "assets"
    return next(
        f"assets/{file.name}" for file in folder.glob("core-*.js") if b"changeLocale" in file.read_bytes()
    )
