import importlib.util
from random import Random

import pytest

from misheard.text import alignment
from misheard.text.alignment import align
from misheard.training.corpora import Pair, read_rows, speech
from misheard.training.evaluation.pairs import labelled_words


@pytest.mark.parametrize(
    ("heard", "said", "errors"),
    [
        ("OK, um, follow-up.", "okay follow up", 0),
        ("the colour of the centre", "The color of the center.", 0),
        ("I'm gonna pay 25", "I am going to pay twenty five", 0),
        ("take 15 tablets", "take fifty tablets", 1),
        ("up thirty five point one percent", "up 35.1%", 0),
        ("two dollars and forty cents", "$2.40", 0),
        ("a hundred and twenty million dollars", "$120 million", 0),
        ("take 20mg or 5 ml", "take twenty milligrams or five millilitres", 0),
        ("take 20 mg", "take 20 micrograms", 1),
        ("take 2.5 mg", "take 25 mg", 1),
        ("take point five", "take 5", 2),
        ("take .5 mg", "take 5 mg", 1),
        ("take .5 mg", "take 0.50 mg", 0),
        ("take 1-2 tablets", "take 12 tablets", 1),
        ("take 1-2 tablets", "take one to two tablets", 0),
        ("take ½ tablet", "take 1 tablet", 1),
        ("it was -5 today", "it was 5 today", 1),
        ("it was -5 today", "it was minus five today", 0),
        ("it was <5", "it was >5", 1),
        ("5 mm wide", "5 cm wide", 1),
        ("5 mm wide, mm-hmm", "five millimetres wide", 0),
        ("call 555-1234 about COVID-19", "call 555 1234 about covid 19", 0),
        ("were done", "we're done", 1),
        ("it hurts", "it never really hurts", 2),
    ],
)
def test_style_is_no_error(heard, said, errors):
    assert align(heard.split(), said.split()).errors == errors


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("thirty five point one percent", "35.10%"),
        ("two dollars and forty cents", "$2.40"),
        ("July thirty first", "July 31st"),
        ("a hundred and two and a half", "102.5"),
    ],
)
def test_a_spoken_number_is_known_to_be_its_digits(heard, said):
    assert not align(heard.split(), said.split()).differences


def test_long_texts_are_cut_apart_without_changing_the_result(monkeypatch):
    rng = Random(0)
    said = ["".join(rng.choices("bcdfgklmnp", k=5)) for _ in range(3000)]
    heard = [word if rng.random() < 0.9 else "zzz" for word in said[:1000] + said[1300:]]
    exact = align(heard, said)
    monkeypatch.setattr(alignment, "_MAX_PAIRS", 400**2)
    assert align(heard, said) == exact


def test_labels_agree_with_the_yardsticks(shared):
    spec = importlib.util.spec_from_file_location("truth", shared / "tools/truth.py")
    truth = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(truth)
    agree = []
    for pair in read_rows(shared / "data/asr/primock57/groq-whisper-large-v3.jsonl.xz", Pair):
        if pair.split == "dev":
            words = speech(pair.hypothesis)
            theirs = truth.judge(words, pair.reference)[0]
            ours = labelled_words(words, pair.reference).wrong
            agree += [a == b for a, b in zip(ours, theirs, strict=True) if 1 in (a, b)]
    assert len(agree) > 200
    assert sum(agree) / len(agree) > 0.98
