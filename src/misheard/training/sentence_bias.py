"""Set the sentence head's biases. It is trained on more of the hard faults than the paper has."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np

from misheard.evidence.calibration import Calibration
from misheard.evidence.columns import Floats
from misheard.tagger.encoding import legible
from misheard.tagger.heads import SENTENCE_LABELS
from misheard.tagger.runtime import Tagger
from misheard.training.faults import MIN_WORDS
from misheard.training.paper.building import Recipe, build
from misheard.training.paper.cleaning import cleaned
from misheard.training.paper.dataset import Dataset
from misheard.training.watching import Watch

_SAMPLES = 3000
_SHORT_SENTENCES = 1500
_FEWEST = 200
# A margin over the promised 95%, for text that differs from `dev`.
_SHORT_PASS_RATE = 0.968
_ROUNDS = 200


def with_sentence_biases(
    calibration: Calibration, text: Sequence[Path], tagger: Tagger, watch: Watch
) -> Calibration:
    """Fit the biases on samples made from the `dev` split of `text`, if it gives enough."""
    with TemporaryDirectory(prefix="misheard-") as folder:
        dataset = build(text, Path(folder), Recipe(parts=("dev", "dev-short")), watch)
        return _fitted_on(dataset, calibration, tagger)


def _fitted_on(dataset: Dataset, calibration: Calibration, tagger: Tagger) -> Calibration:
    if min(sum(dataset.card.sizes(part).values()) for part in ("dev", "dev-short")) < _FEWEST:
        return calibration
    samples = [s for s in dataset.draw("dev", _SAMPLES) if len(s.text.split()) >= MIN_WORDS]
    logits, kept = _logits([sample.text for sample in samples], tagger)
    counts = np.bincount([SENTENCE_LABELS.index(samples[i].label) for i in kept], minlength=5)
    # Cross-entropy is least where each label is expected as often as it occurs.
    bias = np.zeros(len(SENTENCE_LABELS))
    for _ in range(_ROUNDS):
        weights = np.exp(logits + bias)
        bias += np.log((counts + 0.5) / (weights / weights.sum(1, keepdims=True)).sum(0))

    short = [sample.text for sample in dataset.draw("dev-short", _SHORT_SENTENCES)]
    needed = []
    for texts in (short, list(map(cleaned, short))):
        weights = np.exp(_logits(texts, tagger)[0] + bias)
        needed.append(np.quantile(np.log(weights[:, 1:].sum(1) / weights[:, 0]), _SHORT_PASS_RATE))
    return msgspec.structs.replace(
        calibration,
        sentence_bias=tuple((bias - bias[0]).round(3).tolist()),
        short_sentence_bias=round(max(float(max(needed)), 0.0), 3),
    )


def _logits(texts: list[str], tagger: Tagger) -> tuple[Floats, list[int]]:
    """The sentence head's logits for the texts that fit one window, and which those are."""
    tagged = tagger.tag_all((number, legible(text.split())[1]) for number, text in enumerate(texts))
    rows = {number: tags.sentence for number, tags in tagged if tags.sentence is not None}
    return np.array(list(rows.values())), list(rows)
