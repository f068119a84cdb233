"""A rules file's header, which says when its rules apply. Hosts do not read it as strict YAML."""

import json
import re
from pathlib import Path

from gitmem.exchange.notes import note_bytes, parsed_with_prose, require_valid
from gitmem.model.document import Document
from gitmem.model.fields import globs_of
from gitmem.model.globs import globs_in
from gitmem.model.header import Value
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed
from gitmem.model.vocabulary import canonical_key

# Those of Cursor, Claude Code, Copilot and Kiro.
_GLOB_KEYS = ("globs", "paths", "applyto", "filematchpattern", "applies_to")
_GLOB_ENTRY = re.compile(
    rf"(?im)^({'|'.join(_GLOB_KEYS)}):(?![ \t]*[|>])(.*(?:\n(?:[ \t\]#].*|- .*|(?=\n)))*)".encode()
)
_ENTRY = re.compile(rb"(?m)^([\w-]+):[ \t]+(\S.*(?:\n[ \t].*)*)")
# Cursor puts this above the header that an agent wrote for a new rule.
_BLANK_HEADER = re.compile(
    rb"---\n(?:(?:description|globs|alwaysApply): *(?:false *)?\n)+---\n(?=\s*---\n[\w-]+:)"
)
# Each key that says when a rule applies, with the value that means always.
_ALWAYS = {
    "alwaysapply": "true",
    "trigger": "always_on",
    "inclusion": "always",
    "type": "always_apply",
}
_NOTHING = ("", "null", "~")


def read_rules(file: Path) -> Parsed:
    data = _without_blank_header(note_bytes(file))
    document = Document(data.decode(errors="replace"))
    end = len(document.text[: document.header_end].encode())
    header = _GLOB_ENTRY.sub(_as_yaml, data[:end])
    note = parsed_with_prose("rules.md", header + data[end:])
    if note.document.error:
        note = parsed_with_prose("rules.md", _ENTRY.sub(_as_text_unless_yaml, header) + data[end:])
    return require_valid(note)


def says_when(document: Document) -> bool:
    """Whether a header has a key that only rules have. It need not be valid YAML."""
    return bool(re.search(r"(?m)^(?:alwaysApply|applyTo|globs):", document.header))


def has_a_trigger(document: Document) -> bool:
    """Whether a header chooses between always, on request and the like."""
    return any(canonical_key(key) in _ALWAYS.keys() - {"type"} for key in document.fields)


def fields_of(document: Document) -> dict[str, Value]:
    """The header in gitmem's keys."""
    fields: dict[str, Value] = {"type": "rule"}
    globs: list[str] = []
    is_always = False
    for key, value in document.fields.items():
        name, word = canonical_key(key), fold(str(value))
        if name in _GLOB_KEYS and not isinstance(value, dict):
            lines = value.splitlines() if isinstance(value, str) else value
            globs += globs_of([line for line in lines if isinstance(line, str)])
        elif word == _ALWAYS.get(name):
            fields["tier"], is_always = "core", True
        elif value and word not in _NOTHING and name != "alwaysapply":
            fields["original_type" if name == "type" and word != "rule" else name] = value
    if globs:
        # Cursor passes over the globs of a rule that always applies. `applies_to` would limit it.
        fields["globs" if is_always else "applies_to"] = [*dict.fromkeys(globs)]
    return fields


def within(folder: str, globs: Value | None) -> list[Value]:
    """Globs that start from a lower folder, as they read from the project's root."""
    prefix = re.sub(r"[*?{}!#]", r"\\\g<0>", folder)
    found: list[Value] = []
    for glob in globs_of(globs or "**"):
        sign, rest = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
        is_anywhere = "/" not in rest.rstrip("/") and rest != "**"
        rest = "**/" + rest if is_anywhere else rest.removeprefix("./").lstrip("/")
        found.append(f"{sign}{prefix}/{rest}")
    return found


def _without_blank_header(data: bytes) -> bytes:
    blank = _BLANK_HEADER.match(data)
    return b"\n" * blank[0].count(b"\n") + data[blank.end() :] if blank else data


def _as_text_unless_yaml(entry: re.Match[bytes]) -> bytes:
    """A value such as `@ann` or `SQL: always`, which hosts take as it stands."""
    if not Document(f"---\n{entry[0].decode(errors='replace')}\n---\n").error:
        return entry[0]
    text = json.dumps(" ".join(entry[2].decode(errors="replace").split()), ensure_ascii=False)
    return entry[1] + f": {text}".encode() + b"\n" * entry[2].count(b"\n")


def _as_yaml(entry: re.Match[bytes]) -> bytes:
    """Globs as a quoted list. Cursor writes `*.go,*.mod`, where YAML would see an alias."""
    written = entry[2].decode(errors="surrogateescape")
    text = re.sub(r"(?m)(?:^|\s)#.*", "", written).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    items = (re.sub(r"^\s*- ", "", line) for line in text.split("\n"))
    globs = [glob.strip("\"'` ") for item in items for glob in globs_in(item)]
    listed = json.dumps([glob for glob in globs if glob not in _NOTHING], ensure_ascii=False)
    # As many lines as before, so that an error further down names the right one.
    return entry[1] + f": {listed}".encode(errors="surrogateescape") + b"\n" * written.count("\n")
