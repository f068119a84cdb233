"""Parameters that several commands take. Their names are the store's keyword arguments."""

import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from gitmem.errors import GitmemError
from gitmem.frontends.cli.app import App
from gitmem.model.ids import last_segment
from gitmem.model.vocabulary import TIERS, TRUST_LEVELS

F = TypeVar("F", bound=Callable[..., Any])


class PairType(click.ParamType[tuple[str, str]]):
    def __init__(self, left: str, separator: str, right: str) -> None:
        self.name = f"{left}{separator}{right}"
        self._separator = separator

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, str]:
        left, separator, right = str(value).partition(self._separator)
        if not separator or not left.strip():
            self.fail(f"'{value}' is not {self.name}", param, ctx)
        return left.strip(), right.strip()


KEY_VALUE = PairType("KEY", "=", "VALUE")
TIER = click.Choice(TIERS, case_sensitive=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def repeated(name: str, help: str, **settings: Any) -> Callable[[F], F]:
    return click.option(name, multiple=True, help=f"{help} Repeats.", **settings)


def memory_argument(name: str = "name", metavar: str = "ID", **settings: Any) -> Callable[[F], F]:
    shown = f"[{metavar}]" if settings.get("required") is False else metavar
    return click.argument(name, metavar=shown, shell_complete=complete_id, **settings)


def complete_id(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """The ids that start with what is typed or, failing that, the last segments that do."""
    try:
        store = ctx.ensure_object(App).store
        ids = [entry.id for entry in store.list(limit=0, inactive=True).results]
        if ctx.command.name in ("restore", "log", "diff"):
            ids += [entry.id for entry in store.list(limit=0, deleted=True).results]
    except (GitmemError, OSError, click.UsageError):
        return []
    names = [name for name in ids if name.isprintable()]
    whole = [name for name in names if name.startswith(typed)]
    return sorted(whole or {leaf for leaf in map(last_segment, names) if leaf.startswith(typed)})


def default_actor() -> str:
    """GITMEM_ACTOR, or else the git user (`human:`) on a terminal and a process elsewhere."""
    on_terminal = sys.stdout.isatty() or sys.stderr.isatty()
    return os.environ.get("GITMEM_ACTOR") or ("human:" if on_terminal else "process:cli")


def count_option(name: str, default: int | None, help: str) -> Callable[[F], F]:
    return click.option(name, type=click.IntRange(min=0), default=default, metavar="N", help=help)


def page_options(limit: int) -> Callable[[F], F]:
    return together(
        count_option("--limit", limit, f"At most N ({limit}); 0 for all."),
        count_option("--offset", 0, "Skip the first N."),
    )


def write_options(actor: Callable[[], str] | None = default_actor) -> Callable[[F], F]:
    return together(
        click.option("-m", "--reason", help="Why. It goes into the commit."),
        click.option(
            "--actor",
            default=actor,
            metavar="WHO",
            help="human:NAME, process:NAME or TOOL/VERSION.",
        ),
        click.option("--op-id", metavar="ID", help="A repeat returns the first result."),
        click.option("--allow-secret", is_flag=True, help="Commit what looks like a credential."),
    )


memory_write_options = together(
    write_options(),
    click.option(
        "--if-revision", metavar="REVISION", help="Refuse if the memory has changed since."
    ),
)
inactive_option = click.option(
    "--inactive", is_flag=True, help="Include retired and other inactive ones."
)
filter_options = together(
    repeated("--type", metavar="TYPE", help="Of any of these types."),
    repeated("--tag", metavar="TAG", help="With all of these tags."),
    click.option("--tier", type=TIER, help="In this tier."),
    click.option(
        "--trust", type=click.Choice(TRUST_LEVELS, case_sensitive=False), help="With this trust."
    ),
    click.option("--scope", metavar="SCOPE", help="In this scope, its project, or global."),
    repeated("--where", type=KEY_VALUE, help="With this value in the header."),
    click.option("--since", metavar="DATE", help="Updated since: 2026-03-02, 7d, yesterday."),
    click.option("--until", metavar="DATE", help="Updated until, that day included."),
    inactive_option,
    click.option("--as-of", metavar="DATE|COMMIT", help="The store as it then was."),
)
