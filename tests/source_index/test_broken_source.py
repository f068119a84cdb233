"""Code is often indexed halfway through an edit. Nothing in it may stop an ingest."""

import ast
import random
import re
import textwrap
from pathlib import Path

import pytest

from gitmem.source_index.items import of_source
from gitmem.source_index.linking.manifests import Manifests, is_manifest
from gitmem.source_index.linking.relations import Linker
from gitmem.source_index.syntax.grammars import grammar_for
from gitmem.source_index.syntax.reader import read_outline


def projects():
    """The sample projects of the languages' own tests."""
    for node in ast.walk(ast.parse(Path(__file__).with_name("test_languages.py").read_text())):
        if isinstance(node, ast.Constant) and "=== " in str(node.value):
            _, *parts = re.split(r"(?m)^=== (.+)\n", textwrap.dedent(node.value))
            yield dict(zip(parts[::2], parts[1::2], strict=True))


def index(files):
    outlines = {}
    for path, text in files.items():
        if grammar := grammar_for(path, text):
            outline, lines = read_outline(grammar, text), text.split("\n")
            entries = of_source(path, path, lines, outline.definitions)
            assert len({entry.id for entry in entries}) == len(entries)
            assert all(1 <= entry.start <= entry.end <= len(lines) for entry in entries)
            outlines[path] = grammar.language, outline
    manifests = {path: text for path, text in files.items() if is_manifest(path)}
    linker = Linker(outlines, Manifests(manifests, "shop"))
    return [linker.relations_of(path) for path in outlines]


def mangled(text, chance):
    words = re.findall(r"\w+|\s+|.", text)
    for _ in range(chance.randint(0, 6)):
        at = chance.randrange(len(words))
        words[at : at + chance.randint(0, 3)] = [chance.choice([*words, "", "'", "é", "\ud800"])]
    return "".join(words)


@pytest.mark.parametrize("files", list(projects()), ids=lambda files: list(files)[-1])
def test_mangled_code_is_indexed_as_far_as_it_goes(files):
    chance = random.Random(4)
    for _ in range(40):
        index({path: mangled(text, chance) for path, text in files.items()})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "x" + ".f()" * 1500),
        (
            "a.py",
            "def f(): ...\nv0 = f\n"
            + "".join(f"v{n + 1} = v{n}\n" for n in range(1500))
            + "v1500()",
        ),
        ("a.js", "function f() {" * 1200 + "f()" + "}" * 1200),
        ("a.go", "package a\nvar x = " + "(" * 1200 + "f()" + ")" * 1200),
    ],
    ids=["chain", "aliases", "functions", "brackets"],
)
def test_deep_code_exhausts_no_stack(path, text):
    (relations,) = index({path: text})
    assert relations.counts.total() >= 1
