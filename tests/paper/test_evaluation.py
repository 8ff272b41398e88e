import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from misheard.errors import DataError
from misheard.report import Finding, Kind, Report
from misheard.tagger.model import FAST
from misheard.training.corpora import Pair, TimedWord
from misheard.training.evaluation import metrics, pairs, sentences
from misheard.training.evaluation.comparison import Comparison
from misheard.training.evaluation.judges import CheckerJudge, load_judge
from misheard.training.evaluation.tables import markdown
from misheard.training.paper.dataset import Sample
from misheard.training.paper.presets import Plan
from misheard.training.paper.training import train_preset


class PassesAll:
    names_faults = True

    def guesses(self, texts, advance):
        return np.zeros(len(texts), int)


def write_rows(path, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.parametrize(("right", "count"), [(0, 10), (7, 10), (2715, 3000), (5, 5)])
def test_intervals_are_wilsons(right, count):
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert metrics.share(np.arange(count) < right).interval == pytest.approx(expected, abs=1e-6)


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0.0, 0.1, 0.5, 0.7, 1.0]))))
def test_average_precision_agrees_with_scikit_learn_even_on_ties(items):
    truth, scores = map(np.array, zip((True, 0.5), *items, strict=True))
    expected = average_precision_score(truth, scores)
    assert metrics.average_precision(truth, scores).value == pytest.approx(expected)


def test_class_scores_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 5, 2000)
    guesses = np.where(rng.random(2000) < 0.6, truth, rng.integers(0, 3, 2000))
    scores = metrics.class_scores(metrics.confusion(truth, guesses, 5))
    expected = np.transpose(precision_recall_fscore_support(truth, guesses)[:3])
    assert np.array([[figure.value for figure in row] for row in scores]) == pytest.approx(expected)
    recall = metrics.share(guesses[truth == 4] == 4)
    assert scores[4][1].interval == pytest.approx(recall.interval, abs=0.01)


def test_calibration_error_is_the_gap_between_risk_and_truth():
    truth = np.arange(300) % 4 == 0
    assert metrics.calibration_error(truth, np.full(300, 0.25)).value == pytest.approx(0)
    assert metrics.calibration_error(truth, np.full(300, 0.65)).value == pytest.approx(0.4)


def test_sentence_figures_on_a_worked_example():
    rows = [
        ("a b c d e f", "news", "complete"),
        ("a b c d e f", "news", "wrong-word"),
        ("a b c d e f", "chat", "complete"),
        ("a b", "chat", "false-boundary"),
    ]
    samples = [
        Sample(text=text, source=source, label=label, faulty=label != "complete", spans=[])
        for text, source, label in rows
    ]
    found = sentences.figures(samples, np.array([0, 3, 1, 1]), names_faults=True)
    expected = {
        "Two-way accuracy": 3 / 4,
        "Five-way accuracy": 2 / 4,
        "F1, false-boundary": 2 / 3,
        "F1, wrong-word": 0,
        "Two-way accuracy, more than five words": 2 / 3,
        "Two-way accuracy, news": 1,
        "Five-way accuracy, news": 1 / 2,
    }
    assert {name: found[name].value for name in expected} == pytest.approx(expected)
    assert str(found["F1, repeated-words"]) == "n/a"


def test_pair_figures_on_a_worked_example():
    pair = Pair(
        hypothesis="Um, the patient has a coal and took two today. She is wail now.",
        reference="The patient has a cold and took two tablets today. She is well now.",
    )
    findings = (
        Finding(Kind.WRONG_WORD, (2, 3), 0.6, "a false alarm"),
        Finding(Kind.WRONG_WORD, (5, 6), 0.9, "a hit"),
        Finding(Kind.MISSING_WORDS, (9, 9), 0.9, "a hit"),
        Finding(Kind.FALSE_BOUNDARY, (11, 12), 0.9, "no claim about the words"),
    )
    risks = tuple({0: 1.0, 2: 0.6, 5: 0.9, 12: 0.3}.get(index, 0.0) for index in range(14))
    report = Report(pairs.transcript_of(pair), 0.1, findings, (), risks, (), (), (), (), "")
    found = pairs.figures([pairs.Outcome.of(report, pair.reference)])
    expected = {
        "Average precision": (1 + 2 / 3) / 2,
        "Precision of findings": 2 / 3,
        "Recall of findings": 1 / 2,
        "Wrong words": 2 / 13,
        "WER, estimated": 0.1,
        "WER, true": 3 / 14,
    }
    assert {name: found[name].value for name in expected} == pytest.approx(expected)


