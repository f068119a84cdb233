"""Takes the pictures of the web page in docs/images. It needs `chromium` on PATH."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from web_story import tell

IMAGES = Path(__file__).parents[1] / "images"
GIT_CONFIG = "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n"
DECISION = "decision/retries-reuse-idempotency-key"
# Each picture: its address, its colours, and what shows that it is complete.
PICTURES = {
    "graph": ("/graph?", "dark", ".legend li"),
    "memories": (f"/memories?q=charged+twice&id={DECISION}&", "light", ".code"),
    "review": ("/review?", "light", ".diff"),
    "sessions": ("/sessions?", "dark", ".step"),
}


def take_pictures(serving):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (path, colours, mark) in PICTURES.items():
            size = {"width": 1360, "height": 820}
            page = browser.new_page(viewport=size, color_scheme=colours, reduced_motion="reduce")
            page.goto(serving["url"].replace("/?", path))
            page.locator(mark).first.wait_for()
            page.wait_for_timeout(2000)
            page.screenshot(path=IMAGES / f"web-{name}.png")
            page.close()


with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(HOME=scratch, XDG_DATA_HOME=scratch, XDG_CONFIG_HOME=scratch)
    Path(scratch, ".gitconfig").write_text(GIT_CONFIG)
    command = [sys.executable, "-m", "gitmem", "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=tell(scratch).path, stdout=subprocess.PIPE) as server:
        try:
            take_pictures(json.loads(server.stdout.readline()))
        finally:
            server.terminate()
