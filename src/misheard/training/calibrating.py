"""Fit the adjusters of each kind of evidence, in the order in which checking applies them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import msgspec
import numpy as np

from misheard import ngram
from misheard.evidence import confidence, context, domain, second, terms, timing
from misheard.evidence.calibration import Calibration
from misheard.evidence.columns import Floats, logit, sigmoid
from misheard.evidence.fusion import Fusion
from misheard.evidence.glossary import Glossary
from misheard.evidence.history import History
from misheard.evidence.passage import Passage, Unread
from misheard.evidence.stack import Stack
from misheard.findings.speakers import turn_features
from misheard.tagger.runtime import Tagger
from misheard.text.alignment import align
from misheard.text.words import bare
from misheard.training.adjusting import Lesson, fit_adjuster
from misheard.training.corpora import Dialogue, Pair, corpus_files, read_rows, speech
from misheard.training.labelled import UNKNOWN
from misheard.training.outcomes import Outcome
from misheard.training.tallying import tally_history
from misheard.transcript import Segment, Transcript, Word

# With fewer rows than this, an adjuster that was fitted on other data is the better one.
_MIN_ROWS = 15_000
# These partly learn the few reserved recordings by heart, so `dev` favours part of their change.
_SHARES = {"context": [0.85, 0.85, 0.85, 0.85, 0.5], "timing": [0.5]}
_PARTNERS = 2
_GLOSSARY_SIZES = (12, 80, 600)
_DIALOGUE_WORDS = 1200
_CONFIDENCE_NOISES = (0.0, 0.5, 1.5, 3.0, 5.0)

# An outcome, and its odds from the adjusters that come before the one being fitted.
Judged = tuple[Outcome, Floats]


def calibrate(
    inherited: Calibration,
    outcomes: Sequence[Outcome],
    dialogues: Iterable[Passage],
    pairs: Sequence[Path],
) -> Calibration:
    """Fit each adjuster that there is enough data for, and inherit the rest."""
    taught = {(outcome.corpus, outcome.recording) for outcome in outcomes}
    history = tally_history(inherited.history, pairs, left_out=taught)
    fitted = msgspec.structs.replace(inherited, adjusters={}, stored_history=history)

    def fit(name: str, coming: Iterable[Lesson]) -> None:
        lessons = list(coming)
        if sum(len(lesson.logits) for lesson in lessons) >= _MIN_ROWS:
            fitted.adjusters[name] = fit_adjuster(lessons, _SHARES.get(name, [1.0]))
        elif name in inherited.adjusters:
            fitted.adjusters[name] = inherited.adjusters[name]

    def so_far(some: Iterable[Outcome]) -> list[Judged]:
        return [(outcome, Fusion(fitted).own_odds([outcome.passage])[0]) for outcome in some]

    fit("context", (_context_lesson(outcome, fitted.history) for outcome in outcomes))
    if fitted.adjusters.get("context") is not inherited.adjusters.get("context"):
        # The inherited level made up for the recordings that the last fit happened to have.
        fitted.level = 0
    from_text = so_far(outcomes)
    fit("timing", _timing_lessons(from_text))
    fit("confidence", _confidence_lessons(so_far(filter(_has_confidences, outcomes))))
    own = so_far(outcomes)
    fit("domain", _domain_lessons(own, _field_models(pairs)))
    fit("second", _second_lessons(from_text))
    fit("terms", _term_lessons(own))
    fit("turn", map(_turn_lesson, dialogues))
    return fitted


def _field_models(pairs: Sequence[Path]) -> dict[Path, ngram.Model]:
    """For each corpus, an n-gram model of the references that calibration does not use."""
    models = {}
    for first, *_ in corpus_files(pairs):
        rows = (row for row in read_rows(first, Pair) if row.trains_network)
        if lines := [" ".join(speech(row.reference)) for row in rows if speech(row.reference)]:
            text = ngram.Text.lines(lines, normalise=True)
            models[first.parent] = ngram.train(text, ngram.Options(pauses="word"))
    return models


def tagged_dialogues(dialogues: Iterable[Dialogue], tagger: Tagger) -> Iterator[Passage]:
    """The opening of each dialogue, every third one without case and punctuation."""
    parts = []
    for number, dialogue in enumerate(dialogues):
        said = [(text, turn.speaker) for turn in dialogue.turns for text in turn.text.split()]
        said = said if number % 3 else [(bare(text), speaker) for text, speaker in said]
        words = tuple(
            Word(text, speaker=speaker) for text, speaker in said[:_DIALOGUE_WORDS] if text
        )
        parts.append(Unread.of(Transcript((Segment(words),))))
    return (part.read(tags) for part, tags in tagger.tag_all((p, p.forms) for p in parts))


def _lesson(outcome: Outcome, odds: Floats, features: Floats) -> Lesson:
    return Lesson(odds, features, outcome.targets, outcome.weight)


def _context_lesson(outcome: Outcome, history: History) -> Lesson:
    passage = outcome.passage
    return _lesson(outcome, *context.odds_and_features([passage], Stack([passage.rows]), history))


def _timing_lessons(judged: Iterable[Judged]) -> Iterator[Lesson]:
    for outcome, odds in judged:
        if (features := timing.features(outcome.passage, odds)) is not None:
            yield _lesson(outcome, odds, features)


def _has_confidences(outcome: Outcome) -> bool:
    return all(word.confidence is not None for word in outcome.passage.words)


def _confidence_lessons(judged: Iterable[Judged]) -> Iterator[Lesson]:
    """Few recognisers here give confidences, so noise makes them stand for worse ones too."""
    rng = np.random.default_rng(0)
    for outcome, odds in judged:
        given = [word.confidence for word in outcome.passage.words]
        for noise in _CONFIDENCE_NOISES:
            noisy = sigmoid(logit(np.array(given)).clip(-5, 6) + rng.normal(0, noise, len(given)))
            words = [
                msgspec.structs.replace(word, confidence=value)
                for word, value in zip(outcome.passage.words, noisy.tolist(), strict=True)
            ]
            if found := confidence.features(replace(outcome.passage, words=words), odds):
                yield _lesson(outcome, odds, found[0])


def _domain_lessons(
    judged: Iterable[Judged], models: Mapping[Path, ngram.Model]
) -> Iterator[Lesson]:
    """Every fourth outcome gets a model of any field, as a user's may fit badly."""
    rng = Random(0)
    for outcome, odds in judged:
        if outcome.corpus in models and outcome.is_reserved:
            field = rng.choice(list(models)) if rng.random() < 0.25 else outcome.corpus
            yield _lesson(outcome, odds, domain.features(outcome.passage, odds, models[field]))


