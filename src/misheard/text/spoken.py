"""Whether two ways of writing stand for the same speech."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from misheard.text.words import NUMBER_WORDS, PAUSES, SCALE_WORDS, plain


class Verdict(IntEnum):
    """How two stretches of text compare. The values serve as training labels."""

    UNSURE = -1
    SAME = 0
    DIFFERENT = 1


# Transcribers write these or leave them out as they please.
_NOISES = PAUSES | {"er", "mm", "mmm", "mhm", "mhmm", "mmhmm", "huh", "oh", "ohh"}
_VARIANTS = {
    "ok": "okay", "kay": "okay", "alright": "all right", "yep": "yeah", "yup": "yeah",
    "cause": "because", "cos": "because", "cuz": "because", "til": "until", "till": "until",
    "gonna": "going to", "wanna": "want to", "gotta": "got to", "kinda": "kind of",
    "sorta": "sort of", "dunno": "don't know", "lemme": "let me", "gimme": "give me",
    "mr": "mister", "mrs": "missus", "dr": "doctor", "st": "saint", "prof": "professor",
    "jr": "junior", "vs": "versus", "grey": "gray", "cheque": "check", "tyre": "tire",
    "judgement": "judgment", "fulfil": "fulfill", "yoghurt": "yogurt", "draught": "draft",
    "%": "percent", "lb": "pounds", "lbs": "pounds", "moulded": "molded",
}  # fmt: skip
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\bwon't", "will not"), (r"\bcan't|\bcannot", "can not"), (r"\blet's", "let us"),
        (r"n't\b", " not"), (r"'re\b", " are"), (r"'ll\b", " will"), (r"'ve\b", " have"),
        (r"'m\b", " am"), (r"\ba (?=hundred|thousand|[mb]illion)", "one "),
        (r"\bmilligram(me)?s?", "mg"), (r"\bmicrogram(me)?s?", "mcg"),
        (r"\bmillilit(er|re)s?", "ml"), (r"\bmillimet(er|re)s?", "mm"),
        (r"\bkilo(gram)?s?\b", "kg"), (r"\bcentimet(er|re)s?", "cm"), (r"\bkilomet(er|re)s?", "km"),
        # British spellings.
        (r"(?<=\w\w)our(?=(s|ed|ing|able|ably|ite|ites|hood|ful|al|ist)?\b)", "or"),
        (r"(?<=\w{3})([iy])s(?=(e|es|ed|er|ers|ing|able|ations?)\b)", r"\1z"),
        (r"(?<=\w[tb])re(?=s?\b)", "er"),
        (r"(?<=\w{3})ll(?=(ed|ing|er|ers|or|ors|ous|ations?)\b)", "l"),
        (r"[ao]e(?=[a-rt-z]\w|a\b|s[tod])(?<!doe)", "e"),
        (r"(?<=\w{3})ence(?=s?\b)", "ense"),
        (r"gramme", "gram"), (r"logue", "log"), (r"practis|practiz", "practic"),
    ]
]  # fmt: skip
# Dropping the apostrophe makes another word of these.
_NEED_APOSTROPHE = frozenset({"its", "were", "well", "ill", "hell", "shell", "wed", "id"})
# A sign, a decimal point or the dash of a range changes an amount, and so stays in its piece.
_PIECE = re.compile(
    r"(?<![\w.-])(?:[-<>]?\.\d+|[-<>]\d+(?:\.\d+)?(?!,?\d)|\d\d?-\d\d?(?![\w-]|[.,]\d))"
    r"|\d+(?:(?:,\d{3})*\.\d+|(?:,\d{3})+)|%|[^\W_]+(?:'[^\W_]+)*"
)
_SIGNS = str.maketrans({"½": ".5", "¼": ".25", "¾": ".75", "−": "-"})
_FIGURE = re.compile(r"[-<>]?\d*\.?\d+|\d+-\d+")
_MAX_UNSURE_WORDS = 4
_ORDINALS = {
    "first": "1st", "second": "2nd", "third": "3rd", "fifth": "5th", "eighth": "8th",
    "ninth": "9th", "twelfth": "12th", "twentieth": "20th", "thirtieth": "30th",
} | {f"{word}th": f"{value}th" for word, value in NUMBER_WORDS.items()}  # fmt: skip
_NUMBER_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b([23])0 (?=\d(?:st|nd|rd|th))", r"\1"),
        (r"(?<=\d) point (?=\d)", "."), (r"\bpoint (?=\d)", "0."), (r"(?<=\d) and a half", ".5"),
        (r"(?<=\d) (dollars?|pounds?|euros?) (?:and )?(\d\d)\b(?: cents| pence)?", r".\2 \1"),
        (r"\b(\d\d) cents", r"0.\1 dollars"), (r"(\.\d+?)0+\b", r"\1"),
        (r"(?<!\d)\.(?=\d)", "0."), (r"\b(minus|negative) (?=\d)", "-"),
        (r"\b(less than|under) (?=\d)", "<"), (r"\b(more than|greater than) (?=\d)", ">"),
        (r"(?<=\d) to (?=\d)", "-"), (r"(?<!\S)0+(?=\d)", ""), (r"(?<=\d)\.0\b", ""),
    ]
]  # fmt: skip
_CURRENCIES = frozenset("dollar dollars pound pounds euro euros".split())
_PLAIN_NUMBER = re.compile(r"[1-9]\d*|\d+\.\d+")


@lru_cache(maxsize=1 << 16)
def spoken_pieces(word: str) -> tuple[str, ...]:
    """The spoken words in one legible word: "Follow-up," has two, and "mm-hmm" none."""
    pieces: list[str] = []
    found = _PIECE.findall(plain(word.translate(_SIGNS)))
    for piece in found:
        key = piece.lower().replace(",", "")
        is_unit = key == "mm" and (len(found) == 1 or found[0][-1].isdigit())
        if key not in _NOISES or piece == "ER" or is_unit:
            pieces += _VARIANTS.get(key, key).split()
    return tuple(pieces)


def compare(first: Sequence[str], second: Sequence[str]) -> Verdict:
    """Compare two stretches of spoken pieces, taking spelling and spacing as style."""
    joined = ["".join(side) for side in (first, second)]
    if joined[0] == joined[1]:
        return Verdict.SAME
    if joined[0].replace("'", "") == joined[1].replace("'", ""):
        return Verdict.DIFFERENT if _NEED_APOSTROPHE & set(joined) else Verdict.SAME
    sides = [_as_written(side) for side in (first, second)]
    if any(map(_CURRENCIES.isdisjoint, sides)):
        # The other side may have had a sign, which is no piece.
        sides = [[piece for piece in side if piece not in _CURRENCIES] for side in sides]
    if _readings(sides[0]) & _readings(sides[1]):
        return Verdict.SAME
    has_digit = any(map(str.isdigit, "".join(joined)))
    if not has_digit or max(map(len, sides)) > _MAX_UNSURE_WORDS:
        return Verdict.DIFFERENT
    # Money, dates and fractions are written in too many ways to call a difference an error.
    are_plain = all(_PLAIN_NUMBER.fullmatch(" ".join(side)) for side in sides)
    are_figures = all(_FIGURE.fullmatch(" ".join(side)) for side in (first, second))
    return Verdict.DIFFERENT if are_plain or are_figures else Verdict.UNSURE


def _as_written(pieces: Sequence[str]) -> list[str]:
    """One spelling of the words, with numbers in digits."""
    pieces = _with_digits(_respelt(pieces, _RESPELLINGS))
    return _respelt([_ORDINALS.get(piece, piece) for piece in pieces], _NUMBER_RESPELLINGS)


def _respelt(pieces: Sequence[str], rules: list[tuple[re.Pattern[str], str]]) -> list[str]:
    text = " ".join(pieces)
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text.split()


def _readings(pieces: list[str]) -> set[str]:
    text = "".join(pieces)
    return {
        text.replace("'s", s).replace("'d", d).replace("'", "")
        for s in ("is", "has", "s")
        for d in ("would", "had")
    }


def _with_digits(pieces: list[str]) -> list[str]:
    """Write each run of number words in digits: "twenty twenty one" becomes "2021"."""
    written: list[str] = []
    run: list[str] = []
    for piece in [*pieces, ""]:
        if piece in NUMBER_WORDS or piece in SCALE_WORDS:
            run.append(piece)
        elif not (piece == "and" and run and run[-1] in SCALE_WORDS):
            written += filter(None, [_digits(run), piece])
            run = []
    return written


def _digits(run: list[str]) -> str:
    numbers: list[int] = []
    for word in run:
        last = numbers[-1] if numbers else 0
        if scale := SCALE_WORDS.get(word):
            multiplied = last % scale
            numbers[-1:] = [last - multiplied + (multiplied or 1) * scale]
        elif last and NUMBER_WORDS[word] and last % (10 if NUMBER_WORDS[word] < 10 else 100) == 0:
            numbers[-1] += NUMBER_WORDS[word]
        else:
            numbers.append(NUMBER_WORDS[word])
    return "".join(map(str, numbers))
