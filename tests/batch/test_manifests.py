import bz2
import gzip
import json
import lzma
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.batch.manifests import lines
from misheard.batch.manifests.splice import with_value
from misheard.errors import MisheardError


def sift_bytes(sift, data, name="in.jsonl", output="out.jsonl", **options):
    Path(name).write_bytes(data)
    sift(name, output, **options)
    return Path(output).read_bytes()


def test_other_fields_pass_through_byte_for_byte(sift):
    start = '{"z":1.10,"n":NaN, "big":1e400,"s":"\\u00e9\\ud800 é\u2028","text":"so wrong"'.encode()
    assert sift_bytes(sift, start + b" }\r\n") == start + b', "estimated_wer": 0.5 }\r\n'


keys = st.sampled_from(["custom", "estimated_wer", "a", '"custom"', "}"])
values = st.recursive(
    st.none() | st.integers() | keys, lambda inner: st.lists(inner) | st.dictionaries(keys, inner)
)


@given(st.dictionaries(keys, values), st.sampled_from([None, 0, 2]))
def test_splicing_agrees_with_parsing(record, indent):
    spliced = with_value(json.dumps(record, indent=indent), ["custom", "estimated_wer"], "0.5")
    old = record.get("custom")
    record["custom"] = (old if isinstance(old, dict) else {}) | {"estimated_wer": 0.5}
    assert json.dumps(json.loads(spliced)) == json.dumps(record)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "\n\ufeff").encode(),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["bom", "utf-16", "cr", "blank-lines", "no-last-newline", "joined", "misnamed-gzip"],
)
def test_files_as_people_save_them(sift, save):
    written = sift_bytes(sift, save('{"text": "café"}\n{"text": "wrong"}\n')).decode()
    assert written == (
        '{"text": "café", "estimated_wer": 0.0}\n{"text": "wrong", "estimated_wer": 1.0}\n'
    )


@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("xz", lzma), ("bz2", bz2)])
def test_compression_in_and_out(sift, suffix, codec):
    data = codec.compress(b'{"text": "fine"}\n')
    written = sift_bytes(sift, data, f"in.jsonl.{suffix}", f"out.jsonl.{suffix}")
    assert codec.decompress(written) == b'{"text": "fine", "estimated_wer": 0.0}\n'
    with pytest.raises(MisheardError, match="damaged"):
        sift_bytes(sift, data[:-9], f"in.jsonl.{suffix}")


def test_bad_rows_are_set_aside_with_their_reasons(sift, read_rows):
    broken = {
        b'{"text": "cut sho': "not JSON",
        b'{"txt": "a"}': "no field 'text'",
        b'{"text": 5}': "'text' is not text",
        b'{"text": "caf\xe9"}': "not UTF-8",
        b"[1]": "not a JSON object",
        b"[" * 100_000: "nested too deeply",
    }
    Path("in.jsonl").write_bytes(b"\n".join([*broken, b'{"text": "fine"}', b'{"text": ""}']))
    summary = sift("in.jsonl", "out.jsonl")
    assert (summary.kept.rows, summary.dropped.rows, summary.bad, summary.rows) == (1, 1, 6, 8)
    entries = zip(read_rows(summary.bad_file), broken.items(), strict=True)
    for number, (entry, (line, reason)) in enumerate(entries, 1):
        assert (entry["source"], entry["line"]) == ("in.jsonl", number)
        assert entry["row"].encode(errors="surrogateescape") == line
        assert entry["reason"].startswith(reason)

    sift_bytes(sift, b'{"text": "mended"}')
    assert not Path("out.jsonl.bad.jsonl").exists()


def test_nemo_is_judged_by_the_recognisers_text_in_every_row(sift, model, write_rows):
    rows = [{"text": "said"}, {"text": "said", "pred_text": "heard", "duration": 7200}]
    summary = sift(write_rows("in.json", rows), "out.json")
    assert (model.seen, summary.fields) == (["heard"], ("pred_text",))
    assert (summary.bad, summary.kept.hours) == (1, 2)


def test_a_nested_field(sift, model, write_rows):
    sift(write_rows("in.jsonl", [{"text": "a", "asr": {"text": "b"}}]), "out", field="asr.text")
    assert model.seen == ["b"]


def supervision(text, start=0.0, **more):
    row = {"id": "s", "recording_id": "r", "start": start, "duration": 1800.0, "channel": 0}
    return row | ({} if text is None else {"text": text}) | more


def cut(*supervisions):
    row = {"id": "c", "start": 0, "duration": 3600, "channel": 0}
    return row | {"supervisions": list(supervisions), "type": "MonoCut"}


