"""Plot the true word error rate of what `misheard filter --best` keeps, against the share kept.

It draws docs/filter-curve.png and prints a Markdown table, from the `test` rows of real
recognisers' output. The references are used only to judge the choice.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from misheard.batch import filter_corpus
from misheard.tagger.encoding import legible
from misheard.text.alignment import align
from misheard.training.corpora import Pair, read_rows, speech

ROOT = Path(__file__).resolve().parent.parent
FILES = {
    "Earnings-22, Parakeet v3": "earnings22-segments/parakeet-v3",
    "AMI, Whisper large-v3": "ami-segments/whisper-large-v3-v20240930",
    "LibriSpeech other, CEASR's D1": "librispeech-other/ceasr-d1",
    "Common Voice, Kaldi": "commonvoice/ceasr-kaldi-librispeech",
}
SHARES = np.arange(10, 101) / 100
TABLE_SHARES = (0.8, 0.5)
RANDOM_DRAWS = 1000

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Corpus:
    """Each utterance's errors and reference words, with the filter's first choice first."""

    errors: Integers
    words: Integers

    def rows(self, share: float) -> int:
        return int(share * len(self.words) + 0.5)

    def wer(self, chosen: Integers | slice) -> float:
        return float(self.errors[chosen].sum() / max(self.words[chosen].sum(), 1))

    def filtered(self, share: float) -> float:
        return self.wer(slice(self.rows(share)))

    def best_possible(self, share: float) -> float:
        """The lowest rate of any choice of so many rows, by Dinkelbach's method.

        Sorting by each row's own rate falls short of it, since long rows weigh more.
        """
        rate = self.filtered(share)
        while True:
            lower = self.wer(np.argsort(self.errors - rate * self.words)[: self.rows(share)])
            if lower >= rate:
                return rate
            rate = lower

    def random(self) -> NDArray[np.float64]:
        """The 5th, 50th and 95th percentile of random choices, at each share."""
        chance = np.random.default_rng(0)
        orders = np.array([chance.permutation(len(self.words)) for _ in range(RANDOM_DRAWS)])
        rates = self.errors[orders].cumsum(1) / np.maximum(self.words[orders].cumsum(1), 1)
        return np.percentile(rates[:, [self.rows(s) - 1 for s in SHARES]], [5, 50, 95], axis=0)


def rank(path: Path, arguments: argparse.Namespace) -> Corpus:
    pairs = [pair for pair in read_rows(path, Pair) if pair.split == "test"]
    with TemporaryDirectory() as folder:
        manifest, kept, empty = (Path(folder, f"{name}.jsonl") for name in ("in", "kept", "empty"))
        lines = (json.dumps({"at": at, "text": pair.hypothesis}) for at, pair in enumerate(pairs))
        manifest.write_text("\n".join(lines))
        how = {"model": arguments.model, "fast": arguments.fast, "jobs": arguments.jobs}
        filter_corpus(manifest, kept, dropped=empty, **how)
        rows = sorted(_read(kept), key=lambda row: row["estimated_wer"]) + _read(empty)
    ranked = (pairs[row["at"]] for row in rows)
    truths = [
        align(*(legible(speech(text))[1] for text in (pair.hypothesis, pair.reference)))
        for pair in ranked
    ]
    return Corpus(np.array([t.errors for t in truths]), np.array([t.their_length for t in truths]))


def _read(path: Path) -> list[dict[str, int]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def draw(axes: Axes, title: str, corpus: Corpus) -> None:
    low, middle, high = corpus.random()
    axes.fill_between(SHARES, low, high, color="0.9", linewidth=0)
    axes.plot(SHARES, middle, "--", color="0.4", label="random choice (band: 90% of draws)")
    axes.plot(SHARES, list(map(corpus.filtered, SHARES)), linewidth=2.2, label="misheard filter")
    best = list(map(corpus.best_possible, SHARES))
    axes.plot(SHARES, best, ":", color="black", label="best possible", clip_on=False)
    axes.set_title(f"{title} ({len(corpus.words):,} utterances)", fontsize=10, loc="left")
    axes.set(xlim=(SHARES[0], 1), ylim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params("y", steps=[1, 2, 5, 10])
    axes.spines[["top", "right"]].set_visible(False)


def table_row(title: str, corpus: Corpus) -> str:
    cells = [title, f"{corpus.filtered(1):.1%}"]
    for share in TABLE_SHARES:
        words = corpus.words[: corpus.rows(share)].sum() / corpus.words.sum()
        cells += [
            f"{corpus.filtered(share):.1%} ({corpus.best_possible(share):.1%})",
            f"{words:.0%}",
        ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/asr")
    parser.add_argument("--output", type=Path, default=ROOT / "docs/filter-curve.png")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()

    columns = [f"Best {share:.0%}: WER (best possible) | Words kept" for share in TABLE_SHARES]
    print(f"| Speech, recogniser | WER of all | {' | '.join(columns)} |")
    print("|---" * (2 + 2 * len(columns)) + "|")
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    for axes, (title, name) in zip(figure.subplots(2, 2).flat, FILES.items(), strict=True):
        corpus = rank(arguments.data / f"{name}.jsonl.xz", arguments)
        draw(axes, title, corpus)
        print(table_row(title, corpus), flush=True)
    figure.supxlabel("Share of utterances kept", fontsize=11)
    figure.supylabel("True word error rate of what is kept", fontsize=11)
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(arguments.output, dpi=110)


if __name__ == "__main__":
    main()
