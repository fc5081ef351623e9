"""Stands in for OpenAI's Chat Completions API, on loopback. With MISTAKE=1, the model refunds the wrong order."""

import json
import os
import secrets
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

from script import ANSWER, CALLS

Json = dict[str, Any]
USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


def reply_to(request: Json) -> Json:
    calls = [(name, args) for _, name, args in CALLS]
    if any(tool["function"]["name"] == "final_answer" for tool in request.get("tools", [])):
        calls.append(("final_answer", {"answer": ANSWER}))
    turn = sum(message["role"] == "assistant" for message in request["messages"])
    if turn >= len(calls):
        return {"role": "assistant", "content": ANSWER}
    name, args = calls[turn]
    if name == "refund" and os.environ.get("MISTAKE"):
        args = args | {"order_id": "ORD-58977"}
    function = {"name": name, "arguments": json.dumps(args)}
    call = {"id": f"call_{secrets.token_hex(12)}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def deltas_of(reply: Json) -> Iterator[Json]:
    yield {"role": "assistant"}
    for index, call in enumerate(reply.get("tool_calls", [])):
        name, arguments = call["function"].values()
        yield {"tool_calls": [call | {"index": index, "function": {"name": name, "arguments": ""}}]}
        for piece in (arguments[:9], arguments[9:]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
    if text := reply["content"]:
        yield from ({"content": piece} for piece in (text[:9], text[9:]))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = reply_to(request)
        head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": 0, "model": request["model"]}
        end = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in reply else "stop"}
        if request.get("stream"):
            choices = [*({"index": 0, "delta": delta} for delta in deltas_of(reply)), end | {"delta": {}}]
            chunks = [*({"choices": [choice]} for choice in choices), {"choices": [], "usage": USAGE}]
            lines = [json.dumps(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks]
            self.send("text/event-stream", "".join(f"data: {line}\n\n" for line in [*lines, "[DONE]"]))
        else:
            whole = {"object": "chat.completion", "choices": [end | {"message": reply}], "usage": USAGE}
            self.send("application/json", json.dumps(head | whole))

    def send(self, content_type: str, body: str) -> None:
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass


def serve() -> str:
    """Gives the base URL. The server ends with the process."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"
