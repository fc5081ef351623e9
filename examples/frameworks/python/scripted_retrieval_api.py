"""Stands in for OpenAI's API, on loopback: it embeds, ranks documents and streams an answer."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


class Api(BaseHTTPRequestHandler):
    final_answer = ""

    def do_POST(self) -> None:
        sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if "input" in sent:
            data = [{"index": at, "embedding": [1.0, len(text) / 100]} for at, text in enumerate(sent["input"])]
            return self.answer(json.dumps({"data": data, "usage": {"prompt_tokens": 8, "total_tokens": 8}}))
        # The reranker numbers the documents, and is told to keep the current one.
        current = re.search(r"Document (\d+):\n(?:.+\n)*\n?Returns, from 2026", sent["messages"][-1]["content"])
        text = f"Doc: {current[1]}, Relevance: 9" if current else self.final_answer
        if not sent.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            return self.answer(json.dumps({"choices": [choice], "usage": USAGE}))
        deltas = [{"role": "assistant", "content": word} for word in re.findall(r"\S+ ?", text)]
        chunks = [*({"choices": [{"index": 0, "delta": delta}]} for delta in deltas), {"choices": [], "usage": USAGE}]
        self.answer("".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks), "text/event-stream")

    def answer(self, body: str, kind: str = "application/json") -> None:
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass


def start(final_answer: str) -> str:
    Api.final_answer = final_answer
    server = ThreadingHTTPServer(("127.0.0.1", 0), Api)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"
