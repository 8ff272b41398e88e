"""Write a network as an int8 ONNX model, and read such a model back to train it further."""

from functools import partial, reduce
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch
from onnx import TensorProto, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn

from misheard.atomic import atomic_write
from misheard.tagger import model
from misheard.training.batches import Batch
from misheard.training.integer import Floats, Graph, restored_matrix
from misheard.training.network import Network


def save(network: Network, tokenizer: Tokenizer, base: str, sample: Batch, folder: Path) -> None:
    """Write the model's files. `sample` shows how large the network's activations get."""
    graph = _Writer(network, _input_peaks(network, sample)).model()
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_write(folder / model.ENCODER) as file:
        file.write(graph.SerializeToString())
    with atomic_write(folder / model.EMBEDDINGS) as file:
        np.save(file, network.packed)
    with atomic_write(folder / model.TOKENIZER) as file:
        file.write(tokenizer.to_str().encode())
    names = model.ENCODER, model.EMBEDDINGS, model.TOKENIZER
    checksums = {name: model.checksum(folder / name) for name in names}
    manifest = model.Manifest(model.FORMAT, base, network.shape, checksums)
    with atomic_write(folder / model.MANIFEST) as file:
        file.write(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def load(folder: Path) -> tuple[Network, Tokenizer]:
    """The network that `save` wrote, but for rounding."""
    network = Network(model.open_model(folder).shape, np.load(folder / model.EMBEDDINGS))
    stored = onnx.load(folder / model.ENCODER).graph.initializer
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in stored}
    state = {}
    for name in network.state_dict():
        value = constants[name] if name in constants else restored_matrix(constants, name).T
        state[name] = torch.tensor(value)
    network.load_state_dict(state)
    return network, Tokenizer.from_file(str(folder / model.TOKENIZER))


def _input_peaks(network: Network, sample: Batch) -> dict[str, Floats]:
    peaks = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[name] = inputs[0].flatten(0, -2).abs().amax(0).numpy()

    linears = [(n, part) for n, part in network.named_modules() if isinstance(part, nn.Linear)]
    hooks = [part.register_forward_pre_hook(partial(record, name)) for name, part in linears]
    with torch.no_grad():
        network(sample)
    for hook in hooks:
        hook.remove()
    return peaks


class _Writer:
    """`Network.forward` for windows of one length, in onnxruntime's fused operators."""

    def __init__(self, network: Network, peaks: dict[str, Floats]) -> None:
        self._shape = network.shape
        self._state = {name: value.numpy() for name, value in network.state_dict().items()}
        self._peaks = peaks
        self._graph = Graph()
        self._add = self._graph.add

    def model(self) -> onnx.ModelProto:
        """`anchored` is 0 at the tokens that begin a word and at the last, and else very low."""
        add = self._add
        zero = self._graph.constant("start", np.array([0]))
        length = add("Shape", "marks", start=1)
        positions = add("Slice", self._stored("positions.weight"), zero, length)
        hidden = self._norm("input_norm", add("Mul", "vectors", self._stored("spread")), positions)
        for depth in range(self._shape.layers):
            if depth == self._shape.frozen:
                hidden = add("Add", hidden, add("Gather", self._stored("marks.weight"), "marks"))
            hidden = self._layer(f"layers.{depth}", hidden)
        words = self._dense("word_head", hidden)
        pooled = add("Gather", hidden, zero, axis=1), add("ReduceMean", hidden, axes=[1])
        evidence = add("ReduceLogSumExp", add("Add", words, "anchored"), axes=[1])
        summary = add(
            "Add",
            self._product("sentence_hidden", add("Concat", *pooled, axis=2)),
            self._dense("sentence_evidence", evidence),
        )
        summary = add("ms.BiasGelu", summary, self._stored("sentence_hidden.bias"))
        kinds = TensorProto.FLOAT, TensorProto.INT64, TensorProto.FLOAT
        inputs = dict(zip(("vectors", "marks", "anchored"), kinds, strict=True))
        return self._graph.model(inputs, [words, self._dense("sentence_head", summary)])

    def _layer(self, name: str, hidden: str) -> str:
        add = self._add
        parts = self._graph.split(self._product(f"{name}.qkv", hidden), 3)
        bias = self._stored(f"{name}.qkv.bias")
        attended = add("ms.MultiHeadAttention", *parts, bias, num_heads=self._shape.attention_heads)
        mixed = self._product(f"{name}.mix", attended)
        hidden = self._norm(f"{name}.mix_norm", mixed, hidden, self._stored(f"{name}.mix.bias"))
        inner = self._product(f"{name}.up", hidden)
        inner = add("ms.BiasGelu", inner, self._stored(f"{name}.up.bias"))
        change = self._product(f"{name}.down", inner)
        return self._norm(f"{name}.down_norm", change, hidden, self._stored(f"{name}.down.bias"))

    def _stored(self, name: str) -> str:
        return self._graph.constant(name, self._state[name])

    def _product(self, name: str, rows: str) -> str:
        matrix = self._state[f"{name}.weight"].T
        return self._graph.integer_product(f"{name}.weight", rows, matrix, self._peaks[name])

    def _dense(self, name: str, rows: str) -> str:
        matrix = self._add("Transpose", self._stored(f"{name}.weight"))
        product = self._add("MatMul", rows, matrix)
        bias = f"{name}.bias"
        return self._add("Add", product, self._stored(bias)) if bias in self._state else product

    def _norm(self, name: str, *terms: str) -> str:
        # The fused SkipLayerNormalization is not vectorised, and took an eighth of the time.
        total = reduce(partial(self._add, "Add"), terms)
        parts = self._stored(f"{name}.weight"), self._stored(f"{name}.bias")
        return self._add("LayerNormalization", total, *parts, epsilon=self._shape.epsilon)
