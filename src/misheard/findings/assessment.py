"""Put together the report on one passage."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from misheard import rules
from misheard.evidence.calibration import SHORT_WORDS, Calibration
from misheard.evidence.columns import Floats, around, sigmoid
from misheard.evidence.fusion import Verdicts
from misheard.evidence.passage import Odds, Passage
from misheard.findings.boundaries import boundary_faults, boundary_findings
from misheard.findings.critical import critical_findings, weighed
from misheard.findings.selection import Selection
from misheard.findings.sentences import (
    is_short_and_complete,
    judge_alone,
    label_sentences,
    sentence_edges,
)
from misheard.findings.speakers import speaker_findings
from misheard.findings.stutters import stutter_findings
from misheard.findings.words import word_findings
from misheard.report import Finding, Kind, Report, Sentence
from misheard.tagger.heads import Head
from misheard.text.words import bare

# Doubts below this are too faint to count against a sentence.
_FAINT = 0.03
# With so little context, a rare name looks much like an error.
_SURE_IN_A_SHORT_SENTENCE = 0.93


class Assessment:
    """The model's odds and the rules' findings on one transcript."""

    def __init__(self, passage: Passage, verdicts: Verdicts) -> None:
        self._passage = passage
        self._verdicts = verdicts
        self._chances = sigmoid(verdicts.odds)
        self._ruled = rules.find(passage.transcript)
        self._risks = self._for_all_words(self._chances[:-1, Odds.WRONG])
        if self._ruled:
            is_legible = self._for_all_words(np.ones(len(passage.indices), np.float32))
            for finding in self._ruled:
                words = slice(*finding.words)
                self._risks[words] = self._risks[words].clip(min=finding.score) * is_legible[words]

    @property
    def estimated_wer(self) -> float:
        """The expected errors over the expected length of the reference, at most 1."""
        if not self._passage.forms:
            return 0.0
        wrong = self._chances[:-1, Odds.WRONG].sum()
        errors = np.exp(self._verdicts.odds[:, Odds.ERRORS].clip(max=3)).sum()
        lost, invented = max(errors - wrong, 0), self._risks.sum() - wrong
        length = max(len(self._passage.forms) + lost - invented, 1)
        return round(min(float((errors + invented) / length), 1.0), 4)

    def report(
        self, calibration: Calibration, selection: Selection, model: str, alone: bool
    ) -> Report:
        """The report. With `alone`, the passage is judged as one sentence."""
        passage, odds = self._passage, self._verdicts.odds
        thresholds = selection.thresholds(calibration.thresholds)
        stutters = stutter_findings(passage)
        speakers = [] if alone else list(speaker_findings(passage, calibration))

        findings = [found for found in self._ruled if found.score >= selection.threshold()]
        has_evidence = self._verdicts.other or self._verdicts.near_misses
        passes = not has_evidence and is_short_and_complete(passage, calibration)
        needed = thresholds.words
        if alone and len(passage.forms) <= SHORT_WORDS and not has_evidence:
            needed = max(needed, selection.threshold(_SURE_IN_A_SHORT_SENTENCE))
        if passage.forms and not passes:
            self._add(findings, word_findings(passage, self._verdicts, needed, findings))
        findings += [found for found in speakers if found.score >= thresholds.speaker]
        if alone and passage.tags.sentence is not None:
            logits = calibration.sentence_logits(passage.tags.sentence, len(passage.forms))
            sentence, fault = judge_alone(passage, logits, findings)
            sentences = [sentence]
            findings += [fault] if fault and fault.score >= selection.threshold() else []
        else:
            faults = boundary_faults(passage, odds)
            self._add(findings, list(boundary_findings(passage, faults, thresholds.boundary)))
            suspects = [
                *self._ruled,
                *stutters,
                *speakers,
                *boundary_findings(passage, faults, _FAINT),
            ]
            sentences = self._sentences(suspects, alone, passes)
        if selection.lists(Kind.STUTTER):
            self._add(
                findings, [found for found in stutters if found.score >= selection.threshold()]
            )

        risks = _rounded(self._risks)
        findings = selection.shortlist(weighed(findings, passage))
        if selection.lists(Kind.CRITICAL):
            findings += critical_findings(passage, self._verdicts.terms, risks)
        legible = set(passage.indices)
        return Report(
            transcript=passage.transcript,
            estimated_wer=self.estimated_wer,
            findings=tuple(
                replace(found, score=round(found.score, 4))
                for found in sorted(findings, key=lambda found: found.words)
            ),
            sentences=tuple(replace(s, score=round(s.score, 4)) for s in sentences),
            risks=risks,
            abandoned=_rounded(
                self._for_all_words(sigmoid(passage.tags.words[:-1, Head.ABANDONED]))
            ),
            sentence_ends=_rounded(self._for_all_words(self._chances[1:, Odds.START])),
            fillers=tuple(
                i for i, w in enumerate(passage.words) if i not in legible and bare(w.text)
            ),
            stutters=tuple(found.words for found in stutters),
            model=model,
        )

    def _sentences(self, suspects: list[Finding], alone: bool, passes: bool) -> list[Sentence]:
        passage = self._passage
        wrong, missing = self._chances[:-1, Odds.WRONG], self._chances[:, Odds.MISSING]
        if passage.forms and not passes:
            # Neighbours are mostly wrong together, so only the peaks count as separate chances.
            before, _, after = around(wrong)
            for row in np.flatnonzero(
                (wrong > _FAINT) & (wrong > before) & (wrong >= after)
            ).tolist():
                words = passage.span(row, row + 1)
                suspects.append(Finding(Kind.WRONG_WORD, words, float(wrong[row]), ""))
            for gap in np.flatnonzero(missing > _FAINT).tolist():
                words = passage.span(gap, gap)
                suspects.append(Finding(Kind.MISSING_WORDS, words, float(missing[gap]), ""))
        if alone and passage.transcript.segments:
            return label_sentences([0, len(passage.words)], suspects)
        return label_sentences(sentence_edges(passage, self._verdicts.odds), suspects)

    def _for_all_words(self, values: Floats) -> Floats:
        spread = np.zeros(len(self._passage.words), np.float32)
        spread[self._passage.indices] = values
        return spread

    def _add(self, findings: list[Finding], more: Sequence[Finding]) -> None:
        """Add those of `more` that do not lie wholly inside what is already listed."""
        if findings and more:
            # Even places are gaps, and odd ones words.
            taken = np.zeros(2 * len(self._passage.words) + 1, bool)
            for first, end in (found.words for found in findings):
                taken[2 * first : 2 * end + 1] = True
            more = [f for f in more if not taken[2 * f.words[0] : 2 * f.words[1] + 1].all()]
        findings += more


def _rounded(values: Floats) -> tuple[float, ...]:
    return tuple(values.astype(np.float64).round(5).tolist())
