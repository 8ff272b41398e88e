"""Cut a long text into overlapping windows, and put their outputs together again."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from misheard.tagger.heads import WINDOW_TOKENS

_ROOM = WINDOW_TOKENS - 2
# A deeper network makes use of more context, and loses more at the edge of a window.
_OVERLAP_FOR_EACH_LAYER = 2.5


def window_spans(token_counts: Sequence[int], layers: int) -> list[tuple[int, int]]:
    """Ranges of words that each fit a window, cover the text, and are about equally long."""
    overlap = round(_OVERLAP_FOR_EACH_LAYER * layers)
    offsets = [0, *accumulate(token_counts)]
    spans: list[tuple[int, int]] = []
    first = 0
    while (left := offsets[-1] - offsets[first]) > _ROOM:
        windows = -((overlap - left) // (_ROOM - overlap))
        size = min((left - overlap) // windows + overlap + 2, _ROOM)
        end = bisect_right(offsets, offsets[first] + size) - 1
        spans.append((first, end))
        first = min(bisect_left(offsets, offsets[end] - overlap), end - 1)
    return [*spans, (first, len(token_counts))]


def blend(
    spans: Sequence[tuple[int, int]], outputs: Sequence[NDArray[np.float32]]
) -> NDArray[np.float32]:
    """A row for each word and the end. Where windows overlap, the one with more context leads."""
    if len(outputs) == 1:
        return outputs[0]
    sums = np.zeros((spans[-1][1] + 1, outputs[0].shape[1]), np.float32)
    totals = np.zeros((len(sums), 1), np.float32)
    for (first, end), rows in zip(spans, outputs, strict=True):
        places = np.arange(len(rows), dtype=np.float32)
        weights = (np.minimum(places, places[::-1])[:, None] + 0.1) ** 2
        sums[first : end + 1] += weights * rows
        totals[first : end + 1] += weights
    return sums / totals
