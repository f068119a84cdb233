"""The `gitmem` group: finds commands, loading only the one that runs, and reports every error."""

import io
import os
import signal
import sys
from importlib import import_module

import click

from gitmem.errors import Conflict, GitmemError, InvalidInput, NotFound, explained
from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App, HelpWithExamples, store_options

# By section of the help: each command, and the module that has it.
SECTIONS = {
    "Save and find": {
        "add": "add_and_edit",
        "search": "search",
        "show": "show_and_list",
        "list": "show_and_list",
    },
    "Correct": {
        **dict.fromkeys(("edit", "link", "unlink", "mv"), "add_and_edit"),
        **dict.fromkeys(("retire", "rm", "restore", "review"), "lifecycle"),
    },
    "Code": {"why": "citations", "verify": "citations", "ingest": "ingest"},
    "Recall": {"context": "context", **dict.fromkeys(("used", "tidy", "embed"), "tidy_and_embed")},
    "Agents": {
        "connect": "connect",
        "learn": "learn",
        "trust": "connect",
        "mcp": "mcp",
        "hook": "hook",
        **dict.fromkeys(("sessions", "prove"), "sessions"),
    },
    "See": {"browse": "browse", "serve": "serve", "graph": "graph", "query": "query", "lsp": "lsp"},
    "Share": {
        **dict.fromkeys(("sync", "backup", "snapshot"), "sharing"),
        **dict.fromkeys(("import", "export"), "exchange"),
    },
    "History": dict.fromkeys(("log", "diff", "undo", "commit", "watch"), "history"),
    "The store": {
        "init": "upkeep",
        "status": "status",
        **dict.fromkeys(("check", "config", "reindex", "completion"), "upkeep"),
    },
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
_EXIT_STATUSES = {InvalidInput: 2, NotFound: 3, Conflict: 4}
_INTERRUPTED = 130


class RootGroup(HelpWithExamples, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"gitmem.frontends.cli.{_MODULES[cmd_name]}")).values()
        commands = (one for one in members if isinstance(one, click.Command))
        return next((one for one in commands if one.name == cmd_name), None)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not ctx.resilient_parsing:
            raise click.NoSuchCommand(args[0], possibilities=_MODULES, ctx=ctx)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:10}", c.get_short_help_str(70)) for c in commands])


@click.group(
    cls=RootGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    params=store_options(hidden=False),
    epilog="""
    gitmem init --sample demo && cd demo
    gitmem search "how are retries made safe?"
    gitmem add "CI runs Python 3.13" --tag ci
    gitmem log
    """,
)
@click.version_option(package_name="gitmem-store", message="gitmem %(version)s")
@click.pass_context
def gitmem(ctx: click.Context) -> None:
    """Memory that you can see, correct and trace: markdown files in git."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run() -> int:
    """Run the command line, and give its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # SIGTERM raises KeyboardInterrupt, so that a write is rolled back and git's lock released.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup`
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    app = App()
    if _is_a_hook(sys.argv[1:]):
        return _run_hook(app)
    try:
        status = gitmem.main(prog_name="gitmem", obj=app, standalone_mode=False)
    except click.Abort:
        status = _INTERRUPTED
    except Exception as cause:
        error = _explained(cause)
        if error.code == "internal" and os.environ.get("GITMEM_DEBUG"):
            raise
        status = _report(error, app)
    return status or 0


def _is_a_hook(arguments: list[str]) -> bool:
    pairs = zip(["", *arguments], arguments, strict=False)
    commands = (word for before, word in pairs if word in _MODULES and before != "--store")
    return next(commands, None) == "hook"


def _run_hook(app: App) -> int:
    """Always exit 0, with errors on standard error: status 2 makes a host erase the prompt."""
    try:
        gitmem.main(prog_name="gitmem", obj=app, standalone_mode=False)
    except Exception as cause:  # noqa: BLE001
        terminal.print_error(_explained(cause))
    return 0


def _explained(error: Exception) -> GitmemError:
    if isinstance(error, click.UsageError):
        command = error.ctx.command_path if error.ctx else "gitmem"
        hint = f"`{command} --help` shows how to use it."
        return InvalidInput(error.format_message(), hint, code="usage")
    if isinstance(error, click.ClickException):
        return GitmemError(error.format_message())
    return explained(error)


def _report(error: GitmemError, app: App) -> int:
    # A usage error can stop the parsing before it reaches `--json`.
    if app.json or (error.code == "usage" and "--json" in sys.argv):
        details = {"code": error.code, "message": error.message, "hint": error.hint}
        terminal.print_json({"error": details})
    else:
        terminal.print_error(error)
    return next((status for kind, status in _EXIT_STATUSES.items() if isinstance(error, kind)), 1)
