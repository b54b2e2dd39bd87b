"""Two checkpoints of one task, side by side: is B better than A, and where is it worse?

>>> from nlp.compare import compare
>>> compare("spacing", "spacing").verdict
'cannot tell'
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nlp.compare.results import Comparison


def compare(
    a: str | Path,
    b: str | Path,
    data: str | Path | Sequence[str | Path] = (),
    *,
    text: str | None = None,
    context: str = "",
    epochs: bool = False,
    device: str = "auto",
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Comparison:
    """Each model is a bundled name, a folder, a file, a zipped folder or a Hugging Face name.

    Without `data`, the task's probe set is used. `text` is one more input to show through both models; a
    question's passage is its `context`. `epochs` also compares each checkpoint of B's run with A.
    """
    from dataclasses import replace
    from functools import lru_cache

    from nlp.compare.checkpoints import find, require_epochs, require_same_task, told_apart
    from nlp.compare.comparer import Comparer, Progress
    from nlp.compare.data import read_data
    from nlp.compare.tasks import comparable

    first, second = told_apart(find(a), find(b))
    require_same_task(first, second)
    task = comparable(first.task)
    if epochs:
        require_epochs(second)
    examples = read_data(first.task, [data] if isinstance(data, str | Path) else data)
    comparer = Comparer(lru_cache(3)(lambda checkpoint: task.load(checkpoint.source, device)))
    asked = task.sample if text is None else (text, context)
    typed = comparer.answers(first, second, *asked) if text is not None or epochs else None
    for step in comparer.compare(first, second, examples):
        if isinstance(step, Progress):
            progress(step.done, step.total)
        else:
            result = replace(step, typed=typed)
    for each in comparer.epochs(first, second, examples, *asked) if epochs else ():
        if isinstance(each, Progress):
            progress(each.done, each.total)
        else:
            result = replace(result, epochs=[*result.epochs, each])
    return result
