"""Fit one small network that adjusts logits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import nn
from torch.nn import functional

from misheard.evidence.calibration import Adjuster
from misheard.evidence.columns import Floats
from misheard.evidence.passage import Odds
from misheard.training.labelled import UNKNOWN

_WIDTH = 32
_STEPS = 2500
_ROWS_A_STEP = 1024
_RATE = 6e-3
_WEIGHT_DECAY = 0.15
_ERRORS_WEIGHT = 0.15


class Lesson(NamedTuple):
    """Rows of logits, the features that should adjust them, and the truth (or UNKNOWN)."""

    logits: Floats
    features: Floats
    targets: Floats
    weight: float = 1.0


def fit_adjuster(lessons: Sequence[Lesson], share: ArrayLike = 1.0) -> Adjuster:
    """Minimise cross-entropy, and Poisson loss in the column that counts errors.

    The adjuster makes only `share` of the change that was fitted: one share, or one a column.
    """
    logits, raw, targets = (np.concatenate(part) for part in list(zip(*lessons, strict=True))[:3])
    weights = np.concatenate([np.full(len(lesson.logits), lesson.weight) for lesson in lessons])
    low, high = np.quantile(raw, [0.0002, 0.9998], axis=0).astype(np.float32)
    raw = raw.clip(low, high)
    centre, spread = raw.mean(0), raw.std(0) + 0.05
    columns = [torch.from_numpy(part) for part in (logits, (raw - centre) / spread, targets)]
    draws = np.random.default_rng(0).choice(
        len(raw), (_STEPS, _ROWS_A_STEP), p=weights / weights.sum()
    )

    torch.manual_seed(0)
    hidden, output = nn.Linear(raw.shape[1], _WIDTH), nn.Linear(_WIDTH, logits.shape[1])
    nn.init.zeros_(output.weight)
    nn.init.zeros_(output.bias)
    network = nn.Sequential(hidden, nn.ReLU(), output)
    optimiser = torch.optim.AdamW(
        network.parameters(), _RATE, weight_decay=_WEIGHT_DECAY, fused=True
    )
    for step, rows in enumerate(torch.from_numpy(draws)):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
        before, features, truth = (column[rows] for column in columns)
        torch.autograd.backward(_loss(before + network(features), truth))
        optimiser.step()
        optimiser.zero_grad()

    scaled = hidden.weight.detach().numpy().T / spread[:, None]
    parts = (
        low, high, scaled, hidden.bias.detach().numpy() - centre @ scaled,
        *(np.multiply(share, part.detach().numpy().T) for part in (output.weight, output.bias)),
    )  # fmt: skip
    return Adjuster(*(part.astype(np.float64).round(5).tolist() for part in parts))


def _loss(logits: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    known = truth != UNKNOWN
    chances, counts = slice(Odds.ERRORS), slice(Odds.ERRORS, None)
    entropy = functional.binary_cross_entropy_with_logits(
        logits[:, chances], truth[:, chances], known[:, chances].float(), reduction="sum"
    )
    poisson = logits[:, counts].exp() - truth[:, counts] * logits[:, counts]
    return (entropy + _ERRORS_WEIGHT * (poisson * known[:, counts]).sum()) / len(logits)
