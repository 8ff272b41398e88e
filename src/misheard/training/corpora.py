"""Read training data: clean text, recogniser output with references, and verbatim dialogue."""

import bz2
import csv
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, TypeVar

import msgspec

from misheard import formats
from misheard.errors import DataError
from misheard.formats.files import MAX_BYTES, codec_of
from misheard.wrapping import paragraphs

Split = Literal["train", "dev", "test"]

_OPENERS: dict[str, Callable[..., IO[Any] | gzip.GzipFile]] = {
    ".xz": lzma.open,
    ".gz": gzip.open,
    ".bz2": bz2.open,
}
_TABLES = {".csv", ".tsv"}
_KINDS_OF_ROW = (
    "Each line is one row, with `hypothesis` and `reference`, or `text`, or `turns`; "
    "its `split`, if any, is train, dev or test"
)
_OPENING_BYTES = 200_000
_TAG = re.compile(r"\[[^\]]*\]|<[^>]*>|\{[^}]*\}")


class Row(msgspec.Struct, kw_only=True):
    """One line of a data file. Rows of one `group` come from the same recording or speaker."""

    id: str | int = ""
    group: str | int = ""
    split: Split | None = None

    @property
    def family(self) -> str:
        return str(self.group or self.id)

    @property
    def part(self) -> Split:
        """The row's own split, or else one at 8:1:1 that keeps its family together."""
        parts: dict[int, Split] = {0: "dev", 1: "test"}
        return self.split or parts.get(zlib.crc32(self.family.encode()) % 10, "train")

    @property
    def is_reserved(self) -> bool:
        """Whether this `train` row is kept from the network, to calibrate and measure it on."""
        # The meetings of one AMI series ("IS1003a" to "d") share their speakers.
        series = re.sub(r"(?<=^[A-Z]{2}\d{4})[a-z]$", "", self.family)
        return self.part == "train" and zlib.adler32(series.encode()) % 10 == 5

    @property
    def trains_network(self) -> bool:
        return self.part == "train" and not self.is_reserved


class Document(Row):
    """Clean text, one paragraph or turn a line."""

    text: str


class TimedWord(msgspec.Struct):
    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None


class Pair(Row):
    """A recogniser's output and what was really said."""

    hypothesis: str
    reference: str
    words: list[TimedWord] = []


class Turn(msgspec.Struct):
    text: str
    speaker: str = ""
    reparanda: list[tuple[int, int]] = []


class Dialogue(Row):
    """A human transcript that keeps filled pauses and repeats."""

    turns: list[Turn]


R = TypeVar("R", bound=Row)


class _AnyRow(Row):
    hypothesis: object = None
    reference: object = None
    turns: object = None
    pred_text: object = None


class Sources(NamedTuple):
    """Files or folders of each kind of data."""

    text: Sequence[Path] = ()
    pairs: Sequence[Path] = ()
    verbatim: Sequence[Path] = ()

    @classmethod
    def sort(cls, paths: Iterable[Path]) -> "Sources":
        """Tell the kind of each file by its first row."""
        text, pairs, verbatim = [], [], []
        for file in data_files(paths):
            row = next(read_rows(file, _AnyRow), None) if _has_rows(file) else None
            if row and row.pred_text is not None and row.hypothesis is None:
                raise DataError(
                    f"{file}: rename `pred_text` to `hypothesis`, `text` to `reference`"
                )
            if row and (row.hypothesis is not None or row.reference is not None):
                pairs.append(file)
            elif row and row.turns is not None:
                verbatim.append(file)
            else:
                text.append(file)
        return cls(text, pairs, verbatim)


def data_files(paths: Iterable[Path]) -> list[Path]:
    """The given files, and every file in the given folders."""
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise DataError(f"{path}: no such file or folder")
        files += sorted(p for p in path.rglob("[!.]*") if p.is_file()) if path.is_dir() else [path]
    return files


def corpus_files(paths: Iterable[Path]) -> list[list[Path]]:
    """The data files, grouped by folder: the files of one folder make one corpus."""
    folders: dict[Path, list[Path]] = {}
    for file in data_files(paths):
        folders.setdefault(file.parent, []).append(file)
    return list(folders.values())


def read_rows(path: Path, kind: type[R]) -> Iterator[R]:
    """The rows of a JSON Lines file or of a table, which may be compressed."""
    decoder = msgspec.json.Decoder(kind)
    records = _cells(path) if _suffixes(path) & _TABLES else enumerate(_lines(path), 1)
    for number, record in records:
        try:
            if not isinstance(record, str):
                row = msgspec.convert(record, kind)
            elif record.strip():
                row = decoder.decode(record)
            else:
                continue
        except msgspec.DecodeError as error:
            raise DataError(f"{path}, line {number}: {error}. {_KINDS_OF_ROW}") from None
        row.id = row.id or f"{path.name}:{number}"
        yield row


def read_documents(path: Path) -> Iterator[Document]:
    """The rows of a data file, the turns of subtitles, or the paragraphs of plain text."""
    if _has_rows(path):
        return read_rows(path, Document)
    texts = _turns(path) if _suffixes(path) & {".srt", ".vtt"} else paragraphs(_lines(path))
    # The words alone name a document, so that its split does not hang on the file's layout.
    return (Document(id=zlib.crc32(" ".join(t.split()).encode()), text=t) for t in texts)


def speech(text: str) -> list[str]:
    """The words of a text, without tags such as [noise]."""
    return _TAG.sub(" ", text).split()


def _has_rows(path: Path) -> bool:
    return bool({".jsonl", ".json", ".ndjson", *_TABLES} & _suffixes(path))


def _cells(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of a table, by the names in its first line."""
    lines = _lines(path)
    header = next(lines, "").lower()
    delimiter = "\t" if ".tsv" in _suffixes(path) else max(",;\t", key=header.count)
    # A whole recording may stand in one cell.
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader(
        chain([header], lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        names = [name.strip() for name in next(reader)]
        for cells in (cells for cells in reader if "".join(cells).strip()):
            if len(cells) != len(names):
                raise csv.Error(f"{len(cells)} cells under {len(names)} names")
            row = dict(zip(names, cells, strict=True))
            yield reader.line_num, {k: v for k, v in row.items() if v or k != "split"}
    except csv.Error as error:
        raise DataError(f"{path}, line {reader.line_num}: {error}") from None


def _suffixes(path: Path) -> set[str]:
    return {suffix.lower() for suffix in path.suffixes}


def _turns(path: Path) -> Iterator[str]:
    """A cue cuts across sentences, as a wrapped line does."""
    for _, turn in groupby(formats.read(path).words, lambda word: word.speaker):
        yield " ".join(word.text for word in turn)


def _lines(path: Path) -> Iterator[str]:
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as file:
            # A corpus may not fit in memory, so its opening has to tell its encoding.
            # That must not end in half a character, which would look like Windows-1252.
            opening = file.read(_OPENING_BYTES).rstrip(bytes(range(128, 256)))
        with opener(path, "rt", encoding=codec_of(opening, str(path))) as lines:
            yield from (str(line).removeprefix("\ufeff") for line in lines)
    except UnicodeError:
        raise DataError(f"{path}: not all in one encoding; save it as UTF-8") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"{path}: {error}") from None