def test_confidences_are_used_only_if_they_are_of_the_hypothesis():
    words = [TimedWord("[noise]"), TimedWord("hello", confidence=0.4)]
    fitting, other = (
        pairs.transcript_of(Pair(hypothesis=text, reference="", words=words)).words
        for text in ("[noise] hello", "hello there")
    )
    assert [word.confidence for word in fitting + other] == [0.4, None, None]


def test_cells_stay_text():
    assert markdown(["a"], [["<b>|\x1b"]]).splitlines()[2] == r"| \<b>\|\\x1b |"


def test_text_gives_the_figures_of_the_dataset_built_from_it(corpus, dataset):
    on_dataset, on_text = Comparison({"m": PassesAll()}).run([dataset.folder, corpus])
    assert on_text.figures == on_dataset.figures
    assert on_text.figures["m"]["Two-way accuracy"].value == pytest.approx(0.5, abs=0.03)
    assert on_text.figures["m"]["Short sentences passed, as written"].value == 1


def test_a_preset_stands_beside_the_shipped_model(checker, dataset, pretrained, tmp_path):
    train_preset("textcnn", dataset.folder, tmp_path, Plan(24, 1, pretrained=pretrained))
    judges = {"shipped": CheckerJudge(checker), "mine": load_judge(tmp_path)}
    (section,) = Comparison(judges, samples=11).run([dataset.folder])
    assert [figures["Two-way accuracy"].count for figures in section.figures.values()] == [11, 11]
    five_way = next(line for line in str(section).splitlines() if "Five-way accuracy " in line)
    assert ["n/a" in cell for cell in five_way.split("|")[2:4]] == [False, True]
    assert not (tmp_path / "predictions").exists()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"hypothesis": "a cat"}, "line 1: .*`reference`"),
        ({"hypothesis": "a cat", "reference": "a cat", "split": "train"}, "--split all"),
        ({"turns": []}, "no clean text or recogniser output"),
        ({"text": "Too short.", "split": "test"}, "too little text"),
    ],
)
def test_unusable_data_is_named(row, message, checker, tmp_path):
    with pytest.raises(DataError, match=message):
        list(Comparison({"m": CheckerJudge(checker)}).run([write_rows(tmp_path / "a.jsonl", row)]))


def test_the_command_needs_no_pytorch(dataset, tmp_path):
    row = {"hypothesis": "she has a coal today", "reference": "she has a cold today"}
    file = write_rows(tmp_path / "pairs.jsonl", row | {"split": "test"}, row | {"split": "dev"})
    script = (
        "import sys; sys.modules.update(torch=None, sklearn=None, transformers=None)\n"
        "from misheard.cli import main; main()"
    )
    arguments = ["evaluate", dataset.folder, file, "--samples", "11", "--jobs", "1", "--json"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr
    made, real = (json.loads(line)["figures"]["Shipped model"] for line in done.stdout.splitlines())
    assert made["Five-way accuracy"]["count"] == 11
    assert (real["Wrong words"]["value"], real["Wrong words"]["count"]) == (0.2, 5)


def test_a_small_model_is_compared_with_the_small_one(run, tmp_path):
    row = {"hypothesis": "she has a coal today", "reference": "she has a cold today"}
    file = write_rows(tmp_path / "pairs.jsonl", row)
    done = run("evaluate", file, "--split", "all", "--model", FAST, "--json")
    shipped, own = json.loads(done.stdout)["figures"].values()
    assert shipped == own
