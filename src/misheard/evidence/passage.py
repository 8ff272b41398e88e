"""A transcript as the network read it, and the odds that evidence adjusts."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from misheard.evidence.columns import Floats, logit, shifted, sigmoid, table
from misheard.evidence.stack import Stack
from misheard.tagger.encoding import legible
from misheard.tagger.heads import Head
from misheard.tagger.runtime import Tags
from misheard.text.sentences import sentence_ends
from misheard.text.words import bare
from misheard.transcript import Transcript, Word

# A recogniser's token for an unknown word, a broken character, or a word in another script.
_NOT_SPEECH = re.compile(r"^[<\[](?i:unk)[>\]]|\ufffd|[^\W\d\x00-\u036f\u1e00-\u218f]{2}")


class Odds(IntEnum):
    """Logits for each word: it is wrong; words are missing before it; there is an error in or
    next to it; it starts a sentence. `ERRORS` is the logarithm of the errors that it stands for.
    """

    WRONG = 0
    MISSING = 1
    NEAR = 2
    START = 3
    ERRORS = 4


@dataclass(frozen=True, slots=True)
class Unread:
    """`words` are all the words. The network will read `forms`, of the words at `indices`."""

    transcript: Transcript
    words: list[Word]
    indices: list[int]
    forms: list[str]

    @staticmethod
    def of(transcript: Transcript) -> "Unread":
        words = transcript.words
        return Unread(transcript, words, *legible([word.text for word in words]))

    def read(self, tags: Tags) -> "Passage":
        forms = self.forms
        keys, ends = list(map(bare, forms)), sentence_ends(forms)
        return Passage(self.transcript, self.words, self.indices, forms, keys, ends, tags)


@dataclass(frozen=True, slots=True)
class Passage(Unread):
    """For each legible word: its bare form, whether its punctuation ends a sentence, its tags."""

    keys: list[str]
    ends: list[bool]
    tags: Tags

    @property
    def rows(self) -> int:
        return len(self.forms) + 1

    @property
    def is_punctuated(self) -> bool:
        return 80 * sum(self.ends) >= len(self.ends)

    def speaker_changes(self) -> list[int]:
        """Among all the words, those whose speaker is not that of the word before."""
        return [i for i, (a, b) in enumerate(pairwise(self.words), 1) if a.speaker != b.speaker]

    def sentence_starts(self, odds: Floats) -> list[int]:
        """Where the later sentences start: by the stops, or by the model if there are none."""
        ends = self.ends if self.is_punctuated else odds[1:, Odds.START] > 0
        starts: list[int] = (np.flatnonzero(ends[:-1]) + 1).tolist()
        return starts

    def span(self, first: int, end: int) -> tuple[int, int]:
        """A range of legible words as a range of all words. A gap comes straight after a word."""
        stop = self.indices[end - 1] + 1 if end else 0
        return (self.indices[first] if first < end else stop), stop


def first_odds(stack: Stack, logits: Floats) -> Floats:
    """The odds as the network alone gives them."""
    wrong, missing = sigmoid(logits[:, Head.WRONG]), sigmoid(logits[:, Head.MISSING])
    wrong *= stack.is_word
    beside = np.maximum(stack.shifted(wrong, -1), stack.shifted(wrong, 1))
    near = np.maximum(wrong, beside) + missing + stack.shifted(missing, 1)
    errors = np.log(wrong + 2 * missing + 1e-5)
    chances = [wrong, missing, np.minimum(near, 0.98)]
    return table(stack.rows, [*logit(chances), logits[:, Head.SENTENCE_START], errors])


def with_sure_errors(passage: Passage, odds: Floats) -> Floats:
    """Raise the odds of what cannot be English speech, and is too rare for the network to learn."""
    for row, form in enumerate(passage.forms):
        if (not form.isascii() or form[0] in "<[") and _NOT_SPEECH.search(form):
            odds[row, [Odds.WRONG, Odds.NEAR, Odds.ERRORS]] = 2.5, 2.5, 0
    return odds


def nearby_odds(
    odds: Floats, shift: Callable[[Floats, int, float], Floats] = shifted
) -> list[Floats]:
    """The odds so far, as features for the next piece of evidence."""
    wrong, missing = odds[:, Odds.WRONG], odds[:, Odds.MISSING]
    return [*odds.T, shift(wrong, -1, -6.0), shift(wrong, 1, -6.0), shift(missing, 1, -6.0)]
