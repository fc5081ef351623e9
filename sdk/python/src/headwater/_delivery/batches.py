import threading
from collections import deque
from dataclasses import dataclass, field

from opentelemetry.sdk.trace import ReadableSpan

from .otlp import encode

MAX_QUEUED_SIZE = 64 * 2**20
_MAX_BATCH_SIZE = 2 * 2**20
# Roughly what a span or one of its links takes in memory, apart from its text.
_OVERHEAD = 2000


@dataclass
class Batch:
    number: int
    size: int = 0
    spans: list[ReadableSpan] = field(default_factory=list)
    # Once it is on its way, it takes no more spans.
    sealed: bool = False
    _body: bytes = b""

    def body(self) -> bytes:
        if not self._body:
            self._body, self.spans = encode(self.spans), []
        return self._body


class Batches:
    """Spans that wait to be sent. The bound is on their size, as one span may hold megabytes."""

    def __init__(self) -> None:
        self.newest = 0
        self._batches: deque[Batch] = deque()
        self._size = 0
        # Reentrant, as a finalizer or a signal handler can end a step at any point.
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._batches)

    def add(self, span: ReadableSpan) -> bool:
        """False if older spans had to make room. Those leave a hole that shows, and the end of a run is kept."""
        size = _size_of(span)
        if size > MAX_QUEUED_SIZE:
            return False
        with self._lock:
            fits = self._size + size <= MAX_QUEUED_SIZE
            # The oldest stays, as it may be on its way.
            while self._size + size > MAX_QUEUED_SIZE and len(self._batches) > 1:
                self._size -= self._batches[1].size
                del self._batches[1]
            if not self._batches or self._batches[-1].sealed or self._batches[-1].size + size > _MAX_BATCH_SIZE:
                self.newest += 1
                self._batches.append(Batch(self.newest))
            self._batches[-1].spans.append(span)
            self._batches[-1].size += size
            self._size += size
        return fits

    def seal_oldest(self) -> Batch | None:
        with self._lock:
            if not self._batches:
                return None
            self._batches[0].sealed = True
            return self._batches[0]

    def remove(self, batch: Batch) -> None:
        with self._lock:
            if self._batches and self._batches[0] is batch:
                self._size -= self._batches.popleft().size


def _size_of(span: ReadableSpan) -> int:
    size = len(span.status.description or "")
    for attributes in (span.attributes, *(part.attributes for part in span.events), *(None for _ in span.links)):
        size += _OVERHEAD
        for value in attributes.values() if attributes else ():
            size += len(value) if isinstance(value, str) else len(str(value))
    return size
