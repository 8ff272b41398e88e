"""Which of a speaker's own words clean verbatim leaves out."""

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import fmean

from misheard.repair.punctuation import as_opener, has_capital
from misheard.report import Report
from misheard.rules.vocabulary import FUNCTION_WORDS, RESPONSES, is_amount, is_protected
from misheard.text.sentences import ends_sentence
from misheard.text.words import bare, is_shouted, peel

# The least probability that the words were abandoned: for a repeat that grammar never asks for,
# for any other repeat, and for a start that is not repeated word for word.
PLAIN_STUTTER_THRESHOLD = 0.0
STUTTER_THRESHOLD = 0.8
ABANDONED_THRESHOLD = 0.9

_MAX_ABANDONED_WORDS = 6
_RESTART_WORDS = 8
# "I know that that is", "she had had", "very very", "a long long time".
_MEANT_TWICE = (RESPONSES - {"yeah", "okay", "well"}) | frozenset(
    "that had very really much many more far long way too ever big little tiny quite super "
    "please again now there blah chop knock night tut hear win".split()
)
# "What it is is", "I told you you could", "come in in May", "what you do do".
_SOMETIMES_TWICE = frozenset(
    "is was do did can will you it this in on by about as be have so".split()
)
# "Log in in the morning", "turn it on on Monday".
_BEFORE_PARTICLE = frozenset(
    "it them him her me log logged sign signed check checked come comes came coming go goes went "
    "going turn turned switch switched put carry move moved later back".split()
)
_PLAIN = (FUNCTION_WORDS - _MEANT_TWICE - _SOMETIMES_TWICE) | frozenset(
    "any some just how which where who why then".split()
)
# Words that an abandoned start may take with it, even though they are not said again.
_LIGHT = (FUNCTION_WORDS - {"if", "unless", "or"}) | frozenset(
    "just like how which then some also cause gonna going wanna want got think kind sort".split()
)

_HUMS = frozenset({"mm", "mmm", "hm", "hmm", "hmmm", "eh"})
_ANSWERS = {("uh", "huh"), ("uh", "uh"), ("uh", "oh"), ("ah", "ha"), ("mm", "mm")} | {
    (first, second) for first in ("mm", "um", "mmm") for second in ("hm", "hmm", "hmmm")
}
_BEFORE_UNIT = frozenset("few several many per in of square cubic".split())
_AFTER_UNIT = frozenset("hg thick wide long deep across diameter".split())
_BEFORE_ER = frozenset("to in at from".split())
_AFTER_ER = frozenset(
    "visit visits doctor doc physician nurse staff positive negative tablet tablets".split()
)
_BEFORE_SOUND = frozenset("say says saying".split())
_PREFIXES = frozenset("un in im re co de ex bi x e".split())
# "Vitamin B, vitamin D", "O- or O+".
_CODE_LETTER = re.compile(r"[B-HJ-Z]\W*")
_GLUED_PAUSE = re.compile(r"(?:um|uh|erm)(?:\.{2,}|…|,|—|--)(?P<word>\w.*)", re.I)
_STAMMER = re.compile(r"(?:[^\W\d_]+-)+(?P<word>[^\W\d_]+(?:['’]\w+)?)")


