"""The other spacers as commands:  python -m benchmarks.spacing_peers NAME FILE"""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

Peer = Callable[[list[str]], Iterable[str]]


def kiwi() -> Peer:
    from kiwipiepy import Kiwi

    analyser = Kiwi(num_workers=-1)  # Given many lines, it uses every core.
    return lambda lines: [analyser.space(lines[0])] if len(lines) == 1 else analyser.space(lines)


def quickspacer() -> Peer:
    from quickspacer import Spacer

    spacer = Spacer(level=3)
    return lambda lines: spacer.space(lines, batch_size=8)


if __name__ == "__main__":
    space = {"kiwi": kiwi, "quickspacer": quickspacer}[sys.argv[1]]()
    for line in space(Path(sys.argv[2]).read_text("utf-8").splitlines()):
        sys.stdout.buffer.write(f"{line}\n".encode())
