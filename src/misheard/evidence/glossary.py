"""The user's names and terms, and where a passage has them or something like them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from misheard.errors import ReadError
from misheard.evidence.columns import Floats
from misheard.evidence.passage import Odds, Passage
from misheard.text.sound import likeness, sound_key
from misheard.text.words import bare

MAX_TERMS = 200_000
MAX_TERM_WORDS = 12
_MAX_HEARD_WORDS = 4
_MIN_LETTERS = 4
_MIN_LIKENESS = 0.7
_CELLS_AT_ONCE = 1 << 22
# Words that the text gives no reason at all to doubt are not compared with the terms.
_LEAST_DOUBT = -4.5
_INFLECTION = re.compile(r"(?:'?s|es|ed|ing)$")


class Match(NamedTuple):
    """Legible words `[first, end)` that are `term`, or sound like it."""

    first: int
    end: int
    term: str
    likeness: float = 1.0


def joined(keys: Iterable[str]) -> str:
    """The letters and digits of some words, as one string."""
    return "".join(filter(str.isalnum, "".join(keys)))


class Glossary:
    """Terms of one or more words each. Case, hyphens and plural endings do not matter."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms: dict[str, str] = {}
        self._longest = 1
        for term in terms:
            keys = [bare(word) for word in term.split()]
            if len(keys) > MAX_TERM_WORDS:
                raise ReadError(f"'{term[:40]}...' is too long for a term: give one term a line")
            if letters := joined(keys):
                self._terms.setdefault(letters, " ".join(term.split()))
                self._longest = max(self._longest, len(re.split(r"[\s-]+", term)))
        if len(self._terms) > MAX_TERMS:
            raise ReadError(f"a glossary may have {MAX_TERMS:,} terms at most")
        self._spoken = [term for key, term in self._terms.items() if len(key) >= _MIN_LETTERS]
        self._sounds = [sound_key(term.lower()) for term in self._spoken]

    def __len__(self) -> int:
        return len(self._terms)

    def occurrences(self, keys: list[str]) -> Iterator[Match]:
        """The places where a term is written, the longest first where two begin together."""
        plain = [joined([key]) for key in keys]
        for first in range(len(keys)):
            for end in range(min(first + self._longest, len(keys)), first, -1):
                letters = "".join(plain[first:end])
                term = self._terms.get(letters) or self._terms.get(_INFLECTION.sub("", letters))
                # "met for min" has the letters of "metformin", and is still a mishearing.
                if term and end - first <= len(re.split(r"[\s-]+", term)):
                    yield Match(first, end, term)
                    break

    def look_up(self, passage: Passage, odds: Floats) -> tuple[list[Match], list[Match]]:
        """The terms' occurrences, and the runs of words most like a term, which do not overlap."""
        is_cased = any(form[0].isupper() for form in passage.forms)
        known = [
            match
            for match in self.occurrences(passage.keys)
            if not (is_cased and _lacks_its_capitals(passage, match))
        ]
        is_known = np.zeros(passage.rows, bool)
        for match in known:
            is_known[match.first : match.end] = True
        misses = []
        is_taken = np.zeros(passage.rows, bool)
        for match in sorted(self._near_misses(passage, odds, is_known), key=lambda m: -m.likeness):
            if not is_taken[match.first : match.end].any():
                is_taken[match.first : match.end] = True
                misses.append(match)
        return known, sorted(misses)

    def _near_misses(
        self, passage: Passage, odds: Floats, is_known: NDArray[np.bool_]
    ) -> Iterator[Match]:
        is_rare = np.array(passage.tags.token_counts) > 1
        is_suspect = (is_rare | (odds[:-1, Odds.WRONG] > _LEAST_DOUBT)) & ~is_known[:-1]
        suspects = is_suspect.tolist()
        sounds = [sound_key(key) for key in passage.keys]
        places: dict[str, list[tuple[int, int]]] = {}
        for first in range(len(sounds)):
            for end in range(first + 1, min(first + _MAX_HEARD_WORDS, len(sounds)) + 1):
                if not sounds[end - 1]:
                    break
                if any(suspects[first:end]):
                    places.setdefault("".join(sounds[first:end]), []).append((first, end))
                if passage.ends[end - 1]:
                    break
        for sound, term in self._nearest(list(places)):
            for first, end in places[sound]:
                heard = " ".join(passage.keys[first:end])
                spelt = Indel.normalized_similarity(joined([heard]), joined([term.lower()]))
                alike = (2 * likeness(heard, term.lower()) + spelt) / 3
                # A known word is part of a near miss only of a longer term that holds it.
                held = all(
                    passage.keys[i] in term.lower().split()
                    for i in range(first, end)
                    if is_known[i]
                )
                if alike >= _MIN_LIKENESS and held and not _is_part(heard, term.lower()):
                    yield Match(first, end, term, alike)

    def _nearest(self, sounds: list[str]) -> Iterator[tuple[str, str]]:
        step = max(_CELLS_AT_ONCE // max(len(self._sounds), 1), 1)
        for start in range(0, len(sounds) if self._sounds else 0, step):
            some = sounds[start : start + step]
            scores = process.cdist(
                some, self._sounds, scorer=Indel.normalized_similarity, score_cutoff=0.66
            )
            for row in np.flatnonzero(scores.max(1)):
                yield some[row], self._spoken[scores[row].argmax()]


def _lacks_its_capitals(passage: Passage, match: Match) -> bool:
    """Whether initials such as "US" or "MS" are here only a word: "us", "Ms"."""
    are_initials = len(match.term) < _MIN_LETTERS and match.term.isalpha() and match.term.isupper()
    return are_initials and sum(map(str.isupper, passage.forms[match.first])) < len(match.term)


def _is_part(heard: str, term: str) -> bool:
    """Whether the words are only a shorter form of the term, or the term with more beside it."""
    return f" {heard} " in f" {term} " or f" {term} " in f" {heard} " or heard + "s" == term
