"""Stores a glob that was given with its checkout's path from the root, as a citation is."""

import os

from gitmem.model.fields import as_list
from gitmem.model.header import Value
from gitmem.model.vocabulary import canonical_key
from gitmem.writes.draft import Draft


def from_the_root(draft: Draft, key: str, value: Value) -> Value:
    """A header key's value, in which only absolute globs under `applies_to` are changed."""
    items = as_list(value) if canonical_key(key) == "applies_to" else []
    absolute = [item for item in items if isinstance(item, str) and os.path.isabs(item)]
    if not absolute:
        return value
    from gitmem.citations.roots import Roots

    root = Roots(draft.view.layout).here
    inside = {glob: f"/{path}" for glob in absolute if (path := root and root.relative(glob))}
    return [inside.get(item, item) if isinstance(item, str) else item for item in items]
