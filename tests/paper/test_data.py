import json
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.errors import DataError, ReadError
from misheard.training.corpora import read_documents
from misheard.training.paper import building
from misheard.training.paper.building import Recipe, build
from misheard.training.paper.cleaning import cleaned, sentences
from misheard.training.paper.corrupting import balanced
from misheard.training.paper.dataset import Dataset


def numbered_lines(path, count):
    """Sentences with no word in common, so that each word tells where it came from."""
    lines = (" ".join(f"s{line}w{word}" for word in range(9)) + "." for line in range(count))
    path.write_text("\n".join(lines))
    return path


def contents(dataset):
    return {file.name: file.read_bytes() for file in dataset.folder.iterdir()}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Well, it’s Mr. Smith’s “café”!", "well it's mr. smith's café"),
        ("I've paid $1,000 to the U.S. Treasury.", "i've paid 1,000 to the u.s. treasury"),
        ("Moscow ( Москва ) is big , I hear .", "moscow is big i hear"),
        ("... salt & pepper", "salt and pepper"),
    ],
)
def test_cleaning_keeps_only_the_punctuation_of_abbreviations(written, expected):
    assert cleaned(written) == expected


def test_sentences_end_at_stops_and_line_ends_but_a_lead_in_is_none():
    text = "Dr. Lee came--late. Why?\nShe told them this:\nno stop here"
    found = [cleaned(" ".join(sentence)) for sentence in sentences(text)]
    assert found == ["dr. lee came late", "why", "no stop here"]


@given(st.integers(0, 1000))
def test_word_labels_say_what_was_done(seed):
    texts = [" ".join(f"{s}{'abcdefgh'[w]}" for w in range(8)) for s in range(10)]
    samples = balanced(texts, "x", Random(seed))
    assert Counter(sample.label for sample in samples) == {
        "complete": 10,
        "false-boundary": 4,
        "missing-words": 2,
        "repeated-words": 2,
        "wrong-word": 2,
    }
    for sample in samples:
        words, places = sample.text.split(), [first for first, _ in sample.spans]
        assert sample.faulty == bool(places) == (sample.text not in texts)
        rest = [word for index, word in enumerate(words) if index not in places]
        letters = ["`", *(word[1] for word in words), "i"]
        jumps = [n for n in range(len(words) + 1) if ord(letters[n + 1]) - ord(letters[n]) != 1]
        if sample.label == "repeated-words":
            assert " ".join(rest) in texts
        elif sample.label == "wrong-word":
            original = texts[int(rest[0][0])].split()
            assert places == [n for n in range(8) if words[n] != original[n]]
        else:
            assert places == jumps


def test_no_cut_falls_at_punctuation():
    texts = [f"{n}a {n}b, {n}c, {n}d {n}e, {n}f" for n in range(100)]
    pieces = [s.text for s in balanced(texts, "x", Random(0)) if s.label == "false-boundary"]
    assert {piece[-1] for piece in pieces} == {"a", "d", "f"}
    assert not any("," in piece for piece in pieces)


def test_no_sample_has_more_than_100_words():
    texts = [" ".join(f"{s}w{w}" for w in range(60 + s * 2)) for s in range(21)]
    samples = balanced(texts, "x", Random(0))
    assert max(len(sample.text.split()) for sample in samples) == 100
    assert sum(sample.faulty for sample in samples) == len(samples) / 2 == 21


def test_no_word_of_one_split_reaches_another(tmp_path):
    dataset = build([numbered_lines(tmp_path / "a.txt", 1000)], tmp_path / "out")
    train, dev, test = (
        {word.split("w")[0] for sample in dataset.draw(part) for word in sample.text.split()}
        for part in ("train", "dev", "test")
    )
    assert not train & dev and not train & test and not dev & test
    assert [len(part) / 1000 for part in (train, dev, test)] == pytest.approx(
        [0.8, 0.1, 0.1], abs=0.03
    )


