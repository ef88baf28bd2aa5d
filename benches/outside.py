"""Times outside bots and clusters.

    pip install ".[cluster,notebook]"
    python benches/outside.py [bots] [cluster] [model] [client]

It needs a C compiler, Node.js and two idle cores. Each figure is the median of several rounds, in which the two things
that are compared take turns. Everything listens on 127.0.0.1 only.
"""

import contextlib
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import distributed
import plotwright as pw
import psutil

ROUNDS = 5
STARTERS = Path(__file__).resolve().parents[1] / "examples" / "bots"
QUIET: dict[str, Any] = {"seed": 1, "progress": False}
LARGE_MODEL = """
    const GAME = "2048";
    const MODEL = #{ file: "large.safetensors", tuples: [[0, 1, 2, 3, 4, 5], [4, 5, 6, 7, 8, 9]] };
    const WEIGHTS = #{ gained: 1 };
"""


@contextlib.contextmanager
def two_workers(threads: int = 1) -> Iterator[distributed.Client]:
    """The scheduler is a process of its own, so that this process does only the client's work."""
    with (
        distributed.SubprocessCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=threads,
            dashboard_address="127.0.0.1:0",
            worker_kwargs={"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster.scheduler_address) as client,
    ):
        client.wait_for_workers(2)
        yield client


def seconds_to_play(entrant: str, **options: Any) -> float:
    started = time.perf_counter()
    pw.play(entrant, **QUIET, **options)
    return time.perf_counter() - started


def bots() -> None:
    """Moves a second, with the start of the process and the game itself included."""
    for rules, games in {"standard": 1_000, "connect4": 2_000, "classic": 2_000}.items():
        for starter in sorted(STARTERS.iterdir()):
            rates = []
            for _ in range(ROUNDS):
                played = pw.play(f"run:{starter}", rules=rules, games=games, threads=1, **QUIET)
                rates.append(played.moves["kind"].eq("move").sum() / played.seconds)
            print(f"{starter.name} under {rules}: {statistics.median(rates):,.0f} moves a second")


def cluster() -> None:
    """The speed of two workers, as a share of that of two threads."""
    workloads = {
        "short": {"games": 20_000, "max_moves": 1_500},
        "long": {"games": 20, "max_moves": 1_500_000, "rule": {"height": 24}},
    }
    for name, options in workloads.items():
        threads, shares = [], []
        for _ in range(ROUNDS):
            # Even an idle cluster takes CPU time, so none runs beside the threads.
            threads.append(seconds_to_play("dellacherie", threads=2, **options))
            with two_workers() as client:
                shares.append(threads[-1] / seconds_to_play("dellacherie", executor=client, **options))
        print(
            f"{name} games, of {2e3 * statistics.median(threads) / options['games']:,.1f} ms each: "
            f"{statistics.median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"
        )


def model() -> None:
    """The traffic of three runs with one large model. A copy counts twice, since it goes by way of the scheduler."""
    Path("large.rhai").write_text(LARGE_MODEL)
    pw.train("large.rhai", games=200, **QUIET)
    size = Path("large.safetensors").stat().st_size
    with two_workers() as client:
        before = psutil.net_io_counters(pernic=True)["lo"].bytes_sent
        for _ in range(3):
            pw.tournament(["large.rhai", "greedy", "corner"], format="swiss", games=200, executor=client, **QUIET)
        sent = psutil.net_io_counters(pernic=True)["lo"].bytes_sent - before
    print(
        f"a model of {size / 1e6:.0f} MB: {sent / 1e6:.0f} MB on the network, or {sent / size / 4:.2f} copies a worker"
    )


class Sleeper(pw.Agent):
    """Its games take a second and no CPU time, so that two cores can stand in for many."""

    game = "2048"

    def choose(self, turn: pw.Turn) -> Any:
        time.sleep(1)
        return turn.moves[0]


def costs(client: distributed.Client, entrant: Any, **options: Any) -> list[float]:
    """The CPU seconds that a race takes of the client and of the scheduler, and its number of jobs."""
    scheduler = psutil.Process(client.run_on_scheduler(os.getpid))

    def used() -> list[float]:
        jobs = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
        return [time.process_time(), sum(scheduler.cpu_times()[:2]), jobs]

    before = used()
    pw.tournament([entrant, "random_slide"], executor=client, **QUIET, **options)
    return [now - then for now, then in zip(used(), before, strict=True)]


def client() -> None:
    """What one job and one game cost the client and the scheduler."""
    with two_workers(threads=25) as client:
        ours, schedulers, jobs = costs(client, Sleeper, games=1_500, max_moves=1)
        print(f"{jobs} jobs: client {1e3 * ours / jobs:.1f} ms each, scheduler {1e3 * schedulers / jobs:.1f} ms each")
    with two_workers() as client:
        ours, _, jobs = costs(client, "greedy", games=50_000)
        print(f"100,000 games in {jobs} jobs: client {1e6 * ours / 100_000:.0f} microseconds a game, with the journal")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (bots, cluster, model, client)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or parts:
            parts[name]()
