"""The method that lets agents use a store that came with a clone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gitmem.errors import InvalidInput
from gitmem.store.base import Base

if TYPE_CHECKING:
    from gitmem.writes.trust import Trust


class TrustMethods(Base):
    def trust(self, *, revoke: bool = False) -> Trust:
        """Let agents be told what this store says or, with `revoke`, stop that."""
        from gitmem.sharing.erased import note_remote
        from gitmem.vcs.program import Git
        from gitmem.writes.trust import Trust, set_trusted

        layout = self._gateway.layout
        if not self._gateway.location.is_personal:
            if not revoke:
                # Build the caches now, as the first hook would have no time to.
                self._gateway.read(lambda view: None, words=True)
                note_remote(Git(layout.root), layout)
            return Trust(layout.root, not revoke, set_trusted(layout, not revoke))
        if revoke:
            hint = "`gitmem --personal config reviewed_only true` limits what agents are told."
            raise InvalidInput("the personal store is always trusted", hint)
        return Trust(layout.root, trusted=True, changed=False)
