"""What every tab is handed when it is built."""

from dataclasses import dataclass, field

import gradio as gr
from starlette.routing import BaseRoute

from nlp.core.limits import Limits
from nlp.ui.access import Access
from nlp.ui.gpu import Host
from nlp.ui.library import Library
from nlp.ui.links import Links


@dataclass(frozen=True)
class Shell:
    blocks: gr.Blocks
    access: Access
    limits: Limits
    library: Library
    language: gr.Textbox  # Hidden, "ko" or "en". Only a plot with words in it needs this.
    links: Links
    routes: list[BaseRoute] = field(default_factory=list)  # Served beside Gradio's own.

    @property
    def host(self) -> Host:
        return self.library.host
