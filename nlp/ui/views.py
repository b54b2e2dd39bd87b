"""Panels that an ES module in `assets/js` draws from Python's data, and the events that feed them."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import gradio as gr

from nlp.core.device import surviving_full_memory
from nlp.core.errors import UserError
from nlp.ui.language import both

Arguments = ParamSpec("Arguments")
ASSETS_URL = "malnun"


def view(module: str, value: str | None = None, **options: Any) -> gr.HTML:
    """A panel for `assets/js/MODULE.js`; `view.js` describes such a module. Its value is JSON text."""
    script = (
        f'import(new URL("{ASSETS_URL}/js/view.js", document.baseURI))'
        f'.then((view) => view.attach("{module}", {{ element, props, watch, trigger, server }}));'
    )
    return gr.HTML(value, html_template="", js_on_load=script, apply_default_css=False, **options)


def to_view(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def error_view(error: UserError) -> str:
    """The view keeps what it shows, under this message."""
    return to_view({"error": both(error.template, **error.values)})


def drawn(handler: Callable[Arguments, object]) -> Callable[Arguments, str]:
    """For a handler of one view: it draws the result, or keeps its last one under the error's message."""

    @wraps(handler)
    def wrapped(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> str:
        try:
            with surviving_full_memory():
                return to_view(handler(*arguments, **keywords))
        except UserError as error:
            return error_view(error)

    return wrapped


@contextmanager
def toast_errors() -> Iterator[None]:
    """For any other handler: bad input shows a toast, changes no output, and stays out of the log."""
    try:
        with surviving_full_memory():
            yield
    except UserError as error:
        raise gr.Error(both(error.template, **error.values), title="malnun", print_exception=False) from None


def live(triggers: Sequence[Any], handler: Callable[..., Any], inputs: Any, outputs: Any) -> Any:
    """Quick work that follows typing: off the queue, and only for the latest input."""
    return gr.on(
        triggers,
        handler,
        inputs,
        outputs,
        queue=False,
        trigger_mode="always_last",
        show_progress="hidden",
        api_visibility="private",
    )


def note(html: str) -> gr.HTML:
    """A line of quiet explanation, usually from `both`."""
    return gr.HTML(f'<p class="note">{html}</p>', apply_default_css=False)


def example_buttons(examples: dict[str, Any], outputs: Sequence[Any]) -> None:
    """A row of buttons, each of which fills `outputs` with its list of values, in the browser."""
    with gr.Row(elem_classes="examples"):
        for label, values in examples.items():
            button = gr.Button(label, size="sm", min_width=0, scale=0)
            filled = json.dumps(values[0] if len(outputs) == 1 else values)
            button.click(None, None, list(outputs), js=f"() => ({filled})", api_visibility="private")
