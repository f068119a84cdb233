"""Chooses a file's reader."""

import posixpath
import re
from importlib import import_module

from gitmem.citations.strict.marks import Marks

# These share a tokeniser with a language that has a reader, but have other strings or comments.
_TEXT_SUFFIXES = ("m", "mm", "cs", "proto", "scss", "less", "rst", "adoc")


def marks_of(path: str, text: str, language: str) -> Marks:
    marks = Marks(text)
    suffix = posixpath.basename(path).rpartition(".")[2].lower()
    is_sh = suffix in ("sh", "bash") or re.match(r"#!.*[/ ](?:ba|da)?sh\b", text)
    if suffix in _TEXT_SUFFIXES or (language == "shell" and not is_sh):
        marks.give_up(0)
    elif language in ("c", "go", "java", "rust"):
        from gitmem.citations.strict import braces

        braces.read(marks, language)
    elif language in ("json", "toml", "css"):
        from gitmem.citations.strict import data

        {"json": data.read_json, "toml": data.read_toml, "css": data.read_css}[language](marks)
    elif language in ("python", "script", "yaml", "shell", "prose"):
        module = "markdown" if language == "prose" else language
        import_module(f"{__package__}.{module}").read(marks)
    else:
        marks.give_up(0)
    return marks
