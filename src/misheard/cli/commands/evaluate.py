"""`misheard evaluate`: measure a model, beside the shipped one."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from misheard.cli.console import progress
from misheard.cli.options import Fast, Jobs

app = typer.Typer()


@app.command()
def evaluate(
    data: Annotated[
        list[Path],
        typer.Argument(
            help="Datasets from `misheard data build`, clean text, or JSON Lines files of "
            "`hypothesis` and `reference`."
        ),
    ],
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Measure this model too, beside the shipped one."),
    ] = None,
    split: Annotated[
        Literal["dev", "test", "all"],
        typer.Option(help="The rows to use. Choose `all` for files that no model has learnt from."),
    ] = "test",
    samples: Annotated[
        int, typer.Option(min=1, help="The most samples to use, or rows of each file of pairs.")
    ] = 20_000,
    fast: Fast = False,
    jobs: Jobs = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON in place of each table.")
    ] = False,
) -> None:
    """Measure how well a model finds errors, in made-up samples or in real recogniser output."""
    import msgspec

    from misheard.tagger.model import FAST
    from misheard.training.evaluation.comparison import Comparison
    from misheard.training.evaluation.judges import is_small, load_judge

    if fast or (model is not None and is_small(model)):
        judges = {"Shipped model, --fast": load_judge(FAST, jobs)}
    else:
        judges = {"Shipped model": load_judge(None, jobs)}
    if model is not None:
        judges[str(model)] = load_judge(model, jobs)
    for number, section in enumerate(Comparison(judges, split, samples, progress).run(data)):
        gap = "\n" if number else ""
        typer.echo(msgspec.json.encode(section).decode() if as_json else f"{gap}{section}")
