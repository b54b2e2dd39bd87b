"""A stream of texts in lots of about equal work."""

from collections.abc import Iterable, Iterator


def in_blocks(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    """A block ends with the text that fills it. An empty text counts as one character."""
    block, size = [], 0
    for text in texts:
        block.append(text)
        if (size := size + len(text) + 1) >= characters:
            yield block
            block, size = [], 0
    if block:
        yield block
