"""Decides which memories an agent may be told, by scope, review and uncommitted secrets."""

from functools import cached_property
from typing import TYPE_CHECKING

from gitmem.delivery.host_rules import HostRules
from gitmem.delivery.rule_sources import RuleSources
from gitmem.files import is_within, read_bytes
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING, Selection, selection_of
from gitmem.index.text import SearchFilter
from gitmem.model.ids import fold
from gitmem.model.vocabulary import GLOBAL_SCOPE, scopes_around
from gitmem.settings.config import load_local_settings, load_settings
from gitmem.settings.locations import personal_folder
from gitmem.settings.projects import code_repository, project_name_here
from gitmem.vcs.layout import Layout
from gitmem.vcs.worktrees import with_superprojects

if TYPE_CHECKING:
    from gitmem.citations.branches.here import Revived
    from gitmem.citations.branches.holding import Holder

MAY_HOLD = EVERYTHING.superseded().citing()
"""The inactive memories that may hold in some checkout."""
_REVIEWED = "human-reviewed"


class Visibility:
    def __init__(self, view: View, *scopes: str, host: HostRules | None = None) -> None:
        self._view, self._host = view, host
        self._sources = RuleSources(view)
        self._scopes = [fold(one) for scope in scopes for one in scopes_around(scope)]
        is_strict = load_local_settings(view.layout).get("reviewed_only") is True
        self._trust = _REVIEWED if is_strict else None
        self.among = SearchFilter(scopes=self._scopes, trust=self._trust)

    def permits(self, row: Row) -> bool:
        """Whether a memory may be read when it is asked for by name."""
        is_open = fold(row.scope) in self._scopes and self._trust in (None, row.trust)
        return is_open and not self._holds_a_secret(row)

    def permits_version(self, row: Row) -> bool:
        """As `permits`, for a row that may have an earlier version's trust and revision."""
        present = self._view.catalogue.get(row.id)
        return present is not None and self.permits(present._replace(trust=row.trust))

    def hidden(self) -> list[int]:
        """The memories that need no ranking. A superseded one that cites code may hold here."""
        catalogue = self._view.catalogue
        inactive = catalogue.inactive_numbers()
        return list(set(inactive).difference(catalogue.numbers(MAY_HOLD) if inactive else ()))

    def revived(self, row: Row) -> "Holder | None":
        return self._revived.holder(row) if "superseded" in row.inactive else None

    @cached_property
    def _revived(self) -> "Revived":
        from gitmem.citations.branches.here import Revived

        return Revived(self._view)

    def may_offer(self, row: Row, asked: bool) -> bool:
        is_archival = row.tier == "archival" or self._view.fading.is_faded(row)
        is_wanted = asked or not (is_archival or self._host_loads(row))
        is_active = not row.inactive or self.revived(row) is not None
        return is_active and is_wanted and self.permits(row) and not self.is_outdated(row)

    def offerable(self) -> Selection:
        """The memories that could be told unasked. `may_offer` has the last word on each."""
        trusted = selection_of({"trust": self._trust})
        return trusted.with_any_value("scope", self._scopes).active().unarchived()

    def is_outdated(self, row: Row) -> bool:
        """Whether this is an imported rule that its file has stopped saying."""
        if row.type != "rule":
            return False
        return self._sources.is_outdated(row, self._view.catalogue.contents(row.number))

    def _host_loads(self, row: Row) -> bool:
        if self._host is None or row.type != "rule":
            return False
        return self._host.has(self._view.catalogue.contents(row.number))

    def _holds_a_secret(self, row: Row) -> bool:
        if self._view.history.recorded(row.path) == row.revision:
            return False
        from gitmem.reads.hand_edits import new_secret

        data = read_bytes(self._view.layout.file(row.path))
        return data is None or new_secret(self._view, data, [row.path]) is not None


def scopes_at(layout: Layout, folder: str) -> list[str]:
    """The folder's scope and, in a submodule, that of each project around it."""
    repository = code_repository(folder)
    outer = with_superprojects(repository)[1:] if repository else []
    return [scope_at(layout, one) for one in (folder, *(one.work_tree for one in outer))]


def scope_at(layout: Layout, folder: str) -> str:
    """The scope of work in this folder: `project:branch`, `project`, or the global scope."""
    known = load_settings(layout).projects
    repository = code_repository(folder)
    is_own = len(known) == 1 and layout.root != personal_folder()
    if is_own and (repository is None or is_within(folder, layout.root)):
        project = next(iter(known))  # Outside any code, assume the store's only project.
    elif not (project := project_name_here(layout, known, folder) or ""):
        return GLOBAL_SCOPE
    branch = repository and repository.branch_ref
    return f"{project}:{branch.removeprefix('refs/heads/')}" if branch else project
