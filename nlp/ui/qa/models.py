"""The reader that the tab's picker names, behind the page's limits."""

from nlp import qa
from nlp.qa.predict import Reader, Reading
from nlp.ui.shell import Shell


def open_reader(shell: Shell, model: str | None) -> Reader:
    return shell.library.open("qa", qa.load, model)


def read(shell: Shell, question: str, passage: str, model: str | None, top: int = 5) -> Reading:
    shell.limits.check_text(passage)
    shell.limits.check_text(question)  # The reader applies the question's own, tighter limit.
    return open_reader(shell, model).ask(question, passage, top)
