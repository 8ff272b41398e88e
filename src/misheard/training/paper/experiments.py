"""Run the paper's experiments, and put their tables beside the paper's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from misheard.atomic import atomic_write
from misheard.errors import DataError, MisheardError
from misheard.tagger.heads import SENTENCE_LABELS
from misheard.text.display import counted
from misheard.training.evaluation.metrics import Figure, class_scores, confusion, gain, share
from misheard.training.evaluation.tables import markdown
from misheard.training.faults import MIN_WORDS
from misheard.training.paper.dataset import Dataset, Sample
from misheard.training.paper.figure import draw_confusion
from misheard.training.paper.models import FORMAT, Model, save_json
from misheard.training.paper.presets import PRESETS, Plan
from misheard.training.paper.real_output import Utterance, utterances
from misheard.training.paper.training import MIN_SAMPLES, Trainer
from misheard.training.watching import Watch, silent

TABLES = "tables.md"
PICTURE = "confusion-matrix.png"

_PAPER_ACCURACY = {
    "bert": "89.27%",
    "gpt2": "88.67%",
    "bigbird": "90.26%",
    "bilstm": "86.33%",
    "textcnn": "81.40%",
    "bert-five-way": "85.01%",
    "forest": "90.51%",
    "more data": "90.36%",
}
# Precision, recall and F1, in the order of the labels.
_PAPER_SCORES = (
    "0.87, 0.94, 0.90", "0.83, 0.81, 0.82", "0.84, 0.70, 0.77", "0.64, 0.50, 0.56",
    "0.96, 0.99, 0.98",
)  # fmt: skip
_PAPER_EPOCHS = 5
_EXAMPLES = 2


@dataclass(frozen=True)
class Design:
    """What to run besides the `plan` of training. A count of None takes every sample.

    `large` is a dataset for the run with more data, and `asr` holds files of recogniser output.
    """

    plan: Plan = field(default_factory=Plan)
    test_samples: int | None = None
    large: Path | None = None
    asr: Sequence[Path] = ()
    asr_samples: int | None = None


class Table(msgspec.Struct):
    title: str
    header: list[str]
    rows: list[list[str | Figure]]
    note: str = ""

    def __str__(self) -> str:
        table = markdown(self.header, [list(map(str, row)) for row in self.rows])
        return "\n\n".join(filter(None, [f"### {self.title}", table, self.note]))


def run(dataset: Path, output: Path, design: Design, watch: Watch = silent) -> str:
    """Run whatever `output` still lacks, and give the tables as Markdown.

    The tables are written after every step, so an interrupted run leaves those that it finished.
    """
    experiments = _Experiments(Dataset.open(dataset), output, design, watch)
    tables: dict[str, Table] = {}
    for table in experiments.tables():
        tables[table.title] = table
        text = "\n\n".join(map(str, tables.values())) + "\n"
        save_json(output / "tables.json", {"format": FORMAT, "tables": list(tables.values())})
        with atomic_write(output / TABLES) as file:
            file.write(text.encode())
    return text


def _size(model: Model) -> str:
    return f"{counted(model.record.samples, 'sample')}, {counted(model.record.epochs, 'epoch')}"


class _Experiments:
    def __init__(self, dataset: Dataset, output: Path, design: Design, watch: Watch) -> None:
        self._output, self._design, self._watch = output, design, watch
        self._models = output / "models"
        # All the data is read first, so that a fault in it does not show hours later.
        self._trainer = Trainer(dataset, design.plan, watch)
        self._trainer.forest_samples()
        self._test = dataset.draw("test", design.test_samples)
        self._right_on_test = cache(lambda name: self._right(self._model(name), self._test))
        self._rival = self._rival_trainer()
        self._rival_test = self._rival.dataset.draw("test", design.test_samples)
        self._utterances = (
            utterances(design.asr, design.asr_samples, design.plan.seed) if design.asr else []
        )

    def _rival_trainer(self) -> Trainer:
        """As many steps as BERT has in Table 1: on more data, or else for more epochs."""
        plan, samples = self._design.plan, len(self._trainer.samples)
        dataset = Dataset.open(self._design.large) if self._design.large else self._trainer.dataset
        if plan.epochs > 1:
            plan = msgspec.structs.replace(plan, samples=samples * plan.epochs, epochs=1)
        elif self._design.large:
            raise MisheardError("a large dataset is compared with several epochs, not with one")
        elif (fewer := samples // _PAPER_EPOCHS) < MIN_SAMPLES:
            raise DataError(f"too little data: {MIN_SAMPLES * _PAPER_EPOCHS} samples needed")
        else:
            plan = msgspec.structs.replace(plan, samples=fewer, epochs=_PAPER_EPOCHS)
        return Trainer(dataset, plan, self._watch)

    @cached_property
    def _members(self) -> list[str]:
        return self._trainer.members(self._models)

    def tables(self) -> Iterator[Table]:
        """Each table, again whenever it has grown."""
        bert, gpt2, third, bilstm, textcnn = self._members
        names = [bert, gpt2, third, bilstm, "bilstm-plain", textcnn]
        for done in range(1, len(names) + 1):
            yield self._two_way(names[:done])
            if done == 1:
                yield self._five_way()
                yield from self._real_output() if self._utterances else ()
        yield self._ensemble()
        yield self._data_against_epochs()

    def _model(self, name: str) -> Model:
        return self._trainer.classifier(name, self._models / name)

    def _guesses(self, model: Model, items: Sequence[Sample | Utterance]) -> NDArray[np.int64]:
        with self._watch(f"Testing {model.record.preset}") as advance:
            guesses: NDArray[np.int64] = model.predict([x.text for x in items], advance).argmax(1)
        return guesses

    def _right(self, model: Model, samples: list[Sample]) -> NDArray[np.bool_]:
        return np.equal(self._guesses(model, samples) > 0, [sample.faulty for sample in samples])

    def _two_way(self, names: list[str]) -> Table:
        is_long = [len(sample.text.split()) >= MIN_WORDS for sample in self._test]
        rows: list[list[str | Figure]] = []
        for name in names:
            model = self._model(name)
            right, paper = self._right_on_test(name), _PAPER_ACCURACY.get(name, "none")
            rows.append(
                [PRESETS[name].title, _size(model), share(right), share(right[is_long]), paper]
            )
        note = (
            f"{len(self._test):,} `test` samples; batches of {self._design.plan.batch_size}. "
            "Brackets hold 95% intervals. The paper trained on 1.76M samples for 5 epochs."
        )
        if "roberta" in names:
            note += (
                " RoBERTa-base stands in for BigBird, which could not be downloaded; "
                f"the paper gives BigBird {_PAPER_ACCURACY['bigbird']}."
            )
        header = ["Model", "Training", "Accuracy", "More than five words", "Paper"]
        return Table("Table 1: two-way accuracy", header, rows, note)

    def _five_way(self) -> Table:
        model = self._model("bert-five-way")
        truth = [SENTENCE_LABELS.index(sample.label) for sample in self._test]
        guesses = self._guesses(model, self._test)
        matrix = confusion(truth, guesses, len(SENTENCE_LABELS))
        draw_confusion(matrix, f"Five-way BERT: {_size(model)}", self._output / PICTURE)
        rows: list[list[str | Figure]] = [
            [label, *scores, f"{scores[0].count:,}", paper]
            for label, scores, paper in zip(
                SENTENCE_LABELS, class_scores(matrix), _PAPER_SCORES, strict=True
            )
        ]
        note = (
            f"Five-way accuracy is {share(guesses == truth)} after {_size(model)}; the paper's is "
            f"{_PAPER_ACCURACY['bert-five-way']}.\n\n"
            f"![Confusion matrix of five-way BERT]({PICTURE})"
        )
        header = ["Class", "Precision", "Recall", "F1", "Support", "Paper's P, R, F1"]
        return Table("Table 2: five-way BERT", header, rows, note)

    def _ensemble(self) -> Table:
        model = self._trainer.forest(self._models, self._members)
        forest, right = model.forest, self._right(model, self._test)
        alone = {name: self._right_on_test(name) for name in self._members}
        best = max(alone, key=lambda name: alone[name].sum())
        fitted = f"{model.record.samples:,} `dev` samples"
        rows: list[list[str | Figure]] = [
            [f"Best alone: {PRESETS[best].title}", share(alone[best]), _PAPER_ACCURACY["bigbird"]],
            ["Random forest", share(right), _PAPER_ACCURACY["forest"]],
            ["Gain", gain(right, alone[best]), "0.25%"],
        ]
        note = (
            f"The forest is fitted on {fitted}, over the classifiers of Table 1. Ten-fold "
            f"cross-validation chose {forest.trees} trees of depth {forest.depth}; "
            "the paper has 100 of depth 3, and its best classifier is BigBird."
        )
        return Table("Ensemble", ["Model", "Accuracy", "Paper"], rows, note)

    def _data_against_epochs(self) -> Table:
        rival = self._rival.classifier("bert", self._output / "data-against-epochs")
        more_data, more_epochs = sorted([self._model("bert"), rival], key=lambda m: m.record.epochs)
        longer, wider = (self._right(model, self._rival_test) for model in (more_epochs, more_data))
        rows: list[list[str | Figure]] = [
            ["More epochs", _size(more_epochs), share(longer), _PAPER_ACCURACY["bert"]],
            ["More data", _size(more_data), share(wider), _PAPER_ACCURACY["more data"]],
            ["Gain", "", gain(wider, longer), "1.09%"],
        ]
        note = f"Both are tested on the same {len(self._rival_test):,} samples."
        if more_data.record.samples < 0.9 * more_epochs.record.samples * more_epochs.record.epochs:
            note += " There was too little data for both to take the same number of steps."
        header = ["BERT", "Training", "Accuracy", "Paper"]
        return Table("More data against more epochs", header, rows, note)

    def _real_output(self) -> Iterator[Table]:
        model, heard = self._model("bert-five-way"), self._utterances
        guesses = self._guesses(model, heard)
        flagged, faulty = guesses > 0, np.array([item.faulty for item in heard])
        names = np.array([item.recogniser for item in heard])
        groups = {str(name): names == name for name in np.unique(names)}
        groups["All"] = np.ones(len(heard), bool)
        groups["More than five words"] = np.array([len(x.text.split()) >= MIN_WORDS for x in heard])
        rows: list[list[str | Figure]] = [
            [
                name,
                f"{within.sum():,}",
                share(faulty[within], independent=False),
                share((flagged == faulty)[within]),
                share(faulty[within & flagged]),
                share(flagged[within & faulty]),
                share(flagged[within & ~faulty]),
            ]
            for name, within in groups.items()
        ]
        header = ["Output", "Rows", "Faulty", "Accuracy", "Precision", "Recall", "False alarms"]
        note = (
            f"Five-way BERT after {_size(model)}. A row is faulty if its words differ from the "
            "reference's. The paper gives examples, and no figures."
        )
        yield Table("Real recogniser output", header, rows, note)

        outcomes = {
            "caught": faulty & flagged,
            "missed": faulty & ~flagged,
            "false alarm": flagged & ~faulty,
        }
        rows = [
            [outcome, heard[index].text, heard[index].reference, SENTENCE_LABELS[guesses[index]]]
            for outcome, within in outcomes.items()
            for index in np.flatnonzero(within & groups["More than five words"])[:_EXAMPLES]
        ]
        header = ["Outcome", "Recognised", "Reference", "Predicted"]
        yield Table("Examples of real output, drawn at random", header, rows)
