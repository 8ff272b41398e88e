"""From paths and bytes to text, and back."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from misheard.errors import ReadError

MAX_BYTES = 256 << 20
"""The largest file, packed or unpacked. Ten hours of Azure's JSON, the bulkiest, take half."""

_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252".split()
)
# A terminal's colour codes and bells would make a short transcript pass for a binary file.
_WITHOUT_CONTROLS = bytes.maketrans(b"\x01\x02\x03\x04\x07\x08\x1a\x1b", b" " * 8)
# Accents, quotes and dashes in UTF-8. One stray byte among them must not garble them all.
_UTF8_SIGNS = re.compile(rb"[\xc2\xc3][\xa0-\xbf]|\xe2\x80")
_SUFFIXES = frozenset(".txt .srt .vtt .json .jsonl .ctm .csv .tsv .textgrid .docx .sbv".split())
# What the review page saves, which ends up beside the transcripts.
_OWN_FILES = (".edits.json", ".glossary.txt")
_PACKED_SUFFIXES = frozenset({".gz", ".bz2", ".xz"})


def too_many(source: str, limit: int, things: str) -> ReadError:
    return ReadError(f"{source}: more than the limit of {limit:,} {things}; split it into parts")


def too_large(source: str) -> ReadError:
    return too_many(source, MAX_BYTES >> 20, "MB")


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, unless there are too many."""
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise too_large(os.fspath(path))
            return read_stream(file, os.fspath(path))
    except OSError as error:
        raise ReadError(f"{os.fspath(path)}: {error.strerror or error}") from None


def read_stream(stream: IO[bytes], source: str, allowance: int = MAX_BYTES) -> bytes:
    """The rest of a stream's bytes, unless there are too many. A pipe does not say its size."""
    chunks = []
    while chunk := stream.read(1 << 16):
        chunks.append(chunk)
        allowance -= len(chunk)
        if allowance < 0:
            raise too_large(source)
    return b"".join(chunks)


def codec_of(data: bytes, source: str) -> str:
    """The codec of a text or of its opening. It leaves a byte-order mark in the text."""
    import chardet

    found = chardet.detect(
        data.translate(_WITHOUT_CONTROLS),
        include_encodings=_ENCODINGS,
        max_bytes=len(data) + 1,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise ReadError(f"{source}: not a text file")
    order = "-le" if data.startswith(codecs.BOM_LE) else "-be"
    exact = {
        "ascii": "utf-8",
        "utf-8-sig": "utf-8",
        "utf-16": found + order,
        "utf-32": found + order,
    }
    return "utf-8" if found == "cp1252" and _UTF8_SIGNS.search(data) else exact.get(found, found)


def decode_exactly(data: bytes, source: str) -> tuple[str, str]:
    """The text, with its byte-order mark if it has one, and the codec that writes it back."""
    codec = codec_of(data, source)
    try:
        return data.decode(codec), codec
    except UnicodeDecodeError as error:
        problem = f"byte {error.start} is not {codec}; save the file as UTF-8"
        raise ReadError(f"{source}: {problem}") from None


def decode(data: bytes, source: str = "<bytes>") -> str:
    """The text of UTF-8, UTF-16, UTF-32 or Windows-1252 bytes. Line endings stay as they are."""
    return decode_exactly(data, source)[0].removeprefix("\ufeff")


def is_transcript_name(name: str) -> bool:
    """Whether a file that is met in a folder or an archive is to be read."""
    path = Path(name.lower())
    if path.suffix in _PACKED_SUFFIXES:
        path = path.with_suffix("")
    # Word keeps a lock file, "~$name.docx", beside an open document.
    hidden = path.name.startswith((".", "~$")) or path.name.endswith(_OWN_FILES)
    return not hidden and (path.suffix in _SUFFIXES or path.name == "text")


def find_files(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Path]:
    """Each path, with a folder replaced by the transcripts under it, in the order of their names.

    In a folder, hidden files and those with other extensions, such as recordings, are passed over.
    """
    for path in map(Path, paths):
        if not path.is_dir():
            yield path
            continue
        found = list(_files_under(path))
        if not found:
            raise ReadError(f"{path}: no transcripts in this folder")
        yield from found


def _files_under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise ReadError(f"{error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if is_transcript_name(name))
