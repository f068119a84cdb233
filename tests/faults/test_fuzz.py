"""Seeded mixes of the pieces that each of our parsers cares about, beyond what its own tests try.

The importers, the Cypher guard, dates and whole headers are fuzzed beside their other tests.
"""

import random
import re
import tomllib
from contextlib import suppress

import pytest
from faults.writes import CODE
from model.test_parsing import PIECES as MARKUP
from support import LONG, code_repository, write

from gitmem import GitmemError, Store
from gitmem.citations.lexing.languages import VERSION
from gitmem.citations.pins import UnreadablePin, keys_of, pin_of
from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.parsing import parse
from gitmem.sharing.file_merge import merge_file

ODD = [
    "\0",
    "\ud800",
    "\udcff",
    "\x1b[2J",
    "\u202e",
    "İ",
    "ß",
    "ﬁ",
    "٣",
    "²",
    "語",
    "🐛",
    "e\u0301",
]
NUMBERS = ["0", "1", "2", "-1", "31", "99", "0000", "2026", "9999", "9" * 30, "9" * 5000, "1e999"]
ENTRIES = [
    *(
        "a: 1",
        "A: 2",
        "a:",
        "b: [x, y]",
        "b: [x,\n  y, ]",
        "b:\n- x\n- y",
        "b:\n  - x # c\n\n  - y",
    ),
    *("c: {d: e}", "c:\n  d: e", "c: |+\n  text\n", "c: >-\n  text", "? a\n: 1", '"a": "x\n  y"'),
    *("a: &n [x]", "b: *n", "<<: {a: 1}", "a: !!str 1", "tags: p, q", "b: [[x]]", "# c", "", "  "),
    *("b:\n-\n- - x", "b:\n- k: v\n  l: w", "b: []", "b: ~", "é: 🐛", "b: [k: v]", "c: x\n  y"),
]
LINKS = [
    *("[[pool]]", "[[db/pool#Size|it]]", "![[Pool]]", "[[ pool ]]", "[[pool\\|x]]", "[[pool.md]]"),
    *("[p](db/pool.md)", "[p](<db/pool.md> 't')", "[p](/db/pool#x)", "[p](./db/p%6Fol.md)", "[p]"),
    *("[p][r]", "\n[r]: db/pool.md\n", "\n[p]: <db/pool>\n", "\n- supports ", "\nrel:: ", "\n# "),
    *(
        "\n",
        "\r\n",
        "\n\n",
        "\n> ",
        "\n```\n",
        "\n    ",
        "`",
        "\\",
        "[",
        "]",
        "(",
        ")",
        "|",
        "\n|-|\n",
    ),
    *(" ", "é", "🐛", "<b>", "<!--", "-->", "&amp;", "*", "\t"),
]
ASKING = [
    *(
        "in",
        "on",
        "of",
        "May",
        "march",
        "Sept.",
        "ſept",
        "aprıl",
        "DEC",
        "3rd",
        "yesterday",
        "when",
    ),
    *(
        "last week",
        "2026-02-30",
        "0001-01",
        "9999-12-31",
        "connections",
        "conections",
        "pool",
        "the",
    ),
    *(
        '"',
        "“",
        "'",
        "-",
        "::",
        "*",
        "AND",
        "title:",
        "(",
        "\\",
        "%",
        "```",
        "\n",
        "aB_c.d",
        "Error:",
    ),
    *NUMBERS,
    *ODD,
]
PLACES = [
    *(
        "src/pay.py",
        "src/pay.py",
        "src",
        "pay.py",
        "./",
        "../",
        "/",
        "\\",
        "#",
        "#L",
        "-L",
        "-",
        ":",
    ),
    *(
        "::",
        "retry",
        ".",
        "()",
        "C",
        " ",
        "\n",
        "*",
        ":(top)",
        "https://",
        "x" * 300,
        ".git/config",
    ),
    *NUMBERS,
    *ODD,
]
SETTINGS = [
    *(
        "format = 1",
        "ignore = ['a']",
        "ignore = [\n'b', # c\n]",
        "IGNORE = 'c'",
        "ignore = [{a = 1}]",
    ),
    *(
        "[projects.p]",
        "[projects.q]",
        "[projects]",
        "projects = 1",
        "projects.p.roots = ['r']",
        "# c",
    ),
    *(
        "projects = {p = {roots = []}}",
        "roots = ['s']",
        "[[projects.p]]",
        "x = nan",
        "x = 2026-01-01",
    ),
]


