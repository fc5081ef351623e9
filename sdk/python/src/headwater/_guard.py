import logging
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_log = logging.getLogger("headwater")
_warned: set[str] = set()


def warn_once(topic: str, message: str) -> None:
    """Says each thing once, so that a lasting fault cannot flood the host's log."""
    if topic not in _warned:
        _warned.add(topic)
        _log.warning("headwater: %s", message)


def guard(what: str, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T | None:
    """Runs a piece of recording. If it fails, the record is poorer and the agent goes on."""
    try:
        return work(*args, **kwargs)
    except Exception as error:
        warn_once(what, f"could not record {what}: {message_of(error)}")
        return None


def message_of(error: BaseException) -> str:
    try:
        return str(error) or type(error).__name__
    except Exception:
        return "an unreadable error"
