"""These fetch the default model once, and skip where the hub cannot be reached."""

import os
import shutil
import socket

import pytest
from support import ids, write

from gitmem import GitmemError, Store

FILES = {
    "car.md": "The automobile needs new tyres before winter.",
    "vehicle.md": "The car must get fresh tires ahead of the cold season.",
    "cake.md": "Bake the sponge for forty minutes.",
    "long.md": "Filler about accounting ledgers. " * 80
    + "Our puppy barks at the postman all day. " * 30,
}


def from_the_hub(name, files, folder):
    hub = pytest.importorskip("huggingface_hub")
    try:
        hub.snapshot_download(name, allow_patterns=files, local_dir=folder)
    except Exception as error:
        if "CI_TOOLS" in os.environ:
            raise
        pytest.skip(f"{name} cannot be fetched: {error}")
    return folder


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    files = ["tokenizer.json", "onnx/model_quantized.onnx"]
    return from_the_hub("Xenova/all-MiniLM-L6-v2", files, tmp_path_factory.mktemp("model"))


@pytest.fixture
def embedded(store_with, model):
    store = store_with(FILES)
    assert store.embed(model).embedded == len(FILES)
    return store


def test_meaning_finds_what_words_miss_and_not_everything(embedded):
    assert ids(embedded.search("dog noise"))[0] == "long"
    assert ids(embedded.search("dessert oven recipe")) == ["cake"]
    assert ids(embedded.search("zxqv")) == ids(embedded.search('"dessert oven"')) == []
    assert ids(embedded.search("dessert oven recipe", type="event")) == []
    assert embedded.context("thanks, continue").text == ""


def test_the_default_model_comes_from_the_hub_and_then_needs_no_network(model, store, cli):
    write(store.path, FILES)
    assert cli.json("embed")["model"] == "Xenova/all-MiniLM-L6-v2"
    offline = {"HF_HUB_OFFLINE": "1"}
    assert ids(cli.json("search", "dessert oven recipe", env=offline)) == ["cake"]


def test_a_cached_model_is_used_without_asking_the_hub(model, tmp_path, monkeypatch):
    from huggingface_hub import constants

    from gitmem.search.embeddings import fetch_model

    name = "Xenova/all-MiniLM-L6-v2"
    snapshots = tmp_path / f"hub/models--{name.replace('/', '--')}/snapshots"
    shutil.copytree(model, snapshots / fetch_model._PINS[name].revision)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("it asked the hub"))
    assert fetch_model.fetch_model("english").network.startswith(str(snapshots))


def test_new_memories_wait_and_are_embedded_by_the_next_search(embedded):
    write(embedded.path, {"cat.md": "The kitten sleeps on the sofa."})
    assert embedded.status().embeddings.waiting == 1
    assert ids(embedded.search("feline napping"))[0] == "cat"
    assert embedded.status().embeddings.waiting == 0


def test_close_pairs_are_edges_that_no_file_holds(embedded):
    edges = [one for one in embedded.graph(similar=True).edges if one.rel == "similar"]
    assert [{one.source, one.target} for one in edges] == [{"car", "vehicle"}]
    assert embedded.raw("car").decode() == FILES["car.md"]


@pytest.mark.parametrize(
    "damage", [lambda d: d[:5000], lambda d: bytes(len(d)), lambda d: d[:-200] + bytes(200)]
)
def test_damaged_vectors_fall_back_to_words_once_and_mend(embedded, damage):
    file = next(embedded.path.glob(".git/gitmem/cache/*.vectors"))
    file.write_bytes(damage(file.read_bytes()))
    embedded.add("Something new")
    first, second = embedded.search("sponge"), embedded.search("dessert oven recipe")
    assert ids(first)[0] == "cake" and ids(second) == ["cake"]
    assert len(first.notes) <= 1 and second.notes == ()


def test_a_lost_model_falls_back_to_words_and_says_so_once(store_with, model, tmp_path, cli):
    store = store_with(FILES)
    store.embed(copy := shutil.copytree(model, tmp_path / "copy"))
    shutil.rmtree(copy)
    first, second = cli("search", "sponge"), cli("search", "sponge")
    assert "cake" in first.stdout and first.stdout == second.stdout
    assert "Searching by words alone" in first.stderr and second.stderr == ""
    assert [fault.fix for fault in store.status().faults] == ["gitmem embed"]
    assert store.embed(off=True).model is None and store.status().faults == ()


def test_weights_without_an_onnx_file_agree_with_it_and_replace_the_older_vectors(
    embedded, tmp_path
):
    files = ["*.json", "model.safetensors"]
    folder = from_the_hub("sentence-transformers/all-MiniLM-L6-v2", files, tmp_path / "weights")

    def cosine():
        return next(
            one for one in embedded.graph(similar=True).edges if one.rel == "similar"
        ).weight

    before = cosine()
    assert embedded.embed(folder).model == str(folder)
    assert cosine() == pytest.approx(before, abs=0.03)


def test_a_failed_download_leaves_search_as_it_was(store, cli, tmp_path):
    write(store.path, FILES)
    error = cli.error("embed", status=1, env={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)})
    assert error["code"] == "download" and "--model DIR" in error["hint"]
    assert cli("search", "sponge").stderr == ""


@pytest.mark.parametrize("files", [{}, {"tokenizer.json": "{", "model.onnx": "x"}])
def test_a_folder_that_is_no_model_is_refused(store, tmp_path, files):
    write(tmp_path / "bad", {"readme": "", **files})
    with pytest.raises(GitmemError) as raised:
        store.embed(tmp_path / "bad")
    assert raised.value.code == "model" and Store.open(store.path).status().embeddings.model is None
