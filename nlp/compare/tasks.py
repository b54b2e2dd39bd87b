"""The tasks whose checkpoints can be compared."""

from importlib import import_module

from nlp.core.comparable import Comparable
from nlp.core.errors import UserError

TASKS = ("spacing", "vectors", "qa", "classify", "chat")


def comparable(task: str) -> Comparable:
    if task not in TASKS:
        raise UserError("There is no task {task}. Choose from: {tasks}.", task=task, tasks=", ".join(TASKS))
    return import_module(f"nlp.{task}.comparison").TASK
