"""What the tab's script asks the server for."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from pydantic import Field

from nlp import chat
from nlp.chat.settings import METHODS, Decoding, Method
from nlp.compare.cards import card
from nlp.core.schedule import require_whole
from nlp.ui.requests import Request
from nlp.ui.shell import Shell
from nlp.ui.views import drawn

if TYPE_CHECKING:
    from nlp.chat.predict import Chatbot, Reply

WIDEST_BEAM = 24
_CANDIDATES = 8


class Turn(Request):
    turn: str
    model: str | None
    method: Method
    width: int
    penalty: float
    temperature: float
    top_p: float
    seed: int
    opening: list[int] = Field([], max_length=Decoding.max_tokens + 1)

    @property
    def decoding(self) -> Decoding:
        return Decoding(self.method, self.width, self.temperature, self.top_p, self.penalty, self.seed)


def replied(
    shell: Shell, model: str | None, turn: str, decoding: Decoding, opening: Sequence[int] = ()
) -> tuple["Chatbot", "Reply"]:
    shell.limits.check_question(turn)
    require_whole(1, WIDEST_BEAM, width=decoding.width)
    chatbot = shell.library.open("chat", chat.load, model)
    return chatbot, chatbot.reply(turn, decoding, opening)


def server_functions(shell: Shell) -> list[Callable[..., str]]:
    @drawn
    @shell.host.on_gpu
    def reply(data: object) -> object:
        from nlp.chat import explain

        asked = Turn.read(data)
        chatbot, found = replied(shell, asked.model, asked.turn, asked.decoding, asked.opening)
        return {
            "text": found.text,
            "familiar": found.familiar,
            "prompt": list(map(chatbot.subwords.piece, found.prompt)),
            "steps": list(map(asdict, explain.steps(chatbot, found))),
            "tree": list(map(asdict, explain.beam_tree(chatbot, found))),
            "candidates": _candidates(found),
        }

    @drawn
    @shell.host.on_gpu
    def methods(data: object) -> object:
        """The page already has the reply by the method in use, unless its opening was forced."""
        asked = Turn.read(data)
        return {
            method: replied(shell, asked.model, asked.turn, replace(asked.decoding, method=method))[1].text
            for method in METHODS
            if method != asked.method or asked.opening
        }

    @drawn
    def training(data: object) -> object:
        return card(shell.library.checkpoint("chat", Turn.read(data).model))

    return [reply, methods, training]


def _candidates(reply: "Reply") -> list[dict[str, Any]]:
    """The best few, and the likeliest one wherever the reranking put it."""
    likeliest = max(reply.candidates, key=lambda each: each.after_prompt, default=None)
    return [
        {**asdict(each), "rank": rank, "likeliest": each is likeliest}
        for rank, each in enumerate(reply.candidates, 1)
        if rank <= _CANDIDATES or each is likeliest
    ]
