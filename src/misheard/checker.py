"""Transcript in, report out."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from misheard import formats, ngram
from misheard.errors import LanguageError, MisheardError
from misheard.evidence.calibration import Calibration
from misheard.evidence.fusion import Fusion
from misheard.evidence.glossary import Glossary
from misheard.evidence.glossary_file import read_terms
from misheard.evidence.passage import Passage, Unread
from misheard.findings.assessment import Assessment
from misheard.findings.joining import join_reports
from misheard.findings.selection import Selection
from misheard.formats.tags import spoken_part
from misheard.report import Report
from misheard.tagger.model import DEFAULT, FAST
from misheard.tagger.runtime import OnWords, Tagger
from misheard.text.language import is_foreign
from misheard.transcript import Transcript

T = TypeVar("T")
FilePath = str | os.PathLike[str]

_ROWS_IN_A_STACK = 1000


@dataclass(slots=True)
class _Job:
    """A transcript on its way through, in parts that are judged apart."""

    transcript: Transcript
    parts: list[Unread]
    error: MisheardError | None = None
    reports: list[Report] = field(default_factory=list)


class Checker:
    """Loads a model once, to check many transcripts. It is safe to share between threads.

    `model` is a folder that `misheard train` wrote, and `fast` picks the small shipped model.
    `glossary` is a file or a list of terms, and `lm` a file of an n-gram model of the field.
    `threads` defaults to the cores that the process may use.
    """

    def __init__(
        self,
        model: FilePath | None = None,
        *,
        fast: bool = False,
        threads: int | None = None,
        glossary: FilePath | Iterable[str] | None = None,
        lm: FilePath | None = None,
        selection: Selection | None = None,
    ) -> None:
        if fast and model is not None:
            raise MisheardError("choose either the fast model or a model of your own, not both")
        if threads is not None and threads < 1:
            raise MisheardError(f"threads must be 1 or more, not {threads}")
        folder = Path(model) if model is not None else FAST if fast else DEFAULT
        self._tagger = Tagger(folder, threads)
        field_model = None if lm is None else ngram.load(lm)
        self._fusion = Fusion(Calibration.of(folder), _glossary(glossary), field_model)
        self._selection = selection or Selection()

    @property
    def model(self) -> str:
        """The model's name, which changes whenever its weights do."""
        return self._tagger.manifest.name

    def check(
        self,
        transcript: object,
        *,
        against: object = None,
        sentences: bool = False,
        on_words: OnWords | None = None,
    ) -> Report:
        """Check a text, a `Transcript`, the file at a `Path`, or what Whisper returned.

        `against` is a second transcript of the same audio. With `sentences`, each line or cue is
        judged alone, as one sentence. `on_words` is called with numbers of words as they are done.
        Raises `LanguageError` if the transcript is plainly not English.
        """
        if not sentences:
            return self.check_with(
                transcript, [self._selection], against=against, on_words=on_words
            )[0]
        if against is not None:
            raise MisheardError(
                "sentences judged alone cannot be checked against another transcript"
            )
        job = self._job(_as_transcript(transcript, sentences), sentences)
        if job.error or len(job.parts) > 1:
            return next(self._reports([job], sentences, on_words, None))
        passage = self._read(job.parts[0], on_words)
        return self._report(Assessment(passage, self._fusion.weigh(passage)), sentences)

    def check_with(
        self,
        transcript: object,
        selections: Iterable[Selection],
        *,
        against: object = None,
        on_words: OnWords | None = None,
    ) -> list[Report]:
        """A report for each selection, from one pass of the model."""
        job = self._job(_as_transcript(transcript), sentences=False)
        if job.error:
            raise job.error
        other = (
            None if against is None else self._read(Unread.of(_as_transcript(against)), on_words)
        )
        passage = self._read(job.parts[0], on_words)
        assessment = Assessment(passage, self._fusion.weigh(passage, other))
        calibration = self._fusion.calibration
        return [assessment.report(calibration, each, self.model, False) for each in selections]

    def check_all(
        self,
        transcripts: Iterable[object],
        *,
        sentences: bool = False,
        on_words: OnWords | None = None,
        on_error: Callable[[MisheardError], object] | None = None,
    ) -> Iterator[Report]:
        """The reports that `check` would give, in order, with every thread kept busy.

        A transcript that is refused goes to `on_error`, if given, and the rest are still checked.
        """
        _refuse_one_text(transcripts)
        jobs = (self._job(_as_transcript(each, sentences), sentences) for each in transcripts)
        return self._reports(jobs, sentences, on_words, on_error)

    def estimate_wer(self, texts: Iterable[str]) -> Iterator[float]:
        """The estimated word error rate of each utterance, in any language, without a report."""
        _refuse_one_text(texts)
        parts = ((None, Unread.of(_as_utterance(text))) for text in texts)
        for _, assessment in self._assess(parts, None):
            yield assessment.estimated_wer

    def _job(self, transcript: Transcript, sentences: bool) -> _Job:
        pieces = (
            [replace(transcript, segments=(s,)) for s in transcript.segments] if sentences else []
        )
        parts = [Unread.of(piece) for piece in pieces or [transcript]]
        if is_foreign([form for part in parts for form in part.forms], self._tagger.count_tokens):
            error = LanguageError(
                f"{transcript.name}: not English, the only language that is checked"
            )
            return _Job(transcript, [Unread.of(Transcript(()))], error)
        return _Job(transcript, parts)

    def _reports(
        self,
        jobs: Iterable[_Job],
        sentences: bool,
        on_words: OnWords | None,
        on_error: Callable[[MisheardError], object] | None,
    ) -> Iterator[Report]:
        parts = ((job, part) for job in jobs for part in job.parts)
        for job, assessment in self._assess(parts, on_words):
            if job.error and not on_error:
                raise job.error
            if job.error and on_error:
                on_error(job.error)
                continue
            job.reports.append(self._report(assessment, sentences))
            if len(job.reports) == len(job.parts):
                yield join_reports(job.transcript, job.reports, self._selection)

    def _assess(
        self, parts: Iterable[tuple[T, Unread]], on_words: OnWords | None
    ) -> Iterator[tuple[T, Assessment]]:
        """Assess each part, in order. The first of each pair is passed through."""
        tagged = self._tagger.tag_all(((pair, pair[1].forms) for pair in parts), on_words)
        for owners, passages in _stacks((owner, part.read(tags)) for (owner, part), tags in tagged):
            assessments = map(Assessment, passages, self._fusion.weigh_all(passages))
            yield from zip(owners, assessments, strict=True)

    def _read(self, part: Unread, on_words: OnWords | None) -> Passage:
        return part.read(self._tagger.tag(part.forms, on_words))

    def _report(self, assessment: Assessment, alone: bool) -> Report:
        return assessment.report(self._fusion.calibration, self._selection, self.model, alone)


