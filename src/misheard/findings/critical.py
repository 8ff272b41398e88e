"""Numbers, units, negations, names and glossary terms: first in the list, or all listed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from misheard.evidence.glossary import Match
from misheard.evidence.passage import Passage
from misheard.report import Finding, Kind
from misheard.text.stakes import is_name, stake


def weighed(findings: list[Finding], passage: Passage) -> list[Finding]:
    """The findings, with those marked that doubt a number, a unit, a negation or a name."""
    if not findings:
        return []
    legible = {index: row for row, index in enumerate(passage.indices)}

    def matters(row: int) -> bool:
        form, starts = passage.forms[row], row == 0 or passage.ends[row - 1]
        return bool(stake(form, passage.forms[row - 1] if row else "")) or is_name(form, starts)

    def is_weighty(finding: Finding) -> bool:
        rows = (legible[index] for index in range(*finding.words) if index in legible)
        return any(map(matters, rows)) or any(map(stake, (finding.suggestion or "").split()))

    return [
        replace(finding, weighty=True)
        if finding.kind in (Kind.WRONG_WORD, Kind.MISSING_WORDS) and is_weighty(finding)
        else finding
        for finding in findings
    ]


def critical_findings(
    passage: Passage, terms: Sequence[Match], risks: Sequence[float]
) -> Iterator[Finding]:
    """A finding for each run of such words, whatever its risk."""
    stakes = [stake(*pair) for pair in zip(passage.forms, ["", *passage.forms], strict=False)]
    for term in terms:
        stakes[term.first : term.end] = ["glossary term"] * (term.end - term.first)
    first = 0
    for is_critical, group in groupby(stakes, bool):
        kinds = list(group)
        if is_critical:
            words = passage.span(first, first + len(kinds))
            message = " and ".join(dict.fromkeys(filter(None, kinds)))
            score = max(risks[slice(*words)])
            yield Finding(Kind.CRITICAL, words, score, f"{message} to confirm", weighty=True)
        first += len(kinds)
