"""The `learn` command."""

from typing import TYPE_CHECKING, Any

import click

from gitmem.frontends.agent.hosts import HOSTS
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.terminal import say, short_path
from gitmem.model.printable import counted

if TYPE_CHECKING:
    from gitmem import Learned, Skipped


@command(
    "learn",
    examples="""
    gitmem learn
    gitmem learn --from ~/old-laptop/.claude/projects/-home-ada-shop --since 90d
    gitmem learn --forget 7c1e52ab
    """,
)
@click.option(
    "--from",
    "from_",
    multiple=True,
    metavar="PATH",
    type=click.Path(readable=False),
    help="Read this transcript or folder, not the project's own. Repeats.",
)
@click.option("--since", metavar="WHEN", help="Only sessions active since a date, or in 30d.")
@click.option("--forget", metavar="SESSION|all", help="Erase one for good; `all` turns this off.")
@click.option("--catch-up", is_flag=True, help="Do now what hooks do in the background.")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and do nothing.")
def learn(app: App, **options: Any) -> None:
    """Read this project's past agent sessions, and make them searchable.

    It reads what Claude Code, Codex, Gemini CLI and Cursor keep on this machine. A digest of each
    turn, with secrets redacted, stays in this clone, and hooks then keep the digests current.
    """
    learned = app.store.learn(**options)
    app.show(learned, _print_learned if options["forget"] is None else _print_forgotten)
    terminal.warn(*learned.notes)


def _print_learned(learned: "Learned") -> None:
    kept = f"{counted(learned.total_sessions, 'session')}, {counted(learned.total_turns, 'turn')}"
    if learned.sessions:
        hosts = ", ".join(f"{HOSTS[host].name} {count:,}" for host, count in learned.hosts.items())
        read = f"{counted(learned.turns, 'new turn')} of {counted(learned.sessions, 'session')}"
        say(("Would read " if learned.dry_run else "Read ", "good"), read, (f" ({hosts})", "faint"))
    elif learned.total_sessions:
        say(f"Nothing new. This clone has {kept}.")
    else:
        say("No past session was found.")
        terminal.hint("`--from PATH` names transcripts that are elsewhere.")
    _print_reasons("Skipped:", learned.reasons)
    if learned.found:
        terminal.heading("Also found, and not imported yet:")
        terminal.table([[(one.kind, "faint"), one.command] for one in learned.found], "  ")
    if learned.dry_run:
        terminal.hint("Nothing was changed.")
    elif learned.total_sessions:
        say()
        terminal.hint("They stay in this clone. `gitmem search --sessions WORDS` searches them.")


def _print_reasons(heading: str, reasons: "tuple[Skipped, ...]") -> None:
    if reasons:
        say(heading)
        width = len(f"{max(one.count for one in reasons):,}")
        for one in reasons:
            example = f"  {short_path(one.examples[0])}" if len(one.examples) == 1 else ""
            say(f"  {one.count:>{width},}  {one.reason}", (example, "faint"))


def _print_forgotten(learned: "Learned") -> None:
    what = learned.forgotten[0] if len(learned.forgotten) == 1 else None
    verb = "Would forget " if learned.dry_run else "Forgot "
    say((verb, "good"), what or counted(len(learned.forgotten), "session"))
    if not learned.dry_run:
        terminal.hint("The hosts' own transcripts stay, and so do memories that were saved.")
