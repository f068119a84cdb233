import pytest
from frontends.editor.editor import Editor, make_store


@pytest.fixture
def start():
    """Starts an editor, which is closed after the test."""
    started = []

    def start(*arguments, **keywords):
        started.append(Editor(*arguments, **keywords))
        return started[-1]

    yield start
    for editor in started:
        editor.quit()


@pytest.fixture
def editing(tmp_path, start):
    """An editor on a new store of these files, with the one that has the cursor open."""

    def editing(files, **keywords):
        store, with_cursor = make_store(tmp_path / "store", files)
        editor = start(store.path, **keywords)
        editor.store = store
        for path, text in with_cursor.items():
            editor.open(path, text)
        return editor

    return editing
