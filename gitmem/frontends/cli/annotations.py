"""Citations as GitHub's workflow commands, which put a note beside the code in a pull request."""

from collections.abc import Sequence

import click

from gitmem.citations.resources import target_of
from gitmem.citations.results import Checked
from gitmem.model.printable import for_shell, printable
from gitmem.model.vocabulary import STALE

_LEVELS = {"moved": "notice", **dict.fromkeys(STALE, "error")}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def print_annotations(results: Sequence[Checked], ignore_minor: bool) -> None:
    """Print errors first, as GitHub shows only ten of a step's annotations of each level."""
    for one in sorted(results, key=lambda one: (one.state == "moved", one.minor)):
        if one.state not in _LEVELS:
            continue
        properties = {"file": one.file or ""}
        if one.now and (target := target_of(one.now)) and target.lines:
            properties.update(line=str(target.lines[0]), endLine=str(target.lines[1]))
        verb = "is" if one.state == "gone" else "has"
        properties["title"] = f"Memory {one.id} cites code that {verb} {one.state}"
        written = ",".join(f"{k}={_escaped(v, _IN_PROPERTY)}" for k, v in properties.items())
        level = "notice" if one.minor and ignore_minor else _LEVELS[one.state]
        click.echo(f"::{level} {written}::{_escaped(_message(one), _IN_MESSAGE)}")


def _message(one: Checked) -> str:
    memory = for_shell(one.id)
    advice = {
        "moved": "`gitmem verify --update` rewrites the citation.",
        "changed": f"If it is still true: `gitmem review {memory} accept`. Else edit or retire it.",
        "gone": f"Cite other code with `gitmem edit {memory}`, or retire it.",
    }
    step = "`gitmem review --accept-minor` accepts it." if one.minor else advice[one.state]
    return f"{one.title}\n{one.id} cites {one.resource}: {one.reason}.\n{step}"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return printable(text, lines=True).translate(str.maketrans(escapes))
