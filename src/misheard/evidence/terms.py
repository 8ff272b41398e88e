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
# References do not count spacing as an error, so nothing can be fitted for "Metform in".
_SPLIT_TERM_RISK = 0.9
# A term is suggested where it makes the words clearly more doubtful, or they are so anyway.
_GAIN_TO_SUGGEST = 0.7
_SURELY_WRONG = 1.0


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
    for miss in misses:
        if _is_split_term(passage, miss):
            rows, columns = slice(miss.first, miss.end), [Odds.WRONG, Odds.NEAR]
            adjusted[rows, columns] = adjusted[rows, columns].clip(min=logit(_SPLIT_TERM_RISK))
    adjusted[:, [Odds.MISSING, Odds.START]] = odds[:, [Odds.MISSING, Odds.START]]
    wrong = adjusted[:, Odds.WRONG]
    suggests = (wrong - odds[:, Odds.WRONG] > _GAIN_TO_SUGGEST) | (wrong > _SURELY_WRONG)
    return adjusted, known, [miss for miss in misses if suggests[miss.first : miss.end].all()]


def _is_split_term(passage: Passage, miss: Match) -> bool:
    """Whether the words spell the term, and one is no common word. "A corn" may be right."""
    rows = slice(miss.first, miss.end)
    sizes = zip(passage.forms[rows], passage.tags.token_counts[rows], strict=True)
    return joined(passage.keys[rows]) == joined([miss.term.lower()]) and any(
        size > 1 + (not form[-1].isalnum()) for form, size in sizes
    )
