"""Finds the memory that a caller means by a name."""

import os
import unicodedata
from collections.abc import Sequence

from gitmem.errors import AmbiguousName, NotFound
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.ids import is_memory_name, last_segment, name_key
from gitmem.model.indexed import NotAMemory, is_indexed_id
from gitmem.model.links import Rule, resolve_name
from gitmem.model.printable import for_shell, printable

_CLOSE_ENOUGH = 0.7


def find(view: View, name: str, *, writing: bool = False) -> Row:
    """The existing memory with this name. For `writing`, an alias or a title is not enough."""
    memory_id = find_id(view, name, writing=writing, prefer_deleted=writing)
    row = view.catalogue.get(memory_id)
    if row is None:
        hint = f"`gitmem restore {for_shell(memory_id)}` brings it back."
        raise NotFound(f"{memory_id} was deleted", hint, code="deleted")
    return row


def find_id(view: View, name: str, *, writing: bool = False, prefer_deleted: bool = True) -> str:
    """The id of a memory that exists, or of one that was deleted."""
    if _is_utf8(name) and view.catalogue.get(name):
        return name  # Whatever else it may look like, an id that `list` gave means that memory.
    name = _plain_name(view, name)
    if writing and name.endswith("/"):
        raise NotFound(f"'{name}' is a folder, not a memory", "`gitmem list` shows the ids.")
    key = name_key(name).strip("/")
    ever = view.history.ids_ever(last_segment(key))
    earlier = [id_ for id_ in ever if not view.catalogue.get(id_)]
    exactly = [view.history.latest_name(id_) for id_ in earlier if name_key(id_) == key]
    ending = [view.history.latest_name(id_) for id_ in earlier if name_key(id_).endswith(f"/{key}")]
    preferred = [id_ for id_ in exactly if prefer_deleted or view.catalogue.get(id_)]
    candidates = (  # The first of these that is not empty decides.
        [] if ids_now(view, key) else preferred,
        resolve_name(name, view.catalogue.names, by_label=not writing),
        exactly,
        ending,
    )
    found = sorted(set(next(filter(None, candidates), ())))
    if len(found) > 1:
        raise AmbiguousName(name, found)
    if not found:
        raise NotAMemory(name) if is_indexed_id(name) else _unknown(view, name)
    return found[0]


def _plain_name(view: View, name: str) -> str:
    """Strip `[[ ]]` from a name, or make a path to one of the store's files relative to it."""
    name = unicodedata.normalize("NFC", printable(name)).strip()
    if name.startswith("[[") and name.endswith("]]"):
        return name[2:-2]
    if is_memory_name(name) and not ids_now(view, name_key(name)) and os.path.isfile(name):
        file, root = os.path.realpath(name), view.layout.root + os.sep
        if file.startswith(root):
            return file.removeprefix(root).replace(os.sep, "/")
    return name


def ids_now(view: View, key: str) -> list[str]:
    """The ids of existing memories that have this name key."""
    return [id_ for rule, id_ in view.catalogue.names(key) if rule == Rule.ID]


def _is_utf8(name: str) -> bool:
    return name.encode(errors="replace").decode() == name


def _unknown(view: View, name: str) -> NotFound:
    message = f"no memory is named '{name}'"
    if labelled := resolve_name(name, view.catalogue.names):
        hint = f"A write needs the id, not a title or alias. {_did_you_mean(labelled)}"
        return NotFound(message, hint)
    ids = view.catalogue.ids()
    if close := close_ids(name, ids):
        return NotFound(message, _did_you_mean(close))
    if not ids:
        return NotFound(message, f"The store {view.layout.root} is empty.")
    return NotFound(message, "`gitmem search WORDS` finds a memory by what it says.")


def close_ids(name: str, ids: Sequence[str]) -> list[str]:
    from difflib import get_close_matches

    wanted = name_key(last_segment(name))
    by_leaf: dict[str, list[str]] = {}
    for memory_id in ids:
        by_leaf.setdefault(name_key(last_segment(memory_id)), []).append(memory_id)
    leaves = get_close_matches(wanted, by_leaf, 3, _CLOSE_ENOUGH)
    leaves += [leaf for leaf in by_leaf if len(wanted) > 2 and wanted in leaf]
    return [memory_id for leaf in dict.fromkeys(leaves) for memory_id in by_leaf[leaf]][:3]


def _did_you_mean(ids: Sequence[str]) -> str:
    return f"Did you mean {' or '.join(ids[:3])}?"
