"""The controls that a link or a lesson can set. Both act in the browser alone, as a visitor's hands would."""

import json
from collections.abc import Mapping
from typing import Any

import gradio as gr


class Links:
    """Users keep links, so a name that has been released keeps its meaning."""

    def __init__(self) -> None:
        self._controls: dict[str, Any] = {}
        self._named: dict[str, Mapping[str, str]] = {}
        self.followed = gr.Textbox("", visible=False)  # Changes with each link or step: "TAB COUNT".

    def add(self, tab: str, **controls: Any) -> None:
        """A tab's `pane` is its inner `gr.Tabs`."""
        self._controls |= {f"{tab}.{name}": control for name, control in controls.items()}

    def name_values(self, tab: str, control: str, values: Mapping[str, str]) -> None:
        """Long built-in texts, which a link then carries as @NAME."""
        self._named[f"{tab}.{control}"] = values

    def described(self) -> dict[str, Any]:
        return {
            key: _described(control) | {"named": self._named.get(key, {})}
            for key, control in self._controls.items()
        }

    def connect(self, toolbar: gr.HTML, tabs: gr.Tabs) -> None:
        """`assets/js/links.js` fires these two events."""
        readable = {key: each for key, each in self._controls.items() if not isinstance(each, gr.Tabs)}
        read = f"(...values) => {{ window.malnunLinks.read({json.dumps(list(readable))}, values) }}"
        toolbar.input(None, list(readable.values()), None, js=read, api_visibility="private")
        written = {"tab": tabs, **self._controls, "followed": self.followed}
        write = f"() => window.malnunLinks.write({json.dumps(list(written))})"
        toolbar.submit(None, None, list(written.values()), js=write, api_visibility="private")


def _described(control: Any) -> dict[str, Any]:
    if isinstance(control, gr.Tabs):
        panes = [str(pane.id) for pane in control.children]  # type: ignore[attr-defined]
        return {"default": panes[0], "choices": panes}
    facts = {"default": "" if control.value is None else control.value}
    if isinstance(control, gr.Slider):
        return facts | {"range": [control.minimum, control.maximum]}
    if hasattr(control, "choices") and not getattr(control, "allow_custom_value", False):
        return facts | {"choices": [value for _, value in control.choices]}
    return facts
