"""Prints the words that a learned memory rests on."""

from gitmem.frontends.cli import terminal
from gitmem.frontends.cli.app import App
from gitmem.frontends.cli.terminal import say
from gitmem.model.printable import day


def print_origin(app: App, memory_id: str) -> None:
    """Nothing, unless `learn` saved the memory in this clone."""
    for one in app.store.lessons(memory_id, waiting=False).results:
        say()
        said = f"The {one.speaker} said on {day(one.time)}, in session "
        say((said, "faint"), (one.session, "id"), (":", "faint"))
        print_quote(one.quote or "(that session was forgotten)")


def print_quote(quote: str) -> None:
    terminal.say_text("  > " + " ".join(quote.split()), wrap=True)
