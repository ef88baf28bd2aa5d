"""Sends a workflow's jobs to an executor. `python/src/cluster.rs` calls this, and `_worker` is the other end.

A job names the files that it needs, but does not carry them. A worker that lacks some says so, is sent them, and the
job is submitted again. So a large model reaches each worker once, also one that joins late or replaces another.
"""

import atexit
import logging
import os
import queue
import sys
from collections.abc import Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any

from . import _core, _worker
from ._errors import ArgumentError


class ClusterFailure(Exception):
    """Ends the run. The engine reports it as an error with this message and this help."""

    def __init__(self, message: str, help: str) -> None:
        super().__init__(message)
        self.help = help


class Cluster:
    """Any `concurrent.futures.Executor`, which plays up to `slots` jobs at once."""

    def __init__(self, executor: Executor, slots: int | None) -> None:
        self._executor = executor
        # An executor has no public way to tell its size, but those of the standard library have this attribute.
        self.slots: int = slots or getattr(executor, "_max_workers", None) or os.cpu_count() or 1

    def open(self, files: _core.Files) -> "Queue":
        return Queue(self, files)

    def play(self, job: bytes, files: Mapping[str, bytes]) -> "Future[_worker.Reply]":
        return self._executor.submit(_worker.play_games, job, files)

    def deliver(self, address: str, files: Mapping[str, bytes]) -> "Future[None]":
        """Sends files to a worker. An executor takes no address, but the worker that lacks them is idle."""
        return self._executor.submit(_worker.store, files)

    def check(self) -> None:
        """Raises if no more jobs can be played."""

    def explain(self, failure: BaseException) -> BaseException:
        """The exception to report for a job that has ended with `failure`."""
        return failure

    def close(self) -> None:
        """Frees whatever the cluster has started itself."""


@dataclass
class _Job:
    number: int
    text: bytes
    misses: int = 0
    deliveries_before_it: int = 0
    """How many deliveries had finished when the job was last submitted."""


@dataclass
class _Delivery:
    waiting: list[_Job] = field(default_factory=list)
    rank: int | None = None
    """Its place among the finished deliveries, from 1. `None` while it is under way."""


class Queue:
    """The jobs of one lineup."""

    def __init__(self, cluster: Cluster, files: _core.Files) -> None:
        self._cluster, self._files = cluster, files
        self._contents: dict[str, bytes] = {}
        self._under_way: dict[Future[Any], _Job | _Delivery] = {}
        self._finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._last_delivery_to: dict[str, _Delivery] = {}
        self._deliveries = 0

    def slots(self) -> int:
        return self._cluster.slots

    def submit(self, number: int, job: bytes) -> None:
        self._send(_Job(number, job), {})

    def wait(self, seconds: float) -> tuple[int, str, bytes] | None:
        """The number of a job that has finished, the name of its worker, and its answer."""
        self._cluster.check()
        try:
            future = self._finished.get(timeout=seconds)
        except queue.Empty:
            return None
        work = self._under_way.pop(future)
        try:
            reply = future.result()
        except BaseException as failure:
            raise self._cluster.explain(failure) from None
        if isinstance(work, _Delivery):
            self._deliveries += 1
            work.rank = self._deliveries
            for job in work.waiting:
                self._send(job, {})
        elif reply.answer is None:
            self._try_again(work, reply)
        else:
            return work.number, reply.name, reply.answer
        return None

    def close(self) -> None:
        for future in self._under_way:
            future.cancel()

    def _follow(self, future: "Future[Any]", work: _Job | _Delivery) -> None:
        self._under_way[future] = work
        future.add_done_callback(self._finished.put)

    def _send(self, job: _Job, files: Mapping[str, bytes]) -> None:
        self._cluster.check()
        job.deliveries_before_it = self._deliveries
        self._follow(self._cluster.play(job.text, files), job)

    def _try_again(self, job: _Job, reply: _worker.Reply) -> None:
        last = self._last_delivery_to.get(reply.address)
        if last and last.rank is None:
            last.waiting.append(job)
        elif not reply.missing or (last and last.rank and last.rank > job.deliveries_before_it):
            # The job was abandoned, or it reached the worker before the files did.
            self._send(job, {})
        elif job.misses > self._cluster.slots + 2:
            # Deliveries do not help, as when an executor starts a new process for each task.
            self._send(job, self._read(reply.missing))
        else:
            job.misses += 1
            delivery = self._last_delivery_to[reply.address] = _Delivery([job])
            self._follow(self._cluster.deliver(reply.address, self._read(reply.missing)), delivery)

    def _read(self, names: list[str]) -> dict[str, bytes]:
        for name in set(names) - self._contents.keys():
            self._contents[name] = self._files.read(name)
        return {name: self._contents[name] for name in names}


def connect(address: str, threads: int | None) -> Cluster:
    try:
        from . import _dask
    except ImportError as missing:
        raise ClusterFailure(f"a cluster needs Dask: {missing}", 'pip install "plotwright[cluster]"') from None
    return _dask.start_local(threads) if address == "local" else _dask.connect(address)


def for_the_command(address: str, threads: int | None) -> Cluster:
    # The command reports a failure once, in its own words, and Dask would add pages of tracebacks.
    logging.disable(logging.CRITICAL)
    cluster = connect(address, threads)
    atexit.register(cluster.close)
    return cluster


def of_options(address: object, executor: object, threads: int | None) -> Cluster:
    """The cluster that the keywords `cluster` and `executor` name."""
    if address is not None and executor is not None:
        raise ArgumentError("give `cluster` or `executor`, but not both")
    if executor is None:
        if not isinstance(address, str | os.PathLike):
            raise ArgumentError(f'`cluster` must be an address, a file or "local", not {address!r}')
        return connect(str(os.fspath(address)), threads)
    if "distributed" in sys.modules:
        from . import _dask

        if client := _dask.client_behind(executor):
            return _dask.DaskCluster(client, [])
    if not isinstance(executor, Executor):
        raise ArgumentError(f"`executor` must be a `concurrent.futures.Executor` or a Dask `Client`, not {executor!r}")
    return Cluster(executor, threads)
