"""The `/chat` endpoint."""

from typing import Any

from nlp.chat.settings import Decoding, Method
from nlp.ui.chat.turns import replied
from nlp.ui.endpoints import endpoint
from nlp.ui.shell import Shell


def build(shell: Shell) -> None:
    @shell.host.on_gpu
    def chat(
        text: str, method: Method = Decoding.method, seed: int = 0, model: str = "chat"
    ) -> dict[str, Any]:
        """Get a small teaching model's reply to one turn, in Korean or, with the model chat-ja, in Japanese.

        Returns the reply's `text` and `tokens`. `familiar` is false if the turn is in another language.
        """
        chatbot, reply = replied(shell, model, text, Decoding(method, seed=seed))
        tokens = list(map(chatbot.subwords.piece, reply.tokens[:-1]))
        return {"text": reply.text, "tokens": tokens, "familiar": reply.familiar}

    endpoint(shell, "chat", chat)
