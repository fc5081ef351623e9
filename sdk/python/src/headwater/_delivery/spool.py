"""A folder in which records wait until Headwater has them. sdk/FORMATS.md gives the format."""

import json
import os
import re
import threading
import time
from contextlib import suppress
from pathlib import Path

from .._guard import message_of, warn_once
from .batches import Parcel

_MAX_FOLDER_BYTES = 256 * 2**20
_MAX_FILE_BYTES = 2 * 2**20
# What the smallest file counts for, so that their number is bounded too.
_MIN_FILE_BYTES = 32 * 2**10
_PAUSE_SECONDS = 1
# Files of other versions count towards the bound, and are left to the SDKs that know them.
_OUR_FILE = re.compile(r"(v1-\d{13}-[\da-f]{16})\.(?:open|jsonl)", re.ASCII)
_ANY_FILE = re.compile(r"v\d+-\d{13}-", re.ASCII)


class SpoolFile:
    """One file, whichever process wrote it. Another process may seal, send or delete it at any moment."""

    def __init__(self, stem: Path) -> None:
        self.waiting = True
        self.open = stem.with_suffix(".open")
        self._sealed = stem.with_suffix(".jsonl")

    def body(self) -> bytes | None:
        # Its writer sees the new name, and goes on in another file. So nobody needs to know whether that one is alive.
        with suppress(FileNotFoundError):
            self.open.rename(self._sealed)
        try:
            lines = self._sealed.read_bytes().split(b"\n")
        except FileNotFoundError:
            return None
        resources = [resource for line in lines for resource in _resources_of(line)]
        return json.dumps({"resourceSpans": resources}, separators=(",", ":")).encode() if resources else None

    def discard(self) -> None:
        self.waiting = False
        self._sealed.unlink(missing_ok=True)

    def set_aside(self) -> None:
        self.waiting = False


def _resources_of(line: bytes) -> list[object]:
    """A torn line gives nothing. Its sequence number is then a hole."""
    try:
        resources = json.loads(line)["resourceSpans"]
    except (ValueError, TypeError, KeyError):
        return []
    return resources if isinstance(resources, list) else []


class _Writer:
    def __init__(self, file: SpoolFile) -> None:
        self.path = str(file.open)
        self.size = 0
        self.name_is_synced = False
        self.descriptor = os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600)

    def is_open(self) -> bool:
        return os.path.exists(self.path)


class Spool:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, SpoolFile] = {}
        self._writer: _Writer | None = None
        self._paused_until = 0.0
        self._lock = threading.RLock()

    def waiting(self) -> list[Parcel]:
        """Oldest first."""
        with self._lock:
            self._files = {stem: file for stem, file in sorted(self._files.items()) if file.waiting}
            return [*self._files.values()]

    def append(self, request: bytes, synced: bool) -> bool:
        """False if the disk did not take it. A written record outlives the process, and a synced one a power cut."""
        if not synced and time.monotonic() < self._paused_until:
            return False
        with self._lock:
            try:
                return any(self._write(request + b"\n", synced) for _ in range(3))
            except (OSError, ValueError) as error:
                self.close()
                self._paused_until = time.monotonic() + _PAUSE_SECONDS
                self._warn(error)
                return False

    def collect(self) -> None:
        """Queues what other processes have written, whether they are dead or only unable to send."""
        try:
            names = [entry.name for entry in self._entries()]
        except (OSError, ValueError) as error:
            self._warn(error)
            return
        if any(_ANY_FILE.match(name) and not name.startswith("v1-") for name in names):
            warn_once(f"newer {self._folder}", f"the spool {self._folder} holds files that only a newer SDK can send.")
        stems = [match[1] for name in names if (match := _OUR_FILE.fullmatch(name))]
        with self._lock:
            self._files = {stem: SpoolFile(self._folder / stem) for stem in stems} | self._files

    def close(self) -> None:
        with self._lock:
            self.drop_writer()

    def drop_writer(self) -> None:
        """Takes no lock, for a forked child, in which nobody would release it."""
        writer, self._writer = self._writer, None
        if writer:
            with suppress(OSError):
                os.close(writer.descriptor)

    def _write(self, line: bytes, synced: bool) -> bool:
        """False if a sender had sealed the file, and so may have read it without this line."""
        if self._writer and (self._writer.size >= _MAX_FILE_BYTES or not self._writer.is_open()):
            self.close()
        writer = self._writer = self._writer or self._create()
        writer.size += len(line)
        while line:
            line = line[os.write(writer.descriptor, line) :]
        if synced:
            os.fsync(writer.descriptor)
            if not writer.name_is_synced:
                _sync_folder(self._folder)
            writer.name_is_synced = True
        return writer.is_open()

    def _create(self) -> _Writer:
        used = 0
        for entry in self._entries():
            with suppress(FileNotFoundError):
                used += max(entry.stat().st_size, _MIN_FILE_BYTES) if _ANY_FILE.match(entry.name) else 0
        if used + _MAX_FILE_BYTES > _MAX_FOLDER_BYTES:
            raise OSError("it holds its limit of 256 MiB")
        stem = f"v1-{time.time_ns() // 10**6:013}-{os.urandom(8).hex()}"
        file = SpoolFile(self._folder / stem)
        writer = _Writer(file)
        self._files[stem] = file
        return writer

    def _entries(self) -> list[os.DirEntry[str]]:
        _make_folder(self._folder)
        with os.scandir(self._folder) as entries:
            return [entry for entry in entries if entry.is_file(follow_symlinks=False)]

    def _warn(self, error: Exception) -> None:
        warn_once(
            f"spool {self._folder}", f"cannot use the spool {self._folder} ({message_of(error)}). Spans wait in memory."
        )


def _make_folder(folder: Path) -> None:
    """By hand, as each new folder needs the mode, and its name synced."""
    if folder.exists() or folder.parent == folder:
        return
    _make_folder(folder.parent)
    folder.mkdir(0o700, exist_ok=True)
    _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder.
    if os.name != "nt":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