def _second_lessons(judged: Iterable[Judged]) -> Iterator[Lesson]:
    recordings = defaultdict(list)
    for outcome, odds in judged:
        if not outcome.is_reference:
            recordings[outcome.corpus, outcome.recording].append((outcome, odds))
    for versions in recordings.values():
        for number, (outcome, odds) in enumerate(versions):
            others = (versions[number + 1 :] + versions[:number])[:_PARTNERS]
            # A long copy of itself teaches that perfect agreement is no evidence.
            others += [(outcome, odds)] if number == 0 and len(odds) > 300 else []
            for other, their_odds in others:
                alignment = align(outcome.passage.forms, other.passage.forms)
                features = second.features(
                    outcome.passage, odds, other.passage, their_odds, alignment
                )
                yield _lesson(outcome, odds, features)


def _term_lessons(judged: Sequence[Judged]) -> Iterator[Lesson]:
    """Glossaries of all sizes, made of a recording's own rare words and those of others."""
    rng = Random(0)
    everyones = sorted({word for outcome, _ in judged for word in outcome.rare_words})
    for outcome, odds in judged:
        if outcome.rare_words and outcome.is_reserved:
            for size in _GLOSSARY_SIZES[: None if outcome.passage.rows > 200 else 1]:
                own = rng.sample(outcome.rare_words, min(len(outcome.rare_words), size // 2))
                glossary = Glossary([*own, *rng.sample(everyones, min(size // 2, len(everyones)))])
                known, misses = glossary.look_up(outcome.passage, odds)
                if misses:
                    rows, features = terms.features(outcome.passage, odds, glossary, known, misses)
                    yield Lesson(odds[rows], features, outcome.targets[rows], 1 / size**0.3)


def _turn_lesson(passage: Passage) -> Lesson:
    changes = np.zeros((len(passage.words) + 1, 1), np.float32)
    changes[passage.speaker_changes()] = 1
    changes[[0, -1]] = UNKNOWN
    return Lesson(*turn_features(passage), changes)
