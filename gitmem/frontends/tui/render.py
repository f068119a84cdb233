"""Renders markdown, diffs and code for the detail pane, cutting long texts short."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown
from rich.padding import Padding
from rich.syntax import Syntax
from rich.text import Text

from gitmem.frontends.tui.text import plain
from gitmem.model.printable import printable
from gitmem.model.tables import with_bars_escaped

# Rendering a longer text would delay the response to keys.
_MOST_CHARACTERS = 30_000
_MOST_LINES = 1000
# HTML, images and link definitions are switched off, so that they show as they were typed.
_PARSER = MarkdownIt("commonmark", {"html": False})
_PARSER.enable(["strikethrough", "table"]).disable(["image", "reference"])
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class _Heading(Heading):
    LEVEL_ALIGN: ClassVar = {}


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = Syntax(str(self.text).rstrip(), self.lexer_name, theme="ansi_light", word_wrap=True)
        yield Padding(code, (0, 0, 0, 2))


class _Markdown(Markdown):
    elements: ClassVar = {
        **Markdown.elements,
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(with_bars_escaped(printable(text, lines=True)))
        _prepare(self.parsed)


def _prepare(tokens: Iterable[Token]) -> None:
    for token in tokens:
        if token.type == "softbreak":
            token.type = "hardbreak"
        # An entity such as `&#x202e;` has only now become a character.
        token.content = printable(token.content, lines=True)
        _prepare(token.children or ())


def markdown(text: str) -> RenderableType:
    """Render markdown with single newlines kept, as people who type notes mean them."""
    return Group(_Markdown(_start_of(text)), *_note_of_rest(text))


def diff(text: str) -> RenderableType:
    lines = _start_of(text).rstrip("\n").split("\n")
    if lines[0].startswith("--- "):
        del lines[:2]
    styled = (
        plain(line.rstrip("\r"), _DIFF_STYLES.get(line[:1], ""), lines=True) for line in lines
    )
    return Group(Text("\n").join(styled), *_note_of_rest(text))


def code(text: str, file: str, first: int) -> RenderableType:
    shown = printable(_start_of(text), lines=True).rstrip("\n")
    lexer = Syntax.guess_lexer(file)
    lines = Syntax(
        shown, lexer, theme="ansi_light", line_numbers=True, start_line=first, word_wrap=True
    )
    return Group(lines, *_note_of_rest(text))


def _start_of(text: str) -> str:
    return "\n".join(text[:_MOST_CHARACTERS].split("\n")[:_MOST_LINES])


def _note_of_rest(text: str) -> Iterator[Text]:
    """A line that says how much `_start_of` left out, if it left out anything."""
    if rest := len(text) - len(_start_of(text)):
        yield Text(f"\n… and {rest:,} more characters, which the file has.", "yellow")
