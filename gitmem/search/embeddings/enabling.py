"""Turns search by meaning on or off for this clone."""

import json
from contextlib import suppress

from gitmem.errors import GitmemError
from gitmem.extras import needing
from gitmem.files import remove_file, replace_file
from gitmem.index.cache import View
from gitmem.search.embeddings import choice_file
from gitmem.search.embeddings.chosen_model import ChosenModel, chosen
from gitmem.search.embeddings.vector_cache import VectorCache
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive


def choose(layout: Layout, name: str | None) -> ChosenModel:
    """Fetch the named model, or else the current or default one, and record it if it works."""
    with needing("embed"):
        from gitmem.search.embeddings.encoder import encoder_for

        if name is None:
            with suppress(GitmemError):
                name = (choice := chosen(layout)).name
                encoder_for(choice)
                return choice
        from gitmem.search.embeddings.fetch_model import DEFAULT, fetch_model

        choice = fetch_model(name or DEFAULT)
    with exclusive(layout.write_lock):
        replace_file(choice_file(layout), json.dumps(choice._asdict()).encode())
    return choice


def turn_off(view: View) -> None:
    remove_file(choice_file(view.layout))
    remove_file(VectorCache(view, "").path)
