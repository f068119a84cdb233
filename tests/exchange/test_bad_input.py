"""Damage is named by its line and writes nothing, and no name leaves the store."""

import os
import random
import re

import pytest
from saves import MAIT_CODE, TEXT_SAVES, database, entity, grag, lines, node, reasons, save
from support import git, write

from gitmem import GitmemError
from gitmem.exchange import json_lines, records

GOOD = lines(entity("Kiln", "Gas."))
TOKEN = "ghp_" + "a1B2" * 9
NAMES = [
    "../../up",
    "/etc/passwd",
    "..",
    "a\\..\\b",
    ".git/config",
    "C:\\x",
    "Nul",
    "語" * 120,
    "a\nb",
]


def refusal(store, source, **options):
    head = git(store.path, "rev-parse", "HEAD")
    with pytest.raises(GitmemError) as raised:
        store.import_(source, **options)
    assert (git(store.path, "rev-parse", "HEAD"), git(store.path, "status", "-s")) == (head, "")
    assert raised.value.hint
    return raised.value


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        (b'{"type": "entity", "name": "Cl', "damaged", "not one whole JSON object"),
        (b"[1]", "damaged", "not a JSON object"),
        (b'{"type": "entity"}', "damaged", "`name` is missing"),
        (b'{"type": "entity", "name": ["a"]}', "damaged", "`name` is not text"),
        (b'{"type": "entity", "name": "a", "observations": [{"a": 1}]}', "damaged", "of texts"),
        (b'{"type": "entity", "name": "caf\xe9"}', "encoding", "not UTF-8"),
        (rb'{"type": "entity", "name": "a\ud800"}', "encoding", "not valid Unicode"),
        (rb'{"type": "entity", "name": "a", "observations": ["\u0000"]}', "encoding", "NUL"),
        (b"[" * 200_000, "too-large", "nests too deep"),
        (
            b'{"type": "entity", "name": "a", "b": ' + b"[" * 40 + b"1" + b"]" * 40 + b"}",
            "too-large",
            "32 deep",
        ),
        (lines(entity("Big", "x" * 2**20)).encode(), "too-large", "over 1 MiB"),
        (lines(entity("Key", TOKEN)).encode(), "secret", "a GitHub token"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_line_is_named_or_else_skipped(store, tmp_path, line, code, cause):
    write(tmp_path, {"m.jsonl": GOOD.encode() + b"\n" + line})
    error = refusal(store, tmp_path / "m.jsonl")
    assert error.message.startswith(f"{tmp_path / 'm.jsonl'}:3: ")
    assert (error.code, cause in error.message, TOKEN in error.message) == (code, True, False)
    result = store.import_(tmp_path / "m.jsonl", skip_damaged=True)
    assert (result.ids, result.reasons[0].examples) == (("fact/kiln",), (error.message,))


@pytest.mark.parametrize("format", ["markdown", "ormah", "basic-memory", "claude-auto-memory"])
def test_a_damaged_header_is_named(store, tmp_path, format):
    source = save(tmp_path / "saved", format)
    file = source / list(TEXT_SAVES[format])[-1]
    file.write_text("---\ntype: fact\ntags: a: b\n---\nText\n")
    assert refusal(store, source).message.startswith(f"{file}:3: the header is not valid YAML")


def test_a_grag_export_that_was_cut_between_lines(store, tmp_path):
    write(tmp_path, {"g.jsonl": "".join(grag(node("Task", "a", title="A")).splitlines(True)[:-1])})
    assert ":3: the export ends here" in refusal(store, tmp_path / "g.jsonl").message


@pytest.mark.parametrize("kind", ["cut", "other"])
def test_a_database_that_is_cut_or_not_mait_codes(store, tmp_path, kind):
    file = database(tmp_path / "m.db", MAIT_CODE if kind == "cut" else "create table a (b)")
    if kind == "cut":
        os.truncate(file, 5000)
    assert "cannot be read as mait-code's database" in refusal(store, file).message


def test_what_is_no_source_says_so(store, tmp_path):
    write(tmp_path, {"a.csv": "a,b\n", "wide.jsonl": GOOD.encode("utf-16"), "bare/a.txt": ""})
    os.mkfifo(tmp_path / "pipe")
    causes = {
        "absent": "does not exist",
        "pipe": "neither a file nor a folder",
        "a.csv": "line 1: the line is not one whole JSON object",
        "wide.jsonl": "save the file as UTF-8",
        "bare": "no markdown files",
        "store": "is part of the store",
    }
    for name, cause in causes.items():
        assert cause in refusal(store, tmp_path / name).message
    assert "is a folder" in refusal(store, tmp_path / "bare", from_="grag").message


def test_input_past_a_limit_is_refused_before_the_rest_is_read(store, tmp_path, monkeypatch):
    for name in ("endless.jsonl", "huge/note.md"):
        write(tmp_path, {name: ""})
        os.truncate(tmp_path / name, 2**36)  # Sparse, and more than any memory holds.
    assert json_lines.LONGEST_LINE == 16 * 2**20
    assert ":1: the line is over 16 MiB" in refusal(store, tmp_path / "endless.jsonl").message
    assert "over 1 MiB" in refusal(store, tmp_path / "huge").message
    monkeypatch.setattr(records, "MOST_RECORDS", 2)
    write(tmp_path, {"many.jsonl": lines(*map(entity, "abc")) + "not reached"})
    assert "over 2 memories" in refusal(store, tmp_path / "many.jsonl").message


@pytest.mark.parametrize(
    "saved",
    [
        lines(*(entity(name, "Text.", kind=name) for name in NAMES)),
        grag(*(node("Note", name, title=name, body="Text.") for name in NAMES)),
        lines(*({"gitmem": 1, "path": name + ".md", "text": "Text."} for name in NAMES)),
    ],
    ids=["mcp-memory", "grag", "jsonl"],
)
def test_no_name_leaves_the_store(store, tmp_path, saved):
    write(tmp_path, {"saved.jsonl": saved})
    outside = sorted(os.listdir(tmp_path))
    result = store.import_(tmp_path / "saved.jsonl")
    assert result.imported == store.list().total == len(NAMES)
    assert sorted(os.listdir(tmp_path)) == outside
    assert git(store.path, "status", "-s") == ""
    assert reasons(store.import_(tmp_path / "saved.jsonl")) == {"already in the store": len(NAMES)}


def test_a_folder_of_the_store_that_is_a_link_is_not_written_through(store, tmp_path):
    (tmp_path / "outside").mkdir()
    os.symlink(tmp_path / "outside", store.path / "stock")
    with pytest.raises(GitmemError, match="symbolic link"):
        store.import_(save(tmp_path / "vault", "markdown"))
    assert os.listdir(tmp_path / "outside") == []


PIECES = [
    *(b"null", b"[]", b"{}", b"1e999", b"true", b'""', b'[{"a": []}]', b'{"a": [1]}', b'"\\ud800"'),
    *(b"\n", b"---\n", b": ", b"[[", b"]]", b"\xff", b"\0", b"../", b"# ", b"&a", b"\xe2\x80\xa8"),
]


def mutated(data, chance):
    """With a value swapped for another kind of value, or with bytes put in or cut out."""

    values = list(
        re.finditer(rb'(?<=": )("[^"]*"|\[[^]]*]|\{[^}]*})|(?<=\w: )[^\n]+|"\w+"(?=:)', data)
    )
    start = chance.randrange(len(data))
    end = start + chance.choice([0, 1, 20])
    if values and chance.random() < 0.7:
        start, end = chance.choice(values).span()
    return data[:start] + chance.choice(PIECES) + data[end:]


@pytest.mark.parametrize("format", TEXT_SAVES)
def test_any_damage_gives_a_result_or_a_clear_error(store, tmp_path, format):
    chance, outcomes = random.Random(format), set()
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 40))):
        source = save(tmp_path / "saved", format)
        file = tmp_path / "saved" / chance.choice(list(TEXT_SAVES[format]))
        file.write_bytes(mutated(file.read_bytes(), chance))
        try:
            store.import_(source, from_=chance.choice([format, None]), dry_run=True)
            outcomes.add("read")
        except GitmemError as error:
            assert str(tmp_path / "saved") in error.message
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_any_value_in_mait_codes_columns_gives_a_result_or_a_clear_error(store, tmp_path):
    chance, read = random.Random(7), 0
    columns = {
        "memory_entries": "content entry_type importance created_at scope project superseded_by",
        "memory_entities": "name entity_type first_seen",
        "memory_relationships": "source_entity_id relationship_type context",
    }
    for number in range(30):
        table = chance.choice(list(columns))
        value = chance.choice(
            ["null", "x'ff00'", "cast(x'ff' as text)", "1e999", "' '", "'../[['", "1"]
        )
        change = f"update {table} set {chance.choice(columns[table].split())} = {value}"
        file = database(tmp_path / f"{number}.db", "pragma synchronous = off;" + MAIT_CODE + change)
        try:
            read += bool(store.import_(file, dry_run=True).imported)
        except GitmemError as error:
            assert error.message.startswith(f"{file}: memory_")
    assert read
