"""`misheard review`."""

from pathlib import Path
from typing import Annotated

import typer

from misheard.cli import options
from misheard.cli.console import complain, progress
from misheard.errors import MisheardError
from misheard.text.display import counted, printable

app = typer.Typer()


@app.command("review")
def review_command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A transcript.")],
    audio: Annotated[
        Path | None,
        typer.Option(
            metavar="RECORDING", help="Its audio or video. [default: one of the same name]"
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="PAGE", help="[default: NAME.review.html, beside FILE]"
        ),
    ] = None,
    open_page: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the page in the browser.")
    ] = True,
    part: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Which recording, if the file holds several."),
    ] = None,
    sensitivity: options.Sensitivity = options.Level.normal,
    top: options.Top = None,
    critical: options.Critical = False,
    select: options.Select = None,
    ignore: options.Ignore = None,
    against: options.Against = None,
    glossary: options.Glossary = None,
    lm: options.LanguageModel = None,
    input_format: options.From = None,
    model: options.Model = None,
    fast: options.Fast = False,
    jobs: options.Jobs = None,
) -> None:
    """Hear each doubtful spot and correct it, in a page that works offline.

    The page saves an edits file, which `misheard fix FILE --edits EDITS` applies.
    """
    import webbrowser

    from misheard import formats
    from misheard.checker import Checker
    from misheard.cli.parts import Parts
    from misheard.findings.selection import Selection
    from misheard.output import review, review_file

    if file == Path("-"):
        raise MisheardError("review needs a file, for the edits to be applied to")
    transcript = Parts(file, formats.read_all(file, input_format)).choose(part)
    other = Parts(against, formats.read_all(against)).choose(part) if against else None
    inputs = [path for path in (against, *(glossary or []), lm) if path]
    page = review_file.plan(file, audio, output, inputs)
    listed = Selection(
        sensitivity.value, options.kinds(select), options.kinds(ignore), top, critical
    )
    further = Selection("high", listed.select, listed.ignore)
    checker = Checker(model, fast=fast, threads=jobs, glossary=options.terms(glossary), lm=lm)
    word_count = sum(len(each.words) for each in (transcript, other) if each)
    with progress("Checking") as bar:
        words_done = 0

        def advance(words: int) -> None:
            nonlocal words_done
            words_done += words
            bar(words_done / max(word_count, 1))

        report, fuller = checker.check_with(
            transcript, [listed, further], against=other, on_words=advance
        )
    page.write(
        review.render(
            report,
            more=fuller.findings,
            recording_url=page.recording_url,
            file=file,
            input_format=input_format,
        )
    )
    heard = f", with {page.recording}" if page.recording else ""
    typer.echo(printable(f"{page.path}: {counted(len(report.findings), 'finding')}{heard}"))
    if open_page and not webbrowser.open(page.path.resolve().as_uri()):
        complain("found no browser to start; open the page yourself")
