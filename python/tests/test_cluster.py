"""Runs on a real Dask scheduler and workers, each in a folder of its own, give what one machine gives."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import distributed
import plotwright as pw
import pytest
from conftest import ROOT, untimed

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Makes a worker note the size of each file that it is sent.
NOTE_FILES = """
import plotwright._worker as worker
def noting_store(files, *rest, store=worker.store):
    with open("received", "a") as log:
        log.writelines(f"{len(contents)}\\n" for contents in files.values())
    store(files, *rest)
def dask_setup(_):
    worker.store = noting_store
"""
# In a worker, it waits at a gate after some games, so that a test can act while the run is under way.
GATED = """
    import os, pathlib, time
    import plotwright as pw

    class Gated(pw.Agent):
        extends = "centrist"
        search = {"depth": 1}

        def finish(self, turn):
            if gate := os.environ.get("GATE"):
                with open("played", "a") as log:
                    log.write("x")
                while os.path.getsize("played") > 40 and not pathlib.Path(gate).exists():
                    pathlib.Path("waiting").touch()
                    time.sleep(0.02)
            return {}
"""
FORMATS = ["round_robin", "gauntlet", "swiss", "knockout"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, {}
        self.gate = folder / "gate"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address = f"tcp://127.0.0.1:{self.port}"

    def _start(self, name, arguments):
        (self.folder / name).mkdir(exist_ok=True)
        with (self.folder / name / "log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
                cwd=self.folder / name,
                env={**os.environ, "GATE": str(self.gate), "DASK_TEMPORARY_DIRECTORY": str(self.folder / name)},
                stderr=log,
            )

    def start(self, *workers):
        self._start("scheduler", ["scheduler", "--port", str(self.port)])
        self.add(*workers)

    def add(self, *names, preload=NOTE_FILES):
        for name in names:
            options = ["--nthreads", "1", "--no-nanny", "--name", name, "--preload", preload]
            self._start(name, ["worker", self.address, *options])
        with distributed.Client(self.address, timeout=60, set_as_default=False) as client:
            wait_until(lambda: set(names) <= {it["name"] for it in client.scheduler_info()["workers"].values()})

    def kill(self, *names):
        for name in names or list(self.processes):
            self.processes[name].kill()
            self.processes.pop(name).wait()

    def received(self, worker):
        log = self.folder / worker / "received"
        return [int(size) for size in log.read_text().split()] if log.exists() else []

    def close_gate(self):
        for path in [self.gate, *self.folder.glob("*/played"), *self.folder.glob("*/waiting")]:
            path.unlink(missing_ok=True)

    def is_waiting(self, worker):
        return (self.folder / worker / "waiting").exists()


@pytest.fixture(scope="module")
def shared_dask(tmp_path_factory):
    dask = Dask(tmp_path_factory.mktemp("dask"))
    yield dask
    dask.kill()


@pytest.fixture
def dask(shared_dask):
    """A scheduler with the workers `one` and `two`. It is started again only if a test has changed it."""
    if set(shared_dask.processes) != {"scheduler", "one", "two"}:
        shared_dask.kill()
        shared_dask.start("one", "two")
    shared_dask.close_gate()
    yield shared_dask
    shared_dask.gate.touch()


def outcome(printed):
    """What must be the same: the report, and the journal or the tuned script."""
    report = untimed(json.loads(printed))
    if Path("out.py").exists():
        return report, Path("out.py").read_text()
    if Path("out").exists():
        games = [json.loads(line) for line in Path("out/games.jsonl").read_text().splitlines()]
        return report, untimed(sorted(games, key=lambda game: game["game"]))
    return report


def on_one_machine(desk, line):
    expected = outcome(desk.run(f"{line} --json").stdout)
    for path in Path().glob("out*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return expected


def gated_run(desk, kind):
    desk.write("gated.py", GATED)
    return {
        "compare": "compare gated.py centrist --search depth=1 --opening 4 --games 1500 --elo1 0.1 --set centre=0.5",
        "tune": "tune gated.py --against random_column --generations 12 --population 4 --games 8 --out out.py",
    }.get(
        kind, f"tournament gated.py centrist gated.py random_column --format {kind} --games 150 --out out"
    ) + " --seed 1"


@pytest.mark.parametrize(
    "line",
    [
        *(f"tournament mine.rhai warlord brawler tactician --format {it} --games 4 --out out" for it in FORMATS),
        "tournament mine.rhai warlord brawler --format melee --games 6 --out out",
        "tournament scholar greedy corner --format swiss --games 30 --search depth=1 --out out",
        "tournament a.rhai agent/bot.py run:starter.c run:bots/starter.py --games 10 --out out",
        "compare corner greedy",
        "tune agent/bot.py --generations 3 --population 4 --games 4 --out out.py",
        "play dellacherie --rule height=6 --queue SZ --games 500",
    ],
)
def test_a_run_equals_that_on_one_machine(desk, dask, line):
    desk.write("lib/fear.rhai", "fn of(board) { board.max_height * 0.3 }")
    mine = 'import "lib/fear" as fear; const EXTENDS = "brawler"; fn evaluate(b, w) { b.weighted(w) - fear::of(b) }'
    desk.write("mine.rhai", mine)
    for folder in (".", "agent"):
        desk.write(f"{folder}/noughts.game.rhai", (ROOT / "examples/games/noughts.game.rhai").read_text())
    desk.write("a.rhai", 'const GAME = "noughts"; const SEARCH = #{ depth: 2 };')
    desk.write("agent/table.txt", "2")
    desk.write("agent/helpers.py", "import pathlib\nK = int((pathlib.Path(__file__).parent / 'table.txt').read_text())")
    desk.write(
        "agent/bot.py",
        """
        import helpers
        import plotwright as pw

        class Bot(pw.Agent):
            game, weights, search = "noughts", {"centre": 1}, {"depth": 1}

            def evaluate(self, board):
                return helpers.K * board.weighted()
        """,
    )
    desk.write("starter.c", (ROOT / "examples/bots/starter.c").read_text())
    desk.write("bots/starter.py", (ROOT / "examples/bots/starter.py").read_text())
    line += " --seed 1 --max-moves 60"
    expected = on_one_machine(desk, line)
    assert outcome(desk.run(f"{line} --json --cluster {dask.address}").stdout) == expected


def test_a_bot_does_not_lose_for_a_file_that_the_workers_lack(desk, dask):
    desk.write("book7", "")
    desk.write("bot.py", 'open(f"book{7}")\n' + (ROOT / "examples/bots/starter.py").read_text())
    line = "tournament run:bot.py random_column --games 6 --seed 1 --out out"
    expected = on_one_machine(desk, line)
    done = desk.run(f"{line} --json --cluster {dask.address}")
    assert outcome(done.stdout) == expected
    assert done.stderr.count("bot fails only on a worker") == 1


def test_a_real_forfeit_does_not_hide_a_later_one_that_is_the_workers_fault(desk, dask):
    desk.write("book7", "")
    desk.write(
        "bot.py",
        """
        import json, sys

        for message in map(json.loads, sys.stdin):
            if message["type"] == "start":
                seat = message["seat"]
            elif message["type"] == "turn":
                print(open(f"book{7}").read() + message["moves"][0] if seat == 1 else "nonsense")
        """,
    )
    line = "tournament run:bot.py random_column --games 12 --seed 1 --out out"
    expected = on_one_machine(desk, line)
    assert outcome(desk.run(f"{line} --json --cluster {dask.address}").stdout) == expected


def test_a_model_reaches_each_worker_once(desk, dask):
    model = (ROOT / "strategies/2048/scholar.safetensors").stat().st_size
    for run in ("tournament scholar greedy corner scholar --format swiss", "compare scholar scholar", "play scholar"):
        desk.run(f"{run} --games 40 --max-moves 50 --search depth=1 --cluster {dask.address}")
    assert [sum(size > model / 2 for size in dask.received(worker)) for worker in ("one", "two")] == [1, 1]


@pytest.mark.parametrize("kind", [*FORMATS, "compare", "tune"])
def test_a_worker_is_killed_and_another_joins(desk, dask, kind):
    line = gated_run(desk, kind)
    expected = on_one_machine(desk, line)
    run = desk.start(f"{line} --json --cluster {dask.address}", stdout=subprocess.PIPE)
    wait_until(lambda: dask.is_waiting("one") or dask.is_waiting("two"))
    # Both go, so that only workers that have joined late can finish the run.
    dask.kill("one", "two")
    dask.gate.touch()
    dask.add("one", "two")
    assert outcome(run.communicate(timeout=120)[0]) == expected


@pytest.mark.parametrize("victim", ["client", "scheduler"])
@pytest.mark.parametrize("kind", [*FORMATS, "tune"])
def test_a_killed_run_resumes(desk, dask, kind, victim):
    line = gated_run(desk, kind)
    expected = on_one_machine(desk, line)
    line += f" --json --cluster {dask.address}"
    run = desk.start(line)
    wait_until(lambda: dask.is_waiting("one") or dask.is_waiting("two"))
    wait_until(
        lambda: any(path.stat().st_size for path in [*Path().glob("out/games.jsonl"), *Path().glob("out*.json")])
    )
    if victim == "client":
        run.kill()
        run.communicate()
        dask.gate.touch()
    else:
        dask.kill("scheduler")
        said = run.communicate(timeout=60)[1]
        assert run.returncode == 1
        assert f"the scheduler at {dask.address} no longer answers" in said
        assert "Traceback" not in said
        dask.kill()
        dask.gate.touch()
        dask.start("one", "two")
    resumed = desk.run(line)
    assert "resuming after" in resumed.stderr or "from generation 1;" not in resumed.stderr
    assert outcome(resumed.stdout) == expected


def test_an_interrupt_frees_the_workers(desk, dask):
    desk.write("endless.py", GATED.replace("> 40", "> 0"))
    run = desk.start(f"play endless.py --games 9 --cluster {dask.address}", stdout=subprocess.DEVNULL)
    wait_until(lambda: dask.is_waiting("one") and dask.is_waiting("two"))
    run.send_signal(signal.SIGINT)
    assert "interrupted" in run.communicate(timeout=60)[1]
    with distributed.Client(dask.address, set_as_default=False) as client:
        assert client.submit(abs, -1).result(timeout=20) == 1, "the gate is still closed"


def test_a_worker_of_another_version_is_refused_by_name(desk, dask):
    dask.add("stale", preload="import plotwright; plotwright.__version__ = '0.0.1'")
    said = desk.run(f"play greedy --cluster {dask.address}", status=1).stderr
    assert "the worker stale (tcp://127.0.0.1:" in said
    assert f"has Plotwright 0.0.1, and this is {pw.__version__}" in said
    dask.kill("stale")


def test_an_address_that_does_not_answer(desk):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        said = desk.run(f"tournament greedy corner --cluster {address}", status=1).stderr
    assert f"no Dask scheduler answers at {address}" in said
    assert not Path("results").exists()
    with pytest.raises(pw.InputError, match="no Dask scheduler answers at ftp://"):
        pw.play("greedy", cluster="ftp://127.0.0.1:1")
    for address, cause in {"127.0.0.1": "missing port number", "tls://127.0.0.1:1": "TLS configuration"}.items():
        said = desk.run(f"play greedy --cluster {address}", status=1).stderr
        assert cause in said
        assert "Traceback" not in said
    with pytest.raises(pw.InputError, match="cannot read a scheduler's address from empty"):
        pw.play("greedy", cluster=desk.write("empty", "{}"))
    with pytest.raises(pw.ArgumentError, match="`executor` must be"):
        pw.play("greedy", executor=4)


def test_a_local_cluster(desk):
    line = "tournament greedy corner --games 20 --seed 1 --threads 2"
    done = desk.run(f"{line} --json --cluster local")
    assert untimed(json.loads(done.stdout)) == untimed(desk.json(line))
    assert "Warning" not in done.stderr


@pytest.mark.parametrize("kind", ["threads", "processes", "client", "address"])
def test_any_executor_plays_agents_from_memory(desk, dask, kind):
    desk.write("parent.rhai", 'const EXTENDS = "centrist"; const SEARCH = #{ depth: 1 };')
    favourites = ["3", "5"]

    class Picky(pw.Agent):
        extends = "parent.rhai"

        def choose(self, turn):
            return next((move for move in turn.moves if move in favourites), None)

    entrants = [Picky, lambda: Picky(), pw.Strategy.from_text('const EXTENDS = "parent.rhai";'), "random_column"]
    expected = untimed(pw.tournament(entrants, games=20, seed=1).to_dict())
    make = {
        "threads": lambda: ThreadPoolExecutor(2),
        "processes": lambda: ProcessPoolExecutor(2, mp_context=get_context("spawn")),
    }.get(kind, lambda: distributed.Client(dask.address, set_as_default=False))
    with make() as executor:
        where = {"cluster": dask.address} if kind == "address" else {"executor": executor}
        assert untimed(pw.tournament(entrants, games=20, seed=1, **where).to_dict()) == expected
        assert executor.submit(abs, -1).result() == 1


def test_workers_play_the_games_that_a_policy_learns_from():
    class Learner(pw.Agent):
        game = "connect4"
        model = {"file": "learner", "inputs": ["cells"], "policy": True, "hidden": [64]}
        search = {"playouts": 20}

    Path("value.rhai").write_text('const GAME = "connect4"; const MODEL = #{ file: "value", inputs: ["cells"] };')
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as executor:
        trained = pw.train(Learner, games=4000, test_games=0, seed=1, executor=executor)
        with pytest.raises(pw.InputError, match="only a `MODEL` with `policy: true`"):
            pw.train("value.rhai", games=1, executor=executor)
    assert trained.games == 4000
    assert trained.curve[-1]["mean"] > 50
