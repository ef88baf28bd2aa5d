"""What runs in a worker's process: it keeps the files that it is sent, and plays jobs."""

import asyncio
import contextlib
import multiprocessing.util
import os
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import _core

SECONDS_TO_KEEP_BOTS = 2
SECONDS_TO_KEEP_FILES = 600


class Reply(NamedTuple):
    """What came of a job. If it has neither an answer nor missing files, it was abandoned, and may be sent again.

    Attributes:
        address: Where to send the missing files.
        name: What to call the worker in an error.
        answer: The job's result or its error, as JSON.
    """

    address: str
    name: str
    missing: list[str]
    answer: bytes | None


class _Host:
    """One process's worker. A thread frees what it holds once it has had no work for a while."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: _core.Worker | None = None
        self._users = 0
        self._last_used = time.monotonic()
        threading.Thread(target=self._tidy_up, daemon=True).start()
        # Unlike `atexit`, this also runs in a process of a pool.
        multiprocessing.util.Finalize(None, setattr, (self, "_worker", None), exitpriority=0)

    @contextlib.contextmanager
    def in_use(self, folder: str) -> Iterator[_core.Worker]:
        with self._lock:
            worker = self._worker = self._worker or _core.Worker(folder)
            self._users += 1
        try:
            yield worker
        finally:
            with self._lock:
                self._users -= 1
                self._last_used = time.monotonic()

    def _tidy_up(self) -> None:
        while True:
            time.sleep(SECONDS_TO_KEEP_BOTS / 2)
            with self._lock:
                idle = 0 if self._users else time.monotonic() - self._last_used
                if idle > SECONDS_TO_KEEP_FILES:
                    self._worker = None
                elif idle > SECONDS_TO_KEEP_BOTS and self._worker:
                    self._worker.stop_idle_processes()


_HOSTS: dict[int, _Host] = {}
"""By process, since a fork copies its parent's."""
_HOSTS_LOCK = threading.Lock()


def _worker(dask_worker: Any) -> contextlib.AbstractContextManager[_core.Worker]:
    with _HOSTS_LOCK:
        if os.getpid() not in _HOSTS:
            _HOSTS[os.getpid()] = _Host()
    # Dask clears away the folder of a worker that was killed.
    return _HOSTS[os.getpid()].in_use(dask_worker.local_directory if dask_worker else tempfile.gettempdir())


class _Abandoned(Exception):
    """Nobody is waiting for the job any more."""


class _TaskWatcher:
    """Stops a job whose client has gone. Dask cannot interrupt a task, and a game may last for hours."""

    def __init__(self, dask_worker: Any) -> None:
        self._dask_worker = dask_worker
        self._key = dask_worker.get_current_task() if dask_worker else None

    def tick(self) -> None:
        if self._dask_worker:
            task = self._dask_worker.state.tasks.get(self._key)
            if task is None or task.state == "cancelled" or self._dask_worker.status.name in ("closing", "closed"):
                raise _Abandoned


def _this_dask_worker() -> Any:
    distributed = sys.modules.get("distributed")
    with contextlib.suppress(ValueError):
        return distributed and distributed.get_worker()
    return None


def store(files: Mapping[str, bytes], dask_worker: Any = None) -> None:
    with _worker(dask_worker) as worker:
        for name, contents in files.items():
            worker.store(name, contents)


async def store_in_background(files: Mapping[str, bytes], dask_worker: Any) -> None:
    """Dask calls this on the thread that talks to the scheduler, which must not wait for a disk."""
    await asyncio.to_thread(store, files, dask_worker)


def play_games(job: bytes, files: Mapping[str, bytes]) -> Reply:
    """Plays a job, unless it needs files that neither this process nor `files` has."""
    dask_worker = _this_dask_worker()
    address = dask_worker.address if dask_worker else f"{socket.gethostname()}:{os.getpid()}"
    name = worker_name(dask_worker.name if dask_worker else address, address)
    store(files, dask_worker)
    with _worker(dask_worker) as worker:
        if missing := worker.missing(job):
            return Reply(address, name, missing, None)
        try:
            return Reply(address, name, [], worker.run(job, _TaskWatcher(dask_worker)))
        except (_Abandoned, KeyboardInterrupt):
            return Reply(address, name, [], None)


def worker_name(name: object, address: str) -> str:
    return address if name == address else f"{name} ({address})"
