"""Notes that are written among the words but are not speech: [Music], <unk>, (laughs), ♪."""

import re
from functools import lru_cache

from misheard.formats.layout import MARKER, TAG
from misheard.text.words import bare, pause_mask

# Round brackets also hold speech, so only those that name a sound are taken for notes. A symptom is
# speech: "(dry cough)", "(short of breath)", "(no foreign body)".
_SOUNDS = (
    r"applau|background|beep|(?<!of\s)breath(?!\ssounds|less)|cheer|chuckl|clears|(?<=\()cough|"
    r"cough(?:s|ing)|cross-?talk|crying|foreign(?!\sbod)|gasp|giggl|groan|inaudible|indiscernible|"
    r"indistinct(?!\s(?:margin|border))|laugh|mumbl|music\b|noise|pause|silence|sigh(?!t)|smacks|"
    r"sneez|sniff|unintelligible"
)
_CLINICAL = r"(?:no|not|denies|without|with|worse|better|when|after|on)\s"
_OPENER = re.compile(f"[\\[<{{(♪♫{TAG}{MARKER}\ud800-\udfff]")
_NOTE = re.compile(
    rf"""(?: \[ [^\[\]]{{1,100}} \]
           | \{{ [\w -]{{1,40}} \}}
           | \( (?!{_CLINICAL}) (?:[\w,'-]{{1,20}}\s){{0,3}} \s? (?:{_SOUNDS}) [^()]{{0,40}} \)
           | <\| [\w.]{{1,30}} \|>
           | <unk>
           | (?<!\S) < [a-z][\w -]{{1,30}} > (?=[.,?!]?(?!\S))
           | [♪♫]
         ) (?:[.,?!:;]{{1,3}}(?!\S))?""",
    re.VERBOSE | re.IGNORECASE,
)
_UNKNOWN_WORD = re.compile(r"<unk>|\[unk\]", re.IGNORECASE)
_STAND_INS = {ord(TAG): " ", ord(MARKER): " "} | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")


def overwrite(match: re.Match[str], filler: str = TAG) -> str:
    return filler * len(match[0])


def speech(text: str) -> str:
    """The text with its notes overwritten, so that every word keeps its offset."""
    return _NOTE.sub(overwrite, text.translate(_STAND_INS)) if _OPENER.search(text) else text


def spoken_part(text: str) -> str:
    """An utterance without notes such as [noise]; empty if the rest is pauses and punctuation.

    A word that the recogniser did not know is a sure error, so its tag stays.
    """
    parts = [speech(part).replace(TAG, " ") for part in _UNKNOWN_WORD.split(text)]
    return "<unk>".join(parts) if any(map(_is_spoken, " ".join(parts).split())) else ""


@lru_cache(maxsize=1 << 12)
def _is_spoken(word: str) -> bool:
    return bool(bare(word)) and not pause_mask([word])[0]
