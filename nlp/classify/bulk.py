"""A prediction for every row of a file, in order, as a stream."""

from collections.abc import Iterable, Iterator
from itertools import chain, tee
from pathlib import Path

from nlp.classify.data import text_column
from nlp.classify.predict import Classifier
from nlp.core.files import read_lines
from nlp.core.tables import Table, is_table, read_table

_ID_NAMES = ("id", "번호", "아이디")


def predict_file(
    classifier: Classifier, file: str | Path, text: str | None = None, probabilities: bool = False
) -> Iterator[list[str]]:
    """Standard input and a text file hold one text a line, unless the file starts with a row of tabs."""
    if text or is_table(file) or (str(file) != "-" and "\t" in next(read_lines(file), "")):
        return predict_table(classifier, read_table(file), text, probabilities)
    return _predicted(classifier, [], (([], line) for line in read_lines(file)), probabilities)


def predict_table(
    classifier: Classifier,
    table: Table,
    text: str | None = None,
    probabilities: bool = False,
    every_column: bool = False,
) -> Iterator[list[str]]:
    """A header, then for each row its id, if the table has one, and its label."""
    at = table.index(text_column(table, text, [classifier.about.text_column.casefold()]))
    ids = [table.index(name)] if (name := table.named(_ID_NAMES)) else []
    kept = range(len(table.columns)) if every_column else ids
    rows = (([row[index] for index in kept], row[at]) for row in table)
    return _predicted(classifier, [table.columns[index] for index in kept], rows, probabilities)


def _predicted(
    classifier: Classifier, header: list[str], rows: Iterable[tuple[list[str], str]], probabilities: bool
) -> Iterator[list[str]]:
    classes, name = classifier.classes, classifier.about.label_column
    yield [
        *header,
        f"predicted_{name}" if name in header else name,
        *(f"p_{c}" for c in classes if probabilities),
    ]
    waiting, ahead = tee(rows)
    results = chain.from_iterable(
        zip(block.argmax(axis=1).tolist(), block.tolist(), strict=True)
        for block in classifier.stream(text for _, text in ahead)
    )
    for (choice, chances), (kept, _) in zip(results, waiting, strict=True):
        yield [*kept, classes[choice], *(f"{chance:.4f}" for chance in chances if probabilities)]