class Disfluencies:
    """The words of a report's transcript that can go without changing what was meant."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._words = report.transcript.words
        self._texts = [word.text for word in self._words]
        self._keys = list(map(bare, self._texts))
        self._fillers = frozenset(report.fillers)
        self._is_cased = any(map(has_capital, self._texts)) and not is_shouted(self._texts)

    def all(self) -> set[int]:
        """The indices of filled pauses, broken-off words, stutters and abandoned starts."""
        return {*self.pauses(), *self.fragments(), *self.stutters(), *self.abandoned()}

    def pauses(self) -> Iterator[int]:
        """The filled pauses that are neither an answer, nor a unit, nor an abbreviation."""
        for index in self._report.fillers:
            if not (self._is_answer(index) or self._is_term(index)):
                yield index

    def fragments(self) -> Iterator[int]:
        """Words broken off and begun again: the "th-" of "th- the", not the "pre-" of "pre- or"."""
        for index, text in enumerate(self._texts):
            key = self._keys[index]
            if not (key.isalpha() and peel(text)[2] in ("-", "-,")) or is_protected(key):
                continue
            if self._is_cased and text[:-1] in ("A", "B", "AB", "O") and not self._is_edge(index):
                continue  # A blood group or a grade.
            following = self._following(index + 1, 3)
            is_suspended = following[:1] in (["and"], ["or"], ["to"])
            if not following or (is_suspended and not following[0].startswith(text[:-1])):
                continue
            # "O- or" is a blood group, and "un- well" is one word.
            is_short = len(key) <= 2 and key not in _PREFIXES and text.islower()
            if is_short or any(
                word.startswith(key) for word in following[: 1 + 2 * text.islower()]
            ):
                yield index

    def stammers(self) -> dict[int, str]:
        """Hesitations written into a word ("I-I", "th-the", "um...yes"), with the word meant."""
        found = {}
        for index, text in enumerate(self._texts):
            lead, core, trail = peel(text)
            if match := _GLUED_PAUSE.fullmatch(core) or _stammer(core):
                meant = lead + match["word"] + trail
                found[index] = as_opener(meant) if has_capital(core) else meant
        return found

    def stutters(self) -> Iterator[int]:
        """The earlier copies of repeats that carry no meaning."""
        for first, end in self._report.stutters:
            said = [i for i in range(first, end) if self._keys[i] and i not in self._fillers]
            keys = [self._keys[index] for index in said]
            if not self._may_go(first, end) or _MEANT_TWICE.issuperset(keys):
                continue
            if len(keys) == 1 and self._is_meant_twice(said[0]):
                continue
            is_plain = keys[0] in _PLAIN if len(keys) == 1 else keys[-1] in FUNCTION_WORDS
            threshold = PLAIN_STUTTER_THRESHOLD if is_plain else STUTTER_THRESHOLD
            if fmean(self._report.abandoned[index] for index in said) >= threshold:
                yield from said

    def abandoned(self) -> Iterator[int]:
        """Starts that the speaker gave up, where every word of substance is said again."""
        said = [i for i, key in enumerate(self._keys) if key and i not in self._fillers]
        chances = self._report.abandoned
        for is_abandoned, group in groupby(said, lambda i: chances[i] >= ABANDONED_THRESHOLD):
            run = list(group)
            if not is_abandoned or len(run) > _MAX_ABANDONED_WORDS:
                continue
            keys = [self._keys[index] for index in run]
            restart = self._following(run[-1] + 1, _RESTART_WORDS)
            is_repeat = keys[-1:] == restart[:1]
            is_meant = is_repeat and (keys[-1] in _MEANT_TWICE or self._is_meant_twice(run[-1]))
            is_said_again = all(k in _LIGHT or any(w.startswith(k) for w in restart) for k in keys)
            if restart and is_said_again and not is_meant and self._may_go(run[0], run[-1] + 1):
                yield from run

    def _following(self, index: int, count: int) -> list[str]:
        """The next few words of the same speaker, without filled pauses."""
        keys = []
        for later in range(index, min(index + 2 * count, len(self._keys))):
            if self._words[later].speaker != self._words[index - 1].speaker:
                break
            if self._keys[later] and later not in self._fillers:
                keys.append(self._keys[later])
        return keys[:count]

    def _may_go(self, first: int, end: int) -> bool:
        """Whether the words hold no number, negation or code letter, and their sentence goes on."""
        while end in self._fillers:
            end += 1
        return not any(
            is_protected(self._texts[i])
            or _CODE_LETTER.fullmatch(self._texts[i])
            or ends_sentence(self._texts[i], self._text(i + 1))
            for i in range(first, end)
        )

    def _is_meant_twice(self, index: int) -> bool:
        """Whether the words around a doubled word give each copy a use."""
        key, earlier = self._keys[index], self._keys[max(index - 4, 0) : index]
        before = bare(self._text(index - 1))
        if key in ("is", "was") and "what" in earlier[:-1]:
            return True
        if self._texts[index].isalpha() and bare(self._text(index + 1)) == key:
            if key in ("in", "on") and before in _BEFORE_PARTICLE:
                return True
            if key == "so" and not self._is_edge(index) and self._is_edge(index + 2):
                return True
        return self._is_name_or_letter(index)

    def _is_name_or_letter(self, index: int) -> bool:
        """Whether a repeat of the word may be a name or a spelling: "Walla Walla", "A A R O N"."""
        key = self._keys[index]
        if len(key) == 1:
            around = self._keys[max(index - 2, 0) : index + 4]
            return key not in "ai" or any(len(other) == 1 and other not in "ai" for other in around)
        return self._is_cased and key not in FUNCTION_WORDS and has_capital(self._text(index + 1))

    def _is_answer(self, index: int) -> bool:
        """Whether the sound is half of "uh huh", or a hum that is a sentence of its own."""
        text, before, after = (self._text(index + step) for step in (0, -1, 1))
        for first, left, right in ((index - 1, before, text), (index, text, after)):
            pair = bare(left), bare(right)
            # "Uh uh" is a no only where it stands alone, or opens a reply: "Uh uh, I quit."
            opens = right.endswith(",") and self._is_edge(first)
            if (
                pair in _ANSWERS
                and left[-1].isalpha()
                and (pair[0] != pair[1] or opens or self._alone(index))
            ):
                return True
        return self._keys[index] in _HUMS and (text.endswith("?") or self._alone(index))

    def _alone(self, index: int) -> bool:
        """Whether the sound, with any repeat of it, is a whole sentence or turn."""
        key = self._keys[index]
        first = index - (bare(self._text(index - 1)) == key)
        last = index + (bare(self._text(index + 1)) == key)
        return self._is_edge(first) and self._is_edge(last + 1)

    def _is_edge(self, gap: int) -> bool:
        if not 0 < gap < len(self._words):
            return True
        before, after = self._words[gap - 1 : gap + 1]
        return before.speaker != after.speaker or ends_sentence(before.text, after.text)

    def _is_term(self, index: int) -> bool:
        """Whether the letters are a term or a name: "HM", "a few mm", "er visit", "Mr. Um"."""
        text, before, after = (self._text(index + step) for step in (0, -1, 1))
        key, core = self._keys[index], peel(text)[1]
        if self._is_cased and core.isupper():
            return True
        if self._is_cased and core.istitle() and not self._is_edge(index):
            is_after_title = before.istitle() and before.endswith(".") and ".." not in before
            is_before_name = after.istitle() and bare(after) not in FUNCTION_WORDS
            if is_after_title or (before.isalpha() and text.isalpha() and is_before_name):
                return True
        if key in ("ah", "ahh") and before.lower() in _BEFORE_SOUND:
            return True
        is_set_off = not before[-1:].isalnum() or text.endswith(",")
        if key == "mm":
            return bare(after) in _AFTER_UNIT or (before.lower() in _BEFORE_UNIT and not is_set_off)
        if key == "um":
            return before[-1:].isdigit() and (bare(after) in _AFTER_UNIT or text.endswith("."))
        if key == "er" and not self._is_cased and not is_set_off:
            # After a drug's name it means extended release.
            is_dose = len(before) > 7 and is_amount(after)
            return is_dose or before.lower() in _BEFORE_ER or bare(after) in _AFTER_ER
        return False

    def _text(self, index: int) -> str:
        return self._texts[index] if 0 <= index < len(self._texts) else ""


def _stammer(core: str) -> re.Match[str] | None:
    *starts, key = core.lower().split("-")
    is_stammer = key in FUNCTION_WORDS and key != "so" and all(map(key.startswith, starts))
    return _STAMMER.fullmatch(core) if is_stammer else None
