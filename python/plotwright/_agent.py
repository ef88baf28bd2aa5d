"""The class that strategies in Python derive from."""

import os
import random
import sys
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _core
from ._core import Board, Step, Turn

Choice = Step | str | Sequence[Step | str] | None


class Agent:
    """A strategy. Give it `weights`, or a `choose` method, or both.

    >>> class Tidy(Agent):
    ...     game = "tetris"
    ...     weights = {"holes": -4, "landing_height": -1, "row_transitions": -1, "column_transitions": -1}

    Each seat of each game gets a fresh instance, so `self` can keep notes. A subclass overrides methods as usual, and
    its dicts are merged with those of its bases, key by key. Each method may take `w` as a further parameter.

    Attributes:
        game: "tetris", "2048", "connect4", "holdem" or a game of your own. Without it, the agent plays any game.
        rules: The rule set to play under when none is given.
        extends: A Rhai strategy to build on, by its bundled name or its path.
        weights: A weight for each primitive that counts. Within a method, these are the values in force.
        params: Your own numbers, which plots and `tune` can change. Within a method, these are the values in force.
        plots: For each mode of play, the weights and parameters that it changes.
        default_plot: The plot at the start of a game.
        search: How far to look ahead, as in `{"depth": 2}`.
        tune: `(low, high)` or `(low, high, step)` for each weight or search key that `tune` may change.
        primitives: A line of help for each method that measures a board or a step, and so can have a weight.
        patterns: Pictures of Tetris cells to count.
        model: The inputs and the file of a learned evaluator, for `train`.
        name: Its name in tables. By default, the class's.
        version: What a results folder knows it by. By default, a hash of its code and of the data that it reads.
    """

    if TYPE_CHECKING:
        game: str
        rules: str
        extends: str
        weights: Mapping[str, float]
        params: Mapping[str, Any]
        plots: Mapping[str, Mapping[str, Any]]
        default_plot: str
        search: Mapping[str, float | str]
        tune: Mapping[str, tuple[float, float] | tuple[float, float, float]]
        primitives: Mapping[str, str]
        patterns: Mapping[str, Any]
        model: Mapping[str, Any]
        name: str
        version: str

    _defined_at: tuple[str, int] = ("", 0)

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        # `inspect` cannot find the source of a class from a notebook, so note where its statement is.
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_name in ("__init_subclass__", "__new__"):
            frame = frame.f_back
        if frame and "_defined_at" not in vars(cls):
            cls._defined_at = (frame.f_code.co_filename, frame.f_lineno)

    def choose(self, turn: Turn) -> Choice:
        """Picks the move: one of `turn.moves`, or its name. A list of them, or `None`, leaves it to the search."""
        return next(iter(turn._inherited("choose")), None)

    def plot(self, turn: Turn) -> str | Mapping[str, Any] | None:
        """Before each decision, names the plot to play in. `None` keeps the current one."""
        return next(iter(turn._inherited("plot")), None)

    def reward(self, step: Step) -> float:
        """Says what one move of a line of play earns. By default, `step.weighted()`."""
        inherited = step._inherited("reward")
        return float(inherited[0]) if inherited else step.weighted()

    def evaluate(self, board: Board) -> float:
        """Says what the board at the end of a line of play is worth. By default, `board.weighted()`."""
        inherited = board._inherited("evaluate")
        return float(inherited[0]) if inherited else board.weighted()

    def attack(self, turn: Turn) -> Mapping[str, int] | Sequence[Mapping[str, int]] | None:
        """In a Tetris battle, sends banked lines, as in `{"target": 1, "lines": 4}`. `None` waits."""
        inherited = turn._inherited("attack")
        if inherited:
            return next(iter(inherited), None)
        return {"target": max(turn.rivals, key=lambda rival: rival.board.max_height).seat}

    def finish(self, turn: Turn) -> Mapping[str, float] | None:
        """When the game has ended, gives numbers to keep with its result."""
        return next(iter(turn._inherited("finish")), None)

    @staticmethod
    def from_file(path: str | os.PathLike[str], name: str | None = None) -> type[Any]:
        """Runs a Python file, and returns its agent class, or the class with this name."""
        from ._loading import class_in_file

        return class_in_file(path, name)


class RankedMove(NamedTuple):
    """One result of `turn.search()`."""

    step: Step
    value: float
    depth: int


def ranked_moves(results: list[dict[str, Any]]) -> list[RankedMove]:
    return [RankedMove(**result) for result in results]


class SeatRandom(random.Random):
    """Draws from the stream of the seat that is deciding, so it gives the same numbers as a script's `pick`."""

    def random(self) -> float:
        return _core.random_unit()

    def getrandbits(self, k: int, /) -> int:
        words = (_core.random_below(1 << 32) << shift for shift in range(0, k, 32))
        return sum(words) & ((1 << k) - 1)

    def _randbelow(self, n: int) -> int:
        # `choice`, `randrange`, `shuffle` and `sample` all draw through this method.
        return _core.random_below(n) if n < 1 << 64 else self.getrandbits(n.bit_length() + 64) % n

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # The usual method keeps a second number for the next call, which another seat might make.
        return self.normalvariate(mu, sigma)


SEAT_RANDOM = SeatRandom()

Agent.__module__ = RankedMove.__module__ = "plotwright"