@pytest.fixture
def chance(request):
    return random.Random(request.node.name)


def rounds(quick):
    return range(quick * (20 if LONG else 1))


def mix(chance, pieces, most, between=""):
    return between.join(chance.choices(pieces, k=chance.randint(1, most)))


def header(chance):
    lines = mix(chance, ENTRIES, 4, "\n")
    if chance.random() < 0.3:
        at = chance.randint(0, len(lines))
        lines = lines[:at] + chance.choice(MARKUP) + lines[at:]
    return f"---\n{lines}\n---\nBody\n".replace("\n", chance.choice(["\n", "\n", "\r\n"]))


def others(document, key):
    return [(entry.name, entry.node.value) for entry in document.entries if entry.name != key]


def test_an_edit_of_any_header_changes_only_its_key_or_is_refused(chance):
    made = 0
    for _ in rounds(1500):
        before, key, value = Document(header(chance)), chance.choice("abc"), mix(chance, MARKUP, 3)
        with suppress(editing.EditRefused):
            items = editing.items_of(before, key)
            edit, argument, expected = chance.choice(
                [
                    (editing.set_field, [[value]], [value]),
                    (editing.unset_field, [], []),
                    (editing.add_item, [value], [*items, value]),
                    (editing.remove_items, [lambda it: it == "x"], [i for i in items if i != "x"]),
                ]
            )
            after = Document(edit(before, key, *argument).text)
            assert not after.error, before.text
            assert editing.items_of(after, key) == expected, before.text
            assert (others(after, key), after.body) == (others(before, key), before.body)
            made += 1
    assert made > len(rounds(500))


def test_a_move_rewrites_the_definition_and_not_its_likeness(store):
    likeness = "```\n[p]: pool.md\n```\n\nSee [p].\n\n"
    write(store.path, {"pool.md": "Ten", "a.md": f"{likeness}[p]: pool.md\n"})
    store.mv("pool", "db/pool")
    assert store.raw("a").decode() == f"{likeness}[p]: db/pool.md\n"


def test_a_move_keeps_every_link_in_any_markdown(store, chance):
    texts = {f"n{number}.md": mix(chance, LINKS, 10) for number in rounds(100)}
    write(store.path, {"db/pool.md": "## Size", **texts})
    store.commit()

    def backlinks(name):
        return sorted((link.source, link.rel) for link in store.show(name).backlinks)

    linked = backlinks("db/pool")
    assert len(linked) > len(texts) / 3
    for old, new in (("db/pool", "far away/(é) 100%"), ("far away/(é) 100%", "db/pool")):
        store.mv(old, new)
        assert [texts[f"{name}.md"] for name, _ in set(backlinks(new)) ^ set(linked)] == []
        assert backlinks(new) == linked


def test_any_text_is_a_query_and_a_prompt(store, chance):
    store.add("The pool has ten connections since 3 May 2026.")
    for _ in rounds(40):
        text = mix(chance, ASKING, 6, chance.choice(["", " ", " "]))
        assert store.search(text).total <= 1
        assert store.search(f"connections {text}", explain=True).total == 1, ascii(text)
        assert store.context(text).total <= 1


def test_any_value_of_a_filter_or_a_name_gives_an_answer_or_a_clear_error(store, chance):
    store.add("Ten connections")
    filters = ["since", "until", "as_of", "type", "tag", "scope"]
    asks = [lambda text, key=key: store.search("ten", **{key: text}) for key in filters]
    asks += [lambda text: store.list(where={text: text}), lambda text: store.log(actor=text)]
    asks += [store.show, store.log, store.sessions, store.graph, store.why, store.verify]
    refused = 0
    for _ in rounds(200):
        try:
            chance.choice(asks)(mix(chance, [*ASKING, "d", "T", "Z", "/", "HEAD", "~", "@{"], 3))
        except GitmemError as error:
            refused += 1
            assert error.code not in ("cache", "io", "git"), error
        except UnicodeEncodeError:  # Half a surrogate pair, which each front end reports.
            refused += 1
    assert refused


