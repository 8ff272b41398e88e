"""JSON Lines, of which NeMo's manifests are one kind."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from misheard.batch.manifests.base import (
    SCORE_FIELD,
    Create,
    Manifest,
    Row,
    Write,
    choose_field,
    measurement,
)
from misheard.batch.manifests.lines import read_lines, write_lines
from misheard.batch.manifests.splice import with_value

Record = dict[str, Any]


class BadRowError(Exception):
    """A line is not an utterance."""


class JsonLines(Manifest):
    """One object a line. The field is chosen once, so that no row is scored by another text."""

    kind = "JSON Lines"
    field: str
    score_keys: Sequence[str] = (SCORE_FIELD,)

    def __init__(self, path: Path, field: str | None, sample: Sequence[Record]) -> None:
        self.path = path
        self.field = self._choose_field(field, sample)

    def rows(self, *, to_write: bool = False) -> Iterator[Row]:
        for row in read_lines(self.path):
            if row.problem is None:
                try:
                    record = parse(row.data)
                    row.text, row.seconds = self._text(record), self._seconds(record)
                    row.score = self._score(record)
                except BadRowError as error:
                    row.problem = str(error)
            yield row

    @contextmanager
    def writer(self, path: Path, create: Create) -> Iterator[Write]:
        with write_lines(path, create) as write_line:

            def write(row: Row, score: float) -> None:
                line = row.data
                if score != row.score:
                    line = with_value(line, self.score_keys, repr(score))
                write_line(line)

            yield write

    def _choose_field(self, wanted: str | None, sample: Sequence[Record]) -> str:
        return choose_field(self.path, wanted, field_names(sample))

    def _text(self, record: Record) -> str:
        try:
            return as_text(look_up(record, self.field), self.field)
        except KeyError:
            raise BadRowError(f"no field '{self.field}'") from None

    def _seconds(self, record: Record) -> float | None:
        return measurement(record.get("duration"))

    def _score(self, record: Record) -> float | None:
        return measurement(record.get(SCORE_FIELD))


def parse(line: str) -> Record:
    """The object on a line. NaN and Infinity pass, since Python programs write them."""
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        raise BadRowError(f"not JSON: {problem} (column {error.pos + 1})") from None
    except (ValueError, RecursionError):
        raise BadRowError("nested too deeply, or holds too long a number") from None
    if not isinstance(record, dict):
        raise BadRowError("not a JSON object")
    return record


def look_up(record: Any, field: str) -> Any:
    """The value of a field, which may be a path such as "result.text". Raises KeyError."""
    if field in record:
        return record[field]
    for key in field.split("."):
        if not isinstance(record, dict):
            raise KeyError(field)
        record = record[key]
    return record


def as_text(value: Any, field: str) -> str:
    """A field's value as an utterance. Null is an empty one."""
    if value is not None and not isinstance(value, str):
        raise BadRowError(f"'{field}' is not text")
    return value or ""


def field_names(records: Sequence[Record], depth: int = 4) -> dict[str, None]:
    """The paths of the fields that any of the records has, outer ones first."""
    names = {key: None for record in records for key in record}
    for key in list(names) if depth else ():
        inner = [record[key] for record in records if isinstance(record.get(key), dict)]
        names |= {f"{key}.{name}": None for name in field_names(inner, depth - 1)}
    return names
