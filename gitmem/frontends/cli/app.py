"""What all commands share: the store, `--json`, and help that ends with examples."""

import os
import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import click

from gitmem.frontends.cli import terminal
from gitmem.settings.locations import named_store
from gitmem.store import Store

T = TypeVar("T")

# Azure Pipelines, TeamCity and CodeBuild do not set `CI`.
_SET_IN_CI = ("CI", "TF_BUILD", "TEAMCITY_VERSION", "CODEBUILD_BUILD_ID")


class App:
    """The options that every command takes, and the store that they choose."""

    def __init__(self) -> None:
        self.json = False
        self.store_folder: str | None = None
        self.personal = False

    @cached_property
    def store(self) -> Store:
        return Store.open(self.store_folder, **self.open_arguments)

    @property
    def named_store(self) -> str | None:
        """The store's folder, if a flag or the environment names it."""
        return named_store(self.store_folder, self.personal)

    @property
    def named_store_unless_empty(self) -> str | None:
        """Like `named_store`, but `--store ""` is ignored, not taken as the current folder."""
        return named_store(self.store_folder or None, self.personal)

    @property
    def open_arguments(self) -> dict[str, Any]:
        """The arguments with which the command line opens or makes a store."""
        if self.personal and self.store_folder is not None:
            raise click.UsageError("--personal and --store name two stores; give one.")
        progress = terminal.ProgressBar() if terminal.is_terminal(sys.stderr) else None
        if progress and (ctx := click.get_current_context(silent=True)):
            ctx.call_on_close(progress.close)
        in_ci = any(
            os.environ.get(name, "").lower() not in ("", "0", "false") for name in _SET_IN_CI
        )
        return {"personal": self.personal, "origin": "ci" if in_ci else "cli", "progress": progress}

    def show(self, result: T, for_people: Callable[[T], None]) -> None:
        if self.json:
            terminal.print_json(result)
        else:
            for_people(result)


class HelpWithExamples(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for line in (self.epilog or "").strip().splitlines():
                formatter.write(f"  {line.strip()}\n")


class Command(HelpWithExamples):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.params += store_options(hidden=True)


class TextCommand(Command):
    """A command whose text may start with a dash, such as a list item or a flag to search for."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        parser = self.make_parser(ctx)
        try:
            parser.parse_args(list(args))
        except click.NoSuchOption as error:
            text = next((word for word in args if word.startswith(error.option_name)), "")
            rest = [word for word in args if word != text]
            is_text = self.name == "search" or len(text.split()) > 1
            if is_text and "--" not in args:
                # It is the text only if there is no other; else it is likely a misspelt option.
                others = parser.parse_args(list(rest))[0].get("words")
                if not (isinstance(others, tuple) and others):
                    return super().parse_args(ctx, [*rest, "--", text])
            message = (
                f"{error.format_message()} If it is part of the text, put `--` before the text."
            )
            raise click.UsageError(message, ctx) from None
        return super().parse_args(ctx, args)


def command(
    name: str, examples: str, cls: type[Command] = Command
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command of a function that takes the `App` and the parsed parameters."""
    return lambda function: click.command(name, cls=cls, epilog=examples)(click.pass_obj(function))


def store_options(hidden: bool) -> list[click.Parameter]:
    """`--store`, `--personal` and `--json`, which work before and after a command's name."""

    def remember(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value is not None and value is not False:
            setattr(ctx.ensure_object(App), parameter.name or "", value)

    shared: dict[str, Any] = {"expose_value": False, "callback": remember, "is_eager": True}
    return [
        click.Option(
            ["--store", "store_folder"],
            metavar="DIR",
            type=click.Path(),
            hidden=hidden,
            help="The store. Default: GITMEM_STORE, the nearest one, or the personal one.",
            **shared,
        ),
        click.Option(
            ["--personal"], is_flag=True, hidden=hidden, help="Use the personal store.", **shared
        ),
        click.Option(["--json"], is_flag=True, help="Print one JSON object.", **shared),
    ]
