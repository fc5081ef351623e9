import threading
import time
from collections.abc import Callable

from ._guard import guard


class Worker:
    """Calls `turn` on a thread that never keeps the process alive, and that exists only while there is work.

    `turn` gives the seconds until its next call, or None if there is nothing to do.
    """

    def __init__(self, name: str, turn: Callable[[], float | None], first_pause: float) -> None:
        self._name = name
        self._turn = turn
        self._first_pause = first_pause
        self._running = threading.Lock()
        self._wanted = False

    def wake(self) -> None:
        self._wanted = True
        if self._running.acquire(blocking=False):
            try:
                threading.Thread(target=self._work, name=self._name, daemon=True).start()
            except RuntimeError:
                # The interpreter is exiting, or out of threads. The next call tries again.
                self._running.release()

    def _work(self) -> None:
        pause: float | None = self._first_pause
        while pause is not None:
            time.sleep(pause)
            self._wanted = False
            pause = guard("in the background", self._turn)
        self._running.release()
        # Work that came during the last turn found the thread still there.
        if self._wanted:
            self.wake()


def within(seconds: float, work: Callable[[], bool]) -> bool | None:
    """The result of `work`, or None if it takes longer. It is then left to itself."""
    results: list[bool | None] = []
    thread = threading.Thread(target=lambda: results.append(guard("in the background", work)), daemon=True)
    try:
        thread.start()
    except RuntimeError:
        # Some versions of Python start no thread while they exit.
        return work()
    thread.join(seconds)
    return results[0] if results else None
