"""Opens an example in its task's own tab, with model B chosen there."""

from collections.abc import Iterator

import gradio as gr
from gradio.blocks import Block

from nlp.ui.language import both
from nlp.ui.shell import Shell

# For each task, the text boxes that take an example, and the field of the event that fills each.
BOXES = {
    "spacing": {"spacing-quiz-text": "text"},
    "vectors": {"vectors-word": "text"},
    "qa": {"qa-question": "text", "qa-passage": "context"},
    "classify": {"classify-text": "text"},
    "chat": {"chat-opened": "text"},
}


def build(shell: Shell, report: gr.HTML) -> None:
    blocks = {getattr(block, "elem_id", None): block for block in shell.blocks.blocks.values()}
    fields = {
        task: {blocks[name]: field for name, field in {**boxes, f"{task}-model": "model"}.items()}
        for task, boxes in BOXES.items()
        if {*boxes, f"{task}-model"} <= blocks.keys()
    }
    tabs = {task: dict(_tabs_above(next(iter(boxes)))) for task, boxes in fields.items()}

    def open_example(event: gr.EventData) -> object:
        if event.task not in fields:
            return gr.skip()
        gr.Info(both("This tab now uses the model {name}.", name=event.model), 5, title="malnun")
        filled = {box: str(getattr(event, field)) for box, field in fields[event.task].items()}
        return filled | {group: gr.Tabs(selected=tab.id) for group, tab in tabs[event.task].items()}

    outputs = list(dict.fromkeys(block for task in fields for block in (*fields[task], *tabs[task])))
    # A toast reaches the page only from the queue.
    report.select(open_example, None, outputs, show_progress="hidden", api_visibility="private").then(
        None, js="() => scrollTo(0, 0)", api_visibility="private"
    )


def _tabs_above(block: Block) -> Iterator[tuple[Block, gr.Tab]]:
    while block.parent:
        if isinstance(block, gr.Tab):
            yield block.parent, block
        block = block.parent