def check(transcript: object, *, against: object = None, sentences: bool = False) -> Report:
    """`Checker.check` with the default settings. The model is loaded at the first call."""
    return default_checker().check(transcript, against=against, sentences=sentences)


@cache
def default_checker() -> Checker:
    """The one checker that the package's functions share."""
    return Checker()


def _stacks(pairs: Iterable[tuple[T, Passage]]) -> Iterator[tuple[list[T], list[Passage]]]:
    owners, passages, rows = [], [], 0
    for owner, passage in pairs:
        owners.append(owner)
        passages.append(passage)
        rows += passage.rows
        if rows >= _ROWS_IN_A_STACK:
            yield owners, passages
            owners, passages, rows = [], [], 0
    if passages:
        yield owners, passages


def _as_transcript(given: object, sentences: bool = False) -> Transcript:
    if isinstance(given, Transcript):
        return given
    if isinstance(given, os.PathLike):
        return formats.read(Path(given), lines=sentences)
    if isinstance(given, str):
        return formats.from_text(given, lines=sentences)
    return formats.from_object(given)


def _as_utterance(text: object) -> Transcript:
    if not isinstance(text, str):
        raise MisheardError(f"an utterance must be a string, not {type(text).__name__}")
    return Transcript.from_lines(spoken_part(text))


def _refuse_one_text(many: Iterable[object]) -> None:
    if isinstance(many, str):
        raise MisheardError("give a list of texts: a single one would be taken letter by letter")


def _glossary(given: FilePath | Iterable[str] | None) -> Glossary | None:
    if given is None:
        return None
    return Glossary(read_terms(given) if isinstance(given, str | os.PathLike) else given)
