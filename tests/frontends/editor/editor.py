"""An editor that talks JSON to a server in this process, and keeps buffers of its own.

In a test's files, `$0` is the cursor. Answers come back with `«»` around what they span.
"""

import json
import re
import textwrap
import time
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlparse

from gitmem_lsp.main import make_server
from support import write

from gitmem import Store

CAPABLE = {
    "window": {"showDocument": {"support": True}, "workDoneProgress": True},
    "workspace": {
        "applyEdit": True,
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]},
        "fileOperations": {"willRename": True, "didDelete": True},
    },
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"tagSupport": {"valueSet": [1, 2]}, "versionSupport": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
    },
}


class Refused(Exception):
    pass


def sections(text):
    _, *parts = re.split(r"(?m)^=== (.+)\n", textwrap.dedent(text))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def lines_of(text):
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", text)


def position(text, offset, codec="utf-16-le"):
    *above, line = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(above), "character": len(line.encode(codec)) // len("a".encode(codec))}


def offset(text, position):
    lines = lines_of(text)
    head = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]]
    return len("".join(lines[: position["line"]])) + len(head.decode("utf-16-le"))


def edited(text, edits):
    spans = [(offset(text, e["range"]["start"]), offset(text, e["range"]["end"]), e) for e in edits]
    for start, end, edit in sorted(spans, key=lambda span: span[:2], reverse=True):
        text = text[:start] + edit["newText"] + text[end:]
    return text


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return answer


def make_store(folder, files):
    """Gives the store and, if a file has a cursor, that file's path and text."""
    files = sections(files) if isinstance(files, str) else files
    write(folder, {path: text.replace("$0", "") for path, text in files.items()})
    return Store.init(folder), {path: text for path, text in files.items() if "$0" in text}


