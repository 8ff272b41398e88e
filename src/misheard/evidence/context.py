"""The rest of the document: its quality and style, and how it spells the same word elsewhere."""

from collections import Counter
from itertools import pairwise
from math import log, log1p

import numpy as np
from rapidfuzz.distance import Indel

from misheard.evidence.columns import Floats, column, local_mean, shifted, sigmoid, table
from misheard.evidence.history import History
from misheard.evidence.passage import Odds, Passage, nearby_odds
from misheard.tagger.heads import Head
from misheard.text.sound import skeleton, sound_key
from misheard.text.words import is_number

_MIN_LETTERS = 5
_MIN_SPELT_ALIKE = 0.7
_RIVALS_TRIED = 5


def features(passage: Passage, odds: Floats, history: History) -> Floats:
    heads = passage.tags.words
    wrong = odds[:, Odds.WRONG]
    risks = sigmoid(wrong)
    chances = sigmoid(heads).sum(0) / passage.rows
    stops = column(passage.ends)
    capitals = column(form[0].isupper() for form in passage.forms)
    commas = column(form[-1] == "," for form in passage.forms)
    is_word = column([1] * len(passage.forms))
    return table(
        passage.rows,
        [
            *nearby_odds(odds),
            shifted(wrong, -2, -6.0),
            shifted(wrong, 2, -6.0),
            *heads.T[[Head.SWAPPED, Head.REPEATED, Head.ABANDONED, Head.DROPPED, Head.TURN_START]],
            *shifted(heads[:, [Head.REPEATED, Head.SENTENCE_START, Head.TURN_START]], 1).T,
            *(np.log(local_mean(risks, reach) + 1e-3) for reach in (6, 40, 1000)),
            *np.log(chances[[Head.MISSING, Head.REPEATED, Head.ABANDONED, Head.TURN_START]] + 1e-3),
            log(min(passage.rows, 1000)),
            *(float(style.any()) for style in (stops, capitals, commas)),
            is_word,
            shifted(is_word, -1),
            shifted(is_word, 1),
            stops,
            shifted(stops, -1),
            shifted(commas, -1),
            capitals,
            np.log1p(column(passage.tags.token_counts)),
            column(map(is_number, passage.keys)),
            *_recurrence(passage, wrong),
            *_style(passage),
            *history.features(passage.keys),
        ],
    )


def _style(passage: Passage) -> list[float]:
    """How often words repeat and sentences end. A recogniser that tidies speech loses words."""
    words, repeats = len(passage.keys), sum(a == b for a, b in pairwise(passage.keys))
    # The small counts that are added keep a short text near the usual rates.
    return [
        log((repeats + 0.5) / (words + 60) + 0.001),
        log((sum(passage.ends) + 1) / (words + 15) + 0.01),
    ]


def _recurrence(passage: Passage, wrong: Floats) -> list[Floats]:
    keys = passage.keys
    counts = Counter(keys)
    pairs = Counter(pairwise(keys))
    totals = dict.fromkeys(counts, 0.0)
    for key, logit in zip(keys, wrong.tolist(), strict=False):
        totals[key] += logit
    others = column(counts[key] - 1 for key in keys)
    elsewhere = (column(totals[key] for key in keys) - wrong * (others + 1)) / (others + 1)
    paired = np.log(np.array([1, *(pairs[pair] for pair in pairwise(keys)), 1], np.float32))
    rivals = rival_spellings(passage)
    rivalry = column(log1p(counts[rivals[key]]) if key in rivals else 0 for key in keys)
    return [np.log1p(others), elsewhere, paired, shifted(paired, 1), rivalry]


def rival_spellings(passage: Passage) -> dict[str, str]:
    """For each rare word, the most frequent other word here that sounds and looks like it."""
    counts = Counter(key for key in passage.keys if len(key) >= _MIN_LETTERS and key.isalpha())
    rare = {k for k, size in zip(passage.keys, passage.tags.token_counts, strict=True) if size > 1}
    if rare.isdisjoint(counts):
        return {}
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