def test_a_rows_split_is_honoured_and_a_twin_stays_in_train(tmp_path):
    rows = [
        {"split": "test", "text": "We said this in both splits. This one is only in test. Bye!"},
        {"split": "train", "text": "We said THIS, in both splits! Hello."},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    dataset = build([tmp_path / "a.jsonl"], tmp_path / "out")
    clean = {p: [s.text for s in dataset.draw(p) if not s.faulty] for p in dataset.card.counts}
    assert clean == {
        "train": ["we said this in both splits"],
        "test": ["this one is only in test"],
        "test-short": ["Bye!"],
    }
    assert dataset.card.left_out == {"duplicate": 1, "too short": 2}


def test_the_seed_decides_the_bytes(corpus, dataset, tmp_path, run):
    # Another process hashes strings another way.
    assert run("data", "build", corpus, "-o", tmp_path).returncode == 0
    assert contents(Dataset.open(tmp_path)) == contents(dataset)
    other = build([corpus], tmp_path, Recipe(seed=1))
    assert contents(other)["train.jsonl"] != contents(dataset)["train.jsonl"]


def test_the_card_counts_what_the_files_hold(dataset):
    lines = (dataset.folder / "train.jsonl").read_text().splitlines()
    found = Counter((row["source"], row["label"]) for row in map(json.loads, lines))
    counts = dataset.card.counts["train"]
    assert found == {(source, label): n for source in counts for label, n in counts[source].items()}
    assert {(file.source, file.documents) for file in dataset.card.files} == {
        (source, 60) for source in ("news", "talks", "wiki", "chat")
    }


def test_a_preset_caps_each_source_and_says_which_fall_short(corpus, tmp_path, monkeypatch):
    quotas = {"news": 30, "talks": 30, "wiki": 30, "chat": 5000}
    monkeypatch.setitem(building.DATA_PRESETS, "standard", quotas)
    card = build([corpus], tmp_path, Recipe("standard")).card
    assert sum(card.sizes(part).get("news", 0) for part in ("train", "dev", "test")) == 60
    (warning,) = card.warnings
    assert "too little" in warning and "from chat, of 5,000" in warning


def test_the_large_preset_tests_on_a_twentieth_that_standard_never_trains_on(tmp_path, run):
    text = numbered_lines(tmp_path / "a.txt", 1000)
    done = run("data", "build", text, "-o", tmp_path / "large", "--preset", "large")
    assert "too little text for the large preset: 1,000 sentences" in done.stderr
    large, standard = Dataset.open(tmp_path / "large"), build([text], tmp_path / "standard")
    ours, theirs = ({s.text for s in d.draw("test") if not s.faulty} for d in (large, standard))
    assert 35 < len(ours) < 65 and ours < theirs
    assert not large.card.sizes("dev")


def test_draws_are_at_the_papers_shares_and_nest(dataset):
    drawn = dataset.draw("test", 110)
    assert Counter(s.source for s in drawn) == {"news": 30, "talks": 30, "wiki": 30, "chat": 20}
    assert all(sample in drawn for sample in dataset.draw("test", 23))


def test_other_files_are_never_overwritten(corpus, tmp_path):
    (tmp_path / "train.jsonl").write_text("mine")
    with pytest.raises(DataError, match="holds other files"):
        build([corpus], tmp_path)
    assert (tmp_path / "train.jsonl").read_text() == "mine"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('{"text": "Too short."}', "too little text"),
        ('{"text": "Fine."}\n{"words": "x"}', "line 2: .*`text`"),
        ('{"text": "Fine.", "split": "validation"}', "line 1: .*split"),
    ],
)
def test_bad_text_leaves_an_earlier_dataset_as_it_was(rows, message, tmp_path):
    earlier = build([numbered_lines(tmp_path / "a.txt", 20)], tmp_path / "out")
    before = contents(earlier)
    (tmp_path / "bad.jsonl").write_text(rows)
    with pytest.raises(DataError, match=message):
        build([tmp_path / "bad.jsonl"], earlier.folder)
    assert contents(earlier) == before


def test_a_dataset_inside_the_text_folder_is_not_read_as_text(tmp_path):
    numbered_lines(tmp_path / "a.txt", 20)
    first = contents(build([tmp_path], tmp_path / "out"))
    assert contents(build([tmp_path], tmp_path / "out")) == first


def test_a_cut_file_is_refused(tmp_path):
    dataset = build([numbered_lines(tmp_path / "a.txt", 20)], tmp_path / "out")
    path = dataset.folder / "train.jsonl"
    path.write_text(path.read_text().splitlines()[0])
    with pytest.raises(DataError, match="fewer samples"):
        dataset.draw("train")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_it_was_saved(encoding, tmp_path):
    lines = ["It’s £5 at the café.", "Fine."]
    (tmp_path / "a.txt").write_bytes("\r\n".join(lines).encode(encoding))
    assert [row.text.strip() for row in read_documents(tmp_path / "a.txt")] == lines


@pytest.mark.parametrize("plain", [0, 199_998, 199_999, 300_000])
def test_utf8_is_read_however_late_its_first_accent_comes(plain, tmp_path):
    text = ("word " * 60_000)[:plain] + "’é"
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert next(read_documents(tmp_path / "a.txt")).text == text


def test_a_file_that_is_not_text_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(Random(0).randbytes(2000))
    with pytest.raises(ReadError, match="not a text file"):
        next(read_documents(tmp_path / "a.txt"))


def test_a_stray_byte_does_not_garble_utf8(tmp_path):
    (tmp_path / "a.txt").write_bytes("It’s £5 at the café.".encode() + b" Na\xefve, I know.")
    with pytest.raises(DataError, match="not all in one encoding"):
        next(read_documents(tmp_path / "a.txt"))
