import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.model.parsing import parse


def problems(text):
    data = text if isinstance(text, bytes) else text.encode()
    return [(found.code, found.line) for found in parse("a.md", data).problems]


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: Kiln\n---\nx",
        "\ufeff---\r\ntitle: Kiln\r\n---\r\nx\r\n",
        "---\rtitle: Kiln\r---\rx",
        "\n  \n---  \ntitle: Kiln\n--- \t\n\n\nx\n\n",
        "---\n  title: Kiln\n...\nx",
        "---\n{title: Kiln}\n---\nx",
    ],
)
def test_a_header_reads_the_same_however_it_was_saved(text):
    memory = parse("a.md", text.encode())
    assert (memory.fields.title, memory.document.body, memory.problems) == ("Kiln", "x", [])


def test_a_rule_in_the_body_is_not_a_header():
    assert parse("a.md", b"One\n\n---\na: b\n---\n").document.fields == {}
    assert parse("a.md", b"---\nJust text.").document.body == "---\nJust text."


@pytest.mark.parametrize(
    ("header", "line", "cause"),
    [
        ('a: b\ntitle: "open', 3, "a quote is never closed"),
        ("title: Cache: drop it", 2, "put the value in quotes"),
        ("tags:\n\t- a", 3, "tab"),
        ("a: b\ntitle:Kiln\nc: d", 3, "space after the colon"),
        ("- a list", 2, "not `key: value` lines"),
        ("a: b\ntitle: *star", 3, "names no anchor"),
        ("é: b\ntitle: \x1b", 3, "control character"),
    ],
)
def test_a_broken_header_names_its_line_and_leaves_the_body_readable(header, line, cause):
    memory = parse("a.md", f"---\n{header}\n---\nbody".encode())
    (found,) = memory.problems
    assert (found.code, found.line, memory.document.body) == ("frontmatter", line, "body")
    assert cause in found.message


def test_a_header_that_is_never_closed():
    assert problems("---\ntitle: Kiln\n\nbody") == [("frontmatter", 1)]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "utf-32"])
def test_another_encoding_is_never_guessed_at(encoding):
    memory = parse("a.md", "café".encode(encoding))
    assert [found.code for found in memory.problems] == ["encoding"]
    assert (memory.fields.title, memory.document.body) == ("a", "")


def test_conflict_markers_are_a_problem_unless_a_code_block_shows_them():
    conflict = f"{'<' * 7} HEAD\nours\n{'=' * 7}\ntheirs\n{'>' * 7} topic\n"
    assert problems(f"Text\n\n{conflict}") == [("conflict-markers", 3)]
    assert problems(f"```\n{conflict}```\n") == []


def test_the_size_limits_are_exact():
    assert problems("x" * 2**20) == []
    assert problems("x" * (2**20 + 1)) == [("too-large", 1)]
    assert problems(f"---\na: {'x' * (2**16 - 4)}\n---\n") == []
    assert problems(f"---\na: {'x' * (2**16 - 3)}\n---\n") == [("too-large", 2)]


@pytest.mark.parametrize(("depth", "found"), [(31, []), (32, ["too-large"]), (9000, ["too-large"])])
def test_nesting_is_limited(depth, found):
    text = f"---\na: {'{a: ' * depth}x{'}' * depth}\n---\n"
    assert [code for code, _ in problems(text)] == found


def test_aliases_count_as_what_they_expand_to():
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert problems("\n".join(["---", "k0: &k0 x", *levels, "---"])) == [("too-large", 7)]


def test_aliases_count_towards_the_depth():
    levels = [f"k{n}: &k{n} [*k{n - 1}]" for n in range(1, 40)]
    assert problems("\n".join(["---", "k0: &k0 x", *levels, "---"])) == [("too-large", 34)]


def test_an_alias_cannot_hold_itself():
    assert problems("---\na: &a [*a]\n---\n") == [("frontmatter", 2)]


def test_a_python_tag_is_only_text():
    memory = parse("a.md", b"---\ntitle: !!python/name:os.getcwd here\n---\n")
    assert memory.fields.title == "here"


@pytest.mark.parametrize("unit", ["[", "[[a", "> ", "- ", "`", "[a](", "\n", " ", "a::", "*a "])
def test_a_long_run_of_one_mark_parses(unit):
    assert problems("[[a]] [b][c]\n\n[c]: d\n\n" + unit * 50_000) == []


PIECES = [
    *("---\n", "\n", "\r\n", "\r", " ", "  ", "\t", ": ", "- ", "? ", ", ", "#", " # c", "...\n"),
    *("[", "]", "[[", "]]", "{", "}", "(", ")", "](", "<", ">", "|", "!", "`", "'", '"', "\\"),
    *("&a ", "*a", "%", "^", "::", "a", "é", "🐛", "\ufeff", "\x85", "\u2028", "\\ud800", "\\0"),
    *("title", "tags", "created", "verified", "sources", "supersedes", "importance", "by", "2026"),
]
markup = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(st.binary() | st.text().map(str.encode))
def test_any_bytes_parse(data):
    assert parse("a.md", data).fields.title


@given(markup, markup)
def test_any_mix_of_yaml_and_markdown_parses(header, body):
    text = f"---\n{header}\n---\n{body}"
    memory = parse("a.md", text.encode())
    assert memory.document.text == text
    assert all(1 <= found.line <= len(text.splitlines()) for found in memory.problems)
    assert all(0 <= link.start <= link.end <= len(text) for link in memory.markup.links)
