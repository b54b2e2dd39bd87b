"""The view of both models' cards."""

import gradio as gr

from nlp.compare.cards import card
from nlp.ui.compare.controls import Controls, pair
from nlp.ui.shell import Shell
from nlp.ui.views import drawn, live, view


def build(shell: Shell, controls: Controls, tab: gr.Tab) -> None:
    @drawn
    def describe(task: str, a: str, b: str) -> object:
        return {"cards": [card(checkpoint) for checkpoint in pair(shell, task, a, b)]}

    cards = view("compare-cards", elem_id="compare-cards")
    live([tab.select, controls.chosen], describe, [controls.task, controls.a, controls.b], cards)
