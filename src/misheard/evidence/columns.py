"""Arithmetic on columns that have a row for each word and one for the end."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
N = TypeVar("N", bound=np.generic)


def sigmoid(logits: ArrayLike) -> Floats:
    half = np.float32(0.5)
    chances: Floats = half + half * np.tanh(np.multiply(logits, half, dtype=np.float32))
    return chances


def logit(chances: ArrayLike) -> Floats:
    safe = np.minimum(np.maximum(chances, 1e-5, dtype=np.float32), 1 - 1e-5)
    logits: Floats = np.log(safe / (1 - safe))
    return logits


def softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - logits.max())
    weights /= weights.sum()
    return weights


def column(values: Iterable[float]) -> Floats:
    """A value for each word, and 0 for the end."""
    return np.array([*values, 0], np.float32)


def shifted(values: NDArray[N], by: int, outside: float = 0.0) -> NDArray[N]:
    """The value `by` rows later."""
    moved = np.empty(values.shape, values.dtype)
    if by > 0:
        moved[:-by], moved[-by:] = values[by:], outside
    else:
        moved[-by:], moved[:-by] = values[:by], outside
    return moved


def around(values: Floats, outside: float = 0.0) -> list[Floats]:
    """The values of the row before, of the row itself, and of the row after."""
    return [shifted(values, -1, outside), values, shifted(values, 1, outside)]


def correlation(first: Floats, second: Floats) -> float:
    """Pearson's coefficient, or 0 if either side is constant."""
    if len(first) < 2 or np.ptp(first) < 1e-4 or np.ptp(second) < 1e-4:
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])


def table(rows: int, columns: Iterable[ArrayLike]) -> Floats:
    """Columns side by side. A single number fills its column."""
    columns = list(columns)
    filled = np.empty((len(columns), rows), np.float32)
    for index, values in enumerate(columns):
        filled[index] = values
    return filled.T
