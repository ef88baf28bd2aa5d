"""A Dask cluster as a place to play jobs. Dask schedules them, and runs again those of a worker that is lost."""

import asyncio
import contextlib
import json
import logging
import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, TypeVar

import distributed
from dask.system import CPU_COUNT
from distributed.cfexecutor import ClientExecutor

import plotwright

from . import _worker
from ._cluster import Cluster, ClusterFailure

Outcome = TypeVar("Outcome")

SECONDS_TO_ANSWER = 5
SECONDS_BETWEEN_COUNTS = 0.5
DELIVERIES_AT_ONCE = 4
"""Each holds a copy of its files in memory."""

_TO_RESUME = "a tournament with `--out`, or a tuning, resumes if you run the same command again"
_SAME_VERSION = "install the same version of Plotwright for the scheduler and every worker"
_IGNORE_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"


class DaskCluster(Cluster):
    """Everything that waits for the network runs on the client's event loop, so that a run can be interrupted.

    Args:
        owned: What to close along with this, in order.
    """

    def __init__(self, client: Any, owned: Sequence[Any]) -> None:
        self._client, self._owned = client, owned
        if client.scheduler is None:
            raise ClusterFailure("the Dask client is closed", "open a new `Client`")
        self._address = client.scheduler.address
        self._workers: set[str] = set()
        self._free_to_deliver = asyncio.Semaphore(DELIVERIES_AT_ONCE)
        self._counting: Future[None] = Future()
        self.slots = 0
        try:
            self.check()
            self._start(self._check_scheduler()).result()
            self._start(self._count_workers()).result()
        except BaseException:
            self.close()
            raise
        self._counting = self._start(self._keep_counting())

    def play(self, job: bytes, files: Mapping[str, bytes]) -> "Future[_worker.Reply]":
        async def played() -> _worker.Reply:
            task = self._client.submit(_worker.play_games, job, files, pure=False)
            try:
                reply: _worker.Reply = await task
                return reply
            finally:
                task.release()

        return self._start(played())

    def deliver(self, address: str, files: Mapping[str, bytes]) -> "Future[None]":
        """If this fails, the jobs that wait for it go to another worker, or in the end carry the files along."""

        async def delivered() -> None:
            async with self._free_to_deliver:
                call = self._client.run(_worker.store_in_background, files, workers=[address], on_error="ignore")
                sending = asyncio.ensure_future(call)
                try:
                    # Dask would go on trying to reach a worker that has died for half a minute.
                    while not (await asyncio.wait([sending], timeout=2 * SECONDS_BETWEEN_COUNTS))[0]:
                        if address not in await self._client.nthreads():
                            break
                finally:
                    sending.cancel()

        return self._start(delivered())

    def check(self) -> None:
        failure = self._counting.exception() if self._counting.done() else None
        if isinstance(failure, ClusterFailure):
            raise failure
        if failure or self._client.status != "running":
            raise self._scheduler_lost()

    def explain(self, failure: BaseException) -> BaseException:
        if isinstance(failure, distributed.KilledWorker):
            last = failure.last_worker
            name = _worker.worker_name(last.name, last.address)
            return ClusterFailure(f"several workers died while playing the same games, the last {name}", _TO_RESUME)
        try:
            # A job may have reached a worker that is too new to have been checked.
            self._start(self._count_workers()).result(SECONDS_TO_ANSWER)
        except ClusterFailure as refusal:
            return refusal
        except BaseException:
            return self._scheduler_lost()
        return failure

    def close(self) -> None:
        self._counting.cancel()
        is_connected = self._client.status == "running"
        for thing in self._owned:
            with contextlib.suppress(Exception):
                thing.close(timeout=SECONDS_TO_ANSWER if is_connected else SECONDS_BETWEEN_COUNTS)

    def _start(self, work: Coroutine[Any, Any, Outcome]) -> "Future[Outcome]":
        return asyncio.run_coroutine_threadsafe(work, self._client.loop.asyncio_loop)

    def _scheduler_lost(self) -> ClusterFailure:
        return ClusterFailure(f"the scheduler at {self._address} no longer answers", _TO_RESUME)

    async def _check_scheduler(self) -> None:
        _, version = await self._client.run_on_scheduler(_name_and_version())
        _check_version(f"the scheduler at {self._address}", version)

    async def _keep_counting(self) -> None:
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_COUNTS)
            await self._count_workers()

    async def _count_workers(self) -> None:
        threads = await self._client.nthreads()
        self.slots = sum(threads.values())
        if new := list(threads.keys() - self._workers):
            answers = await self._client.run(_name_and_version(), workers=new, on_error="ignore")
            for address, (name, version) in answers.items():
                _check_version(f"the worker {_worker.worker_name(name, address)}", version)
                self._workers.add(address)


