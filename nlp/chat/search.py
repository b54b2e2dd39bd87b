"""Finding a reply: beam search and sampling, which grow all their hypotheses as one batch."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from nlp.chat.batches import Tokens
from nlp.chat.model import Seq2Seq, probabilities
from nlp.chat.subwords import BEGIN, END, FIRST_PIECE


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...]  # A finished one ends with END.
    log_probability: float


@dataclass
class Beam:
    finished: list[Hypothesis] = field(default_factory=list)  # The likeliest first.
    kept: list[Hypothesis] = field(default_factory=list)  # Every unfinished one that the beam ever held.


def allowed(chances: Tensor, opens: bool = False) -> Tensor:
    """Set to 0 what a reply never holds, in chances (rows, V). With `opens`, row 0 is a first token's."""
    chances[:, :END] = chances[:, END + 1 : FIRST_PIECE] = 0  # Bytes may not add up to a character.
    if opens:
        chances[0, END] = 0  # Silence is no reply.
    return chances


class _Writer:
    """The decoder's state for a batch of replies to one prompt, which all start with `opening`."""

    def __init__(self, network: Seq2Seq, prompt: Tokens, opening: Tokens) -> None:
        self.network, self.device = network, network.embedding.weight.device
        self.memory, self.state = network.encode(torch.tensor([prompt], device=self.device))
        chances = self._read([[BEGIN, *opening]])[0]
        self.start = Hypothesis(
            tuple(opening), chances[range(len(opening)), list(opening)].log().sum().item()
        )
        self.first = allowed(chances[-1:], opens=not opening)

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> Tensor:
        """Row `parents[i]` goes on with `tokens[i]`. Returns what may follow (rows, V)."""
        self.state = self.state[0][:, parents], self.state[1][:, parents]
        return allowed(self._read([[token] for token in tokens])[:, 0])

    def _read(self, tokens: list[list[int]]) -> Tensor:
        previous = torch.tensor(tokens, device=self.device)
        thought, self.state = self.network.decode(previous, self.memory, self.state)
        return probabilities(thought, self.memory).clamp_(min=1e-30).cpu()


@torch.no_grad()
def beam_search(
    network: Seq2Seq, prompt: Tokens, width: int, max_tokens: int, opening: Tokens = (), wanted: int = 1
) -> Beam:
    """Keep the `width` likeliest openings, until none can become one of the `wanted` likeliest replies.

    A width of 1 is greedy decoding.
    """
    writer, beam = _Writer(network, prompt, opening), Beam()
    alive, chances = [writer.start], writer.first
    for length in range(len(opening), max(max_tokens, len(opening)) + 1):
        if length >= max_tokens:
            chances[:, END + 1 :] = 0
        totals = chances.log_().add_(torch.tensor([[each.log_probability] for each in alive])).flatten()
        best = totals.topk(min(2 * width, len(totals)))
        parents: list[int] = []
        grown: list[Hypothesis] = []
        for rank, (total, index) in enumerate(zip(best.values.tolist(), best.indices.tolist(), strict=True)):
            parent, token = divmod(index, chances.shape[1])
            longer = Hypothesis((*alive[parent].tokens, token), total)
            if total == -torch.inf or len(grown) == width:
                break
            if token != END:
                parents.append(parent)
                grown.append(longer)
            elif rank < width:
                beam.finished.append(longer)
        beam.finished.sort(key=lambda each: -each.log_probability)
        bar = beam.finished[wanted - 1].log_probability if len(beam.finished) >= wanted else -torch.inf
        if not grown or grown[0].log_probability <= bar:
            break
        alive, chances = grown, writer.advance(parents, [each.tokens[-1] for each in grown])
        beam.kept += grown
    return beam


@torch.no_grad()
def sample(
    network: Seq2Seq,
    prompt: Tokens,
    temperature: float,
    top_p: float,
    seed: int,
    max_tokens: int,
    opening: Tokens = (),
) -> tuple[int, ...]:
    """Draw each token from the likeliest ones that together hold `top_p` of the probability."""
    writer, generator = _Writer(network, prompt, opening), torch.Generator().manual_seed(seed)
    tokens, chances = list(opening), writer.first
    while len(tokens) < max_tokens:
        logs = chances[0].double().log()
        tempered, order = ((logs - logs.max()) / temperature).softmax(0).sort(descending=True)
        nucleus = tempered * (tempered.cumsum(0) - tempered < top_p)
        token = int(order[torch.multinomial(nucleus, 1, generator=generator)])
        if token == END:
            break
        tokens.append(token)
        chances = writer.advance([0], [token])
    return (*tokens, END)
