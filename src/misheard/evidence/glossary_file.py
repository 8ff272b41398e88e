"""The terms in a glossary's file, however its owner laid them out."""

import os
import re
from pathlib import Path

from misheard.errors import ReadError
from misheard.evidence.glossary import MAX_TERM_WORDS
from misheard.formats import decode

_MAX_BYTES = 20_000_000
# A slash parts two names, but not "mg/dL" or "HIV/AIDS".
_SEPARATORS = re.compile(r"[\t;|()\[\]{}]|,(?!\d)|\s/\s|(?<=\w{4})/(?=\w{4})")
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)]\s|[•*-])")
_DEFINITION = re.compile(r"(?::|\s[-–—=])\s.*")


def read_terms(path: str | os.PathLike[str]) -> list[str]:
    """Terms on lines of their own, or between commas. Comments and definitions are skipped."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise ReadError(f"{path}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise ReadError(f"{path}: a glossary may have {_MAX_BYTES // 10**6} MB at most")
    terms = []
    for number, line in enumerate(decode(data, os.fspath(path)).splitlines(), 1):
        entry = "" if line.lstrip()[:1] == "#" else _DEFINITION.sub("", _LIST_MARK.sub("", line))
        cells = [cell.strip(' "“”') for cell in _SEPARATORS.split(entry)]
        if len(cells[0].split()) > MAX_TERM_WORDS:
            raise ReadError(f"{path}, line {number}: too long for a term: give one term a line")
        # After a term, a long cell is a note on it.
        terms += [cell for cell in cells if 0 < len(cell.split()) <= MAX_TERM_WORDS]
    return terms
