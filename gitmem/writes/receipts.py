"""Makes retries safe: a write that repeats an op id returns the first result.

A receipt in `local/` holds that result exactly, even if the write changed nothing. Without one, as
in another clone or after a crash, the result is rebuilt from the commit's trailers.
"""

import hashlib
import json
import os
from dataclasses import asdict

from gitmem.errors import Conflict
from gitmem.files import read_bytes, replace_file
from gitmem.index.cache import View
from gitmem.model.written import Written
from gitmem.vcs.layout import Layout


def digest(*request: object) -> str:
    text = json.dumps(request, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def earlier_result(view: View, op_id: str, payload: str) -> Written | None:
    earlier = _from_receipt(view.layout, op_id) or _from_history(view, op_id)
    if earlier and earlier[0] != payload:
        hint = "Nothing was saved. Use a new op id for each different write."
        message = f"op id '{op_id}' was used for another write: {earlier[1].summary}"
        raise Conflict(message, hint, code="op-id-reused")
    return earlier[1] if earlier else None


def save_receipt(layout: Layout, op_id: str, payload: str, result: Written) -> None:
    replace_file(_path(layout, op_id), json.dumps([payload, asdict(result)]).encode())


def _from_receipt(layout: Layout, op_id: str) -> tuple[str, Written] | None:
    try:
        payload, values = json.loads(read_bytes(_path(layout, op_id)) or b"")
    except ValueError:
        return None
    values.update({key: tuple(item) for key, item in values.items() if isinstance(item, list)})
    return payload, Written(**values)


def _from_history(view: View, op_id: str) -> tuple[str, Written] | None:
    event = view.history.event_of_op(op_id)
    if event is None:
        return None
    steps = view.history.steps_at(event.position)
    revision = next((step.after for step in steps if step.id == event.first_id), None)
    ids, store = view.history.ids_changed(event), view.layout.root
    result = Written(event.first_id, revision, event.commit, True, store, event.subject, ids)
    return event.payload, result


def _path(layout: Layout, op_id: str) -> str:
    return os.path.join(layout.local, "receipts", f"{digest(op_id)}.json")
