import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import misheard
from misheard import Checker, Kind, Selection, Transcript
from misheard.tagger.heads import SENTENCE_LABELS

ROOT = Path(__file__).parent.parent
VISIT = ROOT / "examples" / "visit.srt"


def marked(report, *kinds):
    words = [word.text for word in report.transcript.words]
    found = (f for f in report.findings if not kinds or f.kind in kinds)
    return [" ".join(words[slice(*finding.words)]) for finding in found]


def label(checker, text):
    (sentence,) = checker.check(text, sentences=True).sentences
    return sentence.label


def test_the_examples_real_errors_are_the_riskiest_words(checker):
    report = checker.check(VISIT)
    said = set(re.findall(r"\w+", VISIT.with_name("visit.script.txt").read_text().lower()))
    ranked = sorted(zip(report.risks, (w.text for w in report.transcript.words), strict=True))
    never_said = [not said >= set(re.findall(r"\w+", word.lower())) for _, word in ranked]
    assert sum(never_said[-20:]) >= 0.6 * sum(never_said)
    assert {"lies.", "La"} <= set(" ".join(marked(report, Kind.WRONG_WORD)).split())


@pytest.mark.parametrize("fast", [False, True])
def test_amounts_that_are_rightly_spelt_out_are_no_findings(fast):
    texts = [
        "revenue was thirty five point one million dollars or four dollars and fifty cents a share",
        "her temperature was thirty seven point two degrees and she takes twenty mg at night",
    ]
    for report in Checker(fast=fast).check_all(texts):
        assert not marked(report, Kind.WRONG_WORD)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thank you.", "complete"),
        ("Yes, since Monday.", "complete"),
        ("Um, I have had a, uh, headache since last week.", "complete"),
        ("i think we should go to the park tomorrow", "complete"),
        ("I went to the uh the shop this morning.", "repeated-words"),
        ("the committee will meet again on the", "false-boundary"),
        ("the doctor told me to window two tablets every morning", "wrong-word"),
    ],
)
def test_sentence_labels(checker, text, expected):
    assert label(checker, text) == expected


def test_filled_pauses_change_nothing(checker):
    plain = checker.check("I get sure to breath when I climb the stairs.")
    paused = checker.check("I get um sure to uh breath when I climb the stairs.")
    assert paused.fillers == (2, 5)
    assert [paused.risks[i] for i in paused.fillers] == [0, 0]
    assert tuple(r for i, r in enumerate(paused.risks) if i not in paused.fillers) == plain.risks


def test_capitals_throughout_read_as_lower_case(checker):
    text = " ".join(word.text for word in misheard.read(VISIT).words[:70])
    upper, lower = checker.check(text.upper()), checker.check(text.lower())
    assert upper.risks == lower.risks
    assert [f.words for f in upper.findings] == [f.words for f in lower.findings]


def test_a_report_depends_on_nothing_else_in_the_run(checker):
    texts = [misheard.read(VISIT), "Thank you.", "", "pay shunt has a sore throat " * 3]
    alone = [checker.check(text) for text in texts]
    assert list(checker.check_all(reversed(texts))) == alone[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(checker.check, texts * 2)) == alone * 2


def test_each_line_is_judged_alone(checker):
    lines = ["the meeting will start at", "", "um", "I I think so."]
    report = checker.check("\n".join(lines), sentences=True)
    assert [s.words for s in report.sentences] == [(0, 5), (5, 6), (6, 10)]
    alone = [checker.check(line, sentences=True).sentences[0] for line in lines if line]
    assert [s.score for s in report.sentences] == [s.score for s in alone]


def test_the_lean_estimate_is_the_reports(checker):
    texts = ["we will switch you to la sautine", "", "go on and " * 12, "I [noise] said"]
    assert list(checker.estimate_wer(texts)) == [checker.check(t).estimated_wer for t in texts]


@pytest.fixture(scope="module")
def eager():
    return Checker(fast=True, glossary=["the cat"], selection=Selection("high", list(Kind)))


pieces = st.sampled_from(["the", "the", "cat.", "um,", "\n", "-", "<s>", "5", "No?", "A:"])


@given(st.lists(pieces | st.text(max_size=6), max_size=40), st.booleans())
def test_any_text_keeps_the_contract(eager, words, sentences):
    transcript = Transcript.from_lines(" ".join(words))
    report = eager.check(transcript, sentences=sentences)
    count = len(transcript.words)
    assert len(report.risks) == len(report.abandoned) == len(report.sentence_ends) == count
    assert all(0 <= p <= 1 for p in (*report.risks, report.estimated_wer))
    assert all(
        0 <= f.words[0] <= f.words[1] <= count and 0 <= f.score <= 1 for f in report.findings
    )
    assert [i for s in report.sentences for i in range(*s.words)] == list(range(count))
    assert all(s.label in SENTENCE_LABELS and 0 <= s.score <= 1 for s in report.sentences)


def test_checking_opens_no_connection(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert Checker(fast=True).check(VISIT).risks


def test_importing_loads_nothing_heavy():
    code = "import sys, misheard.cli; print({'numpy', 'onnxruntime', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
