"""Finds every problem of a store."""

from collections.abc import Iterator
from dataclasses import dataclass

from gitmem.index.cache import View
from gitmem.index.filters import EVERYTHING
from gitmem.model.problems import Problem, problem
from gitmem.reads.hand_edits import hand_edits
from gitmem.reads.problems import (
    cycle_problem,
    duplicate_problem,
    in_order,
    link_problems,
    secret_problem,
)
from gitmem.settings.config import load_settings
from gitmem.vcs.layout import SETTINGS_FILE


@dataclass(frozen=True)
class Report:
    """A check's findings. `ok` is false if there are errors or, if it was strict, warnings."""

    problems: tuple[Problem, ...]
    checked: int
    errors: int
    warnings: int
    ok: bool


def check(view: View, strict: bool) -> Report:
    problems = in_order(_problems(view))
    errors = sum(one.severity == "error" for one in problems)
    checked = view.catalogue.count(EVERYTHING)
    ok = not (problems if strict else errors)
    return Report(tuple(problems), checked, errors, len(problems) - errors, ok)


def _problems(view: View) -> Iterator[Problem]:
    catalogue = view.catalogue
    yield from catalogue.problems()
    yield from link_problems(view, catalogue.edges_to_check())
    yield from (cycle_problem(view, row) for row in catalogue.in_cycles())
    yield from map(duplicate_problem, catalogue.sharing_an_id())
    yield from (secret_problem(edit.path, edit.secret) for edit in hand_edits(view) if edit.secret)
    for key in load_settings(view.layout).unknown_keys:
        yield problem(SETTINGS_FILE, 1, "bad-value", f"'{key}' is not a setting, and has no effect")
