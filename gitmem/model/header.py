"""YAML as a tree that remembers where each value stands, with scalars as typed.

The tree is built from the parser's events, so that a limit stops a hostile header
before it has cost memory or stack.
"""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, TypeAlias

import yaml
from frontmatter.default_handlers import YAMLHandler

from gitmem.model.vocabulary import MAX_HEADER_BYTES, MAX_HEADER_DEPTH, MAX_HEADER_NODES

Value: TypeAlias = str | list["Value"] | dict[str, "Value"]

# YAML misreads `tags: [#a]`, `key: [[@a]], [[b]]` and `title: Fix #4`. While parsing, their
# punctuation is swapped for unused private-use characters, which keeps every offset.
_MARKS = "#[]{},:?"
_PRIVATE = range(0x10FFFD, 0x100000, -1)
_TAG_LINES = re.compile(
    r"(?:^|(?<=[\r\n]))tags *: *(?:\[[^\]]*|[^\r\n]*(?:[\r\n]+ *- [^\r\n]*)*)", re.IGNORECASE
)
_PROSE_LINES = re.compile(
    r"""(?:^|(?<=[\r\n]))(?:title|name|description) *: +[^\s"'\[{|>#][^\r\n]*""", re.IGNORECASE
)
_NUMBER_HASH = re.compile(r"(?<= )#(?=\w)")
_TAG_HASH = re.compile(r"(?<=[ ,\[])#(?=\w)")
_BARE_LINK = re.compile(r"""(?<=[ ,\[])\[\[(?:[^\[\]\r\n"']|'(?! *[,:]))+\]\]""")
# A no-break space after a key's colon, as pasted from a web page or a word processor.
_NO_BREAK_SPACE = re.compile(r"(?m)^([\w-]+:)\xa0")
_ONE_LINK = re.compile(r"\[\[[^\[\]\r\n]+\]\]")


class HeaderError(Exception):
    def __init__(self, message: str, offset: int, code: str = "frontmatter") -> None:
        super().__init__(message)
        self.offset = offset
        self.code = code


@dataclass(slots=True)
class Node:
    """A value, and its span in the header's text."""

    value: Value
    start: int
    end: int
    style: Literal["plain", "quoted", "flow", "block", "alias"]
    children: list["Node"] = field(default_factory=list)
    size: int = 1
    height: int = 0
    length: int = 0
    """`size`, `height` and `length` count its nodes, depth and characters with aliases expanded."""

    @property
    def pairs(self) -> list[tuple["Node", "Node"]]:
        """A mapping's keys and values."""
        return list(zip(self.children[::2], self.children[1::2], strict=True))


class _TreeLoader(yaml.CBaseLoader):
    def __init__(self, source: str, unmask: dict[int, str]) -> None:
        super().__init__(source)
        self.source = source
        self.unmask = unmask
        self.anchors: dict[str, Node] = {}
        self.nodes = self.repeated = 0

    def get_single_data(self) -> Node | None:
        self.get_event()
        if self.check_event(yaml.StreamEndEvent):
            return None
        self.get_event()
        root = self._node(depth=0)
        self.get_event()
        if not self.check_event(yaml.StreamEndEvent):
            raise HeaderError("the header holds a second YAML document", root.end)
        return root

    def _node(self, depth: int) -> Node:
        event: Any = self.get_event()
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            target = self.anchors.get(event.anchor or "")
            if target is None:
                raise HeaderError(f"*{event.anchor} names no anchor; quote the value", start)
            self._count(target.size, depth + target.height, start)
            self.repeated += target.length
            if self.repeated > MAX_HEADER_BYTES:
                raise HeaderError("the header's aliases repeat over 64 KiB", start, "too-large")
            return replace(target, start=start, end=end, style="alias", children=[])
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, depth, start)
            value = event.value if event.value.isascii() else event.value.translate(self.unmask)
            if event.style in ("|", ">"):
                node = Node(value, start, start + len(self.source[start:end].rstrip()), "block")
            else:
                node = Node(value, start, end, "quoted" if event.style else "plain")
        else:
            self._count(1, depth + 1, start)
            node = self._collection(event, depth)
        node.length = sum(child.length for child in node.children) or node.end - node.start
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _collection(self, opening: Any, depth: int) -> Node:
        start = opening.start_mark.index
        children = []
        while not self.check_event(yaml.SequenceEndEvent, yaml.MappingEndEvent):
            children.append(self._node(depth + 1))
        closing: Any = self.get_event()
        end = closing.end_mark.index if opening.flow_style else children[-1].end
        if _ONE_LINK.fullmatch(self.source, start, end):
            return Node(self.source[start:end].translate(self.unmask), start, end, "plain")
        node = Node([], start, end, "flow" if opening.flow_style else "block", children)
        node.size += sum(child.size for child in children)
        node.height = 1 + max((child.height for child in children), default=0)
        if isinstance(opening, yaml.SequenceStartEvent):
            node.value = [child.value for child in children]
        else:
            node.value = {self._key(key): value.value for key, value in node.pairs}
        return node

    def _key(self, key: Node) -> str:
        # A template's `{{date}}` is a mapping whose key is a mapping.
        return key.value if isinstance(key.value, str) else self.source[key.start : key.end]

    def _count(self, nodes: int, depth: int, offset: int) -> None:
        self.nodes += nodes
        if depth > MAX_HEADER_DEPTH:
            raise HeaderError(f"the header nests over {MAX_HEADER_DEPTH} deep", offset, "too-large")
        if self.nodes > MAX_HEADER_NODES:
            message = f"the header has over {MAX_HEADER_NODES:,} values"
            raise HeaderError(message, offset, "too-large")


