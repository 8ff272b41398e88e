"""`misheard check`."""

import os
import shutil
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from misheard.cli import options

if TYPE_CHECKING:
    from misheard.cli.checking import CheckRun

app = typer.Typer()


class Output(StrEnum):
    text = "text"
    jsonl = "jsonl"
    csv = "csv"
    html = "html"


@app.command()
def check(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Transcripts or folders; - is standard input."),
    ],
    output: Annotated[Output, typer.Option("--format", help="How to report.")] = Output.text,
    sentences: Annotated[
        bool, typer.Option("--sentences", help="Judge each line alone, as one sentence.")
    ] = False,
    against: options.Against = None,
    glossary: options.Glossary = None,
    lm: options.LanguageModel = None,
    sensitivity: options.Sensitivity = options.Level.normal,
    select: options.Select = None,
    ignore: options.Ignore = None,
    top: options.Top = None,
    critical: options.Critical = False,
    input_format: options.From = None,
    model: options.Model = None,
    fast: options.Fast = False,
    jobs: options.Jobs = None,
) -> None:
    """Find the words to listen to again.

    Exit status: 0 no findings, 1 findings, 2 a file could not be checked.
    """
    from misheard.checker import Checker
    from misheard.cli.checking import CheckRun
    from misheard.findings.selection import Selection

    selection = Selection(
        sensitivity.value, options.kinds(select), options.kinds(ignore), top, critical
    )
    terms = options.terms(glossary)
    checker = Checker(model, fast=fast, threads=jobs, glossary=terms, lm=lm, selection=selection)
    run = CheckRun(checker, files, input_format, sentences, against)
    _write(run, output)
    raise typer.Exit(run.status)


def _write(run: "CheckRun", output: Output) -> None:
    reports = run.reports()
    if output is Output.jsonl:
        from misheard.output import jsonl

        jsonl.write(reports, sys.stdout)
    elif output is Output.csv:
        from misheard.output import csv

        csv.write(reports, sys.stdout)
    elif output is Output.html:
        from misheard.output import overview

        sys.stdout.write(overview.render(reports, run.failures))
    else:
        from misheard.output import text

        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else text.Style.width
        text.write(reports, sys.stdout, text.Style(colour, width, run.is_live))
