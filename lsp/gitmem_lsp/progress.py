"""Shows how far the first reading of a large store has come."""

from itertools import count

from lsprotocol import types

from gitmem_lsp.connection import EditorConnection

_STEP_PERCENT = 5


class ProgressReport:
    def __init__(self, editor: EditorConnection) -> None:
        self._editor = editor
        self._numbers = count(1)
        self._running: dict[tuple[str, int], tuple[str, int]] = {}

    def __call__(self, task: str, done: int, total: int) -> None:
        if not self._editor.can("window.work_done_progress"):
            return
        bar, key, percent = self._editor.work_done_progress, (task, total), 100 * done // total
        if key not in self._running:
            self._running[key] = (token := f"gitmem-{next(self._numbers)}"), 0
            # Do not wait for the reply: the thread that reads replies may be waiting for this one.
            self._editor.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
            bar.begin(token, types.WorkDoneProgressBegin(task, percentage=0))
        token, shown = self._running[key]
        if done >= total:
            del self._running[key]
            bar.end(token, types.WorkDoneProgressEnd())
        elif percent >= shown + _STEP_PERCENT:
            self._running[key] = token, percent
            bar.report(token, types.WorkDoneProgressReport(percentage=percent))
