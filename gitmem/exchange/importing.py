"""An import from start to end. The source is read whole before the store is locked."""

import os
import time

from gitmem.errors import InvalidInput
from gitmem.exchange.drafting import Drafting
from gitmem.exchange.import_formats import read_source
from gitmem.exchange.results import Imported
from gitmem.index.cache import View
from gitmem.model.fields import scope_of
from gitmem.model.written import Written
from gitmem.settings.config import load_settings
from gitmem.writes.draft import Draft
from gitmem.writes.intent import WriteOptions, intent_of


class Import:
    def __init__(
        self,
        path: str | os.PathLike[str],
        format: str | None,
        scope: str | None,
        store_root: str,
        skip_damaged: bool,
    ) -> None:
        try:
            self._scope = None if scope is None else scope_of(scope)
        except ValueError as error:
            raise InvalidInput(f"scope: {error}", "Nothing was saved.", code="bad-value") from None
        self._format, self._source = read_source(path, format, store_root, skip_damaged)
        self._drafting: Drafting | None = None

    def fill(self, draft: Draft) -> None:
        self._drafting = Drafting(draft, self._format, self._source, self._scope)
        self._drafting.fill()

    def rehearse(self, view: View, options: WriteOptions) -> None:
        """Fill a draft that is never written, for a dry run where no store exists yet."""
        settings, intent = load_settings(view.layout), intent_of(options, "python")
        self.fill(Draft(view, settings, intent, int(time.time())))

    def result(self, written: Written | None, dry_run: bool) -> Imported:
        drafting = self._drafting
        # A retry with the same op id skips `fill`, so only the first write's result is known.
        new = drafting.new if drafting else list(written.ids if written else ())
        updated = drafting.updated if drafting else []
        skips = drafting.skips if drafting else self._source.skips
        return Imported(
            format=self._format,
            source=str(self._source.path),
            imported=len(new),
            updated=len(updated),
            skipped=skips.count,
            reasons=skips.reasons,
            ids=(*new, *updated),
            commit=written.commit if written else None,
            changed=bool(written and written.changed),
            dry_run=dry_run,
            store=self._source.store_root,
            notes=written.notes if written else (),
            retired=tuple(drafting.retired if drafting else ()),
            kept=tuple(drafting.kept if drafting else ()),
        )
