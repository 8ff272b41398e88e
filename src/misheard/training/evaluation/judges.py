"""The models that can be measured: a checker's, or one of the paper's classifiers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from misheard.checker import Checker
from misheard.extras import require
from misheard.tagger.heads import SENTENCE_LABELS
from misheard.tagger.model import FAST, open_model
from misheard.training.paper.presets import PRESETS, RECORD
from misheard.training.watching import Advance
from misheard.transcript import Transcript

_LINES_AT_ONCE = 250


class CheckerJudge:
    """Judges as `misheard check --sentences` does."""

    names_faults = True

    def __init__(self, checker: Checker) -> None:
        self.checker = checker

    def guesses(self, texts: Sequence[str], advance: Advance) -> NDArray[np.int64]:
        """The index of each text's label."""
        labels: list[int] = []
        for first in range(0, len(texts), _LINES_AT_ONCE):
            lines = Transcript.from_lines("\n".join(texts[first : first + _LINES_AT_ONCE]))
            report = self.checker.check(lines, sentences=True)
            labels += [SENTENCE_LABELS.index(sentence.label) for sentence in report.sentences]
            advance(len(labels) / len(texts))
        return np.array(labels)


class PresetJudge:
    """Judges with a folder from `misheard train --preset`."""

    def __init__(self, folder: Path) -> None:
        require("train")
        from misheard.training.paper.models import Model

        self._model = Model(folder)
        preset = PRESETS.get(self._model.record.preset)
        self.names_faults = preset is not None and preset.classes == len(SENTENCE_LABELS)

    def guesses(self, texts: Sequence[str], advance: Advance) -> NDArray[np.int64]:
        """The index of each text's class."""
        guesses: NDArray[np.int64] = self._model.predict(texts, advance).argmax(1)
        return guesses


Judge = CheckerJudge | PresetJudge


def load_judge(model: Path | None, threads: int | None = None) -> Judge:
    """The model in a folder, of whichever kind it is, or else the shipped one."""
    if model is not None and (model / RECORD).exists():
        return PresetJudge(model)
    return CheckerJudge(Checker(model, threads=threads))


def is_small(model: Path) -> bool:
    """Whether the model grew from the shipped small one, which is then its fair baseline."""
    return not (model / RECORD).exists() and open_model(model).base == open_model(FAST).base
