"""Turns labelled sessions into trials for the scorer: real stores, with prompts to put to them.

One team's sessions alone would teach it one size of store and one way of asking. So they are
also put to other projects' stores, to tiny stores and to stores full of unrelated notes.
"""

import json
import random
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gitmem.delivery.relevance.conversation import Conversation

ROOT = Path(__file__).parents[1]
_ASSENTS = ("ok do it", "yes", "go ahead", "yes please", "sounds good, go for it", "sure")
# A made-up question counts for little beside a real prompt, as each of them needs a memory.
_MADE_UP = 0.15
_TINY_SIZES = (1, 3, 8)
_NOTES = ("foam-docs", "madr-decisions", "cncf-glossary/en")

Files = dict[str, str]


class Case(NamedTuple):
    """A prompt, with the names of the memories that it needs and of those that are fine."""

    session: str
    text: str
    before: Conversation = Conversation()
    needed: Sequence[str] = ()
    fine: Sequence[str] = ()

    def unlabelled(self) -> "Case":
        return self._replace(needed=(), fine=())


class Trial(NamedTuple):
    """Cases for one store. Trials of one `name` are reported together."""

    name: str
    files: Files
    cases: list[Case]
    weight: float = 1.0
    """How much it counts in the fit. At 0 it is only a check."""

    def useful(self) -> dict[str, set[str]]:
        """For each session, the memories that are needed or fine anywhere in it."""
        useful: dict[str, set[str]] = {}
        for case in self.cases:
            useful.setdefault(case.session, set()).update(case.needed, case.fine)
        return useful


def cases_of(labelled: dict[str, Any]) -> list[Case]:
    cases: list[Case] = []
    for one in labelled["prompts"]:
        earlier = [case.text for case in cases if case.session == one["session"]]
        before = Conversation(one["before"], earlier)
        labels = one.get("needed", ()), one.get("fine", ())
        cases.append(Case(one["session"], one["text"], before, *labels))
    return cases


def files_of(labelled: dict[str, Any], *, foreign: bool = False) -> Files:
    """A set's memories. As `foreign`, less the preferences and procedures, which fit anywhere."""
    return {
        f"{one['type']}/{one['id']}.md": (
            f"---\ntype: {one['type']}\ntitle: {json.dumps(one['title'])}\n---\n\n{one['text']}\n"
        )
        for one in labelled["memories"]
        if not (foreign and one["type"] in ("preference", "procedure"))
    }


def real_trials(sets: dict[str, dict[str, Any]], weight: float) -> Iterator[Trial]:
    """Each set's prompts with its own memories, if it has any, and with those of each other set."""
    for name, asked in sets.items():
        cases = cases_of(asked)
        for other, stored in sets.items():
            if not (cases and stored["memories"]):
                continue
            if other == name:
                yield Trial(f"own: {name}", files_of(stored), cases, weight)
            else:
                noise = [case.unlabelled() for case in cases]
                yield Trial(
                    f"foreign: {name}, {other}", files_of(stored, foreign=True), noise, weight
                )


def derived_trials(own: Trial, notes: Path) -> Iterator[Trial]:
    """The same sessions with other stores, and the sample store's questions and small talk."""
    chance = random.Random(0)
    sample, unrelated = _files_in(ROOT / "sample-store"), _files_in(notes, *_NOTES)
    questions, generic = _sample_cases("prompts.toml")
    harder, harder_generic = _sample_cases("harder_prompts.toml")
    yield Trial("questions", sample, questions + harder, _MADE_UP)
    yield Trial("generic", sample, generic + harder_generic, 2)
    yield Trial("questions, among notes", sample | unrelated, questions + harder, _MADE_UP / 2)
    yield Trial("generic, among notes", sample | unrelated, generic + harder_generic, 2)
    yield Trial("sessions, among notes", own.files | unrelated, own.cases[::3], 0.1)
    late = [one._replace(before=chance.choice(own.cases).before) for one in questions + harder]
    yield Trial("questions, after other talk", sample, late, _MADE_UP)
    pasted = [one.text for one in own.cases if len(one.text) > 1000]
    buried = [_within_text(one, chance.choice(pasted)) for one in questions + harder]
    yield Trial("questions, in pasted text", sample, buried, _MADE_UP / 2)
    beside = [
        _beside_text(one, pasted[at % len(pasted)], at) for at, one in enumerate(questions + harder)
    ]
    yield Trial("questions, beside pasted text", sample, beside, 0)
    yield Trial("assents", sample, [_assent(one, chance) for one in questions + harder], _MADE_UP)
    yield Trial("generic, assents", sample, [_assent(one, chance) for one in generic], 0.5)
    for size in _TINY_SIZES:
        for files in _split(sample, size, chance):
            yield Trial(
                "questions, tiny stores", files, _about(files, questions + harder), _MADE_UP / 3
            )
            yield Trial(
                "generic, tiny stores", files, chance.sample(generic + harder_generic, 20), 0.3
            )
    for files in _split(own.files, max(_TINY_SIZES), chance):
        some = _about(files, own.cases) + chance.sample(own.cases, 25)
        yield Trial("sessions, tiny stores", files, [_within(files, one) for one in some], 0.15)


def write_files(folder: Path, files: Files) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def _files_in(top: Path, *folders: str) -> Files:
    paths = sorted(path for one in folders or ["."] for path in (top / one).rglob("*.md"))
    return {path.relative_to(top).as_posix(): path.read_text("utf-8") for path in paths}


def _sample_cases(name: str) -> tuple[list[Case], list[Case]]:
    prompts = tomllib.loads((ROOT / "tests/delivery" / name).read_text("utf-8"))
    questions = [
        Case(one["prompt"], one["prompt"], needed=one["ids"][:1], fine=one["ids"])
        for one in prompts["on_topic"]
    ]
    return questions, [Case(text, text) for text in prompts["generic"]]


def _assent(case: Case, chance: random.Random) -> Case:
    """The agent raises the case's subject, and the person only agrees."""
    reply = f"That is done. One thing is left: {case.text}\n\nShall I look into it?"
    return case._replace(text=chance.choice(_ASSENTS), before=Conversation(reply, ["carry on"]))


def _within_text(case: Case, pasted: str) -> Case:
    return case._replace(text=f"{pasted[:750]}\n{case.text}\n{pasted[750:1500]}")


def _beside_text(case: Case, pasted: str, place: int) -> Case:
    parts = [case.text, pasted[:1500]]
    return case._replace(text="\n\n".join(parts if place % 2 else reversed(parts)))


def _split(files: Files, size: int, chance: random.Random) -> Iterator[Files]:
    names = chance.sample(sorted(files), len(files))
    for start in range(0, len(names), size):
        yield {name: files[name] for name in names[start : start + size]}


def _about(files: Files, cases: list[Case]) -> list[Case]:
    return [case for case in cases if _within(files, case).needed]


def _within(files: Files, case: Case) -> Case:
    names = {Path(name).stem for name in files}
    return case._replace(needed=[one for one in case.needed if one in names])
