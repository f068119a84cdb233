"""The commands that connect agents to a store, and trust it."""

import os
from typing import TYPE_CHECKING, Any

import click

from gitmem.frontends.agent.hosts import HOSTS
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.terminal import DIFF_STYLES, Piece, say, short_path
from gitmem.model.printable import minute

if TYPE_CHECKING:
    from gitmem import Trust
    from gitmem.frontends.agent.connect import Checkup, Connection, HostState
    from gitmem.reads.pages import Page

_STATE_STYLES = {"seen working": "good", "configured": "strong", "not connected": "faint"}


@command(
    "connect",
    examples="""
    gitmem connect
    gitmem connect claude-code
    gitmem connect codex --user --dry-run
    gitmem connect cursor --check
    """,
)
@click.argument(
    "host", metavar="[HOST]", type=click.Choice(list(HOSTS), case_sensitive=False), required=False
)
@click.option("--user", is_flag=True, help="Edit your own settings, for every project.")
@click.option(
    "--remind/--no-remind",
    default=None,
    help="Remind an agent, once, that edited code and saved nothing.",
)
@click.option(
    "--sync/--no-sync",
    default=None,
    help="Sync in the background, when a session starts and after an agent's writes.",
)
@click.option(
    "--learn/--no-learn",
    default=None,
    help="After each session, have this host's model draw memories from it, on your account.",
)
@click.option("--dry-run", is_flag=True, help="Show the edits, and make none.")
@click.option("--remove", is_flag=True, help="Take gitmem out of the settings. The store stays.")
@click.option("--check", is_flag=True, help="Start the server and fire a hook, as the host would.")
def connect(app: App, host: str | None, remove: bool, check: bool, **options: Any) -> None:
    """Connect an agent: add the MCP server and hooks to its settings.

    HOST is claude-code, codex, cursor, gemini or vscode. The project's store is made if there
    is none, and trusted. With no HOST, lists the hosts that are here, and changes nothing.
    """
    from gitmem.frontends.agent import connect as connecting

    choices = {name: options.pop(name) for name in ("remind", "sync", "learn")}
    has_choice = any(one is not None for one in choices.values())
    edits = remove or has_choice or options["dry_run"]
    if check and edits:
        raise click.UsageError("--check changes nothing, so it takes no flag that edits.")
    if host is None and (remove or has_choice):
        raise click.UsageError(f"Name a host: {', '.join(HOSTS)}.")
    store = app.store if app.named_store_unless_empty else None
    place: dict[str, Any] = {"store": store, "folder": os.getcwd()}
    if check:
        checked = connecting.check(host, **place)
        app.show(checked, _print_checked)
        click.get_current_context().exit(0 if checked.ok else 1)
    if host is None:
        app.show(connecting.hosts(**place), _print_hosts)
        return
    if remove:
        result = connecting.disconnect(host, **place, **options)
    else:
        result = connecting.connect(host, **choices, **place, **options)
    print_change = _print_removal if remove else _print_connection
    app.show(result, _print_dry_run if options["dry_run"] else print_change)
    terminal.hint(*result.notes)
    if result.found and not app.json:
        say(f"Found {result.found}.")
    if result.next and not app.json:
        say("Next: ", (result.next, "strong"))


@command(
    "trust",
    examples="""
    gitmem trust
    gitmem trust --revoke
    """,
)
@click.option("--revoke", is_flag=True, help="Tell agents nothing of this store.")
def trust(app: App, revoke: bool) -> None:
    """Let agents be told what a cloned store says.

    Whoever can write to a store can put words before your agents, so read it first. `init` and
    `connect` imply trust. `gitmem config reviewed_only true` limits agents to reviewed memories.
    """
    app.show(app.store.trust(revoke=revoke), _print_trust)


def _print_trust(result: "Trust") -> None:
    state = ("trusted", "good") if result.trusted else ("not trusted", "warning")
    told = "may be told what it says" if result.trusted else "are told nothing of it"
    when = " is now " if result.changed else " was already "
    say((short_path(result.store), "strong"), when, state, f": agents {told}.")


def _print_hosts(page: "Page[HostState]") -> None:
    detected = [one for one in page.results if one.detected]
    rows: list[list[Piece]] = []
    for one in detected:
        facts = [f"by {' and '.join(one.scopes)} settings"] if one.scopes else []
        if one.scopes and one.last_seen:
            facts.append(f"last seen {minute(one.last_seen)}")
        detail = (one.problem, "warning") if one.problem else (", ".join(facts), "faint")
        rows.append([(one.host, "id"), one.name, _state(one.state), detail])
    if rows:
        terminal.table(rows)
    else:
        say("No agent host was found here.")
    terminal.hint(f"`gitmem connect HOST` connects one of {', '.join(HOSTS)}.")


def _print_checked(checked: "Checkup") -> None:
    rows: list[list[Piece]] = []
    for one in checked.results:
        seen = f"; the host last used it {minute(one.last_seen)}" if one.last_seen else ""
        rows.append([(one.host, "id"), one.part, _state(one.state), one.detail + seen])
    terminal.table(rows)
    if failed := next((one for one in checked.results if not one.ok), None):
        terminal.hint(f"`gitmem connect {failed.host}` mends the settings, and trusts the store.")
    elif any(not one.last_seen for one in checked.results):
        terminal.hint("What is only configured works here, but the host has not used it yet.")


def _print_connection(result: "Connection") -> None:
    name = HOSTS[result.host].name
    if result.changed:
        say(("Connected ", "good"), (name, "strong"), f" to {short_path(result.store)}")
    else:
        say(f"{name} was already connected to {short_path(result.store)}")
    if result.store_created:
        say("  created  ", short_path(result.store), (", a repository of its own", "faint"))
    _print_files(result)


def _print_removal(result: "Connection") -> None:
    name = HOSTS[result.host].name
    if result.changed:
        say(("Disconnected ", "good"), (name, "strong"), ". The memories stay.")
    else:
        say(f"These settings of {name} do not name gitmem.")
    _print_files(result)


def _print_files(result: "Connection") -> None:
    for file in (*result.files, *result.skills):
        if file.diff:
            say(f"  {file.action:9}", short_path(file.path))


def _print_dry_run(result: "Connection") -> None:
    if result.store_created:
        say(f"The store {short_path(result.store)} would be made.")
    files = (*result.files, *result.skills)
    for line in (line for file in files for line in file.diff.splitlines()):
        say((line, DIFF_STYLES.get(line[0], "")))
    terminal.hint("Nothing was changed.")


def _state(state: str) -> Piece:
    return state, _STATE_STYLES.get(state, "warning")
