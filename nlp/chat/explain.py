"""What the network had in mind while it wrote a reply."""

from dataclasses import dataclass

import torch

from nlp.chat.model import probabilities
from nlp.chat.predict import Chatbot, Reply
from nlp.chat.search import allowed
from nlp.chat.subwords import END

_RUNNERS_UP = 4


@dataclass(frozen=True)
class Option:
    token: int
    piece: str
    probability: float


@dataclass(frozen=True)
class Step:
    chosen: Option
    runners_up: list[Option]
    attention: list[float] | None  # Over the prompt's tokens, if the network has attention.


@dataclass(frozen=True)
class Node:
    """An opening that the beam held. A parent comes before its children."""

    parent: int | None
    token: int
    piece: str
    log_probability: float  # Of the whole opening.
    chosen: bool  # Whether the reply goes through it.


@torch.no_grad()
def steps(chatbot: Chatbot, reply: Reply) -> list[Step]:
    device = chatbot.network.embedding.weight.device
    memory, thought = chatbot.network.follow(
        *(torch.tensor([t], device=device) for t in (reply.prompt, reply.tokens))
    )
    chances = probabilities(thought, memory)[0].cpu()
    attention = [None] * len(chances) if thought.attention is None else thought.attention[0].tolist()
    offered = allowed(chances.clamp(min=1e-30), opens=True)
    offered[range(len(chances)), list(reply.tokens)] = -1
    found = []
    for token, row, others, looks in zip(
        reply.tokens, chances, offered.topk(_RUNNERS_UP).indices.tolist(), attention, strict=True
    ):
        chosen, *rest = (
            Option(each, chatbot.subwords.piece(each), float(row[each])) for each in (token, *others)
        )
        found.append(Step(chosen, rest, looks))
    return found


def beam_tree(chatbot: Chatbot, reply: Reply, leaves: int = 12) -> list[Node]:
    """The way to the reply, to the likeliest others, and to the likeliest openings that were dropped."""
    if reply.beam is None:
        return []
    scores = {each.tokens: each.log_probability for each in (*reply.beam.kept, *reply.beam.finished)}
    parents = {tokens[:-1] for tokens in scores}
    dropped = sorted((t for t in scores if t not in parents and t[-1] != END), key=lambda t: -scores[t])
    finished = [reply.tokens, *(each.tokens for each in reply.beam.finished)][: leaves * 2 // 3]
    ends = [*finished, *dropped][:leaves]
    # A forced opening was never in the beam, so the tree starts after it.
    shown = {tokens[:length] for tokens in ends for length in range(1, len(tokens) + 1)} & scores.keys()
    ordered = sorted(shown, key=lambda tokens: (len(tokens), -scores[tokens]))
    places = {tokens: place for place, tokens in enumerate(ordered)}
    return [
        Node(
            places.get(tokens[:-1]),
            tokens[-1],
            chatbot.subwords.piece(tokens[-1]),
            scores[tokens],
            reply.tokens[: len(tokens)] == tokens,
        )
        for tokens in ordered
    ]
