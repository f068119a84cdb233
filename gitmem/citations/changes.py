"""Compares stale code with its pinned version: for the diff, and to see if the change is minor."""

from collections.abc import Mapping
from importlib.util import find_spec

from gitmem.citations.checkout import Checkout
from gitmem.citations.diffs import diff_of
from gitmem.citations.minor.change import MinorChange
from gitmem.citations.old_code import OldCode, old_code_of
from gitmem.citations.pins import Pin, pin_of
from gitmem.citations.source_file import SourceFile
from gitmem.citations.verdict_cache import CachedVerdict
from gitmem.index.catalogue import Citation


def explained(
    checkout: Checkout, stale: Mapping[int, tuple[str, Citation, CachedVerdict]], diffs: bool
) -> dict[int, CachedVerdict]:
    """The verdicts on these cited paths with what differs, where git still has the old code."""
    pins = {key: (path, pin_of(citation.entry)) for key, (path, citation, _) in stale.items()}
    if not diffs:
        pins = {key: one for key, one in pins.items() if one[1].language in ("python", "script")}
    found = {}
    for key, old in old_code_of(checkout.root, pins).items():
        (path, pin), verdict = pins[key], stale[key][2]
        file = checkout.file(verdict.path or path)
        if file and (minor := minor_change(pin, old, file, (verdict.first, verdict.last))):
            differing = " ".join(sorted(minor.words))
            verdict = CachedVerdict("changed", *minor.place, differing=differing)
        if diffs:
            diff = diff_of(old, file if verdict.path else None, verdict.first, verdict.last)
            verdict = verdict._replace(diff=diff)
        found[key] = verdict
    return found


def minor_change(
    pin: Pin, old: OldCode, file: SourceFile, guess: tuple[int, int]
) -> MinorChange | None:
    """The change, if it is minor. `guess` is the likely lines of `file`, or zeros."""
    if pin.copies and file.path != old.file.path:
        return None
    if pin.language == "python":
        from gitmem.citations.minor.python import finding as python

        return python.minor_change(pin, old, file, guess)
    if (
        pin.language == "script"
        and find_spec("tree_sitter")
        and find_spec("tree_sitter_typescript")
    ):
        from gitmem.citations.minor.script import finding as script

        return script.minor_change(pin, old, file)
    return None
