import atexit
import os
import re
import sys
import threading
import time
import weakref

from opentelemetry.sdk.trace import ReadableSpan

from .._guard import guard, warn_once
from .._worker import Worker
from .batches import Batch, Batches
from .post import Delivery, post

_GATHER_SECONDS = 0.1
_FIRST_RETRY_SECONDS = 1.0
_LAST_RETRY_SECONDS = 15.0
_REQUEST_SECONDS = 30.0
_FLUSH_SECONDS = 5.0
_EXIT_SECONDS = 2.0


class Outbox:
    """Takes ended spans and delivers them in the background, in order, at least once."""

    def __init__(self, url: str) -> None:
        self.closed = False
        self._url = url
        self._start_empty()
        _outboxes.add(self)

    def _start_empty(self) -> None:
        self._batches = Batches()
        self._sending = threading.Lock()
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._worker = Worker("headwater-delivery", self._turn, _GATHER_SECONDS)
        self._watches_exit = False

    def add(self, span: ReadableSpan) -> None:
        if self.closed:
            return
        if not self._batches.add(span):
            warn_once("full", "too much is waiting to be sent, so older spans are being dropped")
        if not self._watches_exit:
            self._watches_exit = True
            _watch_multiprocessing_exit()
        self._worker.wake()

    def flush(self, seconds: float = _FLUSH_SECONDS) -> bool:
        """Sends the batches that wait now, and not those that a busy agent keeps adding."""
        deadline = time.monotonic() + seconds
        newest = self._batches.newest
        accepted = True
        while (left := deadline - time.monotonic()) > 0 and self._sending.acquire(timeout=left):
            try:
                batch = self._batches.seal_oldest()
                if not batch or batch.number > newest:
                    return accepted
                outcome = self._send(batch, deadline)
            finally:
                self._sending.release()
            if outcome == "unreachable":
                return False
            if outcome == "busy":
                time.sleep(max(min(_FIRST_RETRY_SECONDS, deadline - time.monotonic()), 0))
            accepted = accepted and outcome != "refused"
        self._warn("unreachable", "no answer in time")
        return False

    def close(self) -> bool:
        self.closed = True
        sent = self.flush()
        self._batches = Batches()
        return sent

    def _turn(self) -> float | None:
        with self._sending:
            batch = self._batches.seal_oldest()
            if not batch:
                return None
            outcome = self._send(batch, time.monotonic() + _REQUEST_SECONDS)
        if outcome in ("busy", "unreachable"):
            pause, self._retry_seconds = self._retry_seconds, min(self._retry_seconds * 2, _LAST_RETRY_SECONDS)
            return pause
        self._retry_seconds = _FIRST_RETRY_SECONDS
        return 0 if len(self._batches) > 1 else _GATHER_SECONDS

    def _send(self, batch: Batch, deadline: float) -> str:
        body = guard("a batch of spans", batch.body)
        outcome, reason = post(self._url, body, deadline) if body else Delivery("refused", "they could not be encoded")
        if outcome in ("delivered", "refused"):
            self._batches.remove(batch)
        # A busy server is routine, and loses nothing while there is time to retry.
        if outcome in ("unreachable", "refused"):
            self._warn(outcome, reason)
        return outcome

    def _warn(self, outcome: str, reason: str) -> None:
        address = re.sub(r"//[^/]*@", "//", self._url)
        warn_once(
            f"{outcome} {address}",
            f"could not send spans to {address} ({reason}). The agent carries on. "
            "Is Headwater running there? HEADWATER_URL sets the address.",
        )


_outboxes: "weakref.WeakSet[Outbox]" = weakref.WeakSet()


def _send_at_exit() -> None:
    for outbox in list(_outboxes):
        if outbox._batches:
            guard("the last spans", outbox.flush, _EXIT_SECONDS)


def _watch_multiprocessing_exit() -> None:
    """A process that `multiprocessing` forked ends without running `atexit`, and runs only these finalizers."""
    util = sys.modules.get("multiprocessing.util")
    if util and sys.modules["multiprocessing"].parent_process():
        util.Finalize(None, _send_at_exit, exitpriority=-100)


def _after_fork() -> None:
    """What waits is the parent's to send, and its thread and locks did not come along."""
    for outbox in list(_outboxes):
        outbox._start_empty()


# On import, so that it runs after the handlers that the application registers later.
atexit.register(_send_at_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
