"""A comparison as plain text, for a terminal or a CI log."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from nlp.compare.bootstrap import Estimate
from nlp.compare.results import Comparison
from nlp.core.comparable import Json

_EXAMPLES, _WIDTH, _LEAD = 3, 48, 16
_COLUMNS = ("A", "B", "B - A", "95% interval", "")


def headline(result: Comparison) -> str:
    if result.verdict != "cannot tell":
        return f"B is {result.verdict} than A."
    return f"Cannot tell from {result.metrics[0].examples:,} {result.data['unit']} which is better."


def summary(result: Comparison) -> str:
    # A file's text must not steer the terminal.
    text = "\n\n".join(_sections(result))
    return "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)


def _sections(result: Comparison) -> Iterator[str]:
    data, whole = result.data, result.slices[0]
    skipped = f", and {data['skipped']:,} with unknown words left out" if data["skipped"] else ""
    yield (
        f"A     {result.a['name']}\nB     {result.b['name']}\n"
        f"Data  {data['name']}: {data['examples']:,} {data['unit']}{skipped}"
    )
    for side in data["trained_on"]:
        yield f"{side} was trained on a file of this name. If it is the same file, its score is too high."
    needed = result.examples_needed
    yield headline(result) + (f" About {needed:,} would show a difference of this size." if needed else "")
    yield _table([("", *_COLUMNS), *((metric.label, *_cells(metric)) for metric in result.metrics)])
    main = result.metrics[0]
    rows = [
        (f"{each.heading}: {each.label}", f"{each.metrics[0].examples:,}", *_cells(each.metrics[0]))
        for each in result.slices[1:]
        if each.metrics[0].key == main.key
    ]
    if rows:
        yield _table([(f"{main.label} by slice", data["unit"], *_COLUMNS), *rows])
    yield _table([("", "A", "B"), *_costs(result)])
    for verb, count, keys in (
        ("broke", whole.broken, whole.most_broken),
        ("fixed", whole.fixed, whole.most_fixed),
    ):
        shown = [line for key in keys[:_EXAMPLES] for line in ("", *_example(result.examples[key]))]
        yield "\n".join([f"B {verb} {count:,}" + (". The largest changes:" if count else "."), *shown])
    if changed := result.extras.get("changed"):
        lines = [f"  {w['word']}\n    A  {' '.join(w['a'])}\n    B  {' '.join(w['b'])}" for w in changed[:5]]
        yield "\n".join(["Words whose neighbours changed most:", *lines])
    if typed := result.typed:
        yield "\n".join(
            [typed["text"], *(f"  {n}  {a['text']}" for n, a in zip("AB", typed["answers"], strict=True))]
        )
    if result.epochs:
        epochs = [(str(each.epoch), *_cells(each.estimate), each.answer["text"]) for each in result.epochs]
        yield _table([("Epoch", *_COLUMNS, ""), *epochs])


def _cells(metric: Estimate) -> tuple[str, ...]:
    scale, digits = {"share": (100, 2), "percent": (1, 2), "plain": (1, 3)}[metric.unit]
    sign = "%" * (metric.unit != "plain")
    difference, low, high = (
        f"{scale * value:+.{digits}f}" for value in (metric.difference, *metric.interval)
    )
    scores = (f"{scale * value:.{digits}f}{sign}" for value in (metric.a, metric.b))
    return (*scores, difference, f"{low} to {high}", metric.verdict)


def _costs(result: Comparison) -> Iterator[tuple[str, ...]]:
    sides = (result.a, result.b)
    if all(side["calibration"] for side in sides):
        yield ("Calibration error", *(f"{side['calibration']['error']:.2%}" for side in sides))
    yield ("Seconds", *(f"{side['seconds']:.2f}" for side in sides))
    yield ("Megabytes", *(f"{side['bytes'] / 1e6:.1f}" for side in sides))


def _example(example: Json) -> list[str]:
    outputs = example["outputs"]
    if "question" in example:
        title, texts = example["question"], [example["answers"][0], *(output["text"] for output in outputs)]
    elif "right" in example:
        title, texts = (
            example["text"],
            [example["right"], *(f"{o['text']} ({o['chance']:.0%})" for o in outputs)],
        )
    elif "words" in example and example["rating"] is None:
        title, texts = "{} : {} = {} : ?".format(*example["words"]), [example["words"][3], *outputs]
    elif "words" in example:
        title, texts = (
            ", ".join(example["words"]),
            [f"{value:.2f}" for value in (example["rating"], *outputs)],
        )
    else:
        title, texts = "", _around_the_change([example["text"], *outputs])
    lines = [f"  {name:<5}  {text}" for name, text in zip(("Right", "A", "B"), texts, strict=True)]
    return [f"  {title}", *lines] if title else lines


def _around_the_change(texts: list[str]) -> list[str]:
    """The same stretch of three spacings of one line, from a little before A's and B's first difference."""
    first = next((i for i, (a, b) in enumerate(zip(texts[1], texts[2], strict=False)) if a != b), 0)
    start = max(first - texts[1].count(" ", 0, first) - _LEAD, 0)
    cut = []
    for text in texts:
        places = [place for place, character in enumerate(text) if character != " "][start:]
        stretch = text[places[0] : places[:_WIDTH][-1] + 1]
        cut.append("…" * (start > 0) + stretch + "…" * (len(places) > _WIDTH))
    return cut


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Words are aligned left and figures right. Nothing is wrapped, since a log has no width."""
    columns = list(zip(*rows, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    lines = []
    for row in rows:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [
            pad + cell if number and rows[0][number] else cell + pad
            for number, (cell, pad) in enumerate(zip(row, pads, strict=True))
        ]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)
