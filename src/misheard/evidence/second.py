"""A second transcript of the same audio: where the two differ, and which side reads worse."""

from math import log, log1p

import numpy as np

from misheard.evidence.columns import Floats, around, shifted, sigmoid, table
from misheard.evidence.passage import Odds, Passage, nearby_odds
from misheard.evidence.stack import Stack
from misheard.text.alignment import Alignment
from misheard.text.sound import likeness
from misheard.text.spoken import Verdict

_MAX_WORDS_COMPARED_BY_SOUND = 6


def features(
    passage: Passage, odds: Floats, other: Passage, their_odds: Floats, alignment: Alignment
) -> Floats:
    differs, lacks, unsure, ours_long, theirs_long, our_doubt, their_doubt, alike = np.zeros(
        (8, passage.rows), np.float32
    )
    for ours, theirs in alignment.partners.items():
        their_doubt[ours] = their_odds[theirs, Odds.WRONG]
    for difference in alignment.differences:
        ours_range, theirs_range = difference.ours, difference.theirs
        rows = slice(ours_range.start, max(ours_range.stop, ours_range.start + 1))
        if difference.verdict is Verdict.UNSURE:
            unsure[rows] = 1
            continue
        (differs if ours_range else lacks)[rows] = 1
        ours_long[rows], theirs_long[rows] = log1p(len(ours_range)), log1p(len(theirs_range))
        our_doubt[rows] = _doubt(odds, ours_range)
        their_doubt[rows] = _doubt(their_odds, theirs_range)
        if max(len(ours_range), len(theirs_range)) <= _MAX_WORDS_COMPARED_BY_SOUND:
            alike[rows] = likeness(_phrase(passage, ours_range), _phrase(other, theirs_range))
    disputed = np.maximum(differs, lacks)
    return table(
        passage.rows,
        [
            *nearby_odds(odds),
            *around(differs),
            lacks,
            shifted(lacks, 1),
            unsure,
            ours_long,
            theirs_long,
            alike,
            *around(our_doubt),
            *around(their_doubt),
            *np.log(Stack([passage.rows]).local_means(disputed, (5, 40, 1000)) + 0.01),
            *(log(sigmoid(side[:, Odds.WRONG]).mean() + 1e-3) for side in (odds, their_odds)),
            log(min(passage.rows, 1000)),
        ],
    )


def _doubt(odds: Floats, words: range) -> float:
    if not words:
        return float(odds[words.start, Odds.MISSING])
    return float(odds[words.start : words.stop, Odds.WRONG].mean())


def _phrase(passage: Passage, words: range) -> str:
    return " ".join(passage.keys[words.start : words.stop])
