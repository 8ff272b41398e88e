"""Findings of wrong and missing words."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from misheard.evidence.columns import Floats, shifted, sigmoid
from misheard.evidence.context import rival_spellings
from misheard.evidence.fusion import Verdicts
from misheard.evidence.passage import Odds, Passage
from misheard.report import Finding, Kind
from misheard.text.spoken import Verdict
from misheard.text.stakes import stake
from misheard.text.words import restyled

# A word is marked if it is at least this likely to be wrong, as a share of the threshold.
_MARKED_SHARE = 0.6
# Where two transcripts differ over a dose or a "not", even a faint doubt is worth a listen.
_SHARE_FOR_A_DISPUTED_STAKE = 0.15
_MAX_DISPUTED_WORDS = 3
_OUTER_MARKS = re.compile(r"""^(?:["',;:!?()]|\.{2,}|\.(?!\d))+|["'.,;:!?()]{1,9}$""")


def word_findings(
    passage: Passage, verdicts: Verdicts, threshold: float, ruled: Sequence[Finding]
) -> list[Finding]:
    """A finding for each run of words, and each gap, that likely holds or touches an error.

    Words that a rule has already found are left to it.
    """
    chances = sigmoid(verdicts.odds)
    wrong, missing, near = chances.T[[Odds.WRONG, Odds.MISSING, Odds.NEAR]]
    wrong[-1] = 0
    indices = np.array(passage.indices if ruled else [])
    for finding in ruled:
        wrong[slice(*indices.searchsorted(finding.words))] = 0
    needed = _thresholds(passage, verdicts, threshold)
    marked = wrong >= _MARKED_SHARE * needed
    edges = (marked != shifted(marked, -1)).nonzero()[0].tolist()
    scores = np.maximum(near, wrong)
    runs = [
        (first, end, score)
        for first, end in zip(edges[::2], edges[1::2], strict=True)
        if (score := float(scores[first:end].max())) >= needed[first:end].min()
    ]
    gaps = (missing >= needed).nonzero()[0].tolist()
    if not runs and not gaps:
        return []
    explain = _Explainer(passage, verdicts)
    findings = [finding for run in runs for finding in explain.wrong(*run)]
    touched = {gap for first, end, _ in runs for gap in range(first, end + 1)}
    return findings + [
        explain.missing(gap, float(missing[gap])) for gap in gaps if gap not in touched
    ]


def _thresholds(passage: Passage, verdicts: Verdicts, threshold: float) -> Floats:
    """The score that each row needs to be listed."""
    needed = np.full(passage.rows, threshold, np.float32)
    if not (verdicts.alignment and verdicts.other):
        return needed
    for difference in verdicts.alignment.differences:
        ours, theirs = difference.ours, difference.theirs
        words = [*(passage.forms[i] for i in ours), *(verdicts.other.forms[i] for i in theirs)]
        is_short = max(len(ours), len(theirs)) <= _MAX_DISPUTED_WORDS
        if difference.verdict is Verdict.DIFFERENT and is_short and any(map(stake, words)):
            needed[ours.start : max(ours.stop, ours.start + 1)] *= _SHARE_FOR_A_DISPUTED_STAKE
    return needed


class _Explainer:
    """Says what is doubted, and what the other transcript, glossary or document has instead."""

    def __init__(self, passage: Passage, verdicts: Verdicts) -> None:
        self._passage = passage
        self._other = verdicts.other
        self._rivals = rival_spellings(passage)
        self._spellings = dict(zip(passage.keys, passage.forms, strict=True))
        self._misses = {i: m for m in verdicts.near_misses for i in range(m.first, m.end)}
        differences = verdicts.alignment.differences if verdicts.alignment else []
        real = [d for d in differences if d.verdict is Verdict.DIFFERENT]
        self._differences = {index: d for d in real for index in d.ours}
        self._insertions = {d.ours.start: d for d in real if not d.ours}

    def wrong(self, first: int, end: int, score: float) -> Iterator[Finding]:
        misses = sorted({self._misses[i] for i in range(first, end) if i in self._misses})
        for miss in misses:
            term = self._in_place(miss.term, miss.first, miss.end)
            message = f'may be the glossary\'s "{miss.term}"'
            yield self._finding(miss.first, miss.end, score, message, term)
        if misses:
            return
        if self._other and (found := self._other_reading(first, end)):
            yield self._finding(*found[:2], score, *found[2:])
        elif end - first == 1 and (rival := self._rivals.get(self._passage.keys[first])):
            spelling = self._in_place(self._spellings[rival], first, end)
            message = f'may be misheard; elsewhere this has "{_core(self._spellings[rival])}"'
            yield self._finding(first, end, score, message, spelling)
        else:
            yield self._finding(first, end, score, "may be misheard")

    def missing(self, gap: int, score: float) -> Finding:
        words = self._passage.span(gap, gap)
        if difference := self._insertions.get(gap):
            reading = self._theirs(difference.theirs.start, difference.theirs.stop)
            message = f'the other transcript has "{reading}" here'
            return Finding(Kind.MISSING_WORDS, words, score, message, reading)
        return Finding(Kind.MISSING_WORDS, words, score, "words may be missing here")

    def _other_reading(self, first: int, end: int) -> tuple[int, int, str, str | None] | None:
        found = [self._differences[i] for i in range(first, end) if i in self._differences]
        if not found:
            return None
        start, stop = found[0].ours.start, found[-1].ours.stop
        reading = self._theirs(found[0].theirs.start, found[-1].theirs.stop)
        message = (
            f'the other transcript has "{reading}"' if reading else "not in the other transcript"
        )
        # The reading can be offered only for just the words that it stands in place of.
        if stop - start > end - first + 2 or start > first + 1 or stop < end - 1:
            return first, end, message, None
        return start, stop, message, self._in_place(reading, start, stop) if reading else ""

    def _theirs(self, first: int, end: int) -> str:
        return _core(" ".join(self._other.forms[first:end])) if self._other else ""

    def _in_place(self, text: str, first: int, end: int) -> str:
        start, stop = self._passage.span(first, end)
        return restyled(_core(text), [word.text for word in self._passage.words[start:stop]])

    def _finding(
        self, first: int, end: int, score: float, message: str, suggestion: str | None = None
    ) -> Finding:
        return Finding(Kind.WRONG_WORD, self._passage.span(first, end), score, message, suggestion)


def _core(text: str) -> str:
    return _OUTER_MARKS.sub("", text)
