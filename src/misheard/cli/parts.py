"""The recordings of a file that holds several, by the names that `--part` and `--against` use."""

from pathlib import Path

from misheard.errors import MisheardError
from misheard.transcript import Transcript

_NAMES_SHOWN = 5


class Parts:
    """A recording's name is what follows the file's: `second` in `calls.ctm#second`."""

    def __init__(self, file: Path, transcripts: list[Transcript]) -> None:
        self.file, self.transcripts = file, transcripts
        self.names = [each.name.removeprefix(str(file))[1:] for each in transcripts]
        self._by_name = dict(zip(self.names, transcripts, strict=True))

    def choose(self, name: str | None) -> Transcript:
        """The only recording, or else the one of that name."""
        if len(self.transcripts) == 1:
            return self.transcripts[0]
        if name in self._by_name:
            return self._by_name[name]
        count = len(self.names)
        listed = ", ".join(self.names[:_NAMES_SHOWN]) + ", ..." * (count > _NAMES_SHOWN)
        raise MisheardError(
            f"{self.file}: holds {count} recordings; name one with --part: {listed}"
        )

    def counterpart(self, ours: "Parts", name: str) -> Transcript:
        """The recording that is of the same audio as `name` in `ours`."""
        if len(ours.transcripts) == len(self.transcripts) == 1:
            return self.transcripts[0]
        if name not in self._by_name:
            lacking = f"no recording named '{name}'" if name else "several recordings"
            raise MisheardError(f"{ours.file}: cannot be paired: {self.file} has {lacking}")
        return self._by_name[name]
