"""What a glossary's matches do to the odds. In a large glossary, most near misses are chance."""

from collections import Counter
from math import log, log1p

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from misheard.evidence.calibration import Calibration
from misheard.evidence.columns import Floats, logit
from misheard.evidence.glossary import Glossary, Match, joined
from misheard.evidence.passage import Odds, Passage

_KNOWN_TERM_RISK = 0.02
# A term is suggested where it makes the words clearly more doubtful, or they are so anyway, or
# they are all but spelt like it.
_GAIN_TO_SUGGEST = 0.7
_SURELY_WRONG = 1.0
_PLAIN_LIKENESS = 0.9


def features(
    passage: Passage, odds: Floats, glossary: Glossary, known: list[Match], misses: list[Match]
) -> tuple[NDArray[np.intp], Floats]:
    """The rows that lie in a near miss, and their features."""
    uses = Counter(match.term for match in known)
    heard = [joined(passage.keys[miss.first : miss.end]) for miss in misses]
    repeats = Counter(heard)
    rows, table = [], []
    for miss, letters in zip(misses, heard, strict=True):
        term = joined([miss.term.lower()])
        wrong = odds[miss.first : miss.end, Odds.WRONG]
        tokens = passage.tags.token_counts[miss.first : miss.end]
        shared = [
            miss.likeness,
            Indel.normalized_similarity(letters, term),
            log(len(term)),
            len(letters) - len(term),
            # One is the other with an ending or a prefix: another word, and no mishearing.
            letters != term and (letters in term or term in letters),
            len(tokens),
            log(max(tokens)),
            log1p(uses[miss.term]),
            log(repeats[letters]),
            log(len(glossary)),
            wrong.max(),
            wrong.min(),
        ]
        for row, size in enumerate(tokens, miss.first):
            rows.append(row)
            table.append([*shared, log(size), odds[row, Odds.WRONG], odds[row, Odds.NEAR]])
    return np.array(rows, np.intp), np.array(table, np.float32)


def with_terms(
    passage: Passage, odds: Floats, glossary: Glossary, calibration: Calibration
) -> tuple[Floats, list[Match], list[Match]]:
    """The odds in the light of the terms, the terms' occurrences, and their likely near misses."""
    known, misses = glossary.look_up(passage, odds)
    adjusted = odds.copy()
    risk = [Odds.WRONG, Odds.NEAR, Odds.ERRORS]
    for match in known:
        rows = slice(match.first, match.end)
        adjusted[rows, risk] = adjusted[rows, risk].clip(max=logit(_KNOWN_TERM_RISK))
    if misses:
        missed, table = features(passage, odds, glossary, known, misses)
        adjusted[missed] = np.maximum(
            calibration.adjust("terms", odds[missed], table), odds[missed]
        )
    adjusted[:, [Odds.MISSING, Odds.START]] = odds[:, [Odds.MISSING, Odds.START]]
    wrong = adjusted[:, Odds.WRONG]
    suggests = (wrong - odds[:, Odds.WRONG] > _GAIN_TO_SUGGEST) | (wrong > _SURELY_WRONG)
    likely = [m for m in misses if m.likeness >= _PLAIN_LIKENESS or suggests[m.first : m.end].all()]
    return adjusted, known, likely
