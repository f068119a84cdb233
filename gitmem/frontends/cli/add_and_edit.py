"""The commands that save and change memories."""

import os
import sys
from typing import Any

import click

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, TextCommand, command
from gitmem.frontends.cli.options import (
    KEY_VALUE,
    TIER,
    PairType,
    memory_argument,
    memory_write_options,
    repeated,
    together,
    write_options,
)
from gitmem.frontends.cli.reports import report_write
from gitmem.frontends.cli.text_input import as_text, edit_in_editor, from_editor, text_or_stdin
from gitmem.model.vocabulary import SUGGESTED_RELATIONS, SUGGESTED_TYPES

_CHANGES = ("body", "append", "replace", "set", "unset", "tag", "untag", "cite", "uncite")
_SOURCE_HELP = "A URL, PATH, PATH#L10-L24 or PATH::symbol that backs it. Code is pinned."


def _suggesting(words: tuple[str, ...]) -> Any:
    return lambda ctx, parameter, typed: [word for word in words if word.startswith(typed)]


_link_parameters = together(
    memory_argument(metavar="A"),
    click.argument("rel", shell_complete=_suggesting(SUGGESTED_RELATIONS)),
    memory_argument("target", metavar="B"),
    memory_write_options,
)


@command(
    "add",
    cls=TextCommand,
    examples="""
    gitmem add "CI runs Python 3.13" --tag ci
    gitmem add "Use Postgres for the queue" --type decision --supersedes sqlite-queue
    gitmem add "Handlers never log request bodies" --applies-to "src/api/**/*.py"
    gitmem add - --title "Release steps" --type procedure < steps.md
    """,
)
@click.argument("words", metavar="[TEXT|-]", nargs=-1)
@click.option("--title", help="Default: the text's first line.")
@click.option(
    "--type",
    metavar="TYPE",
    shell_complete=_suggesting(SUGGESTED_TYPES),
    help="Any word, such as decision, preference, task or procedure. Default: fact.",
)
@repeated("--tag", metavar="TAG", help="A tag.")
@click.option("--scope", metavar="SCOPE", help="global, PROJECT or PROJECT:BRANCH.")
@click.option("--tier", type=TIER, help="Default: working.")
@click.option("--importance", metavar="1-10", help="Default: 5.")
@click.option("--confidence", metavar="0-1", help="Default: 0.8.")
@click.option("--expires", metavar="DATE", help="When it stops being true: a date, or 30d.")
@repeated("--set", type=KEY_VALUE, help="Any other header key.")
@repeated("--link", type=PairType("REL", ":", "ID"), help="A typed link, such as depends_on:pool.")
@repeated("--supersedes", metavar="ID", help="A memory that this one replaces.")
@repeated("--cite", metavar="SOURCE", help=_SOURCE_HELP)
@repeated("--applies-to", metavar="GLOB", help="Tell it to an agent that opens a matching file.")
@click.option("--when", metavar="TEXT", help="The situations in which it matters, in one line.")
@write_options()
def add(app: App, words: tuple[str, ...], **options: Any) -> None:
    """Save a memory.

    With no TEXT, it is read from a pipe or written in your editor. Text that an active memory
    already has is not saved twice: that memory gains any new tags, links and sources.
    """
    if not words and terminal.is_terminal(sys.stdin):
        result = from_editor("memory", b"", lambda data: app.store.add(as_text(data), **options))
    else:
        result = app.store.add(text_or_stdin(" ".join(words) if words else "-") or "", **options)
    report_write(app, result, unchanged="Already saved")
    if len(words) == 1 and os.path.isfile(words[0]):
        terminal.hint(
            "That saved the file's name. `gitmem undo`, then `gitmem add - < FILE`, saves its text."
        )


@command(
    "edit",
    examples="""
    gitmem edit provider-dedup-window --replace "24 hours" "12 hours" -m "Their docs changed"
    gitmem edit release-steps --append "Then tag the commit." --tag release
    gitmem edit fix-flaky-test --set status=done
    gitmem edit release-steps
    """,
)
@memory_argument()
@click.option("--body", metavar="TEXT|-", help="Replace the whole body.")
@click.option("--append", metavar="TEXT|-", help="Add to the end of the body.")
@click.option("--replace", nargs=2, metavar="OLD NEW", help="OLD must match exactly once.")
@repeated("--set", type=KEY_VALUE, help="Set a header key.")
@repeated("--unset", metavar="KEY", help="Remove a header key.")
@repeated("--tag", metavar="TAG", help="Add a tag.")
@repeated("--untag", metavar="TAG", help="Remove a tag.")
@repeated("--cite", metavar="SOURCE", help=_SOURCE_HELP)
@repeated("--uncite", metavar="SOURCE", help="Remove a source.")
@memory_write_options
def edit(app: App, name: str, **options: Any) -> None:
    """Change a memory's text or header.

    Every other byte of the file stays as it is. With no change given, your editor opens it.
    """
    if all(options[change] in (None, ()) for change in _CHANGES):
        report_write(app, edit_in_editor(app, name, options))
    else:
        options.update(body=text_or_stdin(options["body"]), append=text_or_stdin(options["append"]))
        report_write(app, app.store.edit(name, **options))


@command("link", examples="gitmem link checkout-retries depends_on provider-dedup-window")
@_link_parameters
def link(app: App, **options: Any) -> None:
    """Give memory A a typed link to memory B.

    REL is any word, such as supports, contradicts, supersedes, part_of or depends_on.
    """
    report_write(app, app.store.link(**options), unchanged="Already linked")


@command("unlink", examples="gitmem unlink checkout-retries depends_on provider-dedup-window")
@_link_parameters
def unlink(app: App, **options: Any) -> None:
    """Remove a typed link from memory A to memory B."""
    report_write(app, app.store.unlink(**options), unchanged="There is no such link")


@command(
    "mv",
    examples="""
    gitmem mv fact/pool-size decision/pool-size
    gitmem mv drafts/ archive/2026
    gitmem mv small-pull-requests --to-store ~/notes
    """,
)
@memory_argument("old", metavar="OLD")
@memory_argument("new", metavar="NEW", required=False)
@click.option("--to-store", metavar="DIR", type=click.Path(), help="Hand it to another store.")
@memory_write_options
def mv(app: App, **options: Any) -> None:
    """Move a memory or a folder, and rewrite the links to it.

    NEW is the whole new id, or a folder: one that exists, or a name that ends with a slash.
    """
    report_write(app, app.store.mv(**options))
