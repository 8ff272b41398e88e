"""`misheard train`: from data to a model that `misheard check --model` can use."""

import gc
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import msgspec
import torch
from tokenizers import Tokenizer

from misheard import __version__
from misheard.atomic import atomic_write
from misheard.errors import DataError, MisheardError
from misheard.evidence.calibration import CALIBRATION, Calibration
from misheard.tagger import model
from misheard.tagger.encoding import Encoder
from misheard.tagger.heads import WINDOW_TOKENS
from misheard.tagger.runtime import Tagger
from misheard.training import export, objective
from misheard.training.adapters import add_adapters, merge_adapters
from misheard.training.batches import Batch, batches
from misheard.training.calibrating import calibrate, tagged_dialogues
from misheard.training.corpora import Dialogue, Sources, data_files, read_rows
from misheard.training.fitting import Budget, best_device, fit, has_bfloat16
from misheard.training.network import Network
from misheard.training.outcomes import tagged_outcomes
from misheard.training.pretrained import from_pretrained
from misheard.training.sampling import Mixture
from misheard.training.sentence_bias import with_sentence_biases
from misheard.training.teaching import taught
from misheard.training.vocabulary import pruned, word_counts
from misheard.training.watching import Watch, silent

_CHECKPOINT = "checkpoint.pt"
_RECIPE = "recipe.json"
_CARD = "README.md"
_PASSES = 3
_FEWEST_STEPS = 40
_ROWS = {"cpu": 4}
_ROWS_ON_A_GPU = 32
_SAMPLE_ROWS = 12
# Narrower networks have too little to spare, and their products are cheap in any case.
_WIDTH_FOR_ADAPTERS = 768
_RATE = 7e-5
_FINE_TUNING_RATE = 4e-5


class Recipe(msgspec.Struct, frozen=True):
    """What to start from: the model in the folder `start`, or else the hub's `pretrained`.

    `layers` and `vocabulary` cut a pretrained model down. `teacher` is a model to distil.
    """

    start: str = str(model.DEFAULT)
    pretrained: str | None = None
    layers: int = 8
    vocabulary: int | None = None
    teacher: str | None = None
    rate: float | None = None
    seed: int = 0


def train(
    sources: Sources, output: Path, recipe: Recipe, budget: Budget, watch: Watch = silent
) -> None:
    """Train a model into `output`, or go on with the run that was interrupted there.

    Without a limit on steps, training ends after three passes over the data at the latest.
    """
    _check_output(output, recipe)
    torch.manual_seed(recipe.seed)
    network, tokenizer, base = _starting_point(recipe, sources)
    encoder = Encoder(tokenizer)
    mixture = Mixture(sources, encoder)
    teacher = Tagger(Path(recipe.teacher), threads=1) if recipe.teacher else None
    output.mkdir(parents=True, exist_ok=True)
    (output / _RECIPE).write_bytes(msgspec.json.encode(recipe))
    # Millions of samples' words would otherwise be walked at every collection.
    gc.freeze()

    device = best_device()
    rows = _ROWS.get(device.type, _ROWS_ON_A_GPU)
    if (
        device.type == "cpu"
        and not has_bfloat16(device)
        and network.shape.width >= _WIDTH_FOR_ADAPTERS
    ):
        add_adapters(network)
    network.to(device)

    def batches_from(step: int) -> Iterator[Batch]:
        samples = mixture.samples(Random(f"{recipe.seed}:{step}"))
        samples = taught(samples, teacher) if teacher else samples
        return (batch.to(device) for batch in batches(samples, encoder, rows))

    rate = recipe.rate or (_RATE if recipe.pretrained else _FINE_TUNING_RATE)
    steps = budget.steps or max(_PASSES * mixture.words // (rows * WINDOW_TOKENS), _FEWEST_STEPS)
    with watch("Training") as advance:
        for progress in fit(
            network,
            objective.optimiser(network, rate),
            batches_from,
            lambda batch: objective.loss(network, batch),
            Budget(steps, budget.minutes),
            output / _CHECKPOINT,
        ):
            advance(progress.done)

    merge_adapters(network.cpu())
    sample = next(batches(mixture.samples(Random(0)), encoder, _SAMPLE_ROWS))
    export.save(network, tokenizer, base, sample, output)
    inherited = Calibration() if recipe.pretrained else Calibration.of(Path(recipe.start))
    calibrate_model(output, sources, inherited, watch)
    _write_card(output, sources, recipe, base)
    for name in (_CHECKPOINT, _RECIPE):
        (output / name).unlink()
    gc.unfreeze()


def calibrate_model(folder: Path, sources: Sources, inherited: Calibration, watch: Watch) -> None:
    """Fit the model's calibration on the `train` rows that were reserved for that."""
    tagger = Tagger(folder)
    with watch("Calibrating") as advance:
        outcomes = tagged_outcomes(sources.pairs, tagger, advance)
        files = data_files(sources.verbatim)
        dialogues = (row for file in files for row in read_rows(file, Dialogue) if row.is_reserved)
        turns = tagged_dialogues(dialogues, tagger)
        calibration = calibrate(inherited, outcomes, turns, sources.pairs)
    # Text that was enough to train on may have no `dev` sentences; the biases then stay.
    with suppress(DataError):
        calibration = with_sentence_biases(calibration, sources.text, tagger, watch)
    with atomic_write(folder / CALIBRATION) as file:
        file.write(msgspec.json.encode(calibration))


def _check_output(output: Path, recipe: Recipe) -> None:
    if (output / _RECIPE).exists():
        if (output / _CHECKPOINT).exists() and model.read_part(output, _RECIPE, Recipe) != recipe:
            raise MisheardError(f"{output}: holds an unfinished run with other settings")
    elif output.exists() and any(output.iterdir()):
        raise MisheardError(f"{output}: is not empty; choose a new folder for the model")


def _starting_point(recipe: Recipe, sources: Sources) -> tuple[Network, Tokenizer, str]:
    if recipe.pretrained:
        base, (network, tokenizer) = (
            recipe.pretrained,
            from_pretrained(recipe.pretrained, recipe.layers),
        )
    else:
        base, (network, tokenizer) = (
            model.open_model(Path(recipe.start)).base,
            export.load(Path(recipe.start)),
        )
    if recipe.vocabulary:
        network, tokenizer = pruned(network, tokenizer, word_counts(sources), recipe.vocabulary)
    return network, tokenizer, base


def _write_card(output: Path, sources: Sources, recipe: Recipe, base: str) -> None:
    origin = base if recipe.pretrained else model.open_model(Path(recipe.start)).name
    files = data_files([*sources.text, *sources.pairs, *sources.verbatim])
    lines = [
        f"# {model.open_model(output).name}\n",
        f"Trained by misheard {__version__} from {origin}, with seed {recipe.seed}, on:\n",
        *(f"- {Path(file.parent.name, file.name).as_posix()}" for file in files),
        "\nThe licences and limits of that model apply to this one, and so do the data's licences.",
        "`misheard evaluate DATA --model FOLDER` measures it.\n",
    ]
    (output / _CARD).write_text("\n".join(lines), encoding="utf-8")
