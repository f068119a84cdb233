"""The methods that import and export."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from gitmem.errors import some_of
from gitmem.settings.locations import absolute
from gitmem.store.base import Base, Folder, Words

if TYPE_CHECKING:
    from gitmem.exchange.results import Exported, Imported
    from gitmem.index.filters import Filters
    from gitmem.writes.draft import Draft
    from gitmem.writes.intent import WriteOptions


class ExchangeMethods(Base):
    def import_(
        self,
        source: Folder,
        *,
        from_: str | None = None,
        scope: str | None = None,
        skip_damaged: bool = False,
        dry_run: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Imported:
        """Import another tool's memories in one commit. A repeat imports only what is new."""
        from gitmem.exchange.importing import Import
        from gitmem.learning.catching_up import follow
        from gitmem.reads.placement import refuse_stand_in

        refuse_stand_in(self._gateway.location)
        job = Import(source, from_, scope, self._gateway.layout.root, skip_damaged)

        def fill(draft: Draft, **_: object) -> None:
            job.fill(draft)

        if dry_run and not self._gateway.location.exists:  # Even the personal store is not made.
            self._gateway.read(lambda view: job.rehearse(view, options))
            return job.result(None, dry_run)
        request = {"source": absolute(source), "format": from_, "scope": scope}
        written = self._gateway.write("import", fill, options, dry_run, **request)
        imported = follow(self._gateway.layout, job.result(written, dry_run), scope)
        return self._with_core_left_out(imported)

    def _with_core_left_out(self, imported: Imported) -> Imported:
        """Say so if rules were written that a session's start has no room for."""
        from gitmem.delivery.audience import Audience
        from gitmem.delivery.rule_sources import RULES_FORMAT

        if imported.format != RULES_FORMAT or imported.dry_run or not imported.ids:
            return imported
        if not (cut := Audience(self._gateway, None).cost_of_opening().core_left_out):
            return imported
        note = (
            f"Core that did not fit in `core_budget`: {some_of(cut)}. Raise that setting, or run"
            " `gitmem edit ID --set tier=working` on what need not always be told."
        )
        return replace(imported, notes=(*imported.notes, note))

    def export(
        self,
        target: Folder,
        *,
        format: str | None = None,
        type: Words | None = None,
        tag: Words | None = None,
        scope: str | None = None,
    ) -> Exported:
        """Write JSON lines, an OKF bundle, or a block of the core memories in a rules file."""
        from pathlib import Path

        from gitmem.exchange.export_formats import export

        filters: Filters = {"type": type, "tag": tag, "scope": scope}
        return self._gateway.read(
            lambda view: export(view, Path(target).expanduser(), format, filters)
        )
