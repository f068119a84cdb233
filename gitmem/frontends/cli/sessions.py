"""The commands that show what sessions did, and record a run as evidence."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from gitmem.errors import some_of
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, command
from gitmem.frontends.cli.options import memory_argument, memory_write_options
from gitmem.frontends.cli.reports import report_commit
from gitmem.frontends.cli.terminal import Piece, say
from gitmem.model.printable import counted, day, for_shell, minute, time_of_day
from gitmem.sessions.results import Call, Lineage, Metrics, Proof, Run, Session, Told, Turn
from gitmem.sessions.runs import confirming_commands, runs_of

if TYPE_CHECKING:
    from gitmem import Memory

_LATEST_RUNS = 5
_LAST_LINES = 10


@command(
    "prove",
    examples="""
    gitmem prove provider-dedup-window -- pytest tests/test_retry.py
    gitmem prove provider-dedup-window --confirm -- sh -c "make && make check"
    """,
)
@memory_argument()
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option("--confirm", is_flag=True, help="A pass makes the memory machine-confirmed.")
@memory_write_options
def prove(app: App, name: str, words: tuple[str, ...], **options: Any) -> None:
    """Run a command, and record it as evidence for a memory.

    The command, its exit status, the commit and the time go into the memory; the output stays in
    this clone. Exits 1 if the command failed.
    """
    stream = (sys.stderr if app.json else sys.stdout).buffer
    last = b"\n"

    def pass_on(output: bytes) -> None:
        nonlocal last
        last = output[-1:]
        stream.write(output)
        stream.flush()

    proof = app.store.prove(name, words, on_output=pass_on, **options)
    if last != b"\n":
        pass_on(b"\n")
    app.show(proof, _print_proof)
    terminal.warn(*proof.notes)
    if not proof.passed:
        raise click.exceptions.Exit(1)


def _print_proof(proof: Proof) -> None:
    say(_outcome(proof.run), " ", (proof.run.command, "strong"), (_at_commit(proof.run), "faint"))
    effect = "confirms " if proof.confirmed else "recorded for "
    say("  ", effect, (proof.run.memory, "id"))
    report_commit(proof.commit, proof.store)


def evidence_rows(memory: "Memory") -> list[list[Piece]]:
    """For `show`: the commands that confirmed a memory's current text, and its latest runs."""
    commands = confirming_commands(memory.title, memory.body, memory.fields)
    rows: list[list[Piece]] = [[("confirmed by", "good"), command] for command in commands]
    for run in runs_of(memory.id, memory.fields)[::-1][:_LATEST_RUNS]:
        rows.append([_outcome(run), f"{run.command}  ({day(run.time)}{_at_commit(run)})"])
    return rows


def _outcome(run: Run) -> Piece:
    text, style = ("passed", "good") if run.passed else (f"failed ({run.exit_status})", "removed")
    return (f"{text}, fragile", "warning") if run.fragile else (text, style)


def _at_commit(run: Run) -> str:
    changes = " with changes" if run.dirty else ""
    return f" at {run.commit[:7]}{changes}" if run.commit else ""


@command("sessions", examples="gitmem sessions\ngitmem sessions 7c1e52ab\ngitmem sessions --json")
@click.argument("session", metavar="[ID]", required=False)
def sessions(app: App, session: str | None) -> None:
    """Show what agent sessions read, wrote and proved.

    With an ID, that session turn by turn. --json prints the lineage graph.
    """
    app.show(app.store.sessions(session), partial(_print_lineage, app))


def _print_lineage(app: App, lineage: Lineage) -> None:
    if lineage.session:
        _print_session(lineage.session)
        _print_runs(app, lineage.session.runs)
        _print_hints(lineage.session, lineage.summary.keeps_prompts)
        return
    if not lineage.nodes:
        terminal.hint("No session has used this store yet. `gitmem connect` connects an agent.")
        return
    found = [node for node in lineage.nodes if node.type == "session"]
    for node in found:
        say((node.label, "id"), ("  live", "good") if node.live else "")
        if node.title:
            say("  ", terminal.clipped(node.title, terminal.columns() - 2))
        facts = filter(None, (minute(node.time or ""), node.actor, ", ".join(node.origins)))
        say(
            ("  " + "  ".join(facts), "faint"),
            "  ",
            counted(node.count, "call") if node.count else "",
        )
    if runs := [node.run for node in lineage.nodes if node.type == "execution" and node.run]:
        if found:
            say()
        say(("Latest runs", "strong"))
        latest = runs[::-1][:_LATEST_RUNS]
        terminal.table(
            [[_outcome(r), (r.memory, "id"), r.command] for r in latest], "  ", clip=True
        )
    _print_metrics(lineage.summary.metrics)
    if dropped := lineage.summary.dropped_sessions:
        older = counted(dropped, "older session")
        terminal.hint(f"{older} not shown; `gitmem search --sessions WORDS` finds one.")
    if found:
        terminal.hint(f"`gitmem sessions {for_shell(found[0].label)}` shows its turns.")


