"""What a written word is once style is set aside, and which words are filled pauses."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

PAUSES = frozenset("uh uhh uhhh uhm um umm ummm erm ah ahh eh hm hmm hmmm".split())
NUMBER_WORDS = {
    word: value
    for value, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen".split()
    )
} | {
    word: 10 * tens
    for tens, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
}
SCALE_WORDS = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}

_PLAIN_MARKS = str.maketrans("‘’ʼ´`“”„–—", "'''''\"\"\"--")
# A sign or a decimal point belongs to its number.
_CORE = re.compile(r"(?:(?<![.-])[-<>]?\.?(?=\d))?[^\W_](?:.*[^\W_])?", re.DOTALL)
_BEFORE_EMERGENCY_ROOM = frozenset({"the", "an", "local", "nearest"})


def plain(word: str) -> str:
    """The word with typographic quotes, dashes and ligatures as a keyboard would type them."""
    return word if word.isascii() else unicodedata.normalize("NFKC", word.translate(_PLAIN_MARKS))


def peel(word: str) -> tuple[str, str, str]:
    """Split a word into leading punctuation, core and trailing punctuation."""
    core = _CORE.search(word)
    return (word[: core.start()], core[0], word[core.end() :]) if core else ("", "", word)


@lru_cache(maxsize=1 << 16)
def bare(word: str) -> str:
    """The word in lower case, without the punctuation around it. Empty for punctuation alone."""
    return peel(plain(word))[1].lower()


def capitalise(word: str) -> str:
    """The word with its first letter in upper case, and the rest as it was."""
    lead, core, trail = peel(word)
    return lead + core[:1].upper() + core[1:] + trail


def restyled(text: str, replaced: Sequence[str]) -> str:
    """`text` with the opening capital and the outer punctuation of the words that it replaces."""
    lead, core, _ = peel(replaced[0])
    return lead + (capitalise(text) if core[:1].isupper() else text) + peel(replaced[-1])[2]


@lru_cache(maxsize=1 << 16)
def is_number(word: str) -> bool:
    """Whether the word holds a digit or spells a number."""
    return any(
        part in NUMBER_WORDS or part in SCALE_WORDS or any(map(str.isdigit, part))
        for part in bare(word).split("-")
    )


def is_shouted(words: Sequence[str]) -> bool:
    """Whether the text is in capitals throughout, so that its case says nothing."""
    # Broadcast captions keep a few small letters: "McCAIN", "1990s".
    capitals = sum(map(str.isupper, words))
    return capitals > 0 and capitals > 0.9 * sum(w.lower() != w.upper() for w in words)


def pause_mask(words: Sequence[str]) -> list[bool]:
    """Which words are filled pauses. "ER", "to the er" and "5 mm" are not."""
    shouted = is_shouted(words)
    mask = []
    for index, word in enumerate(words):
        key = bare(word)
        before = words[index - 1] if index else ""
        if key == "er":
            after = bare(words[index + 1]) if index + 1 < len(words) else ""
            is_noun = before.lower() in _BEFORE_EMERGENCY_ROOM and after != before.lower()
            mask.append(not is_noun and (shouted or "ER" not in word))
        elif key in ("mm", "mmm"):
            mask.append(not (is_number(before) and before[-1].isalnum()))
        else:
            mask.append(key in PAUSES)
    return mask
