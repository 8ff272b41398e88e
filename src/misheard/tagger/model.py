"""A model as it is stored: one folder with weights, vocabulary, thresholds and checksums."""

import zlib
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from misheard.errors import ModelError

T = TypeVar("T")

DEFAULT = Path(__file__).parent / "models" / "default"
FAST = DEFAULT.with_name("fast")

FORMAT = 2
MANIFEST = "manifest.json"
ENCODER = "encoder.onnx"
EMBEDDINGS = "embeddings.npy"
TOKENIZER = "tokenizer.json"


class Shape(msgspec.Struct, frozen=True):
    """The size of a network. Training leaves its first `frozen` layers as they are."""

    layers: int
    width: int
    inner_width: int
    attention_heads: int
    frozen: int
    epsilon: float


class Manifest(msgspec.Struct, frozen=True, dict=True):
    """`base` names the pretrained model, and `checksums` gives the CRC-32 of each large file."""

    format: int
    base: str
    shape: Shape
    checksums: dict[str, str]

    @cached_property
    def name(self) -> str:
        """A name that changes whenever the weights do."""
        return f"{Path(self.base).name}-{self.shape.layers}-{self.checksums[ENCODER]}"


class _Versioned(msgspec.Struct):
    format: int


def checksum(path: Path) -> str:
    """A file's CRC-32, which finds a damaged copy and is quick enough to take at every start."""
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            crc = zlib.crc32(block, crc)
    return f"{crc:08x}"


def read_part(folder: Path, name: str, kind: type[T]) -> T:
    """One of a model's JSON files."""
    try:
        return msgspec.json.decode((folder / name).read_bytes(), type=kind)
    except OSError as error:
        raise ModelError(f"{folder}: not a misheard model: {name}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise ModelError(f"{folder / name}: damaged: {error}") from None


def open_model(folder: Path) -> Manifest:
    """The manifest of the model in `folder`, once its files are known to be whole."""
    if (found := read_part(folder, MANIFEST, _Versioned).format) != FORMAT:
        remedy = "needs a newer release of misheard" if found > FORMAT else "must be trained again"
        raise ModelError(f"{folder}: model format {found} {remedy}")
    manifest = read_part(folder, MANIFEST, Manifest)
    for name in (ENCODER, EMBEDDINGS, TOKENIZER):
        path = folder / name
        if not path.is_file() or checksum(path) != manifest.checksums.get(name):
            raise ModelError(f"{path}: missing or damaged; copy or install the model again")
    return manifest
