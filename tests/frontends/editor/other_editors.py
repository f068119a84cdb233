"""Helix, Emacs and VS Code, which CI does not install. Run this file by name.

It needs `hx` and `tmux`; `emacs`; and `code-server`, `chromium` and the packaged extension.
"""

import shutil
import subprocess
from pathlib import Path

import pytest
from frontends.editor.editor import make_store, until
from frontends.editor.programs import NOTES, environment, from_palette, program, vscode
from support import ROOT


@pytest.fixture
def store(tmp_path):
    return make_store(tmp_path / "notes", NOTES)[0]


def test_helix(store, tmp_path, home):
    (home / ".config/helix").mkdir(parents=True)
    shutil.copy(ROOT / "lsp/helix/languages.toml", home / ".config/helix")
    (store.path / "app.py").write_text("# [[pool]]\n")

    def tmux(*arguments):
        command = [program("tmux"), "-u", "-S", tmp_path / "tmux", *arguments]
        return subprocess.check_output(command, cwd=store.path, env=environment(), text=True)

    def press(*keys, then):
        tmux("send-keys", *keys)
        until(lambda: then in tmux("capture-pane", "-p"), 30)

    tmux("new-session", "-d", "-x", "120", "-y", "30", program("hx"), "a.md")
    try:
        press("", then="[[pool#Limits]]")
        press("o", "[[the p", then="names no memory")
        press("C-x", then="The pool")
        press("Tab", "Enter", then="[[pool]]")
        press("Escape", then="NOR")
        press("gg", "fo", " k", then="1 backlink")
        press("gd", then="Twenty connections.")
        press(":b", "p", "Enter", then="[[pool]]")
        press("gg", "fo", " r", then="rename-to:pool")
        press("C-u", "db/connections", "Enter", then="[[connections#Limits]]")
        press(":wa", "Enter", then="written")
        press(":o app.py", "Enter", then="# [[pool]]")
        until(lambda: not store.check().problems)
        press(":o db/connections.md", "Enter", then="Twenty")
        press(" a", then="Retire this memory")
        press("Down", "Down", "Enter", then="Done: Retire db/connections")
        press(":o app.py", "Enter", "fo", " k", then="db/connections · 1 backlink")
    finally:
        (tmp_path / "last.txt").write_text(tmux("capture-pane", "-p"))
        tmux("kill-server")
    assert store.show("a").body == "🐛 [[connections#Limits]]\n[[connections]]"


def test_emacs(store):
    script = Path(__file__).with_name("session.el")
    command = [program("emacs"), "-Q", "--batch", "-L", ROOT / "lsp/emacs", "-l", script]
    done = subprocess.run(
        command, cwd=store.path, env=environment(), capture_output=True, timeout=200
    )
    assert done.returncode == 0, done.stderr.decode()
    seen = done.stdout.decode().splitlines()
    assert seen == ["The pool", "pool.md:5", "[[pool]]", "retired", "connections.md"]
    assert store.show("a").body == "🐛 [[connections#Caps]]\n[[connections]]"


def test_vscode(store, tmp_path):
    with vscode(store.path, tmp_path) as page:
        keys, sees = page.keyboard, lambda text: page.get_by_text(text).first.wait_for()

        def answer(prompt, text):
            sees(prompt)
            page.locator(".quick-input-box input").fill(text)
            keys.press("Enter")

        try:
            from_palette(page, "a.md")
            sees("0 backlinks")
            from_palette(page, ":1:7", "line 1")
            from_palette(page, ">Show or Focus Hover")
            sees("scope global")
            keys.press("Escape")
            keys.press("Control+End")
            keys.type("[[the p", delay=100)
            page.locator(".suggest-widget .monaco-list-row", has_text="The pool").click()
            from_palette(page, ":1:7", "line 1")
            keys.press("F2")
            page.locator(".rename-box input").fill("db/connections")
            keys.press("Enter")
            until((store.path / "db/connections.md").exists, 60)
            from_palette(page, ">File: Save All Files")
            until(lambda: store.show("a").body == "🐛 [[connections#Limits]]\n[[connections]]", 60)
            from_palette(page, ":1:7", "line 1")
            keys.press("F12")
            page.get_by_role("button", name="1 backlink").click()
            page.wait_for_selector(".peekview-widget")
            keys.press("Escape")
            from_palette(page, ">gitmem: Add a Memory")
            answer("What should be remembered?", "Deploys freeze on Fridays")
            sees("0 backlinks")
            from_palette(page, ">gitmem: Search Memories")
            page.get_by_placeholder("Search memories").fill("twenty")
            page.locator(".quick-input-list .monaco-list-row", has_text="Twenty").click()
            sees("1 backlink")
            from_palette(page, ">Refactor...")
            sees("Retire this memory")
            keys.press("ArrowDown")
            keys.press("Enter")
            answer("Why is it no longer true?", "We use a proxy")
            sees("Done: Retire db/connections")
            from_palette(page, ">gitmem: Show History")
            page.locator(".view-line", has_text="History of db/connections").wait_for()
        finally:
            page.screenshot(path=tmp_path / "last.png")
    assert store.log("db/connections").results[0].reason == "We use a proxy"
