import pytest

from gitmem.model.fields import content_digest
from gitmem.model.parsing import parse


def read(header, body="Body."):
    return parse("notes/kiln.md", f"---\n{header}\n---\n{body}\n".encode())


def test_a_file_without_a_header_has_every_default():
    memory = parse("notes/kiln.md", b"Fire slowly.")
    fields = memory.fields
    assert (fields.type, fields.title, fields.scope) == ("note", "kiln", "global")
    assert (fields.tier, fields.class_, fields.trust) == ("working", "semantic", "unverified")
    assert (fields.importance, fields.confidence) == (5, 0.8)
    assert (fields.tags, fields.created, memory.problems) == ((), None, [])


@pytest.mark.parametrize(
    ("header", "body", "title"),
    [
        ("title: Stated", "# Heading", "Stated"),
        ("type: fact", "# The `first` one\n\n# Second", "The first one"),
        ("type: fact", "<!-- A. -->\n[![CI](ci.svg)](https://a.b) [[Up]] #a\n\n# Badged", "Badged"),
        ("type: fact", "up:: [[Home]]\nTags: a\n> Moved here.\n# Labelled", "Labelled"),
        ("type: fact", "## Lower\n\n# Later", "kiln"),
        ("type: fact", "Two so far.\n\n# Later", "kiln"),
        ("type: fact", "- [[a]]\n\n# Later", "kiln"),
        ("type: fact", "```\n# A comment\n```", "kiln"),
        ("title:", "Text", "kiln"),
    ],
)
def test_the_title_falls_back_to_a_heading_then_the_file_name(header, body, title):
    assert read(header, body).fields.title == title


@pytest.mark.parametrize(
    ("header", "field", "value"),
    [
        ("title: 2031-04-05", "title", "2031-04-05"),
        ("title: null", "title", "null"),
        ("TITLE: Loud", "title", "Loud"),
        ("tags: [no, 1.10, 0123]", "tags", ("no", "1.10", "0123")),
        ("title: [[Kiln]] notes", "title", "[[Kiln]] notes"),
        ("tags: ['[[', ']]', \"x [[\", \"y]]\"]", "tags", ("[[", "]]", "x [[", "y]]")),
        ("tags: a, b", "tags", ("a", "b")),
        ("tags: #a #b", "tags", ("a", "b")),
        ("tags: [#a, '#b', a]", "tags", ("a", "b")),
        ("tags:\n  - #a\n  - b  # why", "tags", ("a", "b")),
        ("tags: ~", "tags", ()),
        ("aliases: Oven, Big oven", "aliases", ("Oven", "Big oven")),
        ("scope: Global", "scope", "global"),
        ("scope: shop:fix/retry", "scope", "shop:fix/retry"),
        ("tier: Core", "tier", "core"),
        ("type: Event", "class_", "episodic"),
        ("type: task", "class_", "episodic"),
        ("type: procedure", "class_", "procedural"),
        ("type: task\nclass: semantic", "class_", "semantic"),
        ("importance: '10'", "importance", 10),
        ("confidence: 0", "confidence", 0),
        ("confidence: 0,5", "confidence", 0.5),
        ("confidence: 90%", "confidence", 0.9),
        ("Stale-After: 1970-01-02", "stale_after", 86400),
        ("retired: {by: 'human:Ada', reason: Wrong}", "retired", True),
        ("retired: false", "retired", False),
        ("sources: [a.py#L1-L2, {resource: b.py::f}]", "sources", ("a.py#L1-L2", "b.py::f")),
    ],
)
def test_a_value_reads_as_it_was_meant(header, field, value):
    memory = read(header)
    assert getattr(memory.fields, field) == value
    assert memory.problems == []


@pytest.mark.parametrize(
    ("line", "field", "default", "cause"),
    [
        ("importance: high", "importance", 5, "'high' is not a whole number from 1 to 10"),
        ("importance: 11", "importance", 5, "'11' is not a whole number from 1 to 10"),
        ("confidence: nan", "confidence", 0.8, "'nan' is not a number from 0 to 1"),
        ("tier: hot", "tier", "working", "'hot' is not one of core, working, archival"),
        ("title: [a, b]", "title", "kiln", "expected text, found a list"),
        ("scope: 'shop:'", "scope", "global", "is not global, PROJECT or PROJECT:BRANCH"),
        ("created: 03/04/2026", "created", None, "could be 2026-03-04 or 2026-04-03"),
    ],
)
def test_an_unreadable_value_takes_the_default_and_warns(line, field, default, cause):
    memory = read(f"type: fact\n{line}")
    (found,) = memory.problems
    assert getattr(memory.fields, field) == default
    assert (found.line, found.code, found.severity) == (3, "bad-value", "warning")
    assert cause in found.message


def test_unknown_keys_are_kept_as_typed():
    fields = read("on: yes\ncontent: 1.10\nnested: {a: [0123]}").document.fields
    assert fields == {"on": "yes", "content": "1.10", "nested": {"a": ["0123"]}}


def test_of_a_repeated_key_the_last_counts():
    memory = read("title: One\nTitle: Two")
    assert memory.fields.title == "Two"
    assert [found.line for found in memory.problems] == [3]


@pytest.mark.parametrize(
    ("verified", "trust"),
    [
        ("{by: process:ci}", "machine-confirmed"),
        ("[{by: process:ci}, {by: human:Ada}]", "human-reviewed"),
        ("[]", "unverified"),
    ],
)
def test_trust_follows_who_verified(verified, trust):
    assert read(f"verified: {verified}").fields.trust == trust


def test_a_review_counts_only_for_the_title_and_body_that_it_saw():
    review = f"verified: {{by: human:Ada, digest: '{content_digest('Kiln', 'Body.')}'}}"
    assert read(f"title: Kiln\ntags: [new]\n{review}").fields.trust == "human-reviewed"
    assert read(f"title: Oven\n{review}").fields.trust == "unverified"
    assert read(f"title: Kiln\n{review}", "Changed.").fields.trust == "unverified"
