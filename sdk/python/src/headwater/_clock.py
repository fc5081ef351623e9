import time
from collections.abc import Callable
from datetime import datetime, timedelta, timezone

from ._guard import guard

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_MICROSECOND = timedelta(microseconds=1)


class Clock:
    def __init__(self, simulated: Callable[[], datetime] | None) -> None:
        self._simulated = simulated
        self._last = 0

    def now_ns(self) -> int:
        """Each reading is later than the one before, so steps that follow one another never overlap."""
        simulated = guard("the clock", _read_ns, self._simulated) if self._simulated else None
        self._last = reading = max(time.time_ns() if simulated is None else simulated, self._last + 1)
        return reading

    def now(self) -> datetime:
        return _EPOCH + self.now_ns() // 1000 * _MICROSECOND


def _read_ns(clock: Callable[[], datetime]) -> int:
    return (clock().astimezone(timezone.utc) - _EPOCH) // _MICROSECOND * 1000


def to_iso(moment: datetime) -> str:
    """In UTC, to the millisecond. A naive time is local, as everywhere in Python."""
    return moment.astimezone(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
