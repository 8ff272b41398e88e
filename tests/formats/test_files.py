import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from misheard import formats
from misheard.errors import MisheardError, ReadError
from misheard.formats.catalogue import MAX_LINES, MAX_PLAIN_TEXT, MAX_WORDS
from misheard.formats.files import MAX_BYTES
from misheard.formats.tree import MAX_VALUES
from misheard.transcript import Edit


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_compressed_files_are_read_and_written_back(library):
    data = library.compress(b"one two\n")
    assert library.decompress(formats.rewrite(data, "f", [[Edit((1, 2), "2")]])) == b"one 2\n"
    with pytest.raises(ReadError, match="f: cannot be unpacked"):
        formats.parse(data[:-6], "f")


def test_an_archive_holds_a_transcript_for_each_file():
    data = zipped({"a.txt": "one", "a.wav": b"\0\0", "b/c.txt.gz": gzip.compress(b"two")})
    assert [each.name for each in formats.parse(data, "f")] == ["f/a.txt", "f/b/c.txt.gz"]
    archive = zipfile.ZipFile(io.BytesIO(formats.rewrite(data, "f", [[], [Edit((0, 1), "2")]])))
    assert [archive.read("a.txt"), archive.read("a.wav")] == [b"one", b"\0\0"]
    assert gzip.decompress(archive.read("b/c.txt.gz")) == b"2"


def test_folders_give_their_transcripts_in_order(tmp_path):
    names = ["a.SRT", "b.json.gz", "data/text", "b.wav", ".git/x.txt", "~$a.docx", "a.1.edits.json"]
    for path in (tmp_path / name for name in names):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    found = formats.find_files([tmp_path, tmp_path / "b.wav"])
    assert [path.relative_to(tmp_path).as_posix() for path in found] == names[:4]
    (tmp_path / "empty").mkdir()
    with pytest.raises(ReadError, match="no transcripts"):
        list(formats.find_files([tmp_path / "empty"]))


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b" \r\n", b"WEBVTT\n", b"start,end,text\n"])
def test_an_empty_file_is_an_empty_transcript(data):
    assert [transcript.words for transcript in formats.parse(data, "f")] == [[]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0" + bytes(range(256)), "not a text file"),
        (b'<?xml version="1.0"?><tt><p>Hello</p></tt>', "XML is not read"),
        (rb"{\rtf1\ansi Hello}", "RTF is not read"),
        (zipped({"xl/workbook.xml": ""}), "neither a Word document nor"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "more than 3 times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_kinds_of_file_are_refused(data, message):
    with pytest.raises(ReadError, match=message):
        formats.parse(data, "f")


def test_mistaken_calls_get_a_message(tmp_path):
    with pytest.raises(ReadError, match="missing"):
        formats.read(tmp_path / "missing")
    with pytest.raises(ReadError, match="holds 2 recordings"):
        formats.from_text("utt-001 a\nutt-002 b\n")
    with pytest.raises(ReadError, match="unknown format 'ass'"):
        formats.from_text("a", format="ass")


def test_a_format_can_be_named():
    assert len(formats.from_text("ann hello").words) == 2
    assert len(formats.from_text("ann hello", format="kaldi").words) == 1


def test_control_codes_do_not_make_text_binary():
    assert formats.decode(b"hi \x1b[31mred\x07") == "hi \x1b[31mred\x07"


def test_an_accent_far_into_a_file_settles_its_encoding():
    text = "plain " * 50_000 + "£5 café"
    assert formats.decode(text.encode()) == formats.decode(text.encode("cp1252")) == text


def test_a_stray_byte_in_utf8_is_refused_and_garbles_nothing():
    with pytest.raises(ReadError, match="byte 12 is not utf-8"):
        formats.decode("The café it".encode() + b"\x92s open")


def test_a_letter_that_the_encoding_lacks_is_refused():
    with pytest.raises(MisheardError, match="'ł' cannot be written"):
        formats.rewrite("£5 café".encode("cp1252"), "f", [[Edit((0, 1), "złoty")]])


def test_size_is_limited_packed_or_not(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ReadError, match="limit of 256 MB"):
        formats.read(tmp_path / "big")
    with pytest.raises(ReadError, match="unpacked: more than the limit of 256 MB"):
        formats.parse(gzip.compress(bytes(1 << 20)) * 10_000, "f")


@pytest.mark.parametrize(
    ("opening", "unit", "limit", "things"),
    [
        ("", "a\n", MAX_LINES, "lines"),
        ("", "a", MAX_PLAIN_TEXT, "characters"),
        ("", "a ", MAX_WORDS, "words"),
        ('{"a": [', "0,", MAX_VALUES, "JSON values"),
    ],
)
def test_what_would_fill_the_memory_is_limited(opening, unit, limit, things):
    with pytest.raises(ReadError, match=f"limit of {limit:,} {things}"):
        formats.from_text(opening + unit * (limit + 1))
