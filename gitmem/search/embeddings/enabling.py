"""Turns search by meaning on or off for this clone."""

import json
from contextlib import suppress

from gitmem.errors import GitmemError
from gitmem.extras import needing
from gitmem.index.cache import View
from gitmem.ranking import choice_file
from gitmem.ranking.meaning.choice import Choice, chosen
from gitmem.ranking.meaning.vectors import Vectors
from gitmem.vcs.files import remove_file, replace_file
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive


def choose(layout: Layout, name: str | None) -> Choice:
    """With no name, the model that was chosen before, or else the default. A failure keeps that."""
    with needing("embed"):
        from gitmem.ranking.meaning.encoder import encoder_for

        if name is None:
            with suppress(GitmemError):
                name = (choice := chosen(layout)).name
                encoder_for(choice)
                return choice
        from gitmem.ranking.meaning.fetch import DEFAULT, fetched

        choice = fetched(name or DEFAULT)
    with exclusive(layout.write_lock):
        replace_file(choice_file(layout), json.dumps(choice._asdict()).encode())
    return choice


def turn_off(view: View) -> None:
    remove_file(choice_file(view.layout))
    remove_file(Vectors(view, "").path)
