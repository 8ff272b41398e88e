"""What every kind of manifest has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import Struct

from misheard.errors import ReadError

SCORE_FIELD = "estimated_wer"
# Beside NeMo's `pred_text`, `text` is the reference.
TEXT_FIELDS = ("pred_text", "hypothesis", "text", "transcript", "transcription", "sentence")


class Row(Struct, gc=False):
    """An utterance or, if it has a `problem`, a row that cannot be read as one.

    `data` is whatever its manifest needs to write the row again, and `share_read` is about how
    far into the file it lies.
    """

    number: int
    share_read: float
    data: Any
    text: str = ""
    seconds: float | None = None
    score: float | None = None
    problem: str | None = None


Create = Callable[[Path], BinaryIO]
Write = Callable[[Row, float], None]


class Manifest(ABC):
    """A file of utterances that can be read any number of times, in flat memory."""

    path: Path
    kind: str
    field: str | None = None

    @abstractmethod
    def rows(self, *, to_write: bool = False) -> Iterator[Row]:
        """Every row in order. A format may leave out `data` unless the rows are `to_write`."""

    @abstractmethod
    def writer(self, path: Path, create: Create) -> AbstractContextManager[Write]:
        """A function that writes a row and its score to `path`, in a file opened by `create`."""

    def original(self, row: Row) -> str:
        """A bad row as the file has it."""
        return str(row.data).rstrip("\r\n")

    def check_fits(self, other: "Manifest") -> None:
        """Raise an error unless the rows of `other` can go into one file with these."""
        if other.kind != self.kind:
            raise ReadError(
                f"{other.path} holds {other.kind} and {self.path} holds {self.kind}: "
                "filter them in separate runs"
            )

    def files(self) -> Sequence[Path]:
        """Every file that the rows are read from."""
        return (self.path,)

    def companions(self, path: Path) -> Sequence[Path]:
        """The files that go with a manifest of this kind at `path`."""
        return ()


def choose_field(path: Path, wanted: str | None, present: Collection[str]) -> str:
    """The field to score: the one that is wanted, or else the first of the usual ones."""
    for field in (wanted,) if wanted else TEXT_FIELDS:
        if field in present:
            return field
    names = ", ".join(list(present)[:20]) or "none"
    missing = f"no field '{wanted}'" if wanted else "no text found; name its field with --field"
    raise ReadError(f"{path}: {missing} (the fields are: {names})")


def measurement(value: Any) -> float | None:
    """A duration or a score as a number, or None if it cannot be one."""
    if value is None or isinstance(value, bool):
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number < math.inf else None
