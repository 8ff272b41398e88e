"""Count how often each word and pair of words was wrong, for a model's history."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from misheard.evidence.columns import Floats
from misheard.evidence.history import ENTRY, WHOLE, History, phrases
from misheard.tagger.heads import Head
from misheard.text.words import bare
from misheard.training.corpora import corpus_files
from misheard.training.labelled import UNKNOWN, labelled_outputs

# Rarer phrases tell little, and would make the table ten times as large.
_LEAST_SEEN = 2.5

Tally = tuple[NDArray[np.uint32], Floats]


def tally_history(
    inherited: History, pairs: Sequence[Path], left_out: Collection[tuple[Path, str]]
) -> bytes:
    """The inherited table with the rows of `pairs` added, but for the recordings `left_out`."""
    total = inherited.phrases, inherited.counts[:-1]
    for files in corpus_files(pairs):
        total = _summed([total, *_tallies(files, left_out)])
    kept, counts = (part[total[1][:, 0] >= _LEAST_SEEN] for part in total)
    entries = np.empty(len(kept), ENTRY)
    entries["phrase"] = kept
    entries["seen"] = counts[:, 0].clip(max=np.finfo(np.float16).max)
    entries["wrong"] = np.rint(WHOLE * counts[:, 1:] / counts[:, :1])
    return entries.tobytes()


def _tallies(files: list[Path], left_out: Collection[tuple[Path, str]]) -> Iterator[Tally]:
    outputs = [
        (output.recording, output.text)
        for output in labelled_outputs(files)
        if not output.is_hopeless and (files[0].parent, output.recording) not in left_out
    ]
    versions = Counter(recording for recording, _ in outputs)
    for recording, text in outputs:
        wrong = text.labels[:-1, Head.WRONG]
        edged = np.pad(wrong, 1)
        first, last = np.concatenate([wrong, edged[:-1]]), np.concatenate([wrong, edged[1:]])
        known = (first != UNKNOWN) & (last != UNKNOWN)
        counts = np.column_stack([known, first, last])[known].astype(np.float32)
        # Each further recogniser of the same speech adds less.
        yield phrases(list(map(bare, text.words)))[known], counts * versions[recording] ** -0.5


def _summed(tallies: list[Tally]) -> Tally:
    every, counts = (np.concatenate(part) for part in zip(*tallies, strict=True))
    distinct, places = np.unique(every, return_inverse=True)
    sums = [np.bincount(places, column) for column in counts.T]
    return distinct, np.column_stack(sums).astype(np.float32)
