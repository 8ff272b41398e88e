"""Filter a corpus in two passes: score every row into a checkpoint, then write the outputs."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from misheard import extras
from misheard.batch.checkpoint import Checkpoint, chunk_key, open_checkpoint
from misheard.batch.chunks import Chunk, read_chunks
from misheard.batch.cutoff import Cutoff
from misheard.batch.local import local_workers
from misheard.batch.manifests import open_manifests
from misheard.batch.outputs import Outputs, Writers, open_writers
from misheard.batch.scoring import Scorer, Workers
from misheard.batch.summary import Summary
from misheard.errors import MisheardError, ReadError

StrPath = str | os.PathLike[str]

# If anything was said, an empty transcript has lost all of it.
EMPTY_WER = 1.0
_QUEUED_FOR_EACH_CORE = 3
_SCORING_SHARE_OF_WORK = 0.98


def filter_corpus(
    manifests: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    max_wer: float | None = None,
    best: float | None = None,
    dropped: StrPath | None = None,
    bad: StrPath | None = None,
    field: str | None = None,
    rescore: bool = False,
    model: StrPath | None = None,
    fast: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Summary:
    """Score every utterance, and write the good ones to `output` in the manifests' own format.

    A row is kept if it holds speech, its estimated word error rate is at most `max_wer`, and it
    is in the `best` share of the rows; both are shares from 0 to 1. The other rows go to
    `dropped` if that is given, and those that cannot be read to `bad`, by default
    "OUTPUT.bad.jsonl". A row that already has a score keeps it, unless `rescore` is set.

    Scoring runs on `jobs` cores, by default all, or on the dask cluster of `scheduler`. After an
    interruption the same call resumes. `on_progress` is told the share of the work that is done.
    """
    paths = [
        Path(p) for p in ([manifests] if isinstance(manifests, str | os.PathLike) else manifests)
    ]
    cutoff = Cutoff(max_wer, best)
    sources = open_manifests(paths, field)
    outputs = Outputs(Path(output), *(None if p is None else Path(p) for p in (dropped, bad)))
    outputs.check([file for source in sources for file in source.files()], sources[0])
    scorer = Scorer.choose(None if model is None else Path(model), fast)
    chunks = partial(read_chunks, sources, rescore=rescore)
    versions = _versions(paths)

    with open_checkpoint(outputs.checkpoint) as checkpoint:
        run = _Run(scorer, checkpoint, cutoff, on_progress)
        # An output that cannot be written fails here, and not after hours of scoring.
        with open_writers(outputs, sources[0]) as writers:
            with _workers(jobs, scheduler) as workers:
                run.score(chunks(), workers)
            run.write(chunks(to_write=True), writers)
            for path, version in _versions(paths).items():
                if version != versions[path]:
                    raise _changed(path)

    run.summary.fields = tuple(dict.fromkeys(s.field for s in sources if s.field))
    run.summary.bad_file = str(outputs.bad) if run.summary.bad else None
    return run.summary


class _Run:
    def __init__(
        self,
        scorer: Scorer,
        checkpoint: Checkpoint,
        cutoff: Cutoff,
        on_progress: Callable[[float], object],
    ) -> None:
        self._scorer, self._checkpoint, self._cutoff = scorer, checkpoint, cutoff
        self._on_progress = on_progress
        self.summary = Summary()

    def score(self, chunks: Iterable[Chunk], workers: Workers) -> None:
        """Bring every chunk's scores into the checkpoint, in whatever order they are finished."""
        finished: SimpleQueue[Future[list[float]]] = SimpleQueue()
        pending: dict[Future[list[float]], tuple[bytes, float]] = {}
        done = 0.0

        def save_one() -> None:
            nonlocal done
            future = finished.get()
            key, share = pending.pop(future)
            self._cutoff.count(self._checkpoint.put(key, future.result()))
            done = max(done, share)
            self._on_progress(done * _SCORING_SHARE_OF_WORK)

        for key, chunk in self._unscored(chunks):
            future = workers.submit(self._scorer, chunk.texts)
            pending[future] = key, chunk.share_read
            future.add_done_callback(finished.put)
            while len(pending) >= _QUEUED_FOR_EACH_CORE * workers.cores() or not finished.empty():
                save_one()
        while pending:
            save_one()
        self._checkpoint.commit()
        self._cutoff.settle()

    def write(self, chunks: Iterable[Chunk], writers: Writers) -> None:
        """Send every row to its file, in the order of the input."""
        summary = self.summary
        for chunk in chunks:
            estimates = self._checkpoint.get(self._key(chunk)) if chunk.texts else []
            if estimates is None:
                raise _changed(chunk.manifest.path)
            scores = chunk.scores(estimates)
            for place, row in enumerate(chunk.rows):
                score = scores.get(place, EMPTY_WER)
                if row.problem is not None:
                    writers.set_aside(chunk.manifest, row)
                    summary.bad += 1
                elif place in scores and self._cutoff.keeps(score):
                    writers.keep(row, score)
                    summary.kept.add(row, score)
                    summary.worst_kept = max(score, summary.worst_kept or 0.0)
                else:
                    writers.drop(row, score)
                    summary.dropped.add(row, score)
                    summary.empty += place not in scores
            self._on_progress(1 - (1 - chunk.share_read) * (1 - _SCORING_SHARE_OF_WORK))

    def _unscored(self, chunks: Iterable[Chunk]) -> Iterator[tuple[bytes, Chunk]]:
        """The chunks that need the model. Whatever is known without it is counted on the way."""
        for chunk in chunks:
            given = [score for score in chunk.known.values() if score is not None]
            self._cutoff.count(given)
            self._cutoff.rows += sum(row.problem is None for row in chunk.rows)
            self.summary.reused += len(given)
            if not chunk.texts:
                continue
            key = self._key(chunk)
            if (saved := self._checkpoint.get(key)) is None:
                yield key, chunk
                continue
            self._cutoff.count(saved)
            if self._checkpoint.is_from_earlier_run(key):
                self.summary.resumed += len(saved)

    def _key(self, chunk: Chunk) -> bytes:
        return chunk_key(self._scorer.fingerprint, chunk.texts)


def _workers(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    if jobs is not None and jobs < 1:
        raise MisheardError(f"--jobs must be 1 or more, not {jobs}")
    if scheduler is None:
        return local_workers(jobs)
    if jobs is not None:
        raise MisheardError("--jobs is for this machine; with --scheduler, every worker is used")
    extras.require("cluster")
    from misheard.batch.cluster import cluster_workers

    return cluster_workers(scheduler)


def _versions(paths: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    return {path: ((status := path.stat()).st_size, status.st_mtime_ns) for path in paths}


def _changed(path: Path) -> ReadError:
    return ReadError(f"{path}: changed during the run; run again to score only what is new")
