"""The methods that import and export."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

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

        job = Import(source, from_, scope, self._gateway.layout.root, skip_damaged)

        def fill(draft: Draft, **_: object) -> None:
            job.fill(draft)

        if dry_run and not self._gateway.location.exists:  # Even the personal store is not made.
            self._gateway.read(lambda view: job.rehearse(view, options))
            return job.result(None, dry_run)
        request = {"source": absolute(source), "format": from_, "scope": scope}
        written = self._gateway.write("import", fill, options, dry_run, **request)
        return follow(self._gateway.layout, job.result(written, dry_run), scope)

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