def test_lhotse_supervisions_get_their_score_in_custom(sift, model, write_rows, read_rows):
    rows = [supervision("so wrong"), supervision("a", custom={"asr": "b"}), supervision(None)]
    summary = sift(write_rows("in.jsonl", rows), "out.jsonl")
    assert read_rows("out.jsonl") == [
        supervision("so wrong", custom={"estimated_wer": 0.5}),
        supervision("a", custom={"asr": "b", "estimated_wer": 0}),
    ]
    assert (summary.empty, summary.kept.hours) == (1, 1)
    assert sift("out.jsonl", "again.jsonl").reused == 2
    sift("in.jsonl", "other.jsonl", field="asr")
    assert model.seen == ["so wrong", "a", "b"]


def test_a_cut_is_judged_by_all_its_supervisions(sift, model, write_rows, read_rows):
    tracks = [
        {"cut": cut(supervision("second")), "type": "MonoCut", "offset": 3600.0},
        {"cut": cut(supervision("first", 5)), "type": "MonoCut", "offset": 0.0},
        {"cut": cut(supervision("unheard")), "type": "MonoCut", "offset": 9e9, "mute": True},
        {"cut": {"id": "p", "duration": 1}, "type": "PaddingCut", "offset": 0.0},
    ]
    rows = [
        cut(supervision("wrong", 9), supervision("so", 1)),
        {"id": "m", "tracks": tracks, "type": "MixedCut"},
        cut(),
        cut("nonsense"),
    ]
    summary = sift(write_rows("in.jsonl", rows), "out.jsonl")
    assert model.seen == ["so wrong", "first second"]
    assert read_rows("out.jsonl")[0] == rows[0] | {"custom": {"estimated_wer": 0.5}}
    assert (summary.kept.hours, summary.empty, summary.bad) == (3, 1, 1)


@pytest.mark.parametrize(
    ("name", "table"),
    [("utt2dur", "a 1\nb 3600\nd 1800\n"), ("segments", "b r 5 3605\nc r 0 -1\nd r 0 1800\n")],
)
def test_kaldi_keeps_scores_and_durations_in_tables(sift, model, name, table):
    Path(name).write_text(table)
    Path("text").write_text("b\tALL  FINE\nc SO WRONG\nd FINE\ne\n")
    summary = sift("text", "kept", max_wer=0.1, dropped="rest")
    assert Path("kept").read_text() == "b\tALL  FINE\nd FINE\n"
    assert Path("rest").read_text() == "c SO WRONG\ne\n"
    assert Path("rest.estimated_wer").read_text() == "c 0.5\ne 1.0\n"
    assert (summary.kept.hours, summary.dropped.timed_rows) == (1.5, 0)

    sift(["kept", "rest"], "unsorted", max_wer=0.5)
    assert sift("unsorted", "again").reused == 3
    assert model.seen == ["ALL  FINE", "SO WRONG", "FINE"]
    with pytest.raises(MisheardError, match="also an input"):
        sift("text", "kept", dropped=name)


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("nemo-manifest/pred-text.excerpt.json", "pred_text"),
        ("kaldi-text/mini-librispeech.txt", None),
        ("kaldi-text/texterrors-hyp.txt", None),
    ],
)
def test_real_manifests(sift, shared, name, field):
    path = shared / "data" / "formats" / name
    summary = sift(path, "out")
    assert summary.kept.rows == len(path.read_text().splitlines())
    assert summary.fields == ((field,) if field else ())


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.json", b'[\n  {"text": "a"},\n  {"text": "b"}\n]', "one JSON document"),
        ("a.json", b'[{"text": "a"}]', "one JSON document"),
        ("a", b"{'text': 'a'}", "not JSON Lines"),
        ("a.jsonl", b'{"words": "a"}', "name its field with --field"),
        ("a.csv", b"id,text\n1,hello there", "a manifest is"),
        ("a.txt", b"the cat sat\nthe dog ran\nso it goes", "do not begin with utterance ids"),
        ("a.bin", b"\x00\x01\x02", "NUL"),
        ("a", b"u1 " + b"long " * 50, "line 1: over 200 characters"),
    ],
)
def test_what_is_not_a_manifest_is_refused(sift, monkeypatch, name, data, message):
    monkeypatch.setattr(lines, "MAX_LINE_CHARACTERS", 200)
    with pytest.raises(MisheardError, match=message):
        sift_bytes(sift, data, name, "out")


def test_kinds_are_not_mixed_but_an_empty_file_goes_with_any(sift, write_rows):
    empty = write_rows("empty.jsonl", [])
    cuts = write_rows("cuts.jsonl", [cut(supervision("fine"))])
    assert sift(empty, "out.jsonl").rows == 0
    assert Path("out.jsonl").read_bytes() == b""
    assert sift([empty, cuts], "out.jsonl").kept.rows == 1
    with pytest.raises(MisheardError, match="separate runs"):
        sift([cuts, write_rows("plain.jsonl", [{"text": "a"}])], "out.jsonl")
