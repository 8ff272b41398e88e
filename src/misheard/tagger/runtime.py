"""Run the network.

Only windows of the same length share a call. With no padding, and with a scale for each token in
the integer products, a word's risk cannot depend on what else is being checked.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from misheard.tagger import model
from misheard.tagger.embeddings import unpack
from misheard.tagger.encoding import Encoder, Window
from misheard.tagger.heads import Head
from misheard.tagger.windows import blend, window_spans

T = TypeVar("T")
Floats = NDArray[np.float32]
OnWords = Callable[[int], object]

# Reading ahead so far finds enough windows of each length to share the cost of fetching weights.
_TOKENS_AHEAD_FOR_EACH_THREAD = 3000
_TOKENS_IN_A_CALL = 200
_MAX_THREADS_ON_ONE_WINDOW = 4


@dataclass(frozen=True, slots=True)
class Tags:
    """`words` has a row of logits, one a `Head`, for each word and for the end.

    `sentence` has a logit for each of the paper's labels, if the text fits one window.
    """

    words: Floats
    sentence: Floats | None
    token_counts: list[int]


@dataclass(slots=True)
class _Text(Generic[T]):
    owner: T
    token_counts: list[int]
    spans: list[tuple[int, int]]
    outputs: list[Floats]


@dataclass(slots=True)
class _Task(Generic[T]):
    """A window, and once it is under way, its call and its place in that call."""

    text: _Text[T]
    window: Window
    call: Future[list[tuple[Floats, Floats]]] | None = None
    place: int = 0


def allowed_cores() -> int:
    """The cores that this process may use, under its affinity mask and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):
        return cores or 1
    return min(cores or 1, -(-quota // period))


class Tagger:
    """A loaded model. It is safe to share between threads."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.manifest = model.open_model(folder)
        self._folder = folder
        self._threads = threads or allowed_cores()
        self._sessions: dict[int, onnxruntime.InferenceSession] = {}
        self._loading = threading.Lock()
        self._pool = ThreadPoolExecutor(self._threads, "misheard")
        # The weights load on another core, while the tokenizer and the transcript load on this.
        self._pool.submit(self._session, 1)
        self._embeddings = np.asarray(np.load(folder / model.EMBEDDINGS, mmap_mode="r"))
        self._encoder = Encoder(Tokenizer.from_file(str(folder / model.TOKENIZER)))

    def count_tokens(self, forms: Sequence[str]) -> list[int]:
        """The tokens that each word takes. A word that the vocabulary holds takes one."""
        return list(map(len, map(self._encoder.pieces, forms)))

    def tag_all(
        self, texts: Iterable[tuple[T, Sequence[str]]], on_words: OnWords | None = None
    ) -> Iterator[tuple[T, Tags]]:
        """Tag each text's legible words, in order, reading a few thousand words ahead.

        The first of each pair is passed through. `on_words` is told of words as they are done.
        """
        running: list[_Task[T]] = []
        try:
            for block in chain(self._blocks(texts), [[]]):
                finishing, running = running, block
                self._start(block)
                for task in finishing:
                    yield from _collect(task, on_words)
        finally:
            for task in running:
                if task.call:
                    task.call.cancel()

    def tag(self, forms: Sequence[str], on_words: OnWords | None = None) -> Tags:
        """Tag one text. If it is short, all the threads work on its one window."""
        counts = self.count_tokens(forms)
        if not forms or len(window_spans(counts, self.manifest.shape.layers)) > 1:
            return next(self.tag_all([(None, forms)], on_words))[1]
        window = self._encoder.window(forms, cut_before=False, cut_after=False)
        ((words, sentence),) = self._run([window], min(self._threads, _MAX_THREADS_ON_ONE_WINDOW))
        return Tags(words, sentence, counts)

    def _blocks(self, texts: Iterable[tuple[T, Sequence[str]]]) -> Iterator[list[_Task[T]]]:
        block: list[_Task[T]] = []
        tokens = 0
        for owner, forms in texts:
            counts = self.count_tokens(forms)
            text = _Text(owner, counts, window_spans(counts, self.manifest.shape.layers), [])
            for first, end in text.spans:
                window = self._encoder.window(forms[first:end], first > 0, end < len(forms))
                block.append(_Task(text, window))
                tokens += len(window.tokens)
                if tokens >= _TOKENS_AHEAD_FOR_EACH_THREAD * self._threads:
                    yield block
                    block, tokens = [], 0
        yield block

    def _start(self, block: list[_Task[T]]) -> None:
        by_length: dict[int, list[_Task[T]]] = {}
        calls: list[list[_Task[T]]] = []
        for task in (task for task in block if task.text.token_counts):
            length = len(task.window.tokens)
            mates = by_length.get(length)
            # In a small block, calls stay small, so that every thread gets some.
            room = min(_TOKENS_IN_A_CALL // length, len(block) // self._threads)
            if mates is None or len(mates) >= room:
                calls.append(mates := [])
                by_length[length] = mates
            mates.append(task)
        for tasks in calls:
            call = self._pool.submit(self._run, [task.window for task in tasks], 1)
            for place, task in enumerate(tasks):
                task.call, task.place = call, place

    def _run(self, windows: list[Window], threads: int) -> list[tuple[Floats, Floats]]:
        """Each window's logits, for its words and for its sentence."""
        marks = np.array([window.marks for window in windows], np.int64)
        anchored = np.full((*marks.shape, 1), -1e4, np.float32)
        for row, window in zip(anchored, windows, strict=True):
            row[window.anchors] = 0
        vectors = unpack(self._embeddings[np.array([window.tokens for window in windows])])
        inputs = {"vectors": vectors, "marks": marks, "anchored": anchored}
        words, sentences = self._session(threads).run(None, inputs)
        return [(words[n, w.anchors], sentences[n, 0]) for n, w in enumerate(windows)]

    def _session(self, threads: int) -> onnxruntime.InferenceSession:
        with self._loading:
            if threads not in self._sessions:
                self._sessions[threads] = open_session(self._folder / model.ENCODER, threads)
            return self._sessions[threads]


def open_session(graph: Path | bytes, threads: int) -> onnxruntime.InferenceSession:
    """Load an ONNX graph that is already in its fastest form."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    # Idle threads would otherwise spin between calls, on cores that other work needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _collect(task: _Task[T], on_words: OnWords | None) -> Iterator[tuple[T, Tags]]:
    """Wait for a text's next window, and give the text's tags if that was its last."""
    text, nothing = task.text, (np.zeros((1, len(Head)), np.float32), None)
    words, sentence = task.call.result()[task.place] if task.call else nothing
    done = len(text.outputs)
    text.outputs.append(words)
    if on_words:
        on_words(text.spans[done][1] - (text.spans[done - 1][1] if done else 0))
    if len(text.outputs) == len(text.spans):
        blended = blend(text.spans, text.outputs)
        yield text.owner, Tags(blended, None if done else sentence, text.token_counts)
