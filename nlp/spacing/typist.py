"""Spaces as people type them, made up from the correct ones. From these the network learns `fix`."""

import numpy as np

from nlp.spacing.characters import BEGIN, to_codes
from nlp.spacing.gaps import previous

# People do not slip at random. They join dependent nouns and auxiliaries to the word before (할수, 하는거),
# join 안, 못 and numerals to the word after (안돼, 한번), and cut off particles and 하다 (공부 했다).
_JOINED_TO_LEFT = to_codes("수것거게걸건겁때줄데지적뿐듯번있없같않싶")
_JOINED_TO_RIGHT = to_codes("안못잘한두몇")
_CUT_OFF = to_codes("입에부까처밖만뿐보하한할했합해되된됩들")


def typed_spaces(codes: np.ndarray, spaces: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """All arrays are (batch, length). Each line gets a typist, who now and then changes mid-line."""
    changes = (codes == BEGIN) | (rng.random(codes.shape, np.float32) < 0.004)
    changes[:, 0] = True
    typist = np.cumsum(changes).reshape(codes.shape) - 1
    style, care, slips, habits = rng.random((4, int(changes.sum())))

    silent, perfect, habitual = style < 0.6, style > 0.87, style > 0.79
    kept = np.select([silent, habitual], [0, 1], 1 - care**1.5)
    # Half of the careless type no false space, most of the rest a few, and some one after every character.
    false = np.select([silent | habitual | (slips < 0.5), slips < 0.96], [0, (slips - 0.5) ** 2], kept)
    habit = np.where(silent | perfect, 0, habits)[typist]

    joined = np.isin(codes, _JOINED_TO_LEFT) | np.isin(previous(codes), _JOINED_TO_RIGHT)
    keeps = kept[typist] * (1 - habit * joined)
    invents = false[typist] + 0.12 * habit * np.isin(codes, _CUT_OFF)
    return rng.random(codes.shape, np.float32) < np.where(spaces, keeps, invents)
