"""The network's sizes. A part whose size is 0 is left out."""

from dataclasses import asdict, dataclass

from nlp.core.schedule import require_whole


@dataclass(frozen=True)
class Sizes:
    embedding: int = 48
    typed: int = 8
    bigram_buckets: int = 200_000
    bigram: int = 32
    trigram_buckets: int = 500_000
    trigram: int = 16
    mix: int = 160
    hidden: int = 64
    layers: int = 1
    head: int = 48

    def __post_init__(self) -> None:
        for name, size in asdict(self).items():
            least = int(name in ("embedding", "hidden", "layers") or name.endswith("_buckets"))
            most = 16 if name == "layers" else 2**24 if name.endswith("_buckets") else 4096
            require_whole(least, most, **{name: size})

    def tables(self, characters: int) -> dict[str, tuple[int, int]]:
        """The shape of each embedding table, named after the feature that indexes it."""
        shapes = {
            "character": (characters, self.embedding),
            "typed": (2, self.typed),
            "bigram": (self.bigram_buckets, self.bigram),
            "trigram": (self.trigram_buckets, self.trigram),
        }
        return {name: shape for name, shape in shapes.items() if shape[1]}


PRESETS = {
    "default": Sizes(),
    "classic": Sizes(embedding=512, typed=0, bigram=0, trigram=0, mix=0, hidden=128, layers=2, head=0),
}
