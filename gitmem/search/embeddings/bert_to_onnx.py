"""Makes an ONNX file from a BERT's weights, as many sentence models are published without one."""

import os
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save_model
from safetensors import SafetensorError
from safetensors.numpy import load_file

from gitmem.errors import GitmemError
from gitmem.files import rename_over
from gitmem.scratch import scratch_folder

_OPSET, _IR_VERSION = 20, 9
_HINT = "Export it to ONNX, and give that folder."


def convert(weights_file: str, config: dict[str, Any], target: str) -> None:
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise GitmemError("without an ONNX file, only a BERT can be run", _HINT, code="model")
    try:
        graph = _Bert(load_file(weights_file), config).graph()
    except (SafetensorError, KeyError, TypeError) as error:
        raise GitmemError(f"{weights_file} cannot be read: {error}", _HINT, code="model") from None
    opsets = [helper.make_opsetid("", _OPSET)]
    os.makedirs(os.path.dirname(target), exist_ok=True)
    with scratch_folder(os.path.dirname(target)) as folder:
        whole = os.path.join(folder, "model.onnx")
        save_model(helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION), whole)
        rename_over(whole, target)


class _Bert:
    """Builds the graph. It takes one sequence at a time, so there is no padding to mask."""

    def __init__(self, weights: dict[str, Any], config: dict[str, Any]) -> None:
        self._weights = {key.removeprefix("bert."): value for key, value in weights.items()}
        self._config = config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def graph(self) -> Any:
        states = self._embeddings("input_ids")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attention(states, f"{layer}.attention.self")
            states = self._output(attended, states, f"{layer}.attention.output")
            inner = self._op("Gelu", self._dense(states, f"{layer}.intermediate.dense"))
            states = self._output(inner, states, f"{layer}.output")
        ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
        result = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
        return helper.make_graph(self._nodes, "bert", [ids], [result], self._constants)

    def _embeddings(self, ids: str) -> str:
        table = self._weight("embeddings.word_embeddings")
        # Half precision halves the file, most of which is this table.
        words = self._op("Gather", self._constant(table.astype(np.float16)), ids)
        places = self._weight("embeddings.position_embeddings")
        places = self._constant(places + self._weight("embeddings.token_type_embeddings")[0])
        used = self._op("Slice", places, self._constant([0]), self._op("Shape", ids, start=1))
        summed = self._op("Add", self._op("Cast", words, to=TensorProto.FLOAT), used)
        return self._normalised(summed, "embeddings.LayerNorm")

    def _attention(self, states: str, name: str) -> str:
        count = self._config["num_attention_heads"]

        def heads(part: str, order: list[int]) -> str:
            shape = self._constant([0, 0, count, -1])
            split = self._op("Reshape", self._dense(states, f"{name}.{part}"), shape)
            return self._op("Transpose", split, perm=order)

        scores = self._op("MatMul", heads("query", [0, 2, 1, 3]), heads("key", [0, 2, 3, 1]))
        scale = self._constant(np.float32((self._config["hidden_size"] // count) ** -0.5))
        shares = self._op("Softmax", self._op("Mul", scores, scale))
        mixed = self._op("MatMul", shares, heads("value", [0, 2, 1, 3]))
        joined = self._op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self._op("Reshape", joined, self._constant([0, 0, -1]))

    def _output(self, values: str, residual: str, name: str) -> str:
        summed = self._op("Add", self._dense(values, f"{name}.dense"), residual)
        return self._normalised(summed, f"{name}.LayerNorm")

    def _dense(self, values: str, name: str) -> str:
        product = self._op("MatMul", values, self._constant(self._weight(name).T))
        return self._op("Add", product, self._constant(self._weight(name, "bias")))

    def _normalised(self, values: str, name: str) -> str:
        scale, bias = (self._constant(self._weight(name, part)) for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._op("LayerNormalization", values, scale, bias, epsilon=epsilon)

    def _weight(self, name: str, part: str = "weight") -> Any:
        return self._weights[f"{name}.{part}"].astype(np.float32, copy=False)

    def _constant(self, values: object) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output