@pytest.fixture
def citing(tmp_path, monkeypatch):
    write(tmp_path / "shop", {"src/pay.py": CODE + "\n\n" + CODE.replace("retry", "again")})
    monkeypatch.chdir(code_repository(tmp_path / "shop"))
    return Store.init()


def test_any_resource_is_cited_or_refused(citing, chance):
    outcomes = set()
    for _ in rounds(40):
        resource = chance.choice(["", "src/pay.py", "src/pay.py#L"]) + mix(chance, PLACES, 3)
        try:
            citing.why(resource)
            citing.add(f"About {chance.random()}", cite=resource)
            outcomes.add("cited")
        except (GitmemError, UnicodeEncodeError):
            outcomes.add("refused")
    assert outcomes == {"cited", "refused"}
    assert citing.verify().counts["gone"] == 0


def test_any_damage_to_a_pin_or_its_resource_gives_a_verdict(citing, chance):
    places = ["src/pay.py", "src/pay.py::retry", "src/pay.py#L2", "src/pay.py#L1-L5"]
    saved = [citing.add(f"About {place}", cite=place).id for place in places]
    texts = [citing.raw(name).decode() for name in saved]
    typed = [piece for piece in [*PLACES, "0,0", "5,1", "-3,9", "999999999"] if piece.isprintable()]
    for number in rounds(80):
        text = chance.choice(texts)
        values = re.finditer(r"(?<==)[\w,]+|(?<=resource: ).+|(?<=commit: ).+|(?=lines=)", text)
        start, end = chance.choice(list(values)).span()
        field = f"{chance.choice(['pad', 'twin', 'nth', 'depth', 'copies'])}={{}} "
        new = (field if start == end else "{}").format(chance.choice(typed))
        write(citing.path, {f"n{number}.md": text[:start] + new + text[end:]})
    for code in (CODE, "\n\n" + CODE + CODE, CODE.replace("3", "4"), ""):
        write(citing.path.parent, {"src/pay.py": code})
        found = citing.verify()
        assert sum(found.counts.values()) == found.total > len(rounds(40))
    citing.verify(update=True)


def test_a_pin_that_is_read_is_written_back_the_same(chance):
    fields = "code tokens lines of pad twin alike blob anchor words nth at other".split()  # noqa: SIM905
    values = [*NUMBERS, *ODD, "1,2", "2,1", "ab", "file", "", "=", "-", "1,"]
    read = 0
    for _ in rounds(1000):
        changed = f"{chance.choice(fields)}={chance.choice(values)}"
        tokeniser = f"python/{VERSION}"
        if chance.random() < 0.1:
            tokeniser = mix(chance, ["python", "/", *values], 3)
        entry = {"pin": f"{tokeniser} code=ab lines=1,2", "clues": f"blob=cd {changed}"}
        with suppress(UnreadablePin):
            pin = pin_of(entry)
            assert pin_of(keys_of(pin)) == pin
            read += 1
    assert read


def test_a_merge_of_any_headers_keeps_what_each_side_added(chance):
    merged = 0
    for _ in rounds(200):
        base = header(chance)
        sides = [chance.choice([base, header(chance)]) for _ in range(2)]
        ours, theirs = (
            side.replace("---", f"---\n{name}_key: {name}_value", 1) + f"{name}_line\n"
            for side, name in zip(sides, ("our", "their"), strict=True)
        )
        if result := merge_file("a.md", base.encode(), ours.encode(), theirs.encode()):
            for word in ("our_value", "their_value", "our_line", "their_line"):
                assert word in result.text, (base, ours, theirs)
            if not any(parse("a.md", side.encode()).errors for side in (ours, theirs)):
                assert not parse("a.md", result.text.encode()).errors, (base, ours, theirs)
                merged += 1
    assert merged > len(rounds(50))


def test_a_merge_of_any_settings_is_toml_with_what_each_side_added(chance):
    merged = 0
    for _ in rounds(300):
        base, ours, theirs = (mix(chance, SETTINGS, 3, "\n") + "\n" for _ in range(3))
        sides = base, f"ours = 1\n{ours}", f"theirs = 1\n{theirs}"
        if result := merge_file("gitmem.toml", *map(str.encode, sides)):
            assert tomllib.loads(result.text).keys() >= {"ours", "theirs"}, sides
            merged += 1
    assert merged > len(rounds(100))
