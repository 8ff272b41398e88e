import json

import numpy as np
import pytest

from misheard.evidence.history import History
from misheard.training.corpora import Pair, read_rows
from misheard.training.tallying import tally_history

ROWS = 10 * [("the flood test", "the blood test")] + 30 * [("a flood came", "a flood came")]


@pytest.fixture
def corrections(tmp_path):
    path = tmp_path / "pairs.jsonl"
    rows = (
        {"split": "train", "hypothesis": heard, "reference": said}
        | {"id": f"visit-{number}", "group": "clinic"}
        for number, (heard, said) in enumerate(ROWS)
    )
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    assert all(row.trains_network for row in read_rows(path, Pair))
    return path


def record(stored, text, index):
    """The word's shares wrong (alone, after, before), and how often each phrase was seen."""
    features = np.exp(History(stored).features([*text.split(), ""])[:, index])
    return features[:3], features[3:] - 1


def test_a_words_record_depends_on_its_neighbours(corrections):
    stored = tally_history(History(b""), [corrections], left_out=())
    alone = (10 + 3 * 0.1) / (40 + 3)
    shares, seen = record(stored, "the flood came", 1)
    expected = [alone, (10 + 3 * alone) / (10 + 3), 3 * alone / (30 + 3)]
    np.testing.assert_allclose(shares, expected, atol=0.005)
    np.testing.assert_allclose(seen, [40, 10, 30], atol=0.001)

    shares, seen = record(stored, "an unseen word", 1)
    np.testing.assert_allclose([*shares, *seen], [0.1, 0.1, 0.1, 0, 0, 0], atol=0.001)


def test_counts_are_inherited_and_recordings_can_be_left_out(corrections):
    inherited = History(tally_history(History(b""), [corrections], left_out=()))
    left_out = {(corrections.parent, f"visit-{number}") for number in range(4)}
    stored = tally_history(inherited, [corrections], left_out)
    np.testing.assert_allclose(record(stored, "the flood came", 1)[1], [76, 16, 60], atol=0.001)
