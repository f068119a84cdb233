"""What became of pinned code: in its own file first, then in the rest of the checkout."""

from collections.abc import Sequence
from typing import NamedTuple

from gitmem.citations import guessing, matching
from gitmem.citations.checkout import Checkout
from gitmem.citations.confirming import renewed
from gitmem.citations.matching import CodePlace
from gitmem.citations.pins import FILE, SYMBOL, Pin
from gitmem.citations.resources import Target
from gitmem.citations.source_file import SourceFile

_MOST_GUESSED = 10


class Judgement(NamedTuple):
    state: str
    place: CodePlace | None


def judge(checkout: Checkout, cited: Sequence[tuple[Target, Pin]]) -> list[Judgement]:
    findings = [in_own_file(target, pin, checkout.file(target.path)) for target, pin in cited]
    old = {
        position: (target.path, pin)
        for position, (target, pin) in enumerate(cited)
        if _needs_renewing(pin, checkout.file(target.path), findings[position])
    }
    pins = renewed(checkout.root, old)
    for position, pin in pins.items():
        target = cited[position][0]
        findings[position] = in_own_file(target, pin, checkout.file(target.path))
    lost = [position for position, found in enumerate(findings) if found is None]
    wanted = [(cited[at][0].path, pins.get(at, cited[at][1])) for at in lost]
    candidates = checkout.candidates(wanted, checkout.paths) if lost else []
    for position, (path, pin), (same, similar) in zip(lost, wanted, candidates, strict=True):
        findings[position] = _elsewhere(checkout, path, pin, same, similar)
    return list(filter(None, findings))


def _needs_renewing(pin: Pin, file: SourceFile | None, found: Judgement | None) -> bool:
    """Whether only git can vouch for an old pin. The text of a symbol omits directives above it."""
    if pin.strict or (file and file.blob.startswith(pin.blob)):
        return False
    return found is None or pin.kind == SYMBOL


def in_own_file(target: Target, pin: Pin, file: SourceFile | None) -> Judgement | None:
    """Fresh or moved if the pinned code is still in the cited file, or else None."""
    place = matching.in_cited_file(pin, file) if file else None
    if place is None:
        return None
    if target.lines:
        is_as_cited = target.lines == (place.first, place.last)
    else:
        is_as_cited = pin.kind == FILE or place.symbol == pin.symbol
    return Judgement("fresh" if is_as_cited else "moved", place)


def _elsewhere(
    checkout: Checkout, path: str, pin: Pin, same: list[str], similar: list[str]
) -> Judgement:
    def files(paths: list[str]) -> list[SourceFile]:
        return list(filter(None, map(checkout.file, paths)))

    file = checkout.file(path)
    may_have_left = same and matching.may_have_left(pin, file)
    if may_have_left and (place := matching.in_other_files(pin, files(same))):
        return Judgement("moved", place)
    place = guessing.in_cited_file(pin, file) if file else None
    if place is None and not (file and file.lexed(pin.language).named(pin.symbol)):
        place = guessing.in_other_files(pin, path, files(similar[:_MOST_GUESSED]))
    return Judgement("changed" if place else "gone", place)
