"""A memory's text, now and in earlier commits."""

from typing import NamedTuple

from gitmem.errors import NotFound
from gitmem.files import read_bytes
from gitmem.index.cache import View
from gitmem.index.past import Moment, moment_named, texts_of
from gitmem.model.printable import for_shell
from gitmem.reads.names import find, find_id
from gitmem.vcs.log import read_tree


class Version(NamedTuple):
    path: str
    blob: str


def version_at(view: View, memory_id: str, commit: str | None) -> Version | None:
    """The memory's file in a commit, under whichever name it then had."""
    steps = view.history.steps(memory_id)
    paths = list(dict.fromkeys(step.path for step in steps))
    tree = read_tree(view.git, commit, paths) if commit and paths else {}
    versions = [Version(path, tree[path]) for path in paths if path in tree]
    # Another memory may have had one of these names at the time.
    ours = {(step.path, step.after) for step in steps}
    return next((one for one in versions if one in ours), None)


def required_version(view: View, memory_id: str, moment: Moment) -> Version:
    version = version_at(view, memory_id, moment.commit)
    if version is None:
        hint = f"`gitmem log {for_shell(memory_id)}` lists its versions."
        raise NotFound(f"{memory_id} did not exist at {moment.name}", hint)
    return version


def last_version(view: View, memory_id: str) -> Version | None:
    """The latest version that history has, even of a deleted memory."""
    for step in view.history.steps(memory_id):
        if blob := step.after or step.before:
            return Version(step.path, blob)
    return None


def text_of(view: View, version: Version) -> bytes:
    return texts_of(view, {version.path: version.blob})[version.path]


def text_at(view: View, memory_id: str, at: str) -> bytes:
    return text_of(view, required_version(view, memory_id, moment_named(view, at)))


def raw(view: View, name: str, at: str | None) -> bytes:
    if at is not None:
        return text_at(view, find_id(view, name), at)
    return read_bytes(view.layout.file(find(view, name).path)) or b""
