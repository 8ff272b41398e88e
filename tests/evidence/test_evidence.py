from pathlib import Path
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

import misheard
from misheard import Checker, MisheardError, Segment, Transcript
from misheard.evidence.glossary import Glossary
from misheard.evidence.glossary_file import read_terms
from misheard.findings.selection import Selection

EXAMPLES = Path(__file__).parents[2] / "examples"
VISIT = misheard.read(EXAMPLES / "visit.srt")
TEXTS = [word.text for word in VISIT.words]


def with_confidences(values):
    words = (replace(w, confidence=c) for w, c in zip(VISIT.words, values, strict=True))
    return Transcript((Segment(tuple(words)),))


def suggestions(report):
    words = [word.text for word in report.transcript.words]
    return {" ".join(words[slice(*f.words)]): f.suggestion for f in report.findings}


@pytest.fixture(scope="module")
def plain(checker):
    return np.array(checker.check(VISIT).risks)


def test_constant_confidences_change_nothing(checker, plain):
    assert checker.check(with_confidences([0.3] * len(TEXTS))).risks == tuple(plain)


def test_confidences_that_contradict_the_text_are_ignored(checker, plain):
    np.testing.assert_allclose(checker.check(with_confidences(plain)).risks, plain, atol=0.001)


def test_low_confidence_exposes_a_fluent_error(checker, plain):
    fluent = TEXTS.index("swollen.")
    confidences = 1 - plain / 2
    confidences[fluent] = 0.1
    assert checker.check(with_confidences(confidences)).risks[fluent] > 3 * plain[fluent]


def test_a_second_transcript_gives_the_other_reading(checker):
    report = checker.check(VISIT, against=EXAMPLES / "visit.script.txt")
    found = suggestions(report)
    assert found["lies."] == "lungs."
    assert found["breeze"] == "wheeze"


@pytest.mark.parametrize(
    ("other", "reading"),
    [
        ("Take 2.5 mg if you are feeling sick.", "2.5"),
        ("Take .25 mg if you are feeling sick.", ".25"),
        ("Take 2-5 mg if you are feeling sick.", "2-5"),
        ("Take 25 mm if you are feeling sick.", "mm"),
        ("Take 25 mg if you are not feeling sick.", "not"),
    ],
)
def test_a_disputed_dose_or_negation_is_listed(checker, other, reading):
    report = checker.check("Take 25 mg if you are feeling sick.", against=other)
    assert [(found.suggestion, found.weighty) for found in report.findings] == [(reading, True)]


def test_a_transcript_of_other_audio_is_refused(checker):
    other = Random(0).choices("revenue grew in the third quarter as margins rose".split(), k=150)
    with pytest.raises(MisheardError, match="same audio"):
        checker.check(VISIT, against=" ".join(other))


def test_a_glossary_clears_its_terms_and_finds_their_near_misses():
    checker = Checker(glossary=["metformin", "atorvastatin", "anacle", "chest X-ray"])
    report = checker.check(VISIT)
    found = suggestions(report)
    assert found["Metform in"] == "Metformin"
    assert suggestions(checker.check("He is on a tour of a statin.")) == {
        "tour of a statin.": "atorvastatin."
    }
    assert report.risks[TEXTS.index("anacle")] <= 0.02
    assert not any("anacle" in words or "chest" in words for words in found)


def test_a_glossary_may_be_a_table_with_notes(tmp_path):
    note = "given " * 20
    (tmp_path / "terms.md").write_text(f"| metformin/Glucophage | {note} |\nmg/dL\n")
    assert read_terms(tmp_path / "terms.md") == ["metformin", "Glucophage", "mg/dL"]
    (tmp_path / "prose.txt").write_text(f"metformin\n{note}")
    with pytest.raises(MisheardError, match="line 2"):
        read_terms(tmp_path / "prose.txt")


def test_initials_in_a_glossary_are_not_the_word_that_they_spell():
    checker = Checker(fast=True, glossary=["US"], selection=Selection(critical=True))
    report = checker.check("They sent us to the US.")
    assert [found.words for found in report.findings if found.kind == "critical"] == [(5, 6)]


def test_a_term_in_pieces_is_found_unless_they_are_common_words():
    checker = Checker(glossary=["lisinopril", "Workday"])
    report = checker.check("She takes lisino pril at the start of each work day.")
    assert suggestions(report) == {"lisino pril": "lisinopril"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_glossary_as_people_save_it(tmp_path, encoding):
    text = "# drugs\r\n1. Ménière’s disease - an ear\r\n\r\nco-amoxiclav, losartan (x);\r\n"
    (tmp_path / "terms.txt").write_bytes(text.encode(encoding))
    keys = "drugs ménière's disease and co amoxiclav or losartans".split()
    found = Glossary(read_terms(tmp_path / "terms.txt")).occurrences(keys)
    assert [match[:2] for match in found] == [(1, 3), (4, 6), (7, 8)]
