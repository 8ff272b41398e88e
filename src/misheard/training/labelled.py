"""Words with a label for each head of the tagger, from references and from punctuation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from string import digits
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from misheard.tagger.encoding import legible
from misheard.tagger.heads import Head
from misheard.text.alignment import Alignment, Difference, align
from misheard.text.sentences import sentence_ends
from misheard.text.spoken import Verdict, compare, spoken_pieces
from misheard.text.words import bare
from misheard.training.corpora import Pair, Turn, read_rows, speech

UNKNOWN = -1
_HOPELESS_WER = 0.4


@dataclass(frozen=True, slots=True)
class Labelled:
    """`labels` has a row for each word and one for the end; each is a probability or UNKNOWN.

    `sentence_opinion` is a teacher's share of the sentence's label, spread over all five.
    """

    words: list[str]
    labels: NDArray[Any]
    sentence_label: int = UNKNOWN
    cut_before: bool = False
    cut_after: bool = False
    sentence_opinion: NDArray[np.float32] | None = None

    @classmethod
    def blank(cls, words: list[str], *known: Head) -> "Labelled":
        """Words with 0 for the `known` heads, and nothing known for the others."""
        labels = np.full((len(words) + 1, len(Head)), UNKNOWN, np.int8)
        labels[:, known] = 0
        labels[-1, : Head.MISSING] = UNKNOWN
        return cls(words, labels)

    def cut(self, first: int, end: int) -> "Labelled":
        """The words `[first, end)`."""
        labels = self.labels[first : end + 1].copy()
        cut_after = end < len(self.words)
        if cut_after:
            labels[-1] = UNKNOWN
        return Labelled(
            self.words[first:end],
            labels,
            cut_before=self.cut_before or first > 0,
            cut_after=self.cut_after or cut_after,
        )

    def without_style(self) -> "Labelled":
        """The same in lower case, without punctuation."""
        return replace(self, words=[bare(word) for word in self.words])


class Output(NamedTuple):
    """A recogniser's labelled words for one recording, and the words that were `said`."""

    recording: str
    text: Labelled
    said: list[str]
    alignment: Alignment

    @property
    def is_hopeless(self) -> bool:
        """Output this bad teaches little, since nearly all of it is wrong."""
        return self.alignment.wer > _HOPELESS_WER and len(self.said) > 40


def labelled_outputs(files: Iterable[Path]) -> Iterator[Output]:
    """The rows that a model may learn from."""
    for pair in (row for file in files for row in read_rows(file, Pair) if row.trains_network):
        heard, said = (legible(speech(text))[1] for text in (pair.hypothesis, pair.reference))
        if heard and said:
            text, alignment = label_output(heard, said)
            yield Output(str(pair.id), text, said, alignment)


def label_output(heard: list[str], said: list[str]) -> tuple[Labelled, Alignment]:
    """Label a recogniser's legible words by the legible words of their reference."""
    alignment = align(heard, said)
    output = Labelled.blank(heard, Head.WRONG, Head.MISSING)
    for difference in alignment.differences:
        span = difference.ours
        if span and _is_clipped_number(heard, said, difference):
            output.labels[span.start : span.stop, Head.WRONG] = UNKNOWN
        elif span:
            output.labels[span.start : span.stop, Head.WRONG] = difference.verdict
        elif difference.verdict is Verdict.DIFFERENT:
            output.labels[span.start, Head.MISSING] = 1
    ends = sentence_ends(said)
    if any(ends):
        for ours, theirs in alignment.partners.items():
            if ours and theirs:
                output.labels[ours, Head.SENTENCE_START] = ends[theirs - 1]
    return output, alignment


def _is_clipped_number(heard: list[str], said: list[str], difference: Difference) -> bool:
    """Earnings-21's references lose the last digit before a stop, so that 2020 reads "202."."""
    number = " ".join(said[difference.theirs.start : difference.theirs.stop])
    if not (number.endswith(".") and number[:-1].isdigit()):
        return False
    ours = spoken_pieces(" ".join(heard[difference.ours.start : difference.ours.stop]))
    return any(compare(ours, [number[:-1] + digit]) is Verdict.SAME for digit in digits)


def label_turns(turns: list[Turn], is_dialogue: bool) -> Labelled:
    """Label a faultless text: where sentences and turns start, and what was abandoned."""
    words: list[str] = []
    abandoned: list[bool] = []
    edges = [0]
    for turn in turns:
        indices, forms = legible(turn.text.split())
        words += forms
        abandoned += [any(a <= index < b for a, b in turn.reparanda) for index in indices]
        edges.append(len(words))
    text = Labelled.blank(words, Head.WRONG, Head.MISSING, Head.SENTENCE_START)
    text.labels[1:, Head.SENTENCE_START] = sentence_ends(words)
    # A turn with no stop may be a heading, a chat line, or a sentence that a listener cut.
    unstopped = [edge for edge in edges if not text.labels[edge, Head.SENTENCE_START]]
    text.labels[unstopped, Head.SENTENCE_START] = UNKNOWN
    if is_dialogue:
        text.labels[1:-1, Head.TURN_START] = 0
        for edge, (before, after) in zip(edges[1:], pairwise(turns), strict=False):
            text.labels[edge, Head.TURN_START] |= before.speaker != after.speaker
    if any(abandoned):
        text.labels[:-1, Head.ABANDONED] = abandoned
    return text