class Editor:
    def __init__(self, root, folders=None, capabilities=CAPABLE, **settings):
        self.root = Path(root)
        self.buffers, self.received, self.numbers = {}, [], count(1)
        self.server = make_server(None)
        self.server.protocol.set_writer(self, include_headers=False)
        folders = [{"uri": one.as_uri(), "name": one.name} for one in folders or [self.root]]
        start = {"capabilities": capabilities, "workspaceFolders": folders}
        self.offers = self.ask("initialize", initializationOptions=settings, **start)[
            "capabilities"
        ]
        self.tell("initialized")

    def write(self, data):
        self.received.append(json.loads(data))

    def tell(self, method, **params):
        self._send({"method": method, "params": params})

    def ask(self, method, **params):
        number = next(self.numbers)
        self._send({"id": number, "method": method, "params": params})
        (answer,) = [one for one in self.received if one.get("id") == number]
        if "error" in answer:
            raise Refused(answer["error"]["message"])
        return answer["result"]

    def _send(self, message):
        protocol, body = self.server.protocol, json.dumps({"jsonrpc": "2.0", **message})
        protocol.handle_message(json.loads(body, object_hook=protocol.structure_message))

    def told(self, method):
        return [one["params"] for one in list(self.received) if one.get("method") == method]

    @property
    def messages(self):
        return [one["message"] for one in self.told("window/showMessage")]

    def uri(self, path):
        return (self.root / path).as_uri()

    def path(self, uri):
        file = Path(unquote(urlparse(uri).path))
        return str(file.relative_to(self.root) if file.is_relative_to(self.root) else file)

    def text(self, path):
        if path in self.buffers:
            return self.buffers[path]
        return (self.root / path).read_bytes().decode("utf-8-sig")

    def open(self, path, text=None):
        """Or types a new text into an open buffer. `$1` ends a selection."""
        text = self.text(path) if text is None else text
        plain, start = re.sub(r"\$[01]", "", text), max(text.find("$0"), 0)
        end = text.find("$1") - 2 if "$1" in text else start
        self.current, self.cursor, self.end = path, position(plain, start), position(plain, end)
        self.version = next(self.numbers)
        document = {"uri": self.uri(path), "version": self.version}
        if path in self.buffers:
            change = [{"text": plain}]
            self.tell("textDocument/didChange", textDocument=document, contentChanges=change)
        else:
            item = {**document, "languageId": "any", "text": plain}
            self.tell("textDocument/didOpen", textDocument=item)
        self.buffers[path] = plain
        return self

    def at(self, text):
        """Puts the cursor just inside the first place where the current buffer has this text."""
        whole = self.text(self.current)
        self.cursor = self.end = position(whole, whole.index(text) + 1)
        return self

    def save(self, *paths):
        for path in paths or list(self.buffers):
            write(self.root, {path: self.buffers[path]})
            self.tell("textDocument/didSave", textDocument={"uri": self.uri(path)})

    def close(self, path):
        del self.buffers[path]
        self.tell("textDocument/didClose", textDocument={"uri": self.uri(path)})

    def here(self, feature, **params):
        document = {"uri": self.uri(self.current)}
        place = {"position": self.cursor, "range": {"start": self.cursor, "end": self.end}}
        return self.ask(f"textDocument/{feature}", textDocument=document, **(place | params))

    def marked(self, range, path=None):
        """The lines of a range, with `«»` around it."""
        text = self.text(path or self.current)
        start, end = offset(text, range["start"]), offset(text, range["end"])
        lines = lines_of(f"{text[:start]}«{text[start:end]}»{text[end:]}")
        return "".join(lines[range["start"]["line"] : range["end"]["line"] + 1]).strip()

    def places(self, locations):
        paths = [self.path(one["uri"]) for one in locations or []]
        pairs = zip(paths, locations or [], strict=True)
        return [f"{path}: {self.marked(one['range'], path)}" for path, one in pairs]

    def hover(self):
        answer = self.here("hover")
        return answer and answer["contents"]["value"]

    def definition(self):
        return self.places(self.here("definition"))

    def references(self):
        return self.places(self.here("references", context={"includeDeclaration": False}))

    def complete(self, label):
        """The cursor's line after that item is chosen."""
        (item,) = [one for one in self.here("completion")["items"] if one["label"] == label]
        text = edited(self.text(self.current), [item["textEdit"]])
        return lines_of(text)[self.cursor["line"]].rstrip("\r\n")

    def labels(self):
        return [item["label"] for item in self.here("completion")["items"]]

    def published(self, path):
        ours = [
            one
            for one in self.told("textDocument/publishDiagnostics")
            if one["uri"] == self.uri(path)
        ]
        return ours[-1] if ours else {}

    def diagnostics(self):
        until(lambda: self.published(self.current).get("version") == self.version)
        return self.published(self.current)["diagnostics"]

    def findings(self):
        return [(one["code"], self.marked(one["range"])) for one in self.diagnostics()]

    def actions(self):
        return {one["title"]: one for one in self.here("codeAction", context={"diagnostics": []})}

    def act(self, title, **more):
        action = self.actions()[title]
        return (
            self.apply(action["edit"]) if "edit" in action else self.run(action["command"], **more)
        )

    def run(self, command, **more):
        arguments = [command["arguments"][0] | more]
        before = len(self.told("workspace/applyEdit"))
        result = self.ask(
            "workspace/executeCommand", command=command["command"], arguments=arguments
        )
        for request in self.told("workspace/applyEdit")[before:]:
            self.apply(request["edit"])
        return result

    def command(self, name, /, **arguments):
        return self.run({"command": f"gitmem.{name}", "arguments": [arguments]})

    @property
    def shown(self):
        return self.path(self.told("window/showDocument")[-1]["uri"])

    def rename(self, name):
        self.apply(self.here("rename", newName=name))

    def apply(self, edit):
        for step in edit["documentChanges"]:
            if step.get("kind") == "rename":
                self.move(self.path(step["oldUri"]), self.path(step["newUri"]))
            else:
                path = self.path(step["textDocument"]["uri"])
                self.open(path, edited(self.text(path), step["edits"]))

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)
        if old in self.buffers:
            text = self.buffers[old]
            self.close(old)
            self.open(new, text)

    def quit(self):
        self.server.timers.close()
        self.server.stores.close()
