"""Answers prompts and tool events for the hooks of `client.py`, from inside an MCP server."""

import json
import os
import re
import socket
import socketserver
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from gitmem.files import names_in, remove_file
from gitmem.frontends.agent.hooks import client
from gitmem.frontends.agent.hooks.events import HookProcess
from gitmem.frontends.agent.hooks.running import HookOptions, answer_in_time, event_in
from gitmem.frontends.agent.hosts import FAILURE, HOSTS, PROMPT, TOOL

# These come often. The rest may start a process or change a file that is the hook's own.
_SERVED = (PROMPT, TOOL, FAILURE)
# The variables that the library reads for itself, so that a server must have the hook's values.
_MUST_AGREE = re.compile(
    r"HOME|TZ|XDG_(DATA|CONFIG|CACHE)_HOME|GITMEM_(STORE|CHECKING)|GIT_CONFIG_(GLOBAL|SYSTEM)"
)
_INSTALLATION = client.installation()


@contextmanager
def serving_hooks(project: str) -> Iterator[None]:
    """Listen for the hooks of work in this folder meanwhile, if the system allows it."""
    with ExitStack() as held:
        if hasattr(socket, "AF_UNIX"):
            with suppress(OSError):
                _listen(project, held)
        yield


def _listen(project: str, held: ExitStack) -> None:
    folder = client.sockets_folder()
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if not client.is_private(folder):
        return
    for name in names_in(folder):
        _remove_if_abandoned(os.path.join(folder, name))
    address = os.path.join(folder, f"{client.socket_prefix(project)}{os.urandom(4).hex()}")
    server = socketserver.ThreadingUnixStreamServer(address, _Call)
    server.daemon_threads = True
    held.callback(remove_file, address)
    threading.Thread(target=server.serve_forever, args=[None], daemon=True).start()


def _remove_if_abandoned(address: str) -> None:
    """A server that was killed leaves its socket behind."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as caller:
        caller.setblocking(False)
        try:
            caller.connect(address)
        except ConnectionRefusedError:
            os.unlink(address)


class _Call(socketserver.StreamRequestHandler):
    timeout = client.PATIENCE_SECONDS

    def handle(self) -> None:
        # After any failure the hook answers alone, and reports what it meets itself.
        with suppress(Exception):
            self.wfile.write(client.READY)
            output = _answer(json.loads(self.rfile.readline()), self.rfile.read())
            if output is not None:
                self.wfile.write((output and output + "\n").encode() + client.ANSWERED)


def _answer(hook: list[Any], data: bytes) -> str | None:
    """What the hook would print, or None if only the hook itself can tell."""
    installation, arguments, *facts = hook
    process, options = HookProcess(*facts), _options(arguments)
    is_alike = _shared(process.environment) == _shared(os.environ)
    if options is None or installation != _INSTALLATION or not is_alike:
        return None
    event = event_in(data, options.host, process)
    return answer_in_time(event, options) if event and event.moment in _SERVED else None


def _options(arguments: list[str]) -> HookOptions | None:
    """The options of a command line as `connect` writes it. Any other is left to the hook."""
    match [word for word in arguments if word != "--remind"]:
        case ["hook", host] if host in HOSTS:
            return HookOptions(host)
        case ["hook", host, "--personal"] if host in HOSTS:
            return HookOptions(host, personal=True)
        case ["hook", host, "--store", store] if host in HOSTS:
            return HookOptions(host, store)
    return None


def _shared(environment: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value for name, value in environment.items() if value and _MUST_AGREE.fullmatch(name)
    }
