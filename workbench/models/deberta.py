"""DeBERTa-v3 as an ONNX graph that multiplies in 8-bit integers, for one unpadded text at a time.

The usual recipe, one scale for a whole text, ruins this model: a few of its channels are hundreds of times larger than
the rest. Here inputs and weights are first turned by one orthogonal matrix, which keeps their product and spreads those
channels out, and each token has a scale of its own. The relative positions are projected once, not in every call.
"""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.linalg import hadamard

from workbench.models.transformer import Floats

WEIGHTS = "model.safetensors"
SPREAD = 128
# With larger weights, sums overflow on processors that have only AVX2, and results would differ between machines.
LARGEST_WEIGHT = 64
# Keeps a row of zeros from dividing by zero.
TINY = np.float32(1e-8)
# Arrays of this size go to the runtime beside the graph. Written into it, they would be copied four times over.
LARGE_ARRAY_BYTES = 100_000

_TURN = (hadamard(SPREAD) / SPREAD**0.5).astype(np.float32)


def can_run(config: Any, folder: Path) -> bool:
    return bool(
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and getattr(config, "norm_rel_ebd", "") == "layer_norm"
        and not (getattr(config, "conv_kernel_size", 0) or config.type_vocab_size or config.position_biased_input)
        and config.hidden_size % SPREAD == 0
        and (folder / WEIGHTS).is_file()
    )


class Deberta:
    """A sequence classifier for which `can_run` holds. Threads may share it."""

    def __init__(self, config: Any, folder: Path, layers: Sequence[int], threads: int) -> None:
        """`layers` are those, counted from 1, whose hidden states `read` gives."""
        with safe_open(folder / WEIGHTS, "np") as weights:
            self._words = weights.get_tensor("deberta.embeddings.word_embeddings.weight")
            graph = _Graph(config, weights)
            model = graph.classifier(layers)
        options = onnxruntime.SessionOptions()
        # The session may point into these, so they live as long as it does.
        self._large = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in graph.large.values()]
        options.add_external_initializers(list(graph.large), self._large)
        options.intra_op_num_threads = threads
        # Texts differ in length, and a memory plan would be kept for each.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._half = config.position_buckets // 2
        self._farthest = max(config.max_relative_positions, config.max_position_embeddings)

    def read(self, token_ids: Sequence[int]) -> tuple[Floats, list[Floats]]:
        """The class logits, and every token's hidden state in each of the chosen layers."""
        buckets = self._buckets(len(token_ids))
        first = buckets.min()
        inputs = {
            "words": self._words[list(token_ids)].astype(np.float32),
            "reach": np.arange(first, buckets.max() + 1),
            "buckets": buckets - first,
        }
        logits, *states = self._session.run(None, inputs)
        return logits[0], states

    def _buckets(self, length: int) -> NDArray[np.int64]:
        """For each pair of tokens, the row of their distance among the positions. Far distances share rows."""
        half, steps = self._half, np.arange(length, dtype=np.int64)
        distances = steps[:, None] - steps
        growth = np.log(np.maximum(abs(distances), half) / half) / np.log((self._farthest - 1) / half)
        far = np.sign(distances) * (np.ceil(growth * (half - 1)).astype(np.int64) + half)
        buckets: NDArray[np.int64] = np.where(abs(distances) <= half, distances, far) + 2 * half
        return buckets.clip(0, 4 * half - 1)


