from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Protocol

from .._record import Record
from .otlp import encode

_MAX_QUEUED_SIZE = 64 * 2**20
_MAX_BATCH_SIZE = 2 * 2**20
# Roughly what a record or one of its links takes in memory, apart from its text.
_OVERHEAD = 1000


class Parcel(Protocol):
    """What one request carries."""

    waiting: bool

    def body(self) -> bytes | None:
        """After this, it takes no more records. None if there is nothing to send."""

    def discard(self) -> None: ...

    def set_aside(self) -> None:
        """It could not be read. It stops waiting, and what is on disk stays there."""


class Batch:
    def __init__(self, lock: threading.RLock, remove: Callable[[Batch], None]) -> None:
        self.waiting = True
        self.sealed = False
        self.size = 0
        self.records: list[Record] = []
        self._body = b""
        self._lock = lock
        self._remove = remove

    def body(self) -> bytes:
        with self._lock:
            self.sealed = True
        if not self._body:
            self._body, self.records = encode(self.records), []
        return self._body

    def discard(self) -> None:
        self._remove(self)

    set_aside = discard


class Batches:
    """Records that wait in memory. The bound is on their size, as one record may hold megabytes."""

    def __init__(self) -> None:
        self._batches: list[Batch] = []
        self._size = 0
        # Reentrant, as a finalizer or a signal handler can end a step at any point.
        self._lock = threading.RLock()

    def waiting(self) -> list[Parcel]:
        return [*self._batches]

    def add(self, record: Record) -> bool:
        """False if older records had to make room. Those leave a hole that shows, and the end of a run is kept."""
        size = _size_of(record)
        if size > _MAX_QUEUED_SIZE:
            return False
        with self._lock:
            fits = self._size + size <= _MAX_QUEUED_SIZE
            # The oldest stays, as it may be on its way.
            while self._size + size > _MAX_QUEUED_SIZE and len(self._batches) > 1:
                self._remove(self._batches[1])
            last = self._batches[-1] if self._batches else None
            if not last or last.sealed or last.size + size > _MAX_BATCH_SIZE:
                last = Batch(self._lock, self._remove)
                self._batches.append(last)
            last.records.append(record)
            last.size += size
            self._size += size
        return fits

    def _remove(self, batch: Batch) -> None:
        with self._lock:
            if batch.waiting:
                batch.waiting, batch.records = False, []
                self._batches.remove(batch)
                self._size -= batch.size


def _size_of(record: Record) -> int:
    size = len(record.message or "") + _OVERHEAD * len(record.links)
    for attributes in [record.attributes, *(event[2] for event in record.events)]:
        size += _OVERHEAD
        for value in attributes.values():
            size += len(value if type(value) is str else str(value))
    return size
