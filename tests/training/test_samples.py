from itertools import islice
from random import Random

import numpy as np
import pytest
from tokenizers import Tokenizer

from misheard.tagger.encoding import Encoder
from misheard.tagger.heads import Head
from misheard.tagger.model import FAST, TOKENIZER
from misheard.training.adjusting import Lesson, fit_adjuster
from misheard.training.corpora import Sources, Turn
from misheard.training.labelled import UNKNOWN, label_output, label_turns
from misheard.training.outcomes import targets
from misheard.training.sampling import Mixture


def test_real_output_is_labelled_by_its_reference():
    heard, said = (
        "ok I get sure to breath it hurts",
        "Okay. I get short of breath. It really hurts.",
    )
    labels = label_output(heard.split(), said.split())[0].labels
    assert labels[:-1, Head.WRONG].tolist() == [0, 0, 0, 1, 1, 0, 0, 0]
    assert np.flatnonzero(labels[:, Head.MISSING]).tolist() == [7]
    assert np.flatnonzero(labels[:, Head.SENTENCE_START] == 1).tolist() == [1, 6]
    _, _, near, _, errors = targets(heard.split(), said).T
    assert near[:-1].tolist() == [0, 0, 1, 1, 1, 1, 1, 1]
    assert errors.sum() == 3


def test_abandoned_words_keep_their_place_when_pauses_go():
    turns = [Turn("Um, we go, uh, we went.", "A", [(1, 3)]), Turn("Yes.", "B")]
    text = label_turns(turns, is_dialogue=True)
    assert text.words == ["we", "go,", "we", "went.", "Yes."]
    assert text.labels[:-1, Head.ABANDONED].tolist() == [1, 1, 0, 0, 0]
    assert text.labels[1:-1, Head.TURN_START].tolist() == [0, 0, 0, 1]


def test_the_same_seed_gives_the_same_samples(pairs):
    encoder = Encoder(Tokenizer.from_file(str(FAST / TOKENIZER)))
    mixture = Mixture(Sources.sort([pairs]), encoder)
    first, again, other = (
        [sample.words for sample in islice(mixture.samples(Random(seed)), 30)] for seed in (1, 1, 2)
    )
    assert first == again != other


def test_an_adjuster_recovers_a_known_effect():
    rng = np.random.default_rng(0)
    logits, features = rng.normal(size=(2, 20_000, 1)).astype(np.float32)
    truth = rng.random(logits.shape) < 1 / (1 + np.exp(1 - logits - 2 * features))
    adjuster = fit_adjuster([Lesson(logits, features, truth.astype(np.float32))])
    changes = adjuster(np.array([[-1], [0], [1]], np.float32))
    assert changes[:, 0] == pytest.approx([-3, -1, 1], abs=0.2)


def test_a_number_that_the_reference_clipped_is_not_taught_as_an_error():
    def wrong(heard, said):
        return label_output(heard.split(), said.split())[0].labels[:-1, Head.WRONG].tolist()

    assert wrong("in twenty twenty", "in 202.") == [0, UNKNOWN, UNKNOWN]
    assert wrong("take fifteen", "take 50.") == [0, 1]
