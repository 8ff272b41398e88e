"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Level(StrEnum):
    low = "low"
    normal = "normal"
    high = "high"


Model = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="A model from `misheard train`.")
]
Fast = Annotated[bool, typer.Option("--fast", help="Use the small model: quicker, less accurate.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Cores to use. [default: all allowed]"),
]
From = Annotated[
    str | None,
    typer.Option(
        "--from", metavar="FORMAT", help="The file's format, if its content is ambiguous."
    ),
]
Against = Annotated[
    Path | None,
    typer.Option("--against", metavar="FILE", help="A second transcript of the same audio."),
]
Glossary = Annotated[
    list[Path] | None,
    typer.Option("--glossary", metavar="FILE", help="Your names and terms, one a line."),
]
Sensitivity = Annotated[
    Level, typer.Option("--sensitivity", help="Higher finds more, with more false alarms.")
]
Select = Annotated[
    list[str] | None,
    typer.Option(
        "--select",
        metavar="KINDS",
        help="List only these of: wrong-word, missing-words, repeated-words, false-boundary, "
        "wrong-speaker, loop, phantom, stutter.",
    ),
]
Ignore = Annotated[
    list[str] | None, typer.Option("--ignore", metavar="KINDS", help="Leave these kinds out.")
]
Top = Annotated[
    int | None, typer.Option("--top", min=1, metavar="N", help="List each transcript's N worst.")
]
Critical = Annotated[
    bool,
    typer.Option("--critical", help="Also list every number, unit, negation and glossary term."),
]
LanguageModel = Annotated[
    Path | None,
    typer.Option("--lm", metavar="FILE", help="An n-gram model of your field, ours or ARPA."),
]


def terms(glossaries: list[Path] | None) -> list[str] | None:
    """The terms of all the glossaries, if any is given."""
    from misheard.evidence.glossary_file import read_terms

    return [term for path in glossaries for term in read_terms(path)] if glossaries else None


def kinds(given: list[str] | None) -> list[str]:
    """The kinds of an option that may be repeated, or hold a list with commas."""
    return [kind for kinds in given or [] for kind in kinds.replace(",", " ").split()]
