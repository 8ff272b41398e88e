"""The endless, seeded mixture of samples that the tagger is trained on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Generic, TypeVar

from misheard.errors import DataError
from misheard.tagger.encoding import Encoder, legible
from misheard.tagger.heads import WINDOW_TOKENS, Head
from misheard.text.sentences import ends_sentence, split_sentences
from misheard.training import faults
from misheard.training.corpora import (
    Dialogue,
    Sources,
    Turn,
    corpus_files,
    data_files,
    read_documents,
    read_rows,
)
from misheard.training.labelled import Labelled, Output, label_turns, labelled_outputs
from misheard.training.mishearing import Mishearing
from misheard.training.styles import any_style, as_sentence, mispunctuated

T = TypeVar("T")

# Shares of the tokens. A kind of data that is not given leaves its share to the others.
_SHARES = {"real": 0.47, "sentence": 0.30, "written": 0.085, "spoken": 0.095, "repaired": 0.05}
# More of the hard faults than the paper has. It lacks short sentences, which cost few tokens, and
# which are easily taken for fragments of the same length.
_SENTENCE_KINDS = {
    "complete": 30, "short": 22, "fragment": 14, "boundary": 21, "missing": 21, "wrong": 16,
    "repeated": 3,
}  # fmt: skip
_MISHEARING_RATES = (0.0, 0.03, 0.06, 0.1, 0.16)
_MIN_WORDS = 2000
_DOCUMENTS_FOR_VOCABULARY = 12_000


class _Urn(Generic[T]):
    """Draws items in proportion to their weights."""

    def __init__(self, weighted: Sequence[tuple[T, float]]) -> None:
        self.items = [item for item, _ in weighted]
        self._totals = list(accumulate(weight for _, weight in weighted))

    def draw(self, rng: Random) -> T:
        return rng.choices(self.items, cum_weights=self._totals)[0]


class Mixture:
    """Holds the `train` rows of the sources, and draws labelled samples from them."""

    def __init__(self, sources: Sources, encoder: Encoder) -> None:
        self._encoder = encoder
        corpora = [list(labelled_outputs(files)) for files in corpus_files(sources.pairs)]
        self._real = _Urn([x for corpus in corpora for x in _real(corpus)])
        outputs = [output for corpus in corpora for output in corpus if not output.is_hopeless]
        self._written = _Urn([x for files in corpus_files(sources.text) for x in _written(files)])
        if not self._written.items:
            # Without sentences to learn from, the sentence head would drift.
            self._written = _Urn([(" ".join(each.said), len(each.said)) for each in outputs])
        spoken = [x for file in data_files(sources.verbatim) for x in _spoken(file)]
        self._spoken = _Urn(spoken)
        self._repaired = _Urn([x for x in spoken if x[0].labels[0, Head.ABANDONED] >= 0])

        documents = self._written.items
        step = len(documents) // _DOCUMENTS_FOR_VOCABULARY + 1
        texts = [text.split() for text in documents[::step]]
        texts += [text.words for text in self._spoken.items + self._real.items[::step]]
        if (words := sum(map(len, texts))) < _MIN_WORDS:
            raise DataError(f"too little data: {words:,} words to train on; {_MIN_WORDS:,} needed")
        self.words = words * step
        self._mishearing = Mishearing(texts, outputs)

    def samples(self, rng: Random) -> Iterator[Labelled]:
        """Samples that each fit a window, for ever."""
        kinds: dict[str, tuple[Sequence[object], Callable[[Random], Labelled | None]]] = {
            "real": (self._real.items, self._real_passage),
            "sentence": (self._written.items, self._sentence),
            "written": (self._written.items, self._written_passage),
            "spoken": (self._spoken.items, lambda r: self._misheard(self._spoken.draw(r), r)),
            "repaired": (self._repaired.items, self._repaired_passage),
        }
        spent = {kind: 0.0 for kind, (items, _) in kinds.items() if items}
        while True:
            kind = min(spent, key=spent.__getitem__)
            sample = kinds[kind][1](rng)
            tokens = sum(len(self._encoder.pieces(w)) for w in sample.words) if sample else 0
            spent[kind] += (tokens + 1) / _SHARES[kind]
            if sample and 0 < tokens <= WINDOW_TOKENS - 2:
                yield sample

    def _excerpt(self, text: Labelled, rng: Random) -> Labelled:
        size = rng.randint(45, 110)
        first = rng.randint(-size // 4, max(len(text.words) - size * 3 // 4, 0))
        first = max(first, 0) if len(text.words) > size else 0
        return text.cut(first, min(first + size, len(text.words)))

    def _fitted(self, text: Labelled) -> Labelled:
        totals = accumulate(len(self._encoder.pieces(word)) for word in text.words)
        return text.cut(0, sum(total <= WINDOW_TOKENS - 2 for total in totals))

    def _real_passage(self, rng: Random) -> Labelled:
        text = self._excerpt(self._real.draw(rng), rng)
        return self._fitted(text.without_style() if rng.random() < 0.15 else text)

    def _repaired_passage(self, rng: Random) -> Labelled:
        return self._fitted(any_style(self._excerpt(self._repaired.draw(rng), rng), rng))

    def _written_passage(self, rng: Random) -> Labelled:
        lines = self._written.draw(rng).splitlines()
        return self._misheard(label_turns([Turn(line) for line in lines], False), rng)

    def _misheard(self, text: Labelled, rng: Random) -> Labelled:
        text = self._mishearing.corrupt(
            self._excerpt(text, rng), rng.choice(_MISHEARING_RATES), rng
        )
        if rng.random() < 0.3:
            text = mispunctuated(text, rng)
        return self._fitted(any_style(text, rng))

    def _sentences(self, rng: Random, count: int, short: bool = False) -> list[list[str]]:
        """Up to `count` neighbouring sentences of one document."""
        found = [
            sentence
            for line in self._written.draw(rng).splitlines()
            for sentence in split_sentences(legible(line.split())[1])
            if (len(sentence) < faults.MIN_WORDS) == short and ends_sentence(sentence[-1])
        ]
        first = rng.randint(0, max(len(found) - count, 0))
        return found[first : first + count]

    def _sentence(self, rng: Random) -> Labelled | None:
        kind = rng.choices(list(_SENTENCE_KINDS), list(_SENTENCE_KINDS.values()))[0]
        if kind == "short":
            sample = self._short_sentence(rng)
        elif kind == "fragment":
            pieces = faults.false_boundaries(self._sentences(rng, 1), rng)
            sample = _one([p for p in pieces if len(p.words) < faults.MIN_WORDS], rng)
        elif kind == "boundary" and rng.random() < 0.4:
            sample = _one(faults.false_boundaries(self._sentences(rng, 3), rng), rng)
        elif kind == "boundary":
            unrelated = [s for _ in range(3) for s in self._sentences(rng, 1)]
            sample = _one(faults.false_boundaries(unrelated, rng), rng)
        elif not (found := self._sentences(rng, 1)):
            return None
        elif kind == "missing":
            sample = faults.missing_words(found[0], rng)
        elif kind == "wrong":
            sample = faults.wrong_words(found[0], (self._sentences(rng, 1) or found)[0], rng)
        elif kind == "repeated":
            sample = faults.repeated_words(found[0], rng, rng.choice((1, 1, 1, 1, 2, 3)))
        else:
            sample = faults.complete(found[0])
        if sample is None:
            return None
        return sample.without_style() if rng.random() < 0.82 else as_sentence(sample, rng)

    def _short_sentence(self, rng: Random) -> Labelled | None:
        for _ in range(4):
            if found := self._sentences(rng, 1, short=True):
                is_doubled = len(found[0]) > 2 and rng.random() < 0.05
                return (
                    faults.repeated_words(found[0], rng)
                    if is_doubled
                    else faults.complete(found[0])
                )
        return None


def _one(samples: list[Labelled], rng: Random) -> Labelled | None:
    return rng.choice(samples) if samples else None


def _real(outputs: list[Output]) -> list[tuple[Labelled, float]]:
    """One corpus of recogniser output, weighted by recording and not by row."""
    recordings: defaultdict[str, list[tuple[Labelled, float]]] = defaultdict(list)
    for output in outputs:
        interest = 0.12 if output.is_hopeless else min(output.alignment.wer + 0.015, 0.15) ** 0.5
        recordings[output.recording].append((output.text, interest))
    weighted = []
    for versions in recordings.values():
        excerpts = max(len(versions[0][0].words) / 75, 1)
        # Each further recogniser of the same speech adds less.
        weight = excerpts * len(versions) ** 0.45 / sum(interest for _, interest in versions)
        weighted += [(text, weight * interest) for text, interest in versions]
    return weighted


def _written(files: list[Path]) -> list[tuple[str, float]]:
    """One corpus of clean text. Large corpora weigh more, but not in proportion."""
    texts = [row.text for file in files for row in read_documents(file) if row.part == "train"]
    total = sum(map(len, texts))
    return [(text, len(text) / total**0.8) for text in texts if text]


def _spoken(file: Path) -> list[tuple[Labelled, float]]:
    rows = read_rows(file, Dialogue)
    texts = [label_turns(row.turns, True) for row in rows if row.trains_network]
    total = sum(len(text.words) for text in texts)
    return [(text, len(text.words) / total**0.6) for text in texts if text.words]
