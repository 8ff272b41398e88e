"""What is fitted after the network, on recordings that it never saw."""

from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from misheard.evidence.columns import Floats
from misheard.evidence.history import History
from misheard.tagger.model import read_part

CALIBRATION = "calibration.json"
SHORT_WORDS = 5


class Adjuster(msgspec.Struct, dict=True):
    """A network with one small hidden layer, from features to changes in logits.

    Features are held within the range that was seen in fitting, so it never extrapolates.
    """

    low: list[float]
    high: list[float]
    hidden: list[list[float]]
    hidden_bias: list[float]
    output: list[list[float]]
    output_bias: list[float]

    @cached_property
    def _arrays(self) -> list[Floats]:
        return [np.array(part, np.float32) for part in msgspec.structs.astuple(self)]

    def __call__(self, features: Floats) -> Floats:
        low, high, hidden, hidden_bias, output, output_bias = self._arrays
        # einsum keeps to this thread, where BLAS would wake threads that compete with the model's.
        inner = np.einsum("rf,fh->rh", np.minimum(np.maximum(features, low), high), hidden)
        changes: Floats = np.einsum("rh,ho->ro", np.maximum(inner + hidden_bias, 0), output)
        return changes + output_bias


class Thresholds(msgspec.Struct, frozen=True):
    """The score from which a finding is listed by default."""

    words: float = 0.72
    boundary: float = 0.85
    speaker: float = 0.85


class Calibration(msgspec.Struct, dict=True):
    """An adjuster for each kind of evidence, and a bias for each of the sentence head's labels.

    `short_sentence_bias` favours "complete" for a few words, as most short utterances are.
    `level` is added to the final logits of every kind of error.
    """

    adjusters: dict[str, Adjuster] = {}
    sentence_bias: tuple[float, float, float, float, float] = (0, 0, 0, 0, 0)
    short_sentence_bias: float = 0
    level: float = 0
    thresholds: Thresholds = Thresholds()
    stored_history: bytes = b""

    @classmethod
    def of(cls, model: Path) -> "Calibration":
        return read_part(model, CALIBRATION, cls)

    @cached_property
    def history(self) -> History:
        return History(self.stored_history)

    def sentence_logits(self, logits: Floats, words: int) -> Floats:
        """The sentence head's logits for a sentence of so many words, with their biases."""
        biased = logits + np.array(self.sentence_bias, np.float32)
        biased[0] += self.short_sentence_bias * (words <= SHORT_WORDS)
        return biased

    def adjust(self, name: str, logits: Floats, features: Floats, trust: float = 1.0) -> Floats:
        """The logits after evidence `name`, or as they were if nothing was fitted for it."""
        adjuster = self.adjusters.get(name)
        return logits + np.float32(trust) * adjuster(features) if adjuster else logits
