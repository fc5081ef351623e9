import base64
import codecs
import re
import time
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPSConnection
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from opentelemetry import context

from .._guard import guard, message_of
from .smaller import smaller

Outcome = Literal["delivered", "busy", "unreachable", "denied", "refused"]

_CONNECT_SECONDS = 2
_NO_SPANS = b'{"resourceSpans":[]}'
# Only a request that can never succeed is given up. A wrong address or key may be put right.
_OUTCOMES: dict[int, Outcome] = {
    **dict.fromkeys((429, 502, 503, 504), "busy"),
    **dict.fromkeys((401, 403), "denied"),
    **dict.fromkeys((400, 413), "refused"),
}

# A first connection imports this codec. A child that was forked during that import would wait for its lock for ever.
codecs.lookup("idna")


@dataclass(frozen=True)
class Endpoint:
    url: str
    api_key: str = field(repr=False)


class Delivery(NamedTuple):
    """Only what is `refused` is not worth another try."""

    outcome: Outcome
    reason: str = ""


def post(endpoint: Endpoint, body: bytes, deadline: float) -> Delivery:
    """Gives up only a span that is refused by itself, however short. `deadline` is on the monotonic clock."""
    whole = _post(endpoint, body, deadline)
    if whole.outcome != "refused":
        return whole
    # What refuses even this has no quarrel with the spans, as when plain HTTP is sent to a port for TLS.
    probe = _post(endpoint, _NO_SPANS, deadline)
    if probe.outcome != "delivered":
        return Delivery("unreachable", probe.reason) if probe.outcome == "refused" else probe
    return _post_parts(endpoint, body, whole, deadline)


def _post_parts(endpoint: Endpoint, refused: bytes, refusal: Delivery, deadline: float) -> Delivery:
    """After a failure all of them are tried again. Parts that are sent twice do no harm."""
    parts = guard("a batch in parts", smaller, refused)
    result = Delivery("delivered") if parts else refusal
    for part in parts or ():
        delivery = _post(endpoint, part, deadline)
        if delivery.outcome == "refused":
            delivery = _post_parts(endpoint, part, delivery, deadline)
        if delivery.outcome == "refused":
            result = delivery
        elif delivery.outcome != "delivered":
            return delivery
    return result


def _post(endpoint: Endpoint, body: bytes, deadline: float) -> Delivery:
    """Sends one OTLP request, and never raises."""
    # Were this request traced, each delivery would make a span to deliver.
    outside = context.attach(context.set_value(context._SUPPRESS_INSTRUMENTATION_KEY, True, context.Context()))
    try:
        status = _request(endpoint, body, deadline)
    except Exception as error:
        return Delivery("unreachable", message_of(error))
    finally:
        context.detach(outside)
    if 200 <= status < 300:
        return Delivery("delivered")
    return Delivery(_OUTCOMES.get(status, "unreachable"), f"HTTP {status}")


def _request(endpoint: Endpoint, body: bytes, deadline: float) -> int:
    def seconds_left() -> float:
        return max(deadline - time.monotonic(), 0.001)

    parts = urlsplit(endpoint.url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("the address must start with http:// or https://")
    headers = {"content-type": "application/json"}
    if endpoint.api_key:
        # Checked here, because the library's own complaint would quote the key.
        if not re.fullmatch("[ -~]+", endpoint.api_key):
            raise ValueError("the API key holds a character that no key has")
        headers["authorization"] = f"Bearer {endpoint.api_key}"
    elif parts.username:
        credentials = unquote(f"{parts.username}:{parts.password or ''}")
        headers["authorization"] = f"Basic {base64.b64encode(credentials.encode()).decode()}"
    connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    with closing(connect(parts.netloc.rpartition("@")[2], timeout=min(_CONNECT_SECONDS, seconds_left()))) as connection:
        connection.connect()
        connection.sock.settimeout(seconds_left())
        connection.request("POST", parts.path, body, headers)
        connection.sock.settimeout(seconds_left())
        with connection.getresponse() as response:
            return response.status
