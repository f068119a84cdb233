"""The system's own Firefox, driven by WebDriver BiDi. Playwright needs a build of its own."""

import json
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

ENTER, ESCAPE = "\ue007", "\ue00c"
PREFERENCES = {
    # With no proxy and no names, only the test's server is in reach.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "ui.prefersReducedMotion": 1,
}
_PATIENCE_SECONDS = 120
_FIND = """[...document.querySelectorAll({})].find(one =>
    one.checkVisibility() && one.ariaDisabled !== "true" && one.textContent.includes({}))"""


@contextmanager
def firefox(program, profile):
    profile.mkdir()
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(to)});" for key, to in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = _wait("Firefox to listen", lambda: _address(profile))
            with connect(address, proxy=None, max_size=None, open_timeout=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


def _address(profile):
    file = profile / "WebDriverBiDiServer.json"
    text = file.exists() and file.read_text()
    return text and "ws://127.0.0.1:{ws_port}/session".format(**json.loads(text))


def _wait(what, answer):
    end = time.monotonic() + _PATIENCE_SECONDS
    while not (found := answer()):
        assert time.monotonic() < end, f"waited in vain for {what}"
        time.sleep(0.2)
    return found


class Tab:
    """Clicks and keys are real input. `errors` gathers what the page logs or throws."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(1), []
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]
        size = {"width": 1400, "height": 900}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(_PATIENCE_SECONDS))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="interactive")

    def evaluate(self, expression):
        target = {"context": self.context}
        found = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert found["type"] == "success", found
        return found["result"]

    def until(self, expression):
        _wait(expression, lambda: self.evaluate(f"Boolean({expression})")["value"])

    def see(self, selector, text=""):
        """Wait for an element that is visible, enabled and holds the text."""
        finding = _FIND.format(json.dumps(selector), json.dumps(text))
        scrolled = f"(one => (one?.scrollIntoView({{block: 'nearest'}}), one))({finding})"
        return _wait(f"{selector} {text}", lambda: self.evaluate(scrolled).get("sharedId"))

    def click(self, selector, text=""):
        origin = {"type": "element", "element": {"sharedId": self.see(selector, text)}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self._act(
            "pointer", [move, *({"type": f"pointer{to}", "button": 0} for to in ("Down", "Up"))]
        )

    def type(self, keys):
        self._act(
            "key", [{"type": f"key{to}", "value": key} for key in keys for to in ("Down", "Up")]
        )

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])
