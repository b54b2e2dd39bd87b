"""A chatbot's replies, under each way of decoding."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from nlp.chat.data import tidy
from nlp.chat.likelihood import NO_PROMPT, log_probabilities
from nlp.chat.model import Seq2Seq
from nlp.chat.search import Beam, beam_search, sample
from nlp.chat.settings import Decoding
from nlp.chat.subwords import END, Subwords
from nlp.core.errors import UserError

LONGEST_PROMPT = 128  # Tokens. A longer prompt is read from this far before its end.
_CANDIDATES_PER_WIDTH = 3
_TOKEN_BONUS = 0.5  # Every token costs probability, so without a bonus the shortest reply would win.
_LOOP = regex.compile(
    r"""(.)\1{4} | ([가-힣])\2\2   # One character over and over,
    | (\w{2,}\W*)\3\3             # a few three times running,
    | \b(\w{2,})\W+\4             # a word twice running,
    | (\w\w\w.*?)\W*\5            # a phrase twice running,
    | (\w.{5,}).*\6               # or a longer phrase twice anywhere.""",
    regex.VERBOSE,
)


@dataclass(frozen=True)
class Candidate:
    """A reply that `mmi` weighed. Both logarithms are natural."""

    text: str
    tokens: tuple[int, ...]
    after_prompt: float  # log P(reply | prompt)
    after_anything: float  # log P(reply)
    score: float


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: tuple[int, ...]
    prompt: tuple[int, ...]
    familiar: bool  # False if the prompt has no letter of a script that the model was trained on.
    beam: Beam | None = None
    candidates: Sequence[Candidate] = ()  # The best first.


def loops(text: str) -> bool:
    return _LOOP.search(text) is not None


@dataclass(frozen=True)
class Chatbot:
    network: Seq2Seq
    subwords: Subwords

    def reply(self, turn: str, decoding: Decoding = Decoding(), opening: Sequence[int] = ()) -> Reply:
        """`opening` forces the reply's first tokens."""
        if not (turn := tidy(turn)):
            raise UserError("Type something to reply to.")
        if not all(type(token) is int and END <= token < len(self.subwords) for token in opening):
            raise UserError("The forced opening holds a token that this model does not have.")
        prompt = tuple(self.subwords.encode([turn])[0][-LONGEST_PROMPT:])
        beam, candidates = None, []
        if END in opening:
            tokens = tuple(opening[: opening.index(END) + 1])
        elif decoding.method == "sample":
            settings = decoding.temperature, decoding.top_p, decoding.seed, decoding.max_tokens
            tokens = sample(self.network, prompt, *settings, opening)
        else:
            width = 1 if decoding.method == "greedy" else decoding.width
            wanted = width * _CANDIDATES_PER_WIDTH if decoding.method == "mmi" else 1
            beam = beam_search(self.network, prompt, width, decoding.max_tokens, opening, wanted)
            if decoding.method == "greedy":  # It takes the first END that it meets.
                tokens = min(beam.finished, key=lambda each: len(each.tokens)).tokens
            elif decoding.method == "beam":
                tokens = beam.finished[0].tokens
            else:
                candidates = self._rerank(beam, wanted, turn, decoding.penalty)
                tokens = candidates[0].tokens
        return Reply(
            self.subwords.decode(tokens),
            tokens,
            prompt,
            self.subwords.knows_script_of(turn),
            beam,
            candidates,
        )

    def _rerank(self, beam: Beam, wanted: int, turn: str, penalty: float) -> list[Candidate]:
        """Maximum mutual information (Li and others, 2016). Replies that loop or parrot are left out."""
        found = [(self.subwords.decode(each.tokens), each) for each in beam.finished]
        sound = [(text, each) for text, each in found if text and text != turn and not loops(text)]
        chosen = (sound or found)[:wanted]
        priors = log_probabilities(self.network, NO_PROMPT, [each.tokens for _, each in chosen]).tolist()
        candidates = [
            Candidate(
                text,
                each.tokens,
                each.log_probability,
                prior,
                each.log_probability - penalty * prior + _TOKEN_BONUS * len(each.tokens),
            )
            for (text, each), prior in zip(chosen, priors, strict=True)
        ]
        return sorted(candidates, key=lambda candidate: -candidate.score)
