"""The `learn` command."""

import sys
from typing import TYPE_CHECKING, Any

import click

from gitmem.errors import InvalidInput
from gitmem.frontends.agent.hosts import HOSTS
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import count_option, default_actor
from gitmem.frontends.cli.reports import report_missed_store
from gitmem.frontends.cli.terminal import say, short_path
from gitmem.model.printable import counted

if TYPE_CHECKING:
    from gitmem import Drawn, Learned, Skipped


@command(
    "learn",
    examples="""
    gitmem learn
    gitmem learn --with claude-code --limit 10
    gitmem learn --with http://localhost:11434/v1 --model qwen3:14b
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
@click.option("--since", metavar="DATE", help="Only sessions active since: 2026-03-02, 30d.")
@click.option(
    "--with",
    "with_",
    metavar="HOST|URL",
    help="Draw memories with claude-code, codex, gemini, or an OpenAI-compatible endpoint.",
)
@click.option("--model", metavar="NAME", help="The model to ask. A key goes in GITMEM_API_KEY.")
@count_option("--limit", 0, "Send at most N sessions, the newest first.")
@click.option("--timeout", type=float, metavar="SECONDS", help="The wait for an answer (120).")
@click.option("-y", "--yes", is_flag=True, help="Send them without asking.")
@click.option("--forget", metavar="SESSION|all", help="Erase one for good; `all` turns this off.")
@click.option("--catch-up", is_flag=True, help="Do now what hooks do in the background.")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and do nothing.")
def learn(app: App, yes: bool, **options: Any) -> None:
    """Learn from this project's past agent sessions.

    It reads what Claude Code, Codex, Gemini CLI and Cursor keep on this machine. A digest of each
    turn, with secrets redacted, stays in this clone and can be searched; hooks keep it current.
    Only --with sends anything anywhere: a model then turns the digests into memories to review.
    """
    report_missed_store(app)
    talk = _Talk(app, yes)
    learned = app.store.learn(
        yes=talk.agree, on_session=talk.report, actor=default_actor(), **options
    )
    app.show(learned, talk.finish if options["forget"] is None else _print_forgotten)
    if (drawn := learned.drawn) and (drawn.stopped or (drawn.failed and not drawn.sessions)):
        click.get_current_context().exit(1)


class _Talk:
    """What a person sees while a model is asked, and at the end."""

    def __init__(self, app: App, yes: bool) -> None:
        self._is_quiet, self._yes = app.json, yes
        self._total = self._done = self._answered = self._writes = 0

    def agree(self, learned: "Learned") -> bool:
        self._total = learned.sending.sessions if learned.sending else 0
        if not self._is_quiet:
            _print_read(learned)
        say(f"This sends {learned.sending}, with the nearest memories.", err=self._is_quiet)
        if self._yes:
            return True
        click.echo("Send them? [y/N] ", nl=False, err=True)
        if not (answer := sys.stdin.readline() if sys.stdin else ""):
            click.echo(err=True)
            hint = "Nothing was sent. `--yes` agrees to it."
            raise InvalidInput(
                f"no one agreed to send {learned.sending}", hint, code="needs-consent"
            )
        return answer.strip().lower() in ("y", "yes")

    def report(self, drawn: "Drawn") -> None:
        self._done += 1
        ids = [id_ for written in drawn.writes[self._writes :] for id_ in written.ids]
        outcome = "nothing saved" if drawn.sessions > self._answered else "failed"
        self._writes, self._answered = len(drawn.writes), drawn.sessions
        count = f"{self._done:>{len(str(self._total))}}/{self._total}"
        for line, memory_id in enumerate(ids or [""]):
            what = (memory_id, "id") if ids else (outcome, "faint")
            say("  ", (" " * len(count) if line else count, "faint"), "  ", what, err=True)

    def finish(self, learned: "Learned") -> None:
        if not self._total:
            _print_read(learned)
        if learned.sending is None:
            _print_what_is_next(learned)
        elif not learned.sending.sessions and not (learned.drawn and learned.drawn.saved):
            say("No turn waits for a model.")
        elif learned.drawn:
            _print_drawn(learned.drawn)
        elif learned.dry_run:
            say(f"It would send {learned.sending}.")
        else:
            say("Nothing was sent.")
        if learned.dry_run:
            terminal.hint("Nothing was changed.")


def _print_read(learned: "Learned") -> None:
    kept = f"{counted(learned.total_sessions, 'session')}, {counted(learned.total_turns, 'turn')}"
    if learned.sessions:
        hosts = ", ".join(f"{HOSTS[host].name} {count:,}" for host, count in learned.hosts.items())
        turns = counted(learned.turns, "new turn") if learned.turns else "more"
        read = f"{turns} of {counted(learned.sessions, 'session')}"
        say(("Would read " if learned.dry_run else "Read ", "good"), read, (f" ({hosts})", "faint"))
    elif learned.total_sessions:
        say(f"Nothing new to read. This clone has {kept}.")
    else:
        say("No past session was found.")
        terminal.hint("`--from PATH` names transcripts that are elsewhere.")
    _print_reasons("Skipped:", learned.reasons)


def _print_what_is_next(learned: "Learned") -> None:
    if learned.found:
        say("Also found, and not imported yet:")
        terminal.table([[(one.kind, "faint"), one.command] for one in learned.found], "  ")
    if learned.total_sessions and not learned.dry_run:
        host = next((one for one in learned.hosts if one != "cursor"), "HOST")
        terminal.hint(
            "The sessions stay in this clone. `gitmem search --sessions WORDS` searches them.",
            f"`gitmem learn --with {host}` turns them into memories.",
        )


def _print_drawn(drawn: "Drawn") -> None:
    saved = f"{counted(drawn.saved, 'memory')} from {counted(drawn.sessions, 'session')}"
    say(("Saved ", "good"), saved)
    _print_reasons("Dropped:", drawn.dropped)
    _print_reasons("Failed:", drawn.failed)
    terminal.warn(*dict.fromkeys(note for written in drawn.writes for note in written.notes))
    if drawn.stopped:
        terminal.warn(f"Stopped: {drawn.stopped}")
    if drawn.stopped or drawn.failed:
        terminal.hint("The same command goes on from here, and tries again what failed.")
    if drawn.saved:
        terminal.hint("They are unverified. `gitmem review` shows each with its quote.")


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
