import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from misheard.evidence.stack import Stack

passages = st.lists(
    st.lists(st.floats(0, 1, width=32), min_size=1, max_size=9), min_size=1, max_size=5
)


def stacked(parts):
    return Stack(list(map(len, parts))), np.concatenate(parts, dtype=np.float32)


@given(passages, st.sampled_from([-2, -1, 1, 2]))
def test_a_shift_stays_within_its_passage(parts, by):
    stack, values = stacked(parts)
    expected = [
        [part[row + by] if 0 <= row + by < len(part) else -6 for row in range(len(part))]
        for part in parts
    ]
    assert [rows.tolist() for rows in stack.split(stack.shifted(values, by, -6))] == expected


@given(passages, st.integers(0, 10))
def test_means_and_totals_stay_within_their_passage(parts, reach):
    stack, values = stacked(parts)
    expected = [
        np.mean(part[max(row - reach, 0) : row + reach + 1])
        for part in parts
        for row in range(len(part))
    ]
    np.testing.assert_allclose(stack.local_means(values, [reach])[0], expected, atol=1e-6)
    np.testing.assert_allclose(stack.totals(values), list(map(sum, parts)), atol=1e-5)