def _print_metrics(metrics: Metrics) -> None:
    rates = {
        "of sessions that wrote had read first": metrics.memory_reuse_rate,
        "of runs are fragile": metrics.fragile_step_rate,
        "of runs and reviews rejected a memory": metrics.critic_rejection_rate,
        "of citations checked led nowhere": metrics.dead_click_catch_rate,
    }
    if metrics.grounded_case_count or any(rate is not None for rate in rates.values()):
        say()
        say(("In the whole store", "strong"))
    for text, rate in rates.items():
        if rate is not None:
            say((f"{rate:4.0%}", "strong"), " ", text)
    if grounded := metrics.grounded_case_count:
        noun = "memory has" if grounded == 1 else "memories have"
        say((f"{grounded:4}", "strong"), f" {noun} a run that passed")


def _print_session(session: Session) -> None:
    say((session.id, "id"), ("  live", "good") if session.live else "")
    span = f"{minute(session.started)} to {minute(session.last_active)}"
    say(("  ".join(filter(None, (span, session.actor, ", ".join(session.origins)))), "faint"))
    say()
    terminal.say_text(session.summary, wrap=True)
    for turn in session.turns:
        say()
        if turn.number:
            say((f"Turn {turn.number}", "strong"), (f"  {minute(turn.time)}", "faint"))
        if turn.prompt:
            terminal.say_text("  > " + " ".join(turn.prompt.split()), wrap=True)
        terminal.table([row for call in turn.calls for row in _rows(call)], "  ")
        _print_digest(turn)


def _print_runs(app: App, runs: Sequence[Run]) -> None:
    """The latest runs that failed, each with the end of its output."""
    for run in [run for run in runs if not run.passed][-_LATEST_RUNS:]:
        say()
        say(_outcome(run), " ", (run.command, "strong"), " for ", (run.memory, "id"))
        if run.output:
            for line in app.store.run_output(run.id).splitlines()[-_LAST_LINES:]:
                terminal.say_text(f"  {line}")
            say((f"  from {terminal.short_path(run.output)}", "faint"))


def _print_hints(session: Session, keeps_prompts: bool) -> None:
    if not keeps_prompts and any(turn.number and not turn.prompt for turn in session.turns):
        terminal.hint("`gitmem config journal_prompts true` keeps the prompts of later sessions.")
    if session.undoable:
        terminal.hint(f"`gitmem undo --session {for_shell(session.id)}` takes back its writes.")


def _print_digest(turn: Turn) -> None:
    rows: list[tuple[str, Piece]] = []
    for one in turn.failures:
        rows += [("failed", one.command), ("", (one.error, "faint"))]
        rows += [("then passed", one.passed)] if one.passed else []
    terminal.labelled_table(rows + ([("edited", ", ".join(turn.files))] if turn.files else []))
    if turn.answer:
        terminal.say_text("\n".join(f"  {line}" for line in turn.answer.split("\n")), wrap=True)


def _rows(call: Call) -> list[list[Piece]]:
    mark = ("undone", "warning") if call.undone else ((call.commit or "")[:7], "commit")
    touched = (some_of(call.ids), "id") if call.ids else ("no memory", "faint")
    tool = f"{call.tool} (personal)" if call.store else call.tool
    rows: list[list[Piece]] = [[(time_of_day(call.time), "faint"), tool, mark, touched]]
    if call.told:
        rows[0][-1] = ""
        rows += [["", "", (depth, "faint"), what] for depth, what in _causes(call.told)]
    if said := call.query or call.reason:
        rows.append(["", "", "", (said, "faint")])
    return rows


def _causes(told: Sequence[Told]) -> Iterator[tuple[str, str]]:
    """Each depth, with the memories that were told at it for one cause."""
    for (depth, why), some in groupby(told, key=lambda one: (one.depth, one.why)):
        yield depth, f"{some_of([one.id for one in some])}: {why}"
