"""Cut manifests into the pieces of work that are scored, saved and resumed as one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from misheard.batch.manifests.base import Manifest, Row
from misheard.formats.tags import spoken_part

# About 3,000 words: enough to batch well, and a few seconds of one core to lose. The cuts depend
# on the input alone, so that scores are the same however many workers there are.
CHUNK_CHARACTERS = 16_000
CHUNK_ROWS = 512
DECIMALS = 4


@dataclass(slots=True)
class Chunk:
    """Rows of one manifest, in order. `texts` are those of its rows that need the model.

    `known` has an entry for each row that holds speech, by the row's place in `rows`: the score
    that it came with, or None if its text is in `texts`.
    """

    manifest: Manifest
    share_read: float = 0.0
    rows: list[Row] = field(default_factory=list)
    known: dict[int, float | None] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)

    def scores(self, estimates: Iterable[float]) -> dict[int, float]:
        """The score of each row that holds speech, given the model's `estimates` for `texts`."""
        fresh = iter(estimates)
        return {at: next(fresh) if score is None else score for at, score in self.known.items()}


def read_chunks(
    manifests: Sequence[Manifest], *, rescore: bool, to_write: bool = False
) -> Iterator[Chunk]:
    """Every row of the manifests, in chunks."""
    sizes = [manifest.path.stat().st_size + 1 for manifest in manifests]
    total, before = sum(sizes), 0
    for manifest, size in zip(manifests, sizes, strict=True):
        chunk, characters = Chunk(manifest), 0
        for row in manifest.rows(to_write=to_write):
            # The model finds no fault in an empty utterance, which would make it the best of all.
            if row.problem is None and (text := spoken_part(row.text)):
                score = chunk.known[len(chunk.rows)] = None if rescore else row.score
                if score is None:
                    chunk.texts.append(text)
            chunk.rows.append(row)
            chunk.share_read = (before + size * row.share_read) / total
            characters += len(row.text)
            if characters >= CHUNK_CHARACTERS or len(chunk.rows) >= CHUNK_ROWS:
                yield chunk
                chunk, characters = Chunk(manifest), 0
        if chunk.rows:
            yield chunk
        before += size
