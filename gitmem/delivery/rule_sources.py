"""Compares imported rules with the files that they came from, as those are now.

While a file has a rule's section and nobody has touched the memory, the file has the last word. A
section that was taken out may have been moved into the store, so its rule is told.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from gitmem.delivery.host_rules import lines_of, text_of
from gitmem.index.cache import View
from gitmem.index.catalogue import Contents, Row
from gitmem.index.filters import EVERYTHING
from gitmem.model.printable import counted, for_shell
from gitmem.model.vocabulary import STAMP_KEY
from gitmem.reads.imported import ImportStamp, is_as_imported, stamp_in
from gitmem.settings.locations import personal_folder
from gitmem.settings.projects import code_repository, working_folder

if TYPE_CHECKING:
    from gitmem.reads.status import Fault

RULES_FORMAT = "rules"


class RuleSources:
    def __init__(self, view: View) -> None:
        self._view = view
        self._lines = cache(lambda file: lines_of(text_of(file)))

    def is_outdated(self, row: Row, rule: Contents) -> bool:
        """Whether this is an untouched import of a section that now says something else."""
        stamp = stamp_in(rule.fields)
        if stamp is None or not self.has_left_its_file(row, rule):
            return False
        return self._has_section(self.files_of(stamp)[-1], stamp.id)

    def has_left_its_file(self, row: Row, rule: Contents) -> bool:
        """Whether this is an untouched import of what its file no longer says."""
        stamp = stamp_in(rule.fields)
        if stamp is None or stamp.format != RULES_FORMAT:
            return False
        files = self.files_of(stamp)
        if not os.path.isfile(files[-1]):
            return False
        missing = lines_of(rule.body)
        for file in filter(os.path.isfile, files):  # An includer can give the opening sentence.
            missing -= self._lines(file)
        if not missing or _is_heading_or_description(rule, missing, stamp, files[-1]):
            return False
        return is_as_imported(self._view, row)

    def _has_section(self, file: str, key: str) -> bool:
        """A section's key is its heading, or its file's name if it has none."""
        if key.endswith(os.path.basename(file)):
            return bool(self._lines(file))
        heading = re.sub(r" \(\d+\)$", "", key).rpartition(" > ")[2]
        return _words(heading).casefold() in {_words(line).casefold() for line in self._lines(file)}

    def files_of(self, stamp: ImportStamp) -> list[str]:
        """The files that included a rule's file, outermost first, and then that file."""
        file = os.path.expanduser(stamp.source)
        if stamp.file and self._checkout:
            file = os.path.join(self._checkout, stamp.file)
        includers = (os.path.join(os.path.dirname(file), one) for one in stamp.via)
        return [os.path.normpath(one) for one in (*includers, file)]

    def name_in_project(self, file: str) -> str:
        """A file's path in the store's project, or the empty string if it lies elsewhere."""
        repository = code_repository(os.path.dirname(file)) if self._checkout else None
        if repository is None or repository.work_tree != self._checkout:
            return ""
        return os.path.relpath(file, repository.work_tree).replace(os.sep, "/")

    @cached_property
    def _checkout(self) -> str | None:
        """The top folder of the store's project: the worktree in use, if it has several."""
        root = self._view.layout.root
        if root == personal_folder() or (own := code_repository(root)) is None:
            return None
        here = code_repository(working_folder())
        return (here if here and here.common_dir == own.common_dir else own).work_tree


def outdated_rules(view: View) -> Iterator["Fault"]:
    """A fault for each file that should be imported again."""
    from gitmem.reads.status import Fault

    sources, catalogue, counts = RuleSources(view), view.catalogue, Counter[str]()
    imported = EVERYTHING.with_value(f"{STAMP_KEY}.format", RULES_FORMAT).active()
    for memory_id, header in catalogue.headers(imported).items():
        row, stamp = catalogue.get(memory_id), stamp_in(header)
        if row and stamp and sources.is_outdated(row, catalogue.contents(row.number)):
            counts[next(filter(os.path.isfile, sources.files_of(stamp)), stamp.source)] += 1
    for file, count in counts.items():
        name = file.removeprefix(working_folder() + os.sep)
        message = (
            f"agents are not told {counted(count, 'imported rule')} that {name} no longer says;"
            " importing it again brings the store up to date"
        )
        command = f"gitmem import {for_shell('./' + name if name[0] == '-' else name)} --from rules"
        yield Fault("outdated-rules", message, command)


def _is_heading_or_description(
    rule: Contents, missing: set[str], stamp: ImportStamp, file: str
) -> bool:
    """Such a rule has lost its quotes and marks on the way in, so only its words are compared."""
    said = _words(rule.body)
    if said == _words(str(rule.fields.get("description", ""))):
        return said in _words(text_of(file))
    said = _words(" ".join(missing))  # A lead-in before the heading is in the file as it is.
    return said in _words(stamp.id) and said in map(_words, lines_of(text_of(file)))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text))
