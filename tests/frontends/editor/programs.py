"""The real editors, each with the set-up that the docs give."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest
from support import PROGRAM, ROOT

IN_CI = "CI_TOOLS" in os.environ
NOTES = {
    "pool.md": "# The pool\n\nTwenty connections.\n\n## Limits\n",
    "a.md": "🐛 [[pool#Limits]]\n",
}


def program(name):
    if not shutil.which(name):
        (pytest.fail if IN_CI else pytest.skip)(f"{name} is not on PATH")
    return shutil.which(name)


def environment():
    return {**os.environ, "PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}


@contextmanager
def vscode(folder, scratch, settings=(), **page_options):
    """A page that shows VS Code, served by code-server, with the packaged extension."""
    from playwright.sync_api import sync_playwright

    data = scratch / "vscode"
    (data / "User").mkdir(parents=True)
    quiet = {
        "workbench.startupEditor": "none",
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "chat.disableAIFeatures": True,
        "extensions.autoCheckUpdates": False,
        "files.autoSave": "off",
        "git.enabled": False,
        "gitmem.path": str(PROGRAM),
    }
    (data / "User/settings.json").write_text(json.dumps(quiet | dict(settings)))
    command = [program("code-server"), "--user-data-dir", data, "--extensions-dir", data / "x"]
    install = [*command, "--install-extension", ROOT / "lsp/vscode/gitmem.vsix"]
    subprocess.run(install, check=True, capture_output=True)
    off = (f"--disable-{what}" for what in ("telemetry", "update-check", "workspace-trust"))
    serve = [*command, "--auth", "none", "--bind-addr", "127.0.0.1:0", *off]
    with (
        subprocess.Popen(
            serve, env=environment(), stdout=subprocess.PIPE, text=True, start_new_session=True
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            lines = (re.search(r"http://127\S+", line) for line in server.stdout)
            address = next(filter(None, lines))[0]
            browser = playwright.chromium.launch(executable_path=program("chromium"))
            page = browser.new_page(**page_options)
            page.set_default_timeout(60_000)
            page.route(lambda url: not url.startswith(address), lambda route: route.abort())
            page.goto(f"{address}?folder={folder}")
            page.wait_for_selector(".explorer-item")
            yield page
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def from_palette(page, typed, shown=None):
    page.keyboard.press("Control+p")
    page.locator(".quick-input-box input").fill(typed)
    page.locator(
        ".quick-input-list .monaco-list-row", has_text=shown or typed.lstrip(">")
    ).first.click()
