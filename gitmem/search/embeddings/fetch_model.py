"""Gets a model from a folder or the Hugging Face hub. Nothing else here uses the network."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub

from gitmem.errors import GitmemError
from gitmem.search.embeddings.chosen_model import ChosenModel
from gitmem.search.embeddings.encoder import encoder_for
from gitmem.settings.locations import data_folder

DEFAULT = "english"

_KNOWN = {
    DEFAULT: "Xenova/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_WEIGHTS = "model.safetensors"
_POOLING = "1_Pooling/config.json"
_WINDOW = 256


class _Pin(NamedTuple):
    """The commit of a model that gitmem names, and those of its files that are used."""

    revision: str
    files: tuple[str, ...]


_PINS = {
    _KNOWN[DEFAULT]: _Pin(
        "751bff37182d3f1213fa05d7196b954e230abad9", ("tokenizer.json", "onnx/model_quantized.onnx")
    ),
    _KNOWN["multilingual"]: _Pin(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        (
            "tokenizer.json",
            _WEIGHTS,
            "config.json",
            _POOLING,
            "sentence_bert_config.json",
        ),
    ),
}


def fetch_model(name: str) -> ChosenModel:
    if os.path.isdir(folder := os.path.expanduser(name)):
        folder = os.path.realpath(folder)
        return _prepare(folder, lambda file: _if_there(os.path.join(folder, file)))
    short_names = {hub_id.partition("/")[2].lower(): hub_id for hub_id in _KNOWN.values()}
    hub_id = (_KNOWN | short_names).get(name.lower(), name)
    if hub_id.count("/") != 1 or hub_id[0] in "/.~":
        hint = f"Give {' or '.join(_KNOWN)}, OWNER/NAME on the Hugging Face hub, or a folder."
        raise GitmemError(f"'{name}' is neither a model nor a folder", hint, code="model")
    return _from_the_hub(hub_id)


def _prepare(name: str, find: Callable[[str], str | None]) -> ChosenModel:
    """Describe and try out a model. `find` gives the path of one of its files, if it has that."""
    # The settings come first, so that a download that was cut short never looks complete.
    is_cls = _settings(find(_POOLING)).get("pooling_mode_cls_token")
    longest = _settings(find("sentence_bert_config.json")).get("max_seq_length", _WINDOW)
    config, tokenizer = find("config.json"), find("tokenizer.json")
    network = tokenizer and (next(filter(None, map(find, _NETWORKS)), None) or find(_WEIGHTS))
    if not (tokenizer and network):
        hint = f"A sentence model needs tokenizer.json, and model.onnx or {_WEIGHTS}."
        raise GitmemError(f"{name} is not a model that gitmem can run", hint, code="model")
    revision = hashlib.sha256(_digest(network) + _digest(tokenizer)).hexdigest()[:16]
    if network.endswith(_WEIGHTS):
        from gitmem.search.embeddings.bert_to_onnx import convert

        weights, network = network, os.path.join(data_folder(), "models", f"{revision}.onnx")
        if not os.path.exists(network):
            convert(weights, _settings(config), network)
    window = min(longest, _WINDOW)
    choice = ChosenModel(name, revision, network, tokenizer, "cls" if is_cls else "mean", window)
    return choice._replace(width=encoder_for(choice).passages("").shape[1])


def _from_the_hub(hub_id: str) -> ChosenModel:
    """Take a model from the hub's cache on this machine, and download only what that lacks."""
    pin = _PINS.get(hub_id)
    revision = pin.revision if pin else None

    def cached(file: str) -> str | None:
        found = huggingface_hub.try_to_load_from_cache(hub_id, file, revision=revision)
        return found if isinstance(found, str) else None

    def downloaded(file: str) -> str | None:
        if file not in files:
            return None
        return cached(file) or huggingface_hub.hf_hub_download(hub_id, file, revision=revision)

    # Weights without the pooling may be another program's download, of only a part.
    has_network = any(map(cached, _NETWORKS)) or (cached(_WEIGHTS) and cached(_POOLING))
    if not pin and has_network and cached("tokenizer.json"):
        return _prepare(hub_id, cached)
    try:
        files = pin.files if pin else huggingface_hub.list_repo_files(hub_id)
        return _prepare(hub_id, downloaded)
    except GitmemError:
        raise
    except Exception as error:  # Its HTTP client's errors pass through.
        with suppress(GitmemError):
            return _prepare(hub_id, cached)
        cause = str(error).strip().partition("\n")[0]
        message = f"{hub_id} could not be fetched: {cause}"
        hint = "Search still goes by words. Try again, or give a folder: --model DIR."
        raise GitmemError(message, hint, code="download") from error


def _if_there(path: str) -> str | None:
    return path if os.path.isfile(path) else None


def _digest(path: str) -> bytes:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _settings(path: str | None) -> dict[str, Any]:
    try:
        return dict(json.loads(Path(path).read_bytes())) if path else {}
    except (ValueError, TypeError):
        raise GitmemError(f"{path} is not a JSON object", "Get it again.", code="model") from None
