"""Compares stale code with its pinned version: for the diff, and to see if the change is minor."""

from collections.abc import Mapping

from gitmem.citations.checkout import Checkout
from gitmem.citations.diffs import diff_of
from gitmem.citations.old_code import old_code_of
from gitmem.citations.pins import pin_of
from gitmem.citations.verdict_cache import CachedVerdict
from gitmem.index.catalogue import Citation


def explained(
    checkout: Checkout, stale: Mapping[int, tuple[str, Citation, CachedVerdict]], diffs: bool
) -> dict[int, CachedVerdict]:
    """The verdicts on these cited paths with what differs, where git still has the old code."""
    pins = {key: (path, pin_of(citation.entry)) for key, (path, citation, _) in stale.items()}
    if not diffs:
        pins = {key: (path, pin) for key, (path, pin) in pins.items() if pin.language == "python"}
    found = {}
    for key, old in old_code_of(checkout.root, pins).items():
        (path, pin), verdict = pins[key], stale[key][2]
        file = checkout.file(verdict.path or path)
        if file and pin.language == "python":
            from gitmem.citations.minor.finding import minor_change

            if minor := minor_change(pin, old, file, (verdict.first, verdict.last)):
                differing = " ".join(sorted(minor.words))
                verdict = CachedVerdict("changed", *minor.place, differing=differing)
        if diffs:
            diff = diff_of(old, file if verdict.path else None, verdict.first, verdict.last)
            verdict = verdict._replace(diff=diff)
        found[key] = verdict
    return found
