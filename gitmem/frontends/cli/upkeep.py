"""The commands that make a store and look after it."""

import os
import shlex
from typing import TYPE_CHECKING, Any

import click

from gitmem.errors import GitmemError
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import write_options
from gitmem.frontends.cli.reports import report_commit, report_write, require_store_to_check
from gitmem.frontends.cli.terminal import Piece, say, short_path
from gitmem.model.printable import counted
from gitmem.settings.config import COMMIT_MODES
from gitmem.store import Store

if TYPE_CHECKING:
    from gitmem import Config, Report


@command(
    "init",
    examples="""
    gitmem init
    gitmem init ~/notes
    gitmem init --sample demo
    gitmem init docs/memory --tracked
    """,
)
@click.argument("folder", metavar="[DIR]", type=click.Path(), required=False)
@click.option("--sample", is_flag=True, help="Fill it with a made-up project and its history.")
@click.option("--tracked", is_flag=True, help="Keep it in the code's repository and branches.")
@click.option(
    "--commit",
    type=click.Choice(COMMIT_MODES),
    help="Whether each operation commits. Default: auto; for a tracked store, manual.",
)
@write_options()
def init(app: App, folder: str | None, **options: Any) -> None:
    """Make a store, or adopt a folder of notes without changing them.

    Inside a code repository, DIR defaults to .gitmem at its root, as a repository of its own
    that the code's ignores. Elsewhere it defaults to the current folder.
    """
    store = Store.init(folder or app.store_folder, **app.open_arguments, **options)
    result, status = store.initialized, store.status()
    assert result is not None
    if app.json:
        place = {"repository": status.repository, "tracked": status.tracked}
        terminal.print_json({**vars(result), **place, "memories": status.counts.memories})
        return
    report_write(app, result)
    if status.tracked:
        say(f"It is tracked by the repository {short_path(status.repository)}.")
    else:
        say(f"It uses its own repository, {short_path(os.path.join(status.store, '.git'))},")
        if status.sharing and status.sharing.remote:
            say(f"whose remote is {short_path(status.sharing.remote)}.")
        else:
            say("and lives only in that folder until you push it or back it up.")
    if any(fault.code == "broken-files" for fault in status.faults):
        terminal.warn("Some files cannot be read in full; `gitmem check` says why.")
    for fault in status.faults:
        if fault.code in ("store-in-worktree", "not-joined"):
            terminal.warn(f"{fault.message}: `{fault.fix}`")
    first = "gitmem list" if status.counts.memories else 'gitmem add "CI runs Python 3.13"'
    if not _is_found_from_here(store):
        first = f"cd {shlex.quote(os.path.relpath(status.store))} && {first}"
    terminal.hint(f"Next: {first}")


def _is_found_from_here(store: Store) -> bool:
    try:
        return Store.open().path == store.path
    except GitmemError:
        return False


@command("check", examples="gitmem check\ngitmem check --strict --json")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def check(app: App, strict: bool) -> None:
    """Report broken headers, bad values and links that lead nowhere.

    Exits 1 if there are errors, or in CI if the project has no store.
    """
    require_store_to_check(app)
    report = app.store.check(strict=strict)
    app.show(report, _print_report)
    if not report.ok:
        raise click.exceptions.Exit(1)


def _print_report(report: "Report") -> None:
    for one in report.problems:
        place = (f"{one.path}:{one.line}: ", "id")
        say(place, (one.severity, one.severity), f": {one.message} ", (f"[{one.code}]", "faint"))
    checked = counted(report.checked, "memory")
    if report.problems:
        errors, warnings = counted(report.errors, "error"), counted(report.warnings, "warning")
        say(f"{errors} and {warnings} in {checked}.")
    else:
        say(("No problems", "good"), f" in {checked}.")


@command(
    "config",
    examples="""
    gitmem config
    gitmem config commit manual
    gitmem config ignore "templates/, *.excalidraw.md"
    gitmem config --unset commit_prefix
    """,
)
@click.argument("key", required=False)
@click.argument("value", required=False)
@click.option("--unset", is_flag=True, help="Return KEY to its default.")
@write_options()
def config(app: App, **options: Any) -> None:
    """Show or change settings.

    Shared settings are in gitmem.toml and travel with the store. Local ones stay in this clone.
    """
    app.show(app.store.config(**options), _print_config)


def _print_config(config: "Config") -> None:
    rows: list[list[Piece]] = []
    for one in config.settings:
        value = ", ".join(one.value) if isinstance(one.value, tuple | dict) else str(one.value)
        value = value.lower() if isinstance(one.value, bool) else value
        rows.append([(one.key, "id"), value or "-", one.where, (one.description, "faint")])
    terminal.table(rows)
    if config.changed and config.settings[0].where == "shared":
        report_commit(config.commit, config.store)


@command("reindex", examples="gitmem reindex")
def reindex(app: App) -> None:
    """Build the cache again. Every read keeps it fresh, so this is seldom needed."""
    index = app.store.reindex()
    app.show(index, lambda _: say(f"Indexed {counted(index.indexed, 'memory')}."))


@command(
    "completion",
    examples="""
    eval "$(gitmem completion bash)"     # in ~/.bashrc
    eval "$(gitmem completion zsh)"      # in ~/.zshrc, after compinit
    gitmem completion fish | source      # in ~/.config/fish/config.fish
    """,
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(app: App, shell: str) -> None:
    """Print the script that completes commands and ids in your shell."""
    from click.shell_completion import get_completion_class

    kind = get_completion_class(shell)
    assert kind is not None
    root = click.get_current_context().find_root().command
    script = kind(root, {}, "gitmem", "_GITMEM_COMPLETE").source()
    app.show({"script": script}, lambda _: click.echo(script))
