from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.batch import chunks, filter_corpus
from misheard.batch.checkpoint import open_checkpoint
from misheard.batch.cutoff import Cutoff
from misheard.errors import MisheardError
from misheard.formats.tags import spoken_part


def utterances(count):
    """Row `i` has `i * 7 % 10` wrong words of ten."""
    for i in range(count):
        wrong = i * 7 % 10
        yield {"id": i, "text": "wrong " * wrong + f"w{i} " * (10 - wrong), "duration": 360}


def ids(rows):
    return [row["id"] for row in rows]


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.fixture
def corpus(write_rows, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_ROWS", 10)
    return write_rows("in.jsonl", utterances(100))


def test_rows_are_split_at_the_limit_and_stay_in_order(sift, corpus, read_rows):
    summary = sift(corpus, "kept.jsonl", max_wer=0.2, dropped="rest.jsonl")
    scored = [row | {"estimated_wer": row["id"] * 7 % 10 / 10} for row in utterances(100)]
    assert read_rows("kept.jsonl") == [row for row in scored if row["estimated_wer"] <= 0.2]
    assert read_rows("rest.jsonl") == [row for row in scored if row["estimated_wer"] > 0.2]
    assert (summary.kept.rows, summary.dropped.rows, summary.worst_kept) == (30, 70, 0.2)
    assert (summary.kept.hours, summary.kept.estimated_wer) == pytest.approx((3, 0.1))
    assert names() == ["in.jsonl", "kept.jsonl", "rest.jsonl"]


def test_the_best_share_is_taken_across_manifests(sift, write_rows, read_rows):
    rows = list(utterances(20))
    parts = [write_rows("a.jsonl", rows[:5]), write_rows("b.jsonl", rows[5:])]
    sift(parts, "kept.jsonl", best=0.25)
    assert ids(read_rows("kept.jsonl")) == [0, 3, 6, 10, 13]


@given(st.lists(st.integers(0, 5)), st.integers(0, 100), st.integers(0, 5))
def test_the_cutoff_agrees_with_sorting(fifths, percent, limit):
    scores = [fifth / 5 for fifth in fifths]
    cutoff = Cutoff(limit / 5, percent / 100)
    cutoff.count(scores)
    cutoff.rows = len(scores)
    cutoff.settle()
    ranked = sorted(range(len(scores)), key=scores.__getitem__)
    expected = {i for i in ranked[: (percent * len(scores) + 50) // 100] if fifths[i] <= limit}
    assert {i for i, score in enumerate(scores) if cutoff.keeps(score)} == expected


@pytest.mark.parametrize("limits", [{}, {"best": 1}, {"best": 0.5}, {"max_wer": 1}])
@pytest.mark.parametrize("text", ["", "  ", None, "...", "Um, uh.", "[noise] <unk>"])
def test_an_empty_utterance_is_never_kept(sift, write_rows, read_rows, text, limits):
    path = write_rows("in.jsonl", [{"text": text, "estimated_wer": 0}, {"text": "wrong"}])
    summary = sift(path, "kept.jsonl", dropped="rest.jsonl", **limits)
    assert read_rows("kept.jsonl") == [{"text": "wrong", "estimated_wer": 1}]
    assert read_rows("rest.jsonl") == [{"text": text, "estimated_wer": 1}]
    assert summary.empty == 1


def test_sound_tags_are_not_judged_as_words():
    assert spoken_part("[noise] so <unk> is 5 < 6 <sil>").split() == "so <unk> is 5 < 6".split()


def test_a_new_threshold_needs_no_scoring(sift, model, corpus, read_rows):
    sift(corpus, "kept.jsonl", max_wer=0.2, dropped="rest.jsonl")
    model.seen.clear()
    summary = sift(["kept.jsonl", "rest.jsonl"], "more.jsonl", max_wer=0.5)
    assert (model.seen, summary.reused) == ([], 100)
    assert sorted(ids(read_rows("more.jsonl"))) == [i for i in range(100) if i * 7 % 10 <= 5]


def test_rescoring_replaces_a_score_and_a_broken_one_is_not_trusted(sift, write_rows, read_rows):
    rows = [{"estimated_wer": old, "text": "fine"} for old in (0.9, None, "x", float("nan"), -1)]
    path = write_rows("in.jsonl", rows)
    sift(path, "old.jsonl")
    sift(path, "new.jsonl", rescore=True)
    assert [row["estimated_wer"] for row in read_rows("old.jsonl")] == [0.9, 0, 0, 0, 0]
    assert Path("new.jsonl").read_text() == '{"estimated_wer": 0.0, "text": "fine"}\n' * 5


def stop_at(call):
    calls = iter(range(call, -1, -1))

    def on_progress(share):
        if not next(calls):
            raise KeyboardInterrupt

    return on_progress


@pytest.mark.parametrize(("call", "saved"), [(3, 40), (14, 100)], ids=["scoring", "writing"])
def test_an_interrupted_run_resumes(sift, model, corpus, call, saved):
    sift(corpus, "whole.jsonl", best=0.45)
    Path("kept.jsonl").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        sift(corpus, "kept.jsonl", best=0.45, on_progress=stop_at(call))
    assert Path("kept.jsonl").read_text() == "earlier"
    model.seen.clear()
    summary = sift(corpus, "kept.jsonl", best=0.45)
    assert (summary.resumed, len(model.seen)) == (saved, 100 - saved)
    assert Path("kept.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()
    assert names() == ["in.jsonl", "kept.jsonl", "whole.jsonl"]


def test_progress_is_not_used_for_another_model_or_other_text(sift, corpus, write_rows, read_rows):
    for change in ({"fast": True}, {}):
        with pytest.raises(KeyboardInterrupt):
            sift(corpus, "kept.jsonl", on_progress=stop_at(14))
        if not change:
            write_rows("in.jsonl", [{"text": "wrong"}, *list(utterances(100))[1:]])
        assert sift(corpus, "kept.jsonl", **change).resumed == (0 if change else 90)
    assert read_rows("kept.jsonl")[0]["estimated_wer"] == 1


def test_a_manifest_that_grows_during_the_run_is_noticed(sift, corpus):
    def append(share):
        if share > 0.97 and corpus.stat().st_size == size:
            with corpus.open("a") as file:
                file.write('{"text": "late", "estimated_wer": 0}\n')

    size = corpus.stat().st_size
    with pytest.raises(MisheardError, match=r"in\.jsonl: changed during the run"):
        sift(corpus, "kept.jsonl", on_progress=append)
    assert not Path("kept.jsonl").exists()


def test_two_runs_cannot_share_an_output(sift, corpus):
    with open_checkpoint(Path("kept.jsonl.progress")):
        with pytest.raises(MisheardError, match="another run"):
            sift(corpus, "kept.jsonl")
        assert Path("kept.jsonl.progress").exists()


def test_a_strangers_file_is_not_taken_for_progress(sift, corpus):
    notes = Path("kept.jsonl.progress")
    notes.write_text("my own notes\n" * 20)
    with pytest.raises(MisheardError, match="remove it"):
        sift(corpus, "kept.jsonl")
    assert notes.read_text() == "my own notes\n" * 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"output": "in.jsonl"}, "also an input"),
        ({"dropped": "./in.jsonl"}, "also an input"),
        ({"dropped": "kept.jsonl"}, "also another output"),
        ({"bad": "kept.jsonl"}, "also another output"),
        ({"dropped": "nowhere/rest.jsonl"}, "no folder nowhere"),
        ({"output": "-"}, "must be a file"),
        ({"output": "kept.parquet"}, "the output is JSON Lines"),
        ({"output": "kept.jsonl.zst"}, "the output is JSON Lines"),
        ({"max_wer": 20}, "share from 0 to 1"),
        ({"best": float("nan")}, "share from 0 to 1"),
        ({"jobs": 0}, "1 or more"),
        ({"field": "txt"}, r"no field 'txt' \(the fields are: id, text, duration\)"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(sift, model, corpus, arguments, message):
    with pytest.raises(MisheardError, match=message):
        sift(corpus, **{"output": "kept.jsonl"} | arguments)
    assert (model.seen, names()) == ([], ["in.jsonl"])


def test_a_manifest_named_twice_is_refused(tmp_path):
    manifest = tmp_path / "twice.jsonl"
    manifest.write_text('{"text": "hello"}\n')
    with pytest.raises(MisheardError, match="more than once"):
        filter_corpus([manifest, manifest], tmp_path / "kept.jsonl")
