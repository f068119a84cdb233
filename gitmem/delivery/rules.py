"""Finds the rules for a file that someone asks about."""

from gitmem.citations.results import Citer
from gitmem.citations.roots import Roots
from gitmem.citations.why import place_named
from gitmem.index.cache import View
from gitmem.model.globs import matching_glob


def rules_for(view: View, typed: str) -> list[Citer]:
    """The memories whose `applies_to` takes in a file. Any lines or symbol are ignored."""
    if not (rules := view.catalogue.globs()):
        return []
    path = place_named(Roots(view.layout), typed)[1].path
    globs = {number: glob for number in rules if (glob := matching_glob(rules[number], path))}
    return [
        Citer(row.id, row.title, row.type, row.trust, globs[number], "applies", None, row.inactive)
        for number, row in view.catalogue.numbered(globs).items()
    ]
