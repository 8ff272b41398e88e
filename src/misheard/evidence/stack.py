"""The rows of several passages, one under another.

NumPy takes as long over a short utterance as over a page, so short ones are worked on together.
Nothing crosses from one passage to the next, and each gets the very same figures as it would alone.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from misheard.evidence.columns import Floats, shifted

# Running totals are kept in whole units, so that they round alike wherever a passage stands.
_UNITS = 2**24


class Stack:
    """`sizes` gives the rows of each passage: one for each word, and one for the end."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = np.array(sizes)
        ends = self.sizes.cumsum()
        self._firsts = ends - self.sizes
        self.rows = int(ends[-1])
        self._row = np.arange(self.rows)
        self._first, self._end = self._firsts.repeat(self.sizes), ends.repeat(self.sizes)
        self.is_word = self._row < self._end - 1

    def shifted(self, values: Floats, by: int, outside: float = 0.0) -> Floats:
        """The value `by` rows later in the same passage."""
        moved = shifted(values, by, outside)
        if len(self.sizes) > 1:
            moved[self._row + by >= self._end if by > 0 else self._row + by < self._first] = outside
        return moved

    def spread(self, values: ArrayLike) -> Floats:
        """Each passage's value, on all of its rows."""
        return np.asarray(values, np.float32).repeat(self.sizes, axis=0)

    def totals(self, values: Floats) -> Floats:
        """The sum over each passage, of a column or of each column of a table."""
        sums: Floats = np.add.reduceat(values, self._firsts)
        return sums

    def local_means(self, shares: Floats, reaches: Sequence[int]) -> Floats:
        """For each reach, a column of the mean of the shares within so many rows."""
        totals = np.zeros(self.rows + 1, np.int64)
        (shares * _UNITS).astype(np.int64).cumsum(out=totals[1:])
        reach = np.array(reaches)[:, None]
        first = np.maximum(self._row - reach, self._first)
        end = np.minimum(self._row + reach + 1, self._end)
        means: Floats = ((totals[end] - totals[first]) / (end - first) / _UNITS).astype(np.float32)
        return means

    def split(self, values: Floats) -> list[Floats]:
        """The rows of each passage."""
        return [values[a : a + n] for a, n in zip(self._firsts.tolist(), self.sizes, strict=True)]
