"""Independent readers of each language, and random small edits to hold `verify` against them.

A reader gives what a text means, or None if it does not parse. None of them has a part in
what is judged. Tests use this on samples, and `bench_strictness.py` on real files.
"""

import ast
import json
import re
import tomllib
import warnings
from contextlib import suppress
from functools import cache, partial
from importlib import import_module

import yaml
from pygments.lexers import BashLexer, CssLexer
from pygments.token import Comment, String

from gitmem.citations.checkout import Checkout
from gitmem.citations.judging import in_own_file
from gitmem.citations.pinning import pin_for
from gitmem.citations.resources import Target
from gitmem.citations.roots import BadCitation
from gitmem.citations.source_file import SourceFile

INSERTED = [*"     \n\n\t,;()\\'\"#/*x0._-:<>`", "  ", "//", "()", " #"]
_PUNCTUATION = (",", ";", "(", ")", "'", '"', "empty_statement", "\n")
_WRAPPERS = ("parenthesized_expression", "parenthesized_type", "formal_parameters")


def python(text):
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
        if isinstance(node, ast.Expr) and isinstance(words := getattr(node.value, "value", 0), str):
            # The spacing of a docstring's prose is layout, and that within a doctest's line is not.
            tests = [line.strip() for line in words.split("\n") if line.strip().startswith(">>>")]
            node.value.value = (*words.split(), *tests)
    return ast.dump(tree)


@cache
def _parser(grammar, function="language"):
    from tree_sitter import Language, Parser

    return Parser(Language(getattr(import_module(f"tree_sitter_{grammar}"), function)()))


def by_grammar(grammar, text):
    root = _parser(*grammar.split()).parse(text.encode()).root_node
    return None if root.has_error else _shape(root)


def _shape(node):
    if "comment" in node.type or node.type in _PUNCTUATION:
        return ""
    if node.type in ("preproc_arg", "preproc_directive") or node.type.startswith(
        "#"
    ):  # The grammar leaves these unread.
        words = re.findall(rb'"[^"]*"|\w+|\S', re.sub(rb"//.*|\\\n", b"", node.text))
        return "".join(map(repr, words))
    if node.type == "string" and node.text[:1] in b"'\"":
        return repr(re.sub(rb"""\\(['"])""", rb"\1", node.text[1:-1]))
    if not node.children or node.type.endswith("string_literal"):
        return repr(node.text)
    if node.type == "jsx_element":
        return f"<{''.join(_shown(node))}>"
    inside = "".join(map(_shape, node.children))
    return inside if node.type in _WRAPPERS or not inside else f"[{inside}]"


def _shown(element):
    """An element's children, with the spaces between them that React shows."""
    tags = [
        one for one in element.children if one.type not in ("jsx_text", "html_character_reference")
    ]
    for one, following in zip(tags, [*tags[1:], None], strict=True):
        yield " " if re.fullmatch(rb"""\{\s*["'] ["']\s*\}""", one.text) else _shape(one)
        end = (following or one).start_byte - element.start_byte
        between = element.text[one.end_byte - element.start_byte : end].decode()
        yield " ".join(filter(None, re.split(r"[ \t]*\n\s*", between)))


def css(text):
    """Pygments' tokens. A space counts, except beside punctuation and a declaration's colon."""
    pieces = []
    for kind, value in CssLexer().get_tokens(text):
        if kind in String:
            pieces.append(value.replace(" ", "␣").replace("'", '"'))
        elif kind not in Comment:
            pieces.append(value)
    spaced = re.sub(r" ?([{};,>]) ?", r"\1", " ".join("".join(pieces).split()))
    return re.sub(r" ?: ?(?=[^{};]*[;}])", ":", spaced)


def shell(text):
    """Pygments' tokens, and where spaces and line ends part them."""
    pieces = []
    for kind, value in BashLexer().get_tokens(text):
        if kind in String:
            pieces.append(value.replace(" ", "␣").replace("\n", "¶"))
        elif kind in Comment.Single and "".join(pieces[-1:])[-1:] in " \t\n":
            pieces.append("\n")
        else:
            pieces.append(value)
    return [line.split() for line in "".join(pieces).split("\n") if line.strip()]


def markdown(text):
    from markdown_it import MarkdownIt

    parts = re.split(
        r"(?s)(<pre>.*?</pre>|<code>.*?</code>)", MarkdownIt().enable("table").render(text)
    )
    return [part if number % 2 else " ".join(part.split()) for number, part in enumerate(parts)]


def yaml_events(text):
    return [
        (type(one), *(getattr(one, name, None) for name in ("value", "anchor", "tag", "implicit")))
        for one in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    ]


READERS = {
    ".py": python,
    ".js": partial(by_grammar, "javascript"),
    ".jsx": partial(by_grammar, "javascript"),
    ".ts": partial(by_grammar, "typescript language_typescript"),
    ".tsx": partial(by_grammar, "typescript language_tsx"),
    ".c": partial(by_grammar, "c"),
    ".h": partial(by_grammar, "cpp"),
    ".cpp": partial(by_grammar, "cpp"),
    ".go": partial(by_grammar, "go"),
    ".java": partial(by_grammar, "java"),
    ".rs": partial(by_grammar, "rust"),
    ".json": lambda text: repr(json.loads(text)),
    ".toml": lambda text: repr(tomllib.loads(text)),
    ".yml": yaml_events,
    ".css": css,
    ".sh": shell,
    ".md": markdown,
}


def meaning(suffix, text):
    try:
        return READERS[suffix](text)
    except (SyntaxError, ValueError, RecursionError, yaml.YAMLError):
        return None


def trials(suffix, text, count, pick):
    """For edits that alter the meaning: the edited lines, and whether they passed as current.

    Each is judged for the whole file, and for the lines around it.
    """
    path, before = "a" + suffix, meaning(suffix, text)
    file, checkout = SourceFile(path, text.encode()), Checkout(None, list)
    whole = Target(path), pin_for(checkout, file, Target(path))
    for _ in range(count if before else 0):
        edited, at = _edited(text, pick)
        after = meaning(suffix, edited)
        if after is None or after == before:
            continue
        line = text.count("\n", 0, at) + 1
        around = Target(path, (max(line - 2, 1), min(line + 3, len(file.lines))))
        cited = [whole]
        with suppress(BadCitation):  # The lines may be blank.
            pin = pin_for(checkout, file, around)
            # What is added before the first token or after the last is other code.
            if pin.lines[0] + pin.pad[0] < line < pin.lines[1] - pin.pad[1]:
                cited.append((around, pin))
        now = SourceFile(path, edited.encode())
        passed = [target.lines for target, pin in cited if in_own_file(target, pin, now)]
        yield (text[max(at - 30, 0) : at + 30], edited[max(at - 30, 0) : at + 30]), passed


def _edited(text, pick):
    """Insert, delete or replace a character, or join lines; mostly where layout and code meet."""
    at = pick.randrange(len(text))
    if pick.random() < 0.7 and (edge := re.compile(r"\W").search(text, at)):
        at = edge.start() + pick.randrange(2)
    space = re.compile(r"\s*").match(text, at).end() - at
    removed, added = pick.choice(((0, 1), (0, 1), (1, 0), (1, 1), (space, 0), (space, 1)))
    return text[:at] + pick.choice(INSERTED) * added + text[at + removed :], at
