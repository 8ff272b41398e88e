"""Bring all the evidence on a passage together into one set of calibrated odds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from misheard.errors import MisheardError
from misheard.evidence import confidence, context, domain, second, terms, timing
from misheard.evidence.calibration import Calibration
from misheard.evidence.columns import Floats
from misheard.evidence.glossary import Glossary, Match
from misheard.evidence.passage import Odds, Passage, with_sure_errors
from misheard.evidence.stack import Stack
from misheard.text.alignment import Alignment, align

if TYPE_CHECKING:
    from misheard.ngram import Model

_MIN_WORDS_TO_TELL_APART = 50
# Unrelated English still lines up at about a fifth of its words.
_LEAST_SHARE_IN_COMMON = 0.3
_OF_ERRORS = np.array([column is not Odds.START for column in Odds], np.float32)


@dataclass(slots=True)
class Verdicts:
    """The odds, with what explains them: the other transcript and the glossary's matches."""

    odds: Floats
    other: Passage | None = None
    alignment: Alignment | None = None
    terms: list[Match] = field(default_factory=list)
    near_misses: list[Match] = field(default_factory=list)


@dataclass(frozen=True)
class Fusion:
    calibration: Calibration
    glossary: Glossary | None = None
    language_model: "Model | None" = None

    def own_odds(self, passages: Sequence[Passage]) -> list[Floats]:
        """The odds from what each transcript itself holds."""
        stack = Stack([passage.rows for passage in passages])
        first, features = context.odds_and_features(passages, stack, self.calibration.history)
        odds = stack.split(self.calibration.adjust("context", first, features))
        return list(map(self._with_recognisers_hints, passages, odds))

    def _with_recognisers_hints(self, passage: Passage, odds: Floats) -> Floats:
        adjust = self.calibration.adjust
        odds = with_sure_errors(passage, odds)
        if (features := timing.features(passage, odds)) is not None:
            odds = adjust("timing", odds, features)
        if confidences := confidence.features(passage, odds):
            odds = adjust("confidence", odds, *confidences)
        return odds

    def weigh(self, passage: Passage, other: Passage | None = None) -> Verdicts:
        """The odds from everything, `other` being a second transcript of the same audio."""
        return self._weigh(passage, self.own_odds([passage])[0], other)

    def weigh_all(self, passages: Sequence[Passage]) -> list[Verdicts]:
        """What `weigh` gives for each passage, in less time if they are short."""
        return list(map(self._weigh, passages, self.own_odds(passages)))

    def _weigh(self, passage: Passage, odds: Floats, other: Passage | None = None) -> Verdicts:
        adjust = self.calibration.adjust
        result = Verdicts(odds)
        if not passage.forms:
            return result
        if self.language_model:
            features = domain.features(passage, result.odds, self.language_model)
            result.odds = adjust("domain", result.odds, features)
        if other:
            result.other, result.alignment = other, _same_audio(passage, other)
            features = second.features(
                passage, result.odds, other, self.own_odds([other])[0], result.alignment
            )
            result.odds = adjust("second", result.odds, features)
        if self.glossary:
            result.odds, result.terms, result.near_misses = terms.with_terms(
                passage, result.odds, self.glossary, self.calibration
            )
        result.odds = result.odds + self.calibration.level * _OF_ERRORS
        return result


def _same_audio(passage: Passage, other: Passage) -> Alignment:
    alignment = align(passage.forms, other.forms)
    length = len(passage.forms)
    agreed = length - sum(len(difference.ours) for difference in alignment.differences)
    if length >= _MIN_WORDS_TO_TELL_APART and agreed < _LEAST_SHARE_IN_COMMON * length:
        raise MisheardError(
            f"{passage.transcript.name}: {other.transcript.name} has only {agreed / length:.0%} "
            "of its words; are they of the same audio?"
        )
    return alignment
