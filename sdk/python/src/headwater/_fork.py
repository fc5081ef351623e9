import os
from collections.abc import Callable

# Goes up in each forked child. It stands in for the process id, which costs a system call to read.
generation = 0


def after_fork(work: Callable[[], None]) -> None:
    """Has `work` run in each forked child."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=work)


def _count() -> None:
    global generation
    generation += 1


after_fork(_count)
