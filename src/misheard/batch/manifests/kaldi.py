"""Kaldi's `text`: an utterance's id, then its words.

It has no room for a score, so scores go into a table of their own beside it, as Kaldi keeps
everything else that it knows about an utterance.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from misheard.batch.manifests.base import SCORE_FIELD, Create, Manifest, Row, Write, measurement
from misheard.batch.manifests.lines import read_lines, write_lines


class KaldiText(Manifest):
    kind = "Kaldi text"

    def __init__(self, path: Path) -> None:
        self.path = path

    def rows(self, *, to_write: bool = False) -> Iterator[Row]:
        durations, segments, scores = map(_Table, self.files()[1:])
        for row in read_lines(self.path):
            if row.problem is None:
                key, row.text = _split(row.data)
                row.score = measurement(scores.get(key))
                row.seconds = measurement(durations.get(key)) or _length(segments.get(key))
            yield row

    @contextmanager
    def writer(self, path: Path, create: Create) -> Iterator[Write]:
        with ExitStack() as stack:
            write_text = stack.enter_context(write_lines(path, create))
            tables = [stack.enter_context(write_lines(p, create)) for p in self.companions(path)]

            def write(row: Row, score: float) -> None:
                write_text(row.data)
                for write_score in tables:
                    write_score(f"{_split(row.data)[0]} {score}")

            yield write

    def files(self) -> Sequence[Path]:
        tables = map(self.path.with_name, ("utt2dur", "segments"))
        return self.path, *tables, *self.companions(self.path)

    def companions(self, path: Path) -> Sequence[Path]:
        is_device = path.exists() and not path.is_file()
        return () if is_device else (path.with_name(f"{path.name}.{SCORE_FIELD}"),)


class _Table:
    """Reads a table in step with the text. Both must be sorted, or else in the same order."""

    def __init__(self, path: Path) -> None:
        self._entries = (_split(row.data) for row in (read_lines(path) if path.is_file() else ()))
        self._next = next(self._entries, None)

    def get(self, key: str) -> str | None:
        while self._next and self._next[0] <= key:
            found, value = self._next
            self._next = next(self._entries, None)
            if found == key:
                return value
        return None


def _split(line: str) -> tuple[str, str]:
    key, *rest = line.strip().split(maxsplit=1)
    return key, "".join(rest)


def _length(segment: str | None) -> float | None:
    """The seconds of "recording start end". An end of -1, the recording's, gives no length."""
    times = [measurement(time) for time in (segment or "").split()[1:3]]
    match times:
        case [float(start), float(end)]:
            return measurement(end - start)
    return None
