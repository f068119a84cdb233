"""Finds the memories that a model should know of when it reads some turns."""

from collections import Counter
from collections.abc import Sequence

from gitmem.delivery.visibility import Visibility, scope_at
from gitmem.digests.results import Digest
from gitmem.index.cache import View
from gitmem.index.query import read_query
from gitmem.learning.novelty import stated_at
from gitmem.learning.prompt import KnownMemory
from gitmem.model.printable import shortened
from gitmem.model.secrets import redact
from gitmem.settings.projects import working_folder

MOST_KNOWN = 20
LONGEST_KNOWN = 400
_A_TURN = 8
_SEARCHED_CHARACTERS = 1000


def nearest(view: View, turns: Sequence[Digest]) -> list[KnownMemory]:
    """Only what an agent may be told: these go to the same providers."""
    visibility = Visibility(view, scope_at(view.layout, working_folder()))
    among = visibility.among._replace(without=view.catalogue.inactive_numbers())
    closeness: Counter[int] = Counter()
    for text in (text for turn in turns for text in (turn.asked, turn.answer)):
        if view.text.size and (clauses := read_query(text[:_SEARCHED_CHARACTERS])):
            best = list(view.text.search(clauses, among, _A_TURN).scores)[:_A_TURN]
            closeness.update({number: _A_TURN - place for place, number in enumerate(best)})
    rows = view.catalogue.numbered(number for number, _ in closeness.most_common(MOST_KNOWN))
    return [
        KnownMemory(
            row.id,
            stated_at(view, row),
            shortened(redact(row.title), LONGEST_KNOWN),
            shortened(redact(view.catalogue.contents(row.number).body), LONGEST_KNOWN),
        )
        for row in rows.values()
        if visibility.permits(row)
    ]
