"""Times the solving of Leduc hold'em beside OpenSpiel's C++ CFR+.

    pip install open_spiel
    taskset -c 0 python benches/equilibria.py target/release/plotwright

Each time is the median of several rounds, in which the two solvers take turns. Neither includes loading the game.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pyspiel

ROUNDS = 5
TARGET = 0.005
PROGRAM = Path(sys.argv[1]).resolve()


def plotwright(folder: Path, *arguments: str) -> Any:
    output = subprocess.run([PROGRAM, *arguments, "--json"], cwd=folder, check=True, capture_output=True)
    return json.loads(output.stdout)


def solve(folder: Path, game: str, *options: str) -> Any:
    (folder / "m.safetensors").unlink(missing_ok=True)
    (folder / "mine.rhai").write_text(f'const GAME = "{game}"; const MODEL = #{{ file: "m", goal: "equilibrium" }};')
    return plotwright(folder, "train", "mine.rhai", "--threads", "1", "--test-games", "0", *options)


def rounds_that_openspiel_needs(game: Any) -> int:
    solver, rounds = pyspiel.CFRPlusSolver(game), 0
    while rounds < 100 or pyspiel.exploitability(game, solver.average_policy()) > TARGET:
        solver.evaluate_and_update_policy()
        rounds += 1
    return rounds


def race(folder: Path) -> None:
    game = pyspiel.load_game("leduc_poker")
    theirs = rounds_that_openspiel_needs(game)
    curve = solve(folder, "leduc")["curve"]
    ours = next(point["games"] for point in curve if point["mean"] <= TARGET)
    times = []
    for _ in range(ROUNDS):
        trained = solve(folder, "leduc", "--games", str(ours))
        assert trained["exploitability"] <= TARGET
        started = time.perf_counter()
        solver = pyspiel.CFRPlusSolver(game)
        for _ in range(theirs):
            solver.evaluate_and_update_policy()
        times.append((trained["seconds"], time.perf_counter() - started))
    own, other = (statistics.median(each) for each in zip(*times, strict=True))
    ratios = sorted(b / a for a, b in times)
    print(f"Leduc to {TARGET}: {ours} iterations in {1000 * own:.1f} ms; OpenSpiel {theirs} in {1000 * other:.0f} ms")
    print(f"ratio {statistics.median(ratios):.0f} ({ratios[0]:.0f} to {ratios[-1]:.0f})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        race(Path(name))
