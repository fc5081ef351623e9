"""An OTLP/JSON endpoint on loopback that keeps what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def plain(attributes):
    def value(typed):
        ((kind, given),) = typed.items()
        if kind == "arrayValue":
            return [value(item) for item in given["values"]]
        return int(given) if kind == "intValue" else given

    return {each["key"]: value(each["value"]) for each in attributes}


def spans_of(request):
    return [
        {
            **span,
            "start": int(span["startTimeUnixNano"]),
            "end": int(span["endTimeUnixNano"]),
            "attributes": plain(span["attributes"]),
            "links": [{"to": link["spanId"], **plain(link["attributes"])} for link in span["links"]],
        }
        for resource in request["resourceSpans"]
        for scope in resource["scopeSpans"]
        for span in scope["spans"]
    ]


class Receiver:
    def __init__(self):
        self.status = 200
        self.requests = 0
        self.authorization = None
        self.records = []
        self.bodies = []
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body, status = self.rfile.read(int(self.headers["content-length"])).decode(), receiver.status
                status = status(body) if callable(status) else status
                receiver.authorization = self.headers["authorization"]
                receiver.requests += 1
                if status == 200:
                    receiver.bodies.append(body)
                    receiver.records.extend(spans_of(json.loads(body)))
                self.send_response(status)
                self.end_headers()

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    @property
    def spans(self):
        """Without announcements, in the order in which they started."""
        spans = [span for span in self.records if "headwater.announces" not in span["attributes"]]
        return sorted(spans, key=lambda span: span["start"])

    def announcements(self, span):
        return [each for each in self.records if each["attributes"].get("headwater.announces") == span["spanId"]]

    def named(self, name):
        (span,) = [span for span in self.spans if span["attributes"].get("headwater.name", span["name"]) == name]
        return span

    def parents(self):
        """Each span's name, and its parent's."""
        names = {span["spanId"]: span["attributes"].get("headwater.name", span["name"]) for span in self.spans}
        return {names[span["spanId"]]: names.get(span["parentSpanId"]) for span in self.spans}
