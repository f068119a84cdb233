"""Reads commits and trees, as far as they concern one store."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import NamedTuple

from gitmem.model.ids import id_of, is_memory_path
from gitmem.vcs.layout import SETTINGS_FILE
from gitmem.vcs.message import Message, read
from gitmem.vcs.program import Git, decode, fields

_FORMAT = "--format=%m%H%x00%at%x00%an%x00%ae%x00%B"


class Change(NamedTuple):
    """One file in one commit. `before` and `after` are blob ids."""

    path: str
    before: str | None
    after: str | None
    former_path: str | None = None

    @property
    def action(self) -> str:
        if self.former_path:
            return "mv"
        return "add" if self.before is None else "rm" if self.after is None else "edit"


class Commit(NamedTuple):
    id: str | None
    time: int
    author: str
    email: str
    message: Message
    changes: list[Change]
    left_behind: bool = False
    """Whether the branch no longer has this commit, as after a reset."""


def belongs_to_store(path: str) -> bool:
    return path == SETTINGS_FILE or is_memory_path(path)


def read_commits(git: Git, prefix: str, old: str | None, new: str) -> Iterator[Commit]:
    """Oldest first, the commits that only one of `old` and `new` has."""
    renames = "-M100%" if git.is_partial else "-M80%"
    output = git.run(
        *("log", "-z", "--raw", "-c", "--root", "--no-abbrev", "--no-relative", "--reverse"),
        *("--date-order", "--left-right", "--no-show-signature", "--no-color", "--encoding=UTF-8"),
        *(_FORMAT, renames, f"{old}...{new}" if old else new),
        *(("--full-history", "--", ".") if prefix else ("--",)),
    )
    tokens = fields(output)[::-1]
    while tokens:
        marked_id, time, author, email, text = (tokens.pop() for _ in range(5))
        message = read(text)
        changes = []
        while tokens and tokens[-1].lstrip("\n")[:1] in (":", ""):
            changes += _pop_changes(tokens, prefix, guess_moves=message.action in ("", "commit"))
        changes = with_recorded_moves(_without_false_moves(git, changes), message)
        if changes:
            commit_id, left_behind = marked_id[1:], marked_id[0] == "<"
            yield Commit(commit_id, int(time), author, email, message, changes, left_behind)


def catch_up_route(git: Git, old: str, new: str) -> list[str] | None:
    """The commits to move through, in order, to bring a history read at `old` up to `new`.

    None means that it must be read again from the start. A merge interleaves its commits with those
    already read, so the route then goes back to a commit that no branch has bypassed. Only from
    there is the order the same as in a history that is read afresh.
    """
    fork: str | None = old
    while fork:
        listed = git.ask("rev-list", "--boundary", "--parents", f"{fork}..{new}", "--")
        if listed is None:
            return None
        lines = [line.split() for line in listed.splitlines()]
        incoming = [line for line in lines if not line[0].startswith("-")]
        boundary = [line[0][1:] for line in lines if line[0].startswith("-")]
        if any(len(line) == 1 for line in incoming):
            return None
        if len(boundary) <= 1:
            # After a reset, the commits that stay may have been read between some that do not.
            fork = boundary[0] if boundary else new
            left = git.ask("rev-list", "--boundary", f"{fork}..{old}", "--") if fork != old else ""
            boundary = [fork, *re.findall(r"(?m)^-(\w+)", left or "")]
            if set(boundary) == {fork}:
                return list(dict.fromkeys([fork, new] if fork != old else [new]))
        fork = git.ask("merge-base", "--octopus", *boundary)
    return None


def read_tree(git: Git, commit: str, paths: Sequence[str] = ()) -> dict[str, str]:
    """The blob of each of the store's files in a commit, or of some of them."""
    blobs = {}
    for line in fields(git.run("--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", *paths)):
        details, _, path = line.partition("\t")
        mode, _, blob = details.split()
        if _blob(mode, blob) and belongs_to_store(path):
            blobs[path] = blob
    return blobs


def tree_changes(git: Git, prefix: str, old: str, new: str) -> dict[str, str | None]:
    """The new blob of each of the store's files that differs between two commits."""
    tokens = fields(git.run("diff-tree", "-r", "-z", "--no-renames", old, new, "--", "."))[::-1]
    blobs: dict[str, str | None] = {}
    while tokens:
        blobs |= {one.path: one.after for one in _pop_changes(tokens, prefix, guess_moves=False)}
    return blobs


def with_recorded_moves(changes: list[Change], message: Message) -> list[Change]:
    """Turn a delete and an add into one move, where the commit's trailers record that move."""
    if not message.former_ids:
        return changes
    deleted = {id_of(change.path): change for change in changes if change.after is None}
    joined = []
    for change in changes:
        former = deleted.pop(message.former_ids.get(id_of(change.path), ""), None)
        if former:
            joined.append(change._replace(before=former.before, former_path=former.path))
        elif change.after is not None:
            joined.append(change)
    return [*joined, *deleted.values()]


def _without_false_moves(git: Git, changes: list[Change]) -> list[Change]:
    """Turn a rename that git guessed back into a delete and an add, if the bodies share few words.

    In short files, similar headers are enough to mislead git.
    """
    guesses = [one for one in changes if one.former_path and one.before != one.after]
    if not guesses:
        return changes
    words = body_words(git, [str(blob) for one in guesses for blob in (one.before, one.after)])
    split = {}
    for one in guesses:
        old, new = words[str(one.before)], words[str(one.after)]
        if 2 * len(old & new) < min(len(old), len(new)):
            gone = Change(str(one.former_path), one.before, None)
            split[one] = [gone, Change(one.path, None, one.after)]
    return [part for one in changes for part in split.get(one, [one])]


def body_words(git: Git, blobs: Sequence[str]) -> dict[str, set[str]]:
    """The words below the header of each of these memories."""
    return dict(zip(blobs, map(_body_words, _read_blobs(git, blobs)), strict=True))


def _read_blobs(git: Git, blobs: Sequence[str]) -> Iterator[bytes]:
    output = BytesIO(git.run("cat-file", "--batch", stdin="\n".join(blobs).encode()))
    while heading := output.readline():
        yield output.read(int(heading.split()[2]) + 1)


def _body_words(data: bytes) -> set[str]:
    from gitmem.model.document import Document

    # Pairs of characters stand for words in scripts that have no spaces.
    return set(re.findall(r"[a-z0-9]+|\w\w?", Document(decode(data)).body.lower()))


def _pop_changes(tokens: list[str], prefix: str, guess_moves: bool) -> list[Change]:
    """Pop and parse one record of `--raw` output. A merge is compared with its first parent."""
    record = tokens.pop().lstrip("\n")
    if not record:
        return []
    sides = len(record) - len(record.lstrip(":")) + 1
    *columns, status = record.lstrip(":").split()
    before = _blob(columns[0], columns[sides])
    after = _blob(columns[sides - 1], columns[-1])
    path = tokens.pop().removeprefix(prefix)
    changes = [Change(path, before, after)]
    if status[0] == "R" and sides == 2:
        new_path = tokens.pop().removeprefix(prefix)
        changes = [Change(path, before, None), Change(new_path, None, after)]
        if guess_moves and is_memory_path(path) and is_memory_path(new_path):
            changes = [Change(new_path, before, after, path)]
    return [one for one in changes if belongs_to_store(one.path) and (one.before or one.after)]


def _blob(mode: str, object_id: str) -> str | None:
    """The blob of a regular file, or None for a link, a submodule or an absent file."""
    return object_id if mode.startswith("100") else None
