"""A chatbot's replies, under each way of decoding."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from nlp.chat.batches import Tokens
from nlp.chat.data import tidy
from nlp.chat.likelihood import NO_PROMPT, log_probabilities
from nlp.chat.model import Seq2Seq
from nlp.chat.search import Beam, Hypothesis, beam_search, sample
from nlp.chat.settings import Decoding
from nlp.chat.subwords import END, Subwords
from nlp.core.errors import UserError

LONGEST_PROMPT = 128  # Tokens. A longer prompt is read from this far before its end.
_CANDIDATES_PER_WIDTH = 3
_MOST_DRAWS = 20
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
                candidates = self._rerank(
                    self._sound(beam, turn, prompt, opening, decoding.max_tokens)[:wanted], decoding.penalty
                )
                tokens = candidates[0].tokens
        return Reply(
            self.subwords.decode(tokens),
            tokens,
            prompt,
            self.subwords.knows_script_of(turn),
            beam,
            candidates,
        )

    def _sound(self, beam: Beam, turn: str, prompt: Tokens, opening: Tokens, length: int) -> list[Hypothesis]:
        """The beam's replies that neither loop nor parrot. If the whole beam is stuck, a sampled one."""

        def is_sound(tokens: Tokens) -> bool:
            return (text := self.subwords.decode(tokens)) not in ("", turn) and not loops(text)

        if found := [each for each in beam.finished if is_sound(each.tokens)]:
            return found
        usual = Decoding()
        for seed in range(_MOST_DRAWS):
            tokens = sample(self.network, prompt, usual.temperature, usual.top_p, seed, length, opening)
            if is_sound(tokens):
                return [Hypothesis(tokens, float(log_probabilities(self.network, prompt, [tokens])[0]))]
        return beam.finished  # A forced opening may itself loop.

    def _rerank(self, found: list[Hypothesis], penalty: float) -> list[Candidate]:
        """Maximum mutual information (Li and others, 2016)."""
        priors = log_probabilities(self.network, NO_PROMPT, [each.tokens for each in found]).tolist()
        candidates = [
            Candidate(
                self.subwords.decode(each.tokens),
                each.tokens,
                each.log_probability,
                prior,
                each.log_probability - penalty * prior + _TOKEN_BONUS * len(each.tokens),
            )
            for each, prior in zip(found, priors, strict=True)
        ]
        return sorted(candidates, key=lambda candidate: -candidate.score)
