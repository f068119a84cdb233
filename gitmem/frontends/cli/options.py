"""Parameters that several commands take. Their names are the store's keyword arguments."""

import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from gitmem.cli.app import App
from gitmem.errors import GitmemError
from gitmem.model.vocabulary import TIERS, TRUST_LEVELS

F = TypeVar("F", bound=Callable[..., Any])


class Pair(click.ParamType[tuple[str, str]]):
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


KEY_VALUE = Pair("KEY", "=", "VALUE")
TIER = click.Choice(TIERS, case_sensitive=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def repeated(*names: str, **settings: Any) -> Callable[[F], F]:
    return click.option(
        *names, multiple=True, **{**settings, "help": settings["help"] + " Repeats."}
    )


def memory_argument(name: str = "name", metavar: str = "ID", **settings: Any) -> Callable[[F], F]:
    shown = f"[{metavar}]" if settings.get("required") is False else metavar
    return click.argument(name, metavar=shown, shell_complete=complete_id, **settings)


def complete_id(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """Ids that start with what is typed, or else their last segments that do."""
    store = ctx.ensure_object(App)
    try:
        ids = [entry.id for entry in store.store.list(limit=0, inactive=True).results]
        if ctx.command.name in ("restore", "log", "diff"):
            ids += [entry.id for entry in store.store.list(limit=0, deleted=True).results]
    except (GitmemError, OSError, click.UsageError):
        return []
    names = [name for name in ids if name.isprintable()]
    leaves = (name.rpartition("/")[2] for name in names)
    whole = [name for name in names if name.startswith(typed)]
    return sorted(whole or {leaf for leaf in leaves if leaf.startswith(typed)})


def default_actor() -> str:
    """On a terminal a person is at work: `human:` alone stands for the git user."""
    attended = sys.stdout.isatty() or sys.stderr.isatty()
    return os.environ.get("GITMEM_ACTOR") or ("human:" if attended else "process:cli")


def page_options(limit: int) -> Callable[[F], F]:
    count = click.IntRange(min=0)
    return together(
        click.option(
            "--limit",
            type=count,
            default=limit,
            metavar="N",
            help=f"At most N ({limit}); 0 for all.",
        ),
        click.option("--offset", type=count, default=0, metavar="N", help="Skip the first N."),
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


def memory_write_options() -> Callable[[F], F]:
    revision = click.option(
        "--if-revision", metavar="REVISION", help="Refuse if the memory has changed since."
    )
    return together(write_options(), revision)


def filter_options() -> Callable[[F], F]:
    return together(
        repeated("--type", metavar="TYPE", help="Of any of these types."),
        repeated("--tag", metavar="TAG", help="With all of these tags."),
        click.option("--tier", type=TIER, help="In this tier."),
        click.option(
            "--trust",
            type=click.Choice(TRUST_LEVELS, case_sensitive=False),
            help="With this trust.",
        ),
        click.option("--scope", metavar="SCOPE", help="In this scope, its project, or global."),
        repeated("--where", type=KEY_VALUE, help="With this value in the header."),
        click.option("--since", metavar="DATE", help="Updated since: 2026-03-02, 7d, yesterday."),
        click.option("--until", metavar="DATE", help="Updated until, that day included."),
        click.option("--inactive", is_flag=True, help="Include retired and other inactive ones."),
        click.option("--as-of", metavar="DATE|COMMIT", help="The store as it then was."),
    )