class _Graph:
    """Writes the model's operations. A string names a tensor of the graph, and an array becomes a constant."""

    def __init__(self, config: Any, weights: Any) -> None:
        self._config, self._weights = config, weights
        self._heads = config.num_attention_heads
        self._model = onnx.helper.make_model(
            onnx.helper.make_graph([], "deberta", [], []),
            ir_version=9,
            opset_imports=[onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)],
        )
        self._names = (f"t{number}" for number in count())
        self.large: dict[str, NDArray[Any]] = {}

    def classifier(self, layers: Sequence[int]) -> bytes:
        positions = self._weight("deberta.encoder.rel_embeddings.weight")
        positions -= positions.mean(1, keepdims=True)
        positions /= np.sqrt(positions.var(1, keepdims=True) + self._config.layer_norm_eps)
        positions *= self._weight("deberta.encoder.LayerNorm.weight")
        positions += self._weight("deberta.encoder.LayerNorm.bias")
        buckets = self._op("Expand", "buckets", np.array([self._heads, 1, 1]))
        states = [self._normalised("words", "deberta.embeddings.LayerNorm")]
        for number in range(self._config.num_hidden_layers):
            states.append(self._layer(states[-1], f"deberta.encoder.layer.{number}", positions, buckets))
        pooled = self._gelu(self._in_floats(self._op("Gather", states[-1], np.array([0])), "pooler.dense"))
        outputs = [self._in_floats(pooled, "classifier"), *(states[layer] for layer in layers)]
        described, kinds = onnx.helper.make_tensor_value_info, onnx.TensorProto
        self._model.graph.input.append(described("words", kinds.FLOAT, ["tokens", self._config.hidden_size]))
        self._model.graph.input.append(described("reach", kinds.INT64, ["reach"]))
        self._model.graph.input.append(described("buckets", kinds.INT64, ["tokens", "tokens"]))
        self._model.graph.output.extend(described(name, kinds.FLOAT, None) for name in outputs)
        return bytes(self._model.SerializeToString())

    def _layer(self, hidden: str, name: str, positions: Floats, buckets: str) -> str:
        op, size = self._op, self._config.hidden_size // self._heads
        projections = [f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        by_head = op("Reshape", self._in_integers(hidden, *projections), np.array([-1, 3, self._heads, size]))
        by_head = op("Transpose", by_head, perm=[1, 2, 0, 3])
        queries, keys, values = (op("Gather", by_head, np.array(part)) for part in range(3))

        def in_reach(projection: str) -> str:
            projected = positions @ self._weight(f"{projection}.weight").T + self._weight(f"{projection}.bias")
            return op("Gather", projected.reshape(-1, self._heads, size).transpose(1, 0, 2), "reach", axis=1)

        def products(rows: str, columns: str) -> str:
            return op("FusedMatMul", rows, columns, transB=1, alpha=(3 * size) ** -0.5, domain="com.microsoft")

        to_position = op("GatherElements", products(queries, in_reach(projections[1])), buckets, axis=2)
        from_position = op("GatherElements", products(in_reach(projections[0]), keys), buckets, axis=1)
        attention = op("Softmax", op("Add", op("Add", products(queries, keys), to_position), from_position))
        mixed = op("Flatten", op("Transpose", op("MatMul", attention, values), perm=[1, 0, 2]))
        attended = op("Add", self._in_integers(mixed, f"{name}.attention.output.dense"), hidden)
        hidden = self._normalised(attended, f"{name}.attention.output.LayerNorm")
        widened = self._gelu(self._in_integers(hidden, f"{name}.intermediate.dense"))
        narrowed = op("Add", self._in_integers(widened, f"{name}.output.dense"), hidden)
        return self._normalised(narrowed, f"{name}.output.LayerNorm")

    def _in_integers(self, rows: str, *layers: str) -> str:
        """Linear layers that read the same rows, with their outputs side by side."""
        op = self._op
        weights = np.concatenate([self._weights.get_tensor(f"{layer}.weight") for layer in layers], dtype=np.float32)
        bias = np.concatenate([self._weight(f"{layer}.bias") for layer in layers])
        weights = (weights.reshape(-1, SPREAD) @ _TURN).reshape(weights.shape)
        steps = np.maximum(np.maximum(weights.max(1), -weights.min(1)), TINY) / LARGEST_WEIGHT
        weights /= steps[:, None]
        integers = np.rint(weights, out=weights).astype(np.int8).T
        turned = op("MatMul", op("Reshape", rows, np.array([-1, SPREAD])), _TURN)
        turned = op("Reshape", turned, np.array([-1, len(integers)]))
        scales = op("Add", op("ReduceMax", op("Abs", turned), axes=[1]), np.array(TINY))
        # Every row now reaches 1, so the operator's one scale for all rows fits each.
        product = op("DynamicQuantizeMatMul", op("Div", turned, scales), integers, steps, domain="com.microsoft")
        return op("Add", op("Mul", product, scales), bias)

    def _in_floats(self, rows: str, layer: str) -> str:
        return self._op("Gemm", rows, self._weight(f"{layer}.weight"), self._weight(f"{layer}.bias"), transB=1)

    def _normalised(self, rows: str, layer: str) -> str:
        scale, bias = self._weight(f"{layer}.weight"), self._weight(f"{layer}.bias")
        return self._op("LayerNormalization", rows, scale, bias, epsilon=self._config.layer_norm_eps)

    def _gelu(self, rows: str) -> str:
        return self._op("Gelu", rows, domain="com.microsoft")

    def _weight(self, name: str) -> Floats:
        weight: Floats = self._weights.get_tensor(name).astype(np.float32)
        return weight

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = next(self._names)
        self._model.graph.node.append(onnx.helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = next(self._names)
        if array.nbytes < LARGE_ARRAY_BYTES:
            self._model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
        else:
            self.large[name] = np.ascontiguousarray(array)
            kind = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = self._model.graph.initializer.add(name=name, dims=array.shape, data_type=kind)
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value=name)
        return name
