"""`misheard train`."""

from pathlib import Path
from typing import Annotated

import typer

from misheard.cli.console import progress
from misheard.errors import MisheardError
from misheard.extras import require
from misheard.text.display import counted

app = typer.Typer()

_PRESETS = "bert, gpt2, bigbird, roberta, bilstm, bilstm-plain, textcnn, bert-five-way or forest"


@app.command()
def train(
    data: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATA...",
            help="Files or folders: plain text, or JSON Lines or CSV with `text`, with `turns`, or "
            "with `hypothesis` and `reference`.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    minutes: Annotated[
        float, typer.Option(min=0.01, help="Stop training after so long, counting earlier runs.")
    ] = 30,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Stop after so many. [default: three passes]")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Start from this model, not the shipped one.")
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Start from the small model.")] = False,
    pretrained: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start afresh from a RoBERTa or BERT model.")
    ] = None,
    layers: Annotated[int, typer.Option(min=1, help="Layers of --pretrained to keep.")] = 8,
    vocabulary: Annotated[int | None, typer.Option(min=1, help="Tokens to keep.")] = None,
    teacher: Annotated[Path | None, typer.Option(metavar="DIR", help="A model to distil.")] = None,
    rate: Annotated[float | None, typer.Option(min=0, help="The peak learning rate.")] = None,
    seed: int = 0,
    preset: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"Train one of the paper's models on a dataset from `data build`: {_PRESETS}.",
        ),
    ] = None,
    samples: Annotated[
        int | None, typer.Option(min=1, help="With --preset: train on so many samples.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="With --preset: passes over them.")] = 5,
) -> None:
    """Fit the checker to your own field. Run it again to resume."""
    require("train")
    if sum(map(bool, (model, fast, pretrained, preset))) > 1:
        raise MisheardError("give only one of --model, --fast, --pretrained and --preset")
    if preset:
        from misheard.training.paper.presets import Plan
        from misheard.training.paper.training import train_preset

        if len(data) > 1:
            raise MisheardError("--preset takes one dataset, made by `misheard data build`")
        train_preset(preset, data[0], output, Plan(samples, epochs, seed=seed), progress)
        typer.echo(f"Wrote {output}. Measure it with `misheard evaluate DATASET --model DIR`.")
        return

    from misheard.tagger.model import DEFAULT, FAST
    from misheard.training.corpora import Sources
    from misheard.training.fitting import Budget
    from misheard.training.recipe import Recipe, train

    sources = Sources.sort(data)
    start = str(model or (FAST if fast else DEFAULT))
    taught_by = str(teacher) if teacher else None
    recipe = Recipe(start, pretrained, layers, vocabulary, taught_by, rate, seed)
    kinds = zip(sources, ("clean text", "corrections", "dialogue"), strict=True)
    read = (f"{counted(len(files), 'file')} of {kind}" for files, kind in kinds if files)
    typer.echo(f"Learning from {', '.join(read) or 'no files'}.")
    train(sources, output, recipe, Budget(steps, minutes), progress)
    typer.echo(f"Wrote {output}. Compare it with `misheard evaluate DATA --model {output}`.")
