from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from misheard.tagger.embeddings import pack, unpack
from misheard.tagger.heads import WINDOW_TOKENS
from misheard.tagger.windows import blend, window_spans

token_counts = st.lists(st.lists(st.integers(1, 12), min_size=20), max_size=20).map(
    lambda runs: [count for run in runs for count in run]
)


@given(token_counts, st.integers(1, 12))
def test_windows_fit_overlap_and_cover(counts, layers):
    spans = window_spans(counts, layers)
    assert (spans[0][0], spans[-1][1]) == (0, len(counts))
    assert all(sum(counts[first:end]) + 2 <= WINDOW_TOKENS for first, end in spans)
    assert all(a[0] < b[0] < a[1] < b[1] for a, b in pairwise(spans))


@given(token_counts)
def test_windows_that_agree_blend_to_what_they_say(counts):
    truth = np.arange(len(counts) + 1, dtype=np.float32)[:, None]
    spans = window_spans(counts, 8)
    blended = blend(spans, [truth[first : end + 1] for first, end in spans])
    np.testing.assert_allclose(blended, truth, rtol=1e-5)


def test_packing_has_the_error_of_the_best_four_bit_quantiser():
    table = np.random.default_rng(0).normal(size=(200, 768)).astype(np.float32)
    # Max (1960) gives 0.009497 for sixteen levels.
    assert abs(((unpack(pack(table)) - table) ** 2).mean() - 0.0095) < 0.0005
