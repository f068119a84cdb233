"""Turns text into unit vectors with a sentence model, on onnxruntime."""

from functools import lru_cache
from math import ceil

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from gitmem.search.embeddings.chosen_model import ChosenModel, unusable

Matrix = NDArray[np.float32]

_MOST_PASSAGES = 8
_CHARACTERS_PER_TOKEN = 8
_ERRORS_ONLY = 3


class Encoder:
    def __init__(self, choice: ChosenModel) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ERRORS_ONLY
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            choice.network, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = {one.name for one in self._session.get_inputs()}
        self._choice = choice
        self._tokenizer = Tokenizer.from_file(choice.tokenizer).compile()

    def passages(self, text: str, most: int = _MOST_PASSAGES) -> Matrix:
        """Encode a text as a vector for each window. Windows overlap so that the last is full."""
        start = text[: most * self._choice.window * _CHARACTERS_PER_TOKEN]
        start = start.encode(errors="replace").decode()
        # The tokenizer file's own settings pad and cut at 128 tokens.
        encoding = self._tokenizer.encode(start, padding=None, truncation=None)
        (opening, *tokens, closing), room = encoding.ids, self._choice.window - 2
        tokens = tokens[: most * room]
        count = max(ceil(len(tokens) / room), 1)
        places = np.linspace(0, max(len(tokens) - room, 0), count, dtype=int)
        windows = ([opening, *tokens[at : at + room], closing] for at in places)
        return np.stack([self._vector(window) for window in windows])

    def packed_passages(self, text: str) -> bytes:
        """A text's vectors with one byte for each number, which keeps cosines to about 0.001."""
        passages = self.passages(text)
        scaled = passages * (127 / np.abs(passages).max(axis=1, keepdims=True))
        return bytes(np.rint(scaled).astype(np.int8).tobytes())

    def _vector(self, tokens: list[int]) -> Matrix:
        # One at a time: a quantised model's result would depend on the rest of a batch.
        ids = np.array([tokens], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        if states.ndim > 1:
            states = states[0] if self._choice.pooling == "cls" else states.mean(axis=0)
        return np.asarray(states / np.linalg.norm(states), np.float32)


@lru_cache(maxsize=2)
def encoder_for(choice: ChosenModel) -> Encoder:
    try:
        encoder = Encoder(choice)
        encoder.passages("A trial.")
    except Exception as error:  # Both libraries raise plain exceptions.
        raise unusable(str(error).partition("\n")[0]) from error
    return encoder
