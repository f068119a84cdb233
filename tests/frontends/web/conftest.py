"""A real server on a thread, a client with its token, and real Chromium."""

import os
import runpy
import shutil
import threading
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import httpx2
import pytest
from support import ROOT

from gitmem import Store
from gitmem.frontends.web.server import listening

AXE = ROOT / "web" / "node_modules" / "axe-core" / "axe.min.js"
# Read before the tests' environment is cleaned.
lacking = pytest.fail if os.environ.get("CI_TOOLS") else pytest.skip


@contextmanager
def running(store, read_only=False, alone=False):
    with listening(store, 0, read_only=read_only, alone=alone) as server:
        thread = threading.Thread(target=server.serve_until_stopped)
        thread.start()
        serving = server.serving
        headers = {"Authorization": f"Bearer {serving.token}"}
        address = f"http://127.0.0.1:{serving.port}"
        try:
            with httpx2.Client(
                base_url=address, headers=headers, timeout=60, trust_env=False
            ) as api:
                api.serving = serving
                yield api
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    """Starts a server on a store, and gives a client of it."""
    with ExitStack() as servers:
        yield lambda store, **how: servers.enter_context(running(store, **how))


@pytest.fixture
def api(serve, store):
    return serve(store)


@pytest.fixture(scope="session")
def told(tmp_path_factory):
    tell = runpy.run_path(ROOT / "docs" / "scripts" / "web_story.py")["tell"]
    return tell(tmp_path_factory.mktemp("story")).path


@pytest.fixture
def story(told, tmp_path, monkeypatch):
    """The sample store, with sessions, runs, a conflict and a stale citation."""
    monkeypatch.chdir(shutil.copytree(told, tmp_path / told.name, symlinks=True))
    return Store.open()


# Not for the whole session: Playwright holds this thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    program = shutil.which("chromium") or lacking("chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, serve):
    """Opens a page. A console error, or a request to another server, fails the test."""
    contexts, complaints = [], []

    def open_page(api, path="/", *, tolerating=(), **settings):
        settings = {
            "reduced_motion": "reduce",
            "viewport": {"width": 1400, "height": 900},
        } | settings
        contexts.append(browser.new_context(**settings))
        page = contexts[-1].new_page()
        own = str(api.base_url).rstrip("/")

        def hear(message):
            if message.type == "error" and not any(words in message.text for words in tolerating):
                complaints.append(f"{message.text} {message.location['url']}")

        page.on("console", hear)
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", lambda asked: own in asked.url or complaints.append(asked.url))
        page.goto(f"{own}{path}{'&' if urlsplit(path).query else '?'}token={api.serving.token}")
        return page

    yield open_page
    heard = list(complaints)
    for context in contexts:
        context.close()
    assert heard == []


@pytest.fixture
def accessibility_faults():
    """What axe finds on a page, by WCAG 2.2 AA and its own best practice."""
    if not AXE.exists():
        lacking("axe-core is not installed: run `npm ci` in web/")

    def check(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text("utf-8"))
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [
            (one["id"], one["nodes"][0]["html"][:200], one["nodes"][0]["failureSummary"])
            for one in found
        ]

    return check
