"""Put errors that sound like the right words into faultless text.

Real errors exist for few recordings, and a network soon knows those by heart. These bring it
new sentences and new fields.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from misheard.tagger.heads import Head
from misheard.text.sound import likeness, skeleton, sound_key
from misheard.text.spoken import Verdict, compare, spoken_pieces
from misheard.text.words import bare, capitalise, peel
from misheard.training.labelled import UNKNOWN, Labelled, Output

Phrase = tuple[str, ...]

_MAX_PHRASE_WORDS = 3
_COMMON_BIGRAMS = 120_000
_CANDIDATES = 60
_MIN_LIKENESS = 0.68
_SHARE_FROM_SOUND = 0.5


class Mishearing:
    """A stand-in recogniser: half its errors were seen in real output, half are made by sound."""

    def __init__(self, texts: Iterable[list[str]], outputs: Iterable[Output]) -> None:
        self._counts: Counter[Phrase] = Counter()
        for words in texts:
            self._counts.update(zip(words))
            self._counts.update(pairwise(map(bare, words)))
        self._by_skeleton = self._index_sounds()
        self._seen: defaultdict[Phrase, list[Phrase]] = defaultdict(list)
        self._said: Counter[Phrase] = Counter()
        for output in outputs:
            self._learn(output)
        self._mean_rate = sum(map(len, self._seen.values())) / max(self._said.total() / 3, 1)

    def _index_sounds(self) -> dict[str, list[Phrase]]:
        index: defaultdict[str, list[Phrase]] = defaultdict(list)
        bigrams = 0
        for phrase, count in self._counts.most_common():
            bigrams += len(phrase) == 2
            is_common = count > 1 and (len(phrase) == 1 or bigrams < _COMMON_BIGRAMS)
            if is_common and all(word.replace("'", "").isalpha() for word in phrase):
                index[skeleton(sound_key(" ".join(phrase).lower()))].append(phrase)
        return dict(index)

    def _learn(self, output: Output) -> None:
        heard, keys = output.text.words, [bare(word) for word in output.said]
        for size in range(1, _MAX_PHRASE_WORDS + 1):
            self._said.update(zip(*(keys[skip:] for skip in range(size)), strict=False))
        for difference in output.alignment.differences:
            ours, theirs = difference.ours, difference.theirs
            is_short = max(len(ours), len(theirs)) <= _MAX_PHRASE_WORDS
            if difference.verdict is Verdict.DIFFERENT and theirs and is_short:
                mistake = tuple(bare(word) for word in heard[ours.start : ours.stop])
                self._seen[tuple(keys[theirs.start : theirs.stop])].append(mistake)

    def corrupt(self, text: Labelled, rate: float, rng: Random) -> Labelled:
        """Mishear about `rate` of the words, keeping the labels of the others."""
        keys = [bare(word) for word in text.words]
        labels = text.labels.copy()
        words: list[str] = []
        rows = []
        index = 0
        while index < len(keys):
            size, heard = self._mishear(keys, index, rate, rng)
            if heard is None:
                words.append(text.words[index])
                rows.append(labels[index])
            elif not heard:
                labels[index + size, Head.MISSING] = 1
                labels[index + size, Head.SENTENCE_START :] = UNKNOWN
            else:
                words += _restyle(heard, text.words[index : index + size])
                new = np.tile(labels[index], (len(heard), 1))
                new[1:, Head.MISSING :] = np.minimum(new[1:, Head.MISSING :], 0)
                new[:, Head.WRONG] = [bare(w) not in keys[index : index + size] for w in heard]
                new[:, Head.ABANDONED] = UNKNOWN
                rows += list(new)
            index += size
        return replace(text, words=words, labels=np.array([*rows, labels[-1]]))

    def _mishear(
        self, keys: list[str], index: int, rate: float, rng: Random
    ) -> tuple[int, Phrase | None]:
        """How many words to take at `index`, and what is heard for them if not themselves."""
        for size in range(min(_MAX_PHRASE_WORDS, len(keys) - index), 0, -1):
            phrase = tuple(keys[index : index + size])
            if mistakes := self._seen.get(phrase):
                proneness = len(mistakes) / (self._said[phrase] + 30) / self._mean_rate
                if rng.random() < rate * (1 - _SHARE_FROM_SOUND) * proneness:
                    return size, rng.choice(mistakes)
        if rng.random() < rate * _SHARE_FROM_SOUND * min(len(keys[index]) / 5, 1.6):
            size = min(rng.choice((1, 1, 2)), len(keys) - index)
            if heard := self._sound_alike(keys, index, index + size, rng):
                return size, heard
        return 1, None

    def _sound_alike(self, keys: list[str], first: int, end: int, rng: Random) -> Phrase | None:
        said = " ".join(keys[first:end])
        bones = skeleton(sound_key(said))
        near = [bones, *(bones[:n] + bones[n + 1 :] for n in range(len(bones)))]
        near += [bones + "s", bones + "t"]
        before, after = keys[max(first - 1, 0)], keys[min(end, len(keys) - 1)]
        choices, weights = [], []
        for phrase in (p for n in near for p in self._by_skeleton.get(n, [])[:_CANDIDATES]):
            heard = " ".join(phrase).lower()
            alike = likeness(said, heard)
            if alike < _MIN_LIKENESS:
                continue
            if compare(spoken_pieces(said), spoken_pieces(heard)) is Verdict.DIFFERENT:
                # A recogniser's language model prefers what fits the neighbouring words.
                fit = self._counts[before, bare(phrase[0])] + 0.3
                fit *= self._counts[bare(phrase[-1]), after] + 0.3
                choices.append(phrase)
                weights.append(alike**12 * (fit * self._counts[phrase]) ** 0.3)
        return rng.choices(choices, weights)[0] if choices else None


def _restyle(heard: Phrase, said: list[str]) -> list[str]:
    words = [capitalise(word) if word.split("'")[0] == "i" else word for word in heard]
    if said[0][0].isupper() and said[0].split("'")[0] != "I":
        words[0] = capitalise(words[0])
    words[-1] += peel(said[-1])[2]
    return words
