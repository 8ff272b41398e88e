"""The rest of the document: its quality and style, and how it spells the same word elsewhere."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from math import log1p

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import Indel

from misheard.evidence.columns import Floats, shifted, sigmoid, table
from misheard.evidence.history import History
from misheard.evidence.passage import Odds, Passage, first_odds, nearby_odds
from misheard.evidence.stack import Stack
from misheard.tagger.heads import Head
from misheard.text.sound import skeleton, sound_key
from misheard.text.words import is_number

_MIN_LETTERS = 5
_MIN_SPELT_ALIKE = 0.7
_RIVALS_TRIED = 5


def odds_and_features(
    passages: Sequence[Passage], stack: Stack, history: History
) -> tuple[Floats, Floats]:
    """The network's odds on a stack of passages, and the features that adjust them."""
    heads = np.concatenate([passage.tags.words for passage in passages])
    odds = first_odds(stack, heads)
    keys = [key for passage in passages for key in (*passage.keys, "")]
    forms = [form for passage in passages for form in (*passage.forms, "")]
    stops, capitals, commas, numbers, tokens = np.array(
        [
            [ends for passage in passages for ends in (*passage.ends, False)],
            [form[:1].isupper() for form in forms],
            [form[-1:] == "," for form in forms],
            list(map(is_number, keys)),
            [count for passage in passages for count in (*passage.tags.token_counts, 0)],
        ],
        np.float32,
    )
    wrong, is_word = odds[:, Odds.WRONG], stack.is_word.astype(np.float32)
    spellings = _numbered(passages)
    repeats = (spellings == shifted(spellings, 1, -1)).astype(np.float32)
    doubts = sigmoid(heads[:, [Head.MISSING, Head.REPEATED, Head.ABANDONED, Head.TURN_START]])
    style = np.array([stops, capitals, commas, repeats]).T
    return odds, table(
        stack.rows,
        [
            *nearby_odds(odds, stack.shifted),
            stack.shifted(wrong, -2, -6.0),
            stack.shifted(wrong, 2, -6.0),
            *heads.T[[Head.SWAPPED, Head.REPEATED, Head.ABANDONED, Head.DROPPED, Head.TURN_START]],
            *stack.shifted(heads[:, [Head.REPEATED, Head.SENTENCE_START, Head.TURN_START]], 1).T,
            *np.log(stack.local_means(sigmoid(wrong), (6, 40, 1000)) + 1e-3),
            *stack.spread(_overall(stack, stack.totals(doubts), stack.totals(style))).T,
            is_word,
            stack.shifted(is_word, -1),
            stack.shifted(is_word, 1),
            stops,
            stack.shifted(stops, -1),
            stack.shifted(commas, -1),
            capitals,
            np.log1p(tokens),
            numbers,
            *_recurrence(spellings, wrong),
            _rivalry(passages),
            *history.features(keys),
        ],
    )


def _overall(stack: Stack, doubts: Floats, style: Floats) -> Floats:
    """A row for each passage. A recogniser that tidies away repeats and run-ons loses words."""
    rows = stack.sizes.astype(np.float32)
    stops, _, _, repeats = style.T
    # The small counts that are added keep a short text near the usual rates.
    rates = [
        *(doubts.T / rows + 1e-3),
        np.minimum(rows, 1000),
        (repeats + 0.5) / (rows + 59) + 0.001,
        (stops + 1) / (rows + 14) + 0.01,
    ]
    return np.concatenate([np.log(rates).T, style[:, :3] > 0], axis=1)


def _numbered(passages: Sequence[Passage]) -> NDArray[np.intp]:
    """For each row, the first row of its passage that has the same word."""
    numbers: list[int] = []
    for passage in passages:
        firsts: dict[str, int] = {}
        numbers += map(firsts.setdefault, [*passage.keys, ""], count(len(numbers)))
    return np.array(numbers)


def _recurrence(spellings: NDArray[np.intp], wrong: Floats) -> list[ArrayLike]:
    """How often each word and pair comes in its passage, and how the word fares elsewhere."""
    counts = np.bincount(spellings)[spellings]
    elsewhere = np.bincount(spellings, wrong)[spellings] / counts - wrong
    pairs = shifted(spellings, -1, -1) * len(spellings) + spellings
    ordered = np.sort(pairs)
    paired = np.log(ordered.searchsorted(pairs, "right") - ordered.searchsorted(pairs))
    return [np.log(counts), elsewhere, paired, shifted(paired, 1)]


def _rivalry(passages: Sequence[Passage]) -> list[float]:
    """How often each word's rival spelling comes in its passage."""
    rivalry: list[float] = []
    for passage in passages:
        if rivals := rival_spellings(passage):
            counts = Counter(passage.keys)
            rivalry += [log1p(counts[rivals.get(key, "")]) for key in (*passage.keys, "")]
        else:
            rivalry += [0.0] * passage.rows
    return rivalry


def rival_spellings(passage: Passage) -> dict[str, str]:
    """For each rare word, the most frequent other word here that sounds and looks like it."""
    rare = {k for k, size in zip(passage.keys, passage.tags.token_counts, strict=True) if size > 1}
    spelt = [key for key in passage.keys if len(key) >= _MIN_LETTERS and key.isalpha()]
    if rare.isdisjoint(spelt):
        return {}
    counts = Counter(spelt)
    by_sound: dict[str, list[str]] = {}
    for key, _ in counts.most_common():
        by_sound.setdefault(skeleton(sound_key(key)), []).append(key)
    rivals: dict[str, str] = {}
    for group in by_sound.values():
        for key in filter(rare.__contains__, group):
            for other in group[:_RIVALS_TRIED]:
                if other != key and Indel.normalized_similarity(key, other) >= _MIN_SPELT_ALIKE:
                    rivals.setdefault(key, other)
    return rivals
