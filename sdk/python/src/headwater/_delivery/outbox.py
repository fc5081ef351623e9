import atexit
import re
import sys
import threading
import time
import weakref
from pathlib import Path

from .._fork import after_fork
from .._guard import guard, message_of, warn_once
from .._record import Record
from .._worker import Worker, within
from .batches import Batches, Parcel
from .otlp import encode
from .post import Delivery, Endpoint, Outcome, post
from .spool import Spool

_COLLECT_SECONDS = 15.0
_GATHER_SECONDS = 0.1
_FIRST_RETRY_SECONDS = 1.0
_LAST_RETRY_SECONDS = 15.0
_REQUEST_SECONDS = 30.0
FLUSH_SECONDS = 5.0
_EXIT_SECONDS = 2.0
_GRACE_SECONDS = 0.5


class Outbox:
    """Takes records and delivers them in the background, at least once."""

    def __init__(self, endpoint: Endpoint, spool_folder: Path | None) -> None:
        self.closed = False
        self._endpoint = endpoint
        self._spool_folder = spool_folder
        self._start_empty()
        _outboxes.add(self)
        if self._spool:
            self._collect()
            self._start()

    def _start_empty(self) -> None:
        self._batches = Batches()
        self._spool = Spool(self._spool_folder) if self._spool_folder else None
        self._sending = threading.Lock()
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._sender = Worker("headwater-delivery", self._turn, _GATHER_SECONDS)
        self._started = False

    def _start(self) -> None:
        self._started = True
        _watch_multiprocessing_exit()
        if self._spool:
            Worker("headwater-spool", self._collect, _COLLECT_SECONDS).wake()

    def add(self, record: Record) -> None:
        if self.closed:
            return
        if not self._started:
            self._start()
        starts_effect = (
            "headwater.announces" in record.attributes and "headwater.effect.reversibility" in record.attributes
        )
        spooled = self._spool and self._spool.append(encode([record]), synced=starts_effect)
        if not spooled and not self._batches.add(record):
            warn_once("full", "too much is waiting to be sent, so older spans are being dropped")
        self._sender.wake()

    def flush(self, seconds: float = FLUSH_SECONDS) -> bool:
        """Sends what waits now, and not what a busy agent keeps adding."""
        self._collect()
        return self._drain(self._waiting(), seconds)

    def close(self) -> bool:
        if self.closed:
            return True
        self._collect()
        self.closed = True
        sent = self._drain(self._waiting(), FLUSH_SECONDS)
        if self._spool:
            self._spool.close()
        self._batches, self._spool, self._spool_folder = Batches(), None, None
        return sent

    def send_at_exit(self) -> None:
        """Memory first, then the newest files. The next process sends the rest of a long spool."""
        self._drain(self._batches.waiting() + self._files()[::-1], _EXIT_SECONDS)

    def leave_to_parent(self) -> None:
        """After a fork: what waits is the parent's to send, and its threads and locks did not come along."""
        if self._spool:
            self._spool.drop_writer()
        self._start_empty()

    def _files(self) -> list[Parcel]:
        spool = self._spool
        return spool.waiting() if spool else []

    def _waiting(self) -> list[Parcel]:
        return self._files() + self._batches.waiting()

    def _collect(self) -> float | None:
        spool = self._spool
        if not spool or self.closed:
            return None
        spool.collect()
        self._sender.wake()
        return _COLLECT_SECONDS

    def _drain(self, parcels: list[Parcel], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        # No socket timeout covers the look-up of a name.
        return not parcels or bool(within(seconds + _GRACE_SECONDS, lambda: self._send_all(parcels, deadline)))

    def _send_all(self, parcels: list[Parcel], deadline: float) -> bool:
        accepted = True
        for parcel in parcels:
            while parcel.waiting:
                outcome = self._send(parcel, deadline)
                if outcome in ("unreachable", "denied"):
                    return False
                if outcome == "busy":
                    time.sleep(max(min(_FIRST_RETRY_SECONDS, deadline - time.monotonic()), 0))
                accepted = accepted and outcome != "refused"
        return accepted

    def _turn(self) -> float | None:
        waiting = self._waiting()
        if not waiting:
            return None
        if self._send(waiting[0], time.monotonic() + _REQUEST_SECONDS) in ("busy", "unreachable", "denied"):
            pause, self._retry_seconds = self._retry_seconds, min(self._retry_seconds * 2, _LAST_RETRY_SECONDS)
            return pause
        self._retry_seconds = _FIRST_RETRY_SECONDS
        return 0 if len(waiting) > 1 else _GATHER_SECONDS

    def _send(self, parcel: Parcel, deadline: float) -> Outcome:
        """One request at a time."""
        seconds = deadline - time.monotonic()
        if seconds > 0 and self._sending.acquire(timeout=seconds):
            try:
                outcome, reason = self._deliver(parcel, deadline)
            finally:
                self._sending.release()
        else:
            outcome, reason = Delivery("unreachable", "no answer in time")
        # A busy server is routine, and loses nothing while there is time to retry.
        if outcome in ("unreachable", "denied", "refused"):
            self._warn(outcome, reason)
        return outcome

    def _deliver(self, parcel: Parcel, deadline: float) -> Delivery:
        if not parcel.waiting:
            return Delivery("delivered")
        try:
            body = parcel.body()
        except Exception as error:
            parcel.set_aside()
            return Delivery("refused", message_of(error))
        delivery = post(self._endpoint, body, deadline) if body else Delivery("delivered")
        if delivery.outcome in ("delivered", "refused"):
            guard("a delivery", parcel.discard)
        return delivery

    def _warn(self, outcome: str, reason: str) -> None:
        address = re.sub(r"//[^/]*@", "//", self._endpoint.url)
        advice = "Is Headwater running there? HEADWATER_URL sets the address."
        if outcome == "denied":
            kept = "in the spool" if self._spool else "only until this process ends"
            advice = f"Set HEADWATER_API_KEY to a key with the ingest scope. Its spans are kept {kept}."
        warn_once(
            f"{outcome} {address}",
            f"could not send spans to {address} ({reason}). The agent carries on. {advice}",
        )


_outboxes: "weakref.WeakSet[Outbox]" = weakref.WeakSet()


def _send_at_exit() -> None:
    for outbox in list(_outboxes):
        guard("the last spans", outbox.send_at_exit)


def _watch_multiprocessing_exit() -> None:
    """A process that `multiprocessing` forked ends without running `atexit`, and runs only these finalizers."""
    util = sys.modules.get("multiprocessing.util")
    if util and sys.modules["multiprocessing"].parent_process():
        util.Finalize(None, _send_at_exit, exitpriority=-100)


def _leave_all_to_parent() -> None:
    for outbox in list(_outboxes):
        outbox.leave_to_parent()


# On import, so that it runs after the handlers that the application registers later.
atexit.register(_send_at_exit)
after_fork(_leave_all_to_parent)
