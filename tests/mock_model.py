"""A scripted model on loopback, which speaks Anthropic's, OpenAI's and Gemini's APIs.

    with MockModel() as model:
        model.script(Call("Bash", {"command": "make"}), "It builds.")
        ...
        assert "make: ***" in model.requests[1].text

Each request takes the next reply of the script: a text, a `Call`, a `Failure`, `HANG`, or a
function of the `Request` that gives one of those. After the script, each gets `otherwise`.
"""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

HANG = object()
"""No answer, until the mock is closed."""

_APIS = {
    "/messages": "anthropic",
    "/responses": "responses",
    "/chat/completions": "chat",
    ":generateContent": "gemini",
    ":streamGenerateContent": "gemini",
}
_numbers = itertools.count(1)


class Call(NamedTuple):
    """A tool call. Text as `arguments` is for Codex's free-form tools, such as `apply_patch`."""

    name: str
    arguments: dict | str
    namespace: str = ""
    """Where Codex groups an MCP server's tools: `mcp__SERVER`."""


class Failure(NamedTuple):
    status: int
    message: str = "The mock refuses."


class Request(NamedTuple):
    api: str
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        """Every string that reached the model, a line each."""
        return "\n".join(_strings(self.body))

    @property
    def tools(self):
        """The names of the tools that the model was offered."""
        inputs = [one for one in self.body.get("input", ()) if isinstance(one, dict)]
        return [name for holder in (self.body, *inputs) for name in _tool_names(holder)]


class MockModel(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, otherwise="Done."):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.otherwise = otherwise
        self.requests = []
        self.closed = threading.Event()
        self._replies = []

    def script(self, *replies):
        self._replies += replies

    def reply_to(self, request):
        self.requests.append(request)
        reply = self._replies.pop(0) if self._replies else self.otherwise
        return reply(request) if callable(reply) else reply

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        path = self.path.partition("?")[0]
        api = next((api for end, api in _APIS.items() if path.endswith(end)), None)
        if api is None:
            return self._fail(Failure(404))
        reply = self.server.reply_to(Request(api, path, dict(self.headers), body))
        if reply is HANG:
            return self.server.closed.wait()
        if isinstance(reply, Failure):
            return self._fail(reply)
        whole, events = _FORMATS[api](reply, f"mock{next(_numbers)}", body.get("model"))
        if not (body.get("stream") or ":stream" in path):
            return self._send(200, "application/json", json.dumps(whole))
        named = ((f"event: {one['type']}\n" if "type" in one else "", one) for one in events)
        stream = "".join(f"{name}data: {json.dumps(one)}\n\n" for name, one in named)
        return self._send(200, "text/event-stream", stream + "data: [DONE]\n\n" * (api == "chat"))

    def do_GET(self):
        self._fail(Failure(404))

    def log_message(self, *_):
        pass

    def _fail(self, failure):
        error = {"code": failure.status, "type": "api_error", "message": failure.message}
        self._send(failure.status, "application/json", json.dumps({"error": error}))

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data := text.encode())))
        self.end_headers()
        self.wfile.write(data)


def _anthropic(reply, name, model):
    if isinstance(reply, Call):
        empty = {"type": "tool_use", "id": f"toolu_{name}", "name": reply.name, "input": {}}
        block, stop = {**empty, "input": reply.arguments}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        empty = {"type": "text", "text": ""}
        block, stop = {**empty, "text": reply}, "end_turn"
        delta = {"type": "text_delta", "text": reply}
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": name, "type": "message", "role": "assistant", "model": model, "usage": usage}
    return {**message, "content": [block], "stop_reason": stop}, [
        {"type": "message_start", "message": {**message, "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(reply, name, model):
    if isinstance(reply, Call):
        item = {"type": "custom_tool_call", "input": reply.arguments}
        if isinstance(reply.arguments, dict):
            item = {"type": "function_call", "arguments": json.dumps(reply.arguments)}
        item |= {"call_id": f"call_{name}", "name": reply.name}
        item |= {"namespace": reply.namespace} if reply.namespace else {}
    else:
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{name}", "content": content}
    usage = {"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
    response = {"id": name, "model": model, "output": [item], "usage": usage}
    return response, [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _chat(reply, name, model):
    message, stop = {"role": "assistant", "content": reply}, "stop"
    if isinstance(reply, Call):
        function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
        call = {"index": 0, "id": f"call_{name}", "type": "function", "function": function}
        message, stop = {**message, "content": None, "tool_calls": [call]}, "tool_calls"
    head, choice = {"id": name, "model": model}, {"index": 0, "finish_reason": stop}
    whole = {**head, "choices": [{**choice, "message": message}]}
    return whole, [{**head, "choices": [{**choice, "delta": message}]}]


def _gemini(reply, name, model):
    part = {"text": reply}
    if isinstance(reply, Call):
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    whole = {
        "responseId": name,
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 20},
    }
    return whole, [whole]


_FORMATS = {"anthropic": _anthropic, "responses": _responses, "chat": _chat, "gemini": _gemini}


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for one in value.values() if isinstance(value, dict) else value:
            yield from _strings(one)


def _tool_names(holder):
    for tool in holder.get("tools") or holder.get("functionDeclarations") or ():
        if "tools" in tool or "functionDeclarations" in tool:
            yield from _tool_names(tool)
        elif name := tool.get("function", tool).get("name") or tool.get("type"):
            yield name
