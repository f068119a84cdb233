"""Clients of `gitmem serve`, `mcp` and `lsp` as real processes, all asked in the same way."""

import json
import os
import subprocess
import threading
from contextlib import contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from frontends.editor.editor import Editor, Refused, until
from frontends.editor.test_protocol import framed
from frontends.web.test_serve import serving
from mcp import Client, StdioServerParameters
from support import PROGRAM

PATIENCE_SECONDS = 300


@contextmanager
def http(store):
    """Gives `ask(method, route, **body)`."""
    with serving(store, "--json") as server:
        address, _, token = json.loads(server.stdout.readline())["url"].partition("/?token=")
        settings = {"headers": {"Authorization": f"Bearer {token}"}, "timeout": PATIENCE_SECONDS}
        with httpx2.Client(base_url=f"{address}/api", trust_env=False, **settings) as api:

            def ask(method, route, **body):
                answer = api.request(method, route, json=body or None)
                assert answer.status_code < 500, answer.text
                if answer.is_error:
                    raise Refused(answer.json()["error"]["message"])
                return answer.json()

            yield ask
        server.terminate()
        assert "Traceback" not in server.communicate()[1]


@contextmanager
def mcp(store):
    """Gives `call(tool, **arguments)`."""
    arguments = ["--store", str(store.path), "mcp"]
    server = StdioServerParameters(command=str(PROGRAM), args=arguments, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode="legacy")) as client,
    ):

        def call(tool, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            if result.is_error:
                raise Refused(result.content[0].text)
            return result.content[0].text

        yield call


@contextmanager
def lsp(store):
    """Gives an `Editor`."""
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([PROGRAM, "lsp"], cwd=store.path, **pipes) as server:
        try:
            yield PipedEditor(store.path, server)
            server.stdin.close()
            assert server.wait(PATIENCE_SECONDS) == 0
        finally:
            server.kill()


class PipedEditor(Editor):
    def __init__(self, root, process):
        self.process = process
        self.listener = threading.Thread(target=self._listen, daemon=True)
        super().__init__(root)

    def _send(self, message):
        if self.listener.ident is None:
            self.listener.start()
        self.process.stdin.write(framed(message))
        self.process.stdin.flush()
        if "id" in message:
            until(lambda: self._has_answered(message["id"]), PATIENCE_SECONDS)

    def _has_answered(self, number):
        assert self.process.poll() is None, "the language server has died"
        return any(one.get("id") == number for one in self.received)

    def _listen(self):
        length = 0
        for line in self.process.stdout:
            if line.startswith(b"Content-Length:"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                self.write(self.process.stdout.read(length))
