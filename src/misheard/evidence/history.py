"""How often each word, and each pair of words, was wrong in the output that a model learnt from.

The network sees only a sample of that output, and is slow to learn such plain facts.
"""

import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from misheard.evidence.columns import Floats

# A phrase's checksum, how often it was seen, and how often in 255 its first and last were wrong.
ENTRY = np.dtype([("phrase", "<u4"), ("seen", "<f2"), ("wrong", "u1", 2)])
WHOLE = 255
_USUAL_SHARE_WRONG = 0.1
# A rare phrase is taken to have been seen this many times more, at the rate expected without it.
_PRIOR_SIGHTINGS = 3


def phrases(keys: Sequence[str]) -> NDArray[np.uint32]:
    """The checksum of each word, and then of each pair. A text's edges count as empty words."""
    texts = [*keys, *map(" ".join, pairwise(["", *keys, ""]))]
    return np.array([zlib.crc32(text.encode(errors="replace")) for text in texts], np.uint32)


class History:
    """A table of `ENTRY`, in the order of its phrases."""

    def __init__(self, stored: bytes) -> None:
        entries = np.frombuffer(stored, ENTRY, len(stored) // ENTRY.itemsize)
        self.phrases = entries["phrase"].copy()
        # Times seen, first word wrong and last word wrong. The extra row is for unknown phrases.
        self.counts = np.zeros((len(entries) + 1, 3), np.float32)
        self.counts[:-1] = entries["seen"][:, None]
        self.counts[:-1, 1:] *= entries["wrong"] / WHOLE

    def features(self, keys: Sequence[str]) -> Floats:
        """Columns on each word: alone, after the word before, and before the next.

        Each text among `keys` is closed by an empty word, which stands for its end.
        """
        wanted = phrases(keys)
        places = self.phrases.searchsorted(wanted)
        places[places == self.phrases.searchsorted(wanted, "right")] = -1
        counts = self.counts[places]
        alone, left, right = counts[: len(keys)], counts[len(keys) : -1], counts[len(keys) + 1 :]
        right = right * np.array(list(map(bool, keys)))[:, None]
        share = _smoothed(alone[:, 1], alone[:, 0], _USUAL_SHARE_WRONG)
        after = _smoothed(left[:, 2], left[:, 0], share)
        before = _smoothed(right[:, 1], right[:, 0], share)
        seen = (part[:, 0] + 1 for part in (alone, left, right))
        features: Floats = np.log([share, after, before, *seen])
        return features


def _smoothed(wrong: Floats, seen: Floats, expected: Floats | float) -> Floats:
    share: Floats = (wrong + _PRIOR_SIGHTINGS * expected) / (seen + _PRIOR_SIGHTINGS)
    return share