def _name_and_version() -> Any:
    """A function for another process. Being nested, it is sent by value, and so runs where Plotwright is missing."""

    def name_and_version(dask_worker: Any = None) -> tuple[object, str | None]:
        name = getattr(dask_worker, "name", None)
        try:
            return name, __import__("plotwright").__version__
        except ImportError:
            return name, None

    return name_and_version


def _check_version(whose: str, version: str | None) -> None:
    if version is None:
        raise ClusterFailure(f"{whose} does not have Plotwright installed", _SAME_VERSION)
    if version != plotwright.__version__:
        raise ClusterFailure(f"{whose} has Plotwright {version}, and this is {plotwright.__version__}", _SAME_VERSION)


def client_behind(executor: object) -> Any:
    """The Dask client that an executor is or belongs to, if any."""
    if isinstance(executor, ClientExecutor):
        return executor._client
    return executor if isinstance(executor, distributed.Client) else None


def connect(address: str) -> DaskCluster:
    if address.endswith(".json") or os.path.isfile(address):
        address = _address_in(address)
    try:
        client = _client_within_the_timeout(address)
    except Exception as failure:
        help = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786; `local` starts one here"
        raise ClusterFailure(f"no Dask scheduler answers at {address}: {failure}", help) from None
    return DaskCluster(client, [client])


def _address_in(scheduler_file: str) -> str:
    try:
        return str(json.loads(Path(scheduler_file).read_bytes())["address"])
    except (OSError, ValueError, LookupError, TypeError) as failure:
        help = "`dask scheduler --scheduler-file FILE` writes one"
        raise ClusterFailure(f"cannot read a scheduler's address from {scheduler_file}: {failure}", help) from None


class _TidyClient(distributed.Client):
    """A client that has failed to connect would otherwise hold up the program's exit, and print a traceback."""

    def __init__(self, address: str) -> None:
        try:
            distributed.Client.__init__(self, address, timeout=SECONDS_TO_ANSWER, set_as_default=False)
        except BaseException:
            distributed.Client.close(self, timeout=SECONDS_BETWEEN_COUNTS)
            raise


def _client_within_the_timeout(address: str) -> Any:
    """Dask's own timeout misses a port that accepts the connection and then says nothing, as a web server's does."""
    client: Future[Any] = Future()

    def open_client() -> None:
        try:
            client.set_result(_TidyClient(address))
        except BaseException as failure:
            client.set_exception(failure)

    threading.Thread(target=open_client, daemon=True).start()
    if not wait([client], SECONDS_TO_ANSWER + 1).done:
        raise TimeoutError(f"nothing was heard from it in {SECONDS_TO_ANSWER} seconds")
    return client.result()


@contextlib.contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """The threads and processes that start meanwhile inherit the block, which covers them until their preload runs."""
    if sys.platform == "win32":
        yield
        return
    # Starting the resource tracker unblocks SIGINT, so it must start before the signal is blocked.
    multiprocessing.resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@_ctrl_c_blocked()
def start_local(workers: int | None) -> DaskCluster:
    """Starts a process for each worker, so that agents written in Python run in parallel too."""
    cluster = distributed.LocalCluster(
        n_workers=workers or CPU_COUNT,
        threads_per_worker=1,
        host="127.0.0.1",
        # Dask opens these ports even without a dashboard, and by default on every interface.
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=None,
        silence_logs=logging.ERROR,
        # The terminal sends Ctrl-C to the workers too, but it is for the client to stop them.
        preload=[_IGNORE_CTRL_C],
    )
    client = distributed.Client(cluster, set_as_default=False)
    return DaskCluster(client, [client, cluster])
