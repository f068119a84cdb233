"""Drafts one session's memories, for one commit."""

from collections.abc import Sequence
from sqlite3 import Connection

from gitmem.citations.roots import Roots
from gitmem.digests import lessons
from gitmem.digests.lessons import Candidate, SavedLesson
from gitmem.errors import GitmemError
from gitmem.exchange.results import Skips
from gitmem.index.catalogue import Row
from gitmem.learning import novelty
from gitmem.learning.citing import why_not_citable
from gitmem.model.dates import iso
from gitmem.model.ids import id_of
from gitmem.model.printable import counted
from gitmem.model.vocabulary import LEARNER
from gitmem.writes.add import NewMemory, add
from gitmem.writes.draft import Draft
from gitmem.writes.placement import Placement

_REVIEWED = "human-reviewed"
_SHOWN_OF_SESSION = 36


class Saving:
    """`database` is that of the store which is written to, and gets the quotes."""

    def __init__(
        self, database: Connection, candidates: Sequence[Candidate], dropped: Skips
    ) -> None:
        self._database, self._candidates, self._dropped = database, candidates, dropped
        self._saved: list[SavedLesson] = []

    def fill(self, draft: Draft) -> None:
        view = draft.view
        rejected = novelty.rejected_lessons(view, lessons.saved_lessons(self._database))
        placement, self._saved = Placement(view, draft.now), []
        for candidate in self._candidates:
            replaced = list(novelty.named_by(view, candidate))
            if any(novelty.is_same(candidate, one) for one in self._saved):
                self._dropped.add(novelty.DUPLICATE, candidate.title)
            elif reason := novelty.why_not_new(view, candidate, rejected, replaced):
                self._dropped.add(reason, candidate.title)
            else:
                before = dict(draft.after)
                try:
                    self._add(draft, candidate, replaced, placement)
                except GitmemError as error:
                    draft.after = before
                    self._dropped.add(f"it cannot be saved ({error.code})", candidate.title)
        session = draft.intent.session[:_SHOWN_OF_SESSION]
        draft.subject = f"Learn {counted(len(self._saved), 'memory')} from session {session}"
        draft.path, draft.similar = None, []
        # The quotes go first: after a kill, one without its memory is harmless, and is replaced.
        lessons.set_lessons(self._database, draft.intent.op_id, self._saved)

    def _add(
        self, draft: Draft, candidate: Candidate, replaced: Sequence[Row], placement: Placement
    ) -> None:
        links, proposed = [], []
        for row in replaced:
            if int(candidate.said) < novelty.stated_at(draft.view, row):
                links.append(("superseded_by", row.id))  # It was true then, and is not now.
            elif row.trust == _REVIEWED:
                proposed.append(row.id)
            else:
                links.append(("supersedes", row.id))
        if any(relation == "superseded_by" for relation, _ in links):
            links, proposed = [one for one in links if one[0] == "superseded_by"], []
        fields = {
            "type": candidate.type,
            "title": candidate.title,
            "when": candidate.when,
            "created": iso(candidate.said),
            "generated": {**draft.signature(), "by": LEARNER + candidate.model},
        }
        given = [(key, value) for key, value in fields.items() if value]
        new = NewMemory(candidate.text, given, (), links, self._citations(draft, candidate))
        add(draft, new, placement, may_share_title=True)
        origin = draft.intent.op_id, draft.intent.session, candidate.host, candidate.said
        texts = candidate.speaker, candidate.quote, candidate.title, candidate.text
        self._saved.append(SavedLesson(id_of(str(draft.path)), *origin, *texts, proposed))

    def _citations(self, draft: Draft, candidate: Candidate) -> list[str]:
        root, kept = Roots(draft.view.layout, draft.settings).here, []
        for cited in candidate.cite:
            if reason := why_not_citable(root, cited, candidate.code_as_of):
                self._dropped.add(reason, cited)
            else:
                kept.append(cited)
        return kept
