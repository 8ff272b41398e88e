"""Words that change the meaning most when they are wrong: numbers, units, negations and names."""

from misheard.text.words import bare, is_number

_NEGATIONS = frozenset(
    "no not never none nothing nobody nowhere neither nor without cannot nope negative denies "
    "nil denied deny dont doesnt didnt cant wont isnt wasnt arent havent hasnt shouldnt".split()
)
_AMOUNTS = frozenset(
    "once twice thrice half quarter double triple dozen hundreds thousands millions billions "
    "trillion first second third fourth fifth sixth seventh eighth ninth tenth".split()
)
_UNITS = frozenset(
    "mg mcg µg μg ug g kg ml l cc dl iu meq mmol mol mmhg bpm cm mm km lb oz % percent gram "
    "milligram microgram kilogram kilo litre liter millilitre milliliter millimole unit metre "
    "meter centimetre centimeter millimetre millimeter kilometre kilometer inch inches foot feet "
    "mile pound ounce degree celsius fahrenheit teaspoon tablespoon dollar cent euro".split()
)
# These are units only where something is counted in them.
_COUNTED_UNITS = frozenset(
    "minute hour day week month year time tablet pill capsule puff drop dose stone".split()
)


def is_negation(word: str) -> bool:
    """Whether the word denies something."""
    key = bare(word)
    return key in _NEGATIONS or key.endswith("n't") or key.startswith("non-")


def stake(word: str, before: str = "") -> str | None:
    """Which of "number", "unit" and "negation" the word is, given the word before it."""
    key = bare(word) or word
    if is_number(word) or key in _AMOUNTS:
        return "number"
    if is_negation(word):
        return "negation"
    measure = key.split("/")[0]
    forms = {measure, measure.removesuffix("s")}
    is_counted = is_number(before) or bare(before) in ("per", "every")
    return "unit" if forms & _UNITS or (is_counted and forms & _COUNTED_UNITS) else None


def is_name(form: str, starts_sentence: bool) -> bool:
    """Whether the word has a capital that neither its place nor being "I" explains."""
    return form[:1].isupper() and not starts_sentence and bare(form).split("'")[0] != "i"
