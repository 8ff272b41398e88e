"""One run of `misheard check`: its files in turn, their problems, and the exit status."""

import codecs
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import cast

from misheard import formats
from misheard.checker import Checker
from misheard.cli.console import FAILED, FOUND, Bar, complain, progress
from misheard.cli.parts import Parts
from misheard.errors import MisheardError
from misheard.report import Report
from misheard.tagger.runtime import OnWords
from misheard.transcript import Transcript

_STANDARD_INPUT = Path("-")
_STANDARD_INPUT_NAME = "<stdin>"
_MAX_LIVE_LINE_BYTES = 10_000_000


class CheckRun:
    """A file that cannot be checked gets one line on standard error, and the run goes on."""

    def __init__(
        self,
        checker: Checker,
        paths: list[Path],
        format: str | None,
        sentences: bool,
        against: Path | None,
    ) -> None:
        self.status = 0
        self.failures: list[str] = []
        self.is_live = sentences and _STANDARD_INPUT in paths
        if self.is_live and len(paths) > 1:
            raise MisheardError("with --sentences, give either - or files")
        if format is not None and format not in formats.FORMATS:
            raise MisheardError(f"--from is one of {', '.join(formats.FORMATS)}; not '{format}'")
        self._checker, self._format, self._sentences = checker, format, sentences
        self._files = [file for path in paths for file in self._find(path)]
        self._others = Parts(against, formats.read_all(against)) if against else None
        if against and (sentences or len(self._files) > 1):
            raise MisheardError("--against goes with one file, and without --sentences")
        self._bytes_in_all = sum(map(_size, self._files))
        self._bytes_read = self._words_read = self._words_done = 0

    def reports(self) -> Iterator[Report]:
        with progress("Checking") as bar:
            for report in self._live() if self.is_live else self._stored(bar):
                self.status = max(self.status, FOUND if report.findings else 0)
                if sys.stdout.isatty():
                    bar.hide()
                yield report

    def _live(self) -> Iterator[Report]:
        for number, line in enumerate(_live_lines(), 1):
            try:
                text = formats.decode(line, f"{_STANDARD_INPUT_NAME}:{number}")
                transcript = formats.from_text(
                    text, _STANDARD_INPUT_NAME, "text", lines=True, first_line=number
                )
                yield self._checker.check(transcript, sentences=True)
            except MisheardError as error:
                self._fail(error)

    def _stored(self, bar: Bar) -> Iterable[Report]:
        def advance(words: int) -> None:
            self._words_done += words
            share_read = self._bytes_read / max(self._bytes_in_all, 1)
            bar(share_read * self._words_done / max(self._words_read, 1))

        if self._others:
            return self._against(self._others, advance)
        transcripts = (transcript for file in self._files for transcript in self._read(file))
        return self._checker.check_all(
            transcripts, sentences=self._sentences, on_words=advance, on_error=self._fail
        )

    def _against(self, others: Parts, advance: OnWords) -> Iterator[Report]:
        self._words_read += sum(len(other.words) for other in others.transcripts)
        for file in self._files:
            source = Path(_STANDARD_INPUT_NAME) if file == _STANDARD_INPUT else file
            ours = Parts(source, self._read(file))
            for name, transcript in zip(ours.names, ours.transcripts, strict=True):
                try:
                    other = others.counterpart(ours, name)
                    yield self._checker.check(transcript, against=other, on_words=advance)
                except MisheardError as error:
                    self._fail(error)

    def _find(self, path: Path) -> list[Path]:
        try:
            return [path] if path == _STANDARD_INPUT else list(formats.find_files([path]))
        except MisheardError as error:
            self._fail(error)
            return []

    def _read(self, file: Path) -> list[Transcript]:
        self._bytes_read += _size(file)
        try:
            if file == _STANDARD_INPUT:
                data = formats.read_stream(sys.stdin.buffer, _STANDARD_INPUT_NAME)
                found = formats.parse(data, _STANDARD_INPUT_NAME, self._format)
            else:
                found = formats.read_all(file, self._format, lines=self._sentences)
        except MisheardError as error:
            self._fail(error)
            return []
        self._words_read += sum(len(s.words) for each in found for s in each.segments)
        return found

    def _fail(self, error: MisheardError) -> None:
        complain(str(error))
        self.failures.append(str(error))
        self.status = FAILED


def _live_lines() -> Iterator[bytes]:
    stream = cast(BufferedReader, sys.stdin.buffer)
    if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # In UTF-16 the byte of a line feed is only half of a character.
        text = TextIOWrapper(stream, "utf-16", "replace")
        return iter(lambda: text.readline(_MAX_LIVE_LINE_BYTES).encode(), b"")
    return iter(lambda: stream.readline(_MAX_LIVE_LINE_BYTES), b"")


def _size(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_size + 1
    return 1