class HeaderHandler(YAMLHandler):
    """python-frontmatter's handler for our headers. It reads only: saving would reformat."""

    FM_BOUNDARY = re.compile(r"(?<![^\r\n])(?:-{3,}|\.{3})[ \t\xa0]*(?:\r\n|\r|\n|\Z)")

    def load(self, fm: str, **kwargs: object) -> Any:
        """The root `Node`, or None for an empty header."""
        if len(fm.encode()) > MAX_HEADER_BYTES:
            raise HeaderError(f"the header is over {MAX_HEADER_BYTES // 1024} KiB", 0, "too-large")
        masked, unmask = _masked(_NO_BREAK_SPACE.sub(r"\1 ", fm))
        try:
            return super().load(masked, Loader=partial(_TreeLoader, unmask=unmask))
        except yaml.MarkedYAMLError as error:
            raise _explain(error, fm) from None
        except yaml.reader.ReaderError as error:
            offset = len(masked.encode()[: error.position].decode(errors="ignore"))
            raise HeaderError("the header holds a control character", offset) from None


def _masked(source: str) -> tuple[str, dict[int, str]]:
    """Mask the punctuation that YAML would misread. Also gives the table that unmasks it."""
    if "#" not in source and "[[" not in source:
        return source, {}
    lowered = source.lower()
    unused = (code for code in _PRIVATE if chr(code) not in source and f"{code:x}" not in lowered)
    unmask = {next(unused): mark for mark in _MARKS}
    mask = {ord(mark): chr(code) for code, mark in unmask.items()}
    masked = _BARE_LINK.sub(lambda link: link[0].translate(mask), source)
    masked = _PROSE_LINES.sub(lambda line: _NUMBER_HASH.sub(mask[ord("#")], line[0]), masked)
    return _TAG_LINES.sub(lambda tags: _TAG_HASH.sub(mask[ord("#")], tags[0]), masked), unmask


def _explain(error: yaml.MarkedYAMLError, source: str) -> HeaderError:
    # Where something was left open, the place to mend is where it began.
    left_open = error.context and any(w in error.context for w in ("quoted", "flow", "simple key"))
    mark = error.context_mark if left_open else error.problem_mark
    offset = min(mark.index if mark else 0, len(source.rstrip()))
    cause = " ".join(filter(None, [error.problem, error.context]))
    if source[offset : offset + 1] == "\t" or "tab character" in cause:
        cause = "it is indented with a tab; use spaces"
    elif "mapping values are not allowed" in cause:
        cause = "a value holds ': ', or the line is indented by mistake; put the value in quotes"
    elif error.context and "quoted" in error.context and "end of stream" in cause:
        cause = "a quote is never closed"
    elif error.context and "simple key" in error.context:
        cause = "the line is not `key: value`, with a space after the colon"
    return HeaderError(f"the header is not valid YAML: {cause}", offset)
