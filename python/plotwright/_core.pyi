"""The extension module. Its source is in `python/src/`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, Final, SupportsIndex, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from ._agent import RankedMove

_Path = str | os.PathLike[str]

CHANCE: Final[int]
VERSION: Final[str]

@final
class Game:
    """A game under one set of rules: a rule set's name, a game's name, a `.ron` file or a `.game.rhai` file."""

    def __new__(cls, rules: _Path | Game, rule: Mapping[str, Any] | None = None) -> Game: ...
    @property
    def name(self) -> str:
        """The game's name, as an agent gives it in `game`."""
    @property
    def seats(self) -> int:
        """The fewest seats that a game may have. `start` gives this many."""
    @property
    def max_seats(self) -> int: ...
    @property
    def action_count(self) -> int:
        """Every seat's action is a number below this."""
    def start(self, seed: int | None = None) -> State:
        """The first position. With a `seed`, chance moves by itself."""
    def __deepcopy__(self, _memo: object) -> Game: ...
    def __reduce__(self) -> tuple[Any, ...]: ...

@final
class State:
    """A position of a game. It never changes: `play` gives a new one."""

    @property
    def to_move(self) -> int | None:
        """The seat to move, `CHANCE`, or `None` once the game is over."""
    @property
    def is_over(self) -> bool: ...
    @property
    def moves(self) -> list[str]:
        """The names of the legal moves, or of chance's outcomes."""
    @property
    def actions(self) -> list[int]:
        """The number of each of `moves`."""
    @property
    def odds(self) -> list[float]:
        """The probability of each of `moves`, if chance is to move."""
    @property
    def payoffs(self) -> list[int]:
        """Each seat's payoff if the game ended here."""
    @property
    def action_mask(self) -> NDArray[np.int8]: ...
    def play(self, move: str | Step) -> State:
        """The position after the move with this name."""
    def play_action(self, action: SupportsIndex) -> State:
        """The position after the move with this number."""
    def sample(self, random: Random | np.random.Generator | None = None) -> State:
        """The position after chance has moved, until a seat is to move."""
    @property
    def text(self) -> str | None:
        """The position in the game's own notation, such as a FEN in chess, or `None` if the game has no `to_text`."""

    def view(self, seat: int | None = None) -> dict[str, Any]:
        """What a seat knows, as a dict. By default, the seat to move."""
    def observation(self, seat: int | None = None) -> NDArray[np.float32]:
        """What a seat knows, as the flat array that the environments give."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __reduce__(self) -> tuple[Any, ...]: ...
    def __copy__(self) -> State: ...
    def __deepcopy__(self, _memo: object) -> State: ...

@disjoint_base
class Subject:
    def __deepcopy__(self, _memo: object) -> Subject: ...
    def __getattr__(self, name: str, /) -> Any: ...
    def _inherited(self, hook: str) -> tuple[Any, ...]: ...

@final
class Board(Subject):
    """A board. Its attributes are the game's board primitives, which `plotwright primitives GAME` lists."""

    def weighted(self, w: Weights | None = None) -> float:
        """The sum of weight times primitive, over the board primitives."""
    def moves(self, piece: str | None = None) -> list[Step]:
        """The legal steps from this board. In Tetris, `piece` gives the placements of that piece."""
    def sample(self) -> Board:
        """The board after the next random event."""

@final
class Step(Subject):
    """A legal move. Its attributes are the game's step primitives. It equals its name."""

    board: Board
    before: Board
    depth: int
    @property
    def name(self) -> str: ...
    def weighted(self, w: Weights | None = None) -> float:
        """The sum of weight times primitive, over the step primitives."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Turn(Subject):
    """A decision. It also has the game's own fields, such as `piece` and `rivals` in Tetris."""

    board: Board
    move_number: int
    score: int
    policy: dict[str, float]
    @property
    def moves(self) -> list[Step]: ...
    @property
    def seat(self) -> int: ...
    @property
    def random(self) -> Random:
        """Follows the game's seed, so that the game can be repeated."""
    @property
    def state(self) -> State:
        """What the seat knows, as a `State` to play on."""
    @property
    def observation(self) -> NDArray[np.float32]:
        """What the seat knows, as the flat array that the environments give."""
    @property
    def action_mask(self) -> NDArray[np.int8]: ...
    @property
    def actions(self) -> list[int]:
        """The number of each of `moves`."""
    def move(self, action: SupportsIndex) -> Step:
        """The step that has this action number."""
    def search(self, moves: Sequence[Step | str] | None = None, **keys: float | str) -> list[RankedMove]:
        """Runs the built-in search with the weights in force, and ranks the moves, best first."""
    def nodes_left(self) -> int: ...

@final
class Rival(Subject):
    """What a rival's screen shows."""

    seat: int
    board: Board

@final
class Weights(Subject):
    """The weights and parameters in force, as attributes."""

    plot: str
    def __getitem__(self, name: str, /) -> Any: ...

@final
class Files:
    def read(self, name: str) -> bytes: ...

@final
class Worker:
    def __new__(cls, folder: _Path) -> Worker: ...
    def missing(self, job: bytes) -> list[str]: ...
    def store(self, name: str, contents: bytes) -> None: ...
    def run(self, job: bytes, listener: object) -> bytes: ...
    def stop_idle_processes(self) -> None: ...

@final
class Entrant:
    @property
    def name(self) -> str: ...
    @staticmethod
    def named(name_or_path: _Path) -> Entrant: ...
    @staticmethod
    def of_text(name: str, text: str) -> Entrant: ...
    @staticmethod
    def of_object(name: str, object: object) -> Entrant: ...
    def with_settings(self, settings: dict[str, Any]) -> Entrant: ...
    def check(self, rules: _Path | Game | None) -> None: ...

@final
class Answer:
    @property
    def text(self) -> str: ...
    @property
    def json(self) -> str: ...

@final
class Replay:
    def answer(self) -> Answer: ...
    def html(self) -> str: ...

@final
class Played:
    def answer(self) -> Answer: ...
    def games(self) -> str: ...
    def moves(self) -> str: ...
    def replay(self, game: int) -> Replay: ...

@final
class Folder:
    def __new__(cls, folders: Sequence[_Path], rank: str | None) -> Folder: ...
    def answer(self) -> Answer: ...
    def games(self) -> str: ...
    def moves(self) -> str: ...
    def replay(self, game: int) -> Replay: ...
    def write_report(self, path: _Path) -> None: ...

@final
class Episodes:
    def __new__(cls, game: Game, opponents: Sequence[Entrant] | None, options: dict[str, Any]) -> Episodes: ...
    @property
    def action_count(self) -> int: ...
    @property
    def seats(self) -> int: ...
    @property
    def seat(self) -> int: ...
    @property
    def was_illegal(self) -> bool: ...
    @property
    def raises_if_illegal(self) -> bool: ...
    def parts(self) -> dict[str, tuple[int, ...]]: ...
    def reset(self, seeds: Sequence[int | None]) -> None: ...
    def step(self, action: object) -> tuple[list[float], list[tuple[bool, bool]]]: ...
    def observe(self, seat: int, at_once: bool = False) -> tuple[NDArray[np.float32], NDArray[np.int8]]: ...
    def view(self, seat: int) -> State: ...
    def step_all(self, actions: bytes) -> list[NDArray[Any]]: ...
    def observe_all(self) -> list[NDArray[Any]]: ...

def play(entrant: Entrant, options: dict[str, Any], listener: object) -> Played: ...
def tournament(
    entrants: Sequence[Entrant], file: Path | None, folder: Path, options: dict[str, Any], listener: object
) -> Folder: ...
def compare(a: Entrant, b: Entrant, options: dict[str, Any], listener: object) -> Answer: ...
def explain(entrant: Entrant, options: dict[str, Any], listener: object) -> Answer: ...
def tune(entrant: Entrant, rivals: Sequence[Entrant], options: dict[str, Any], listener: object) -> Answer: ...
def train(entrant: Entrant, rivals: Sequence[Entrant], options: dict[str, Any], listener: object) -> Answer: ...
def exploit(entrant: Entrant, options: dict[str, Any], listener: object) -> Answer: ...
def run_command(arguments: Sequence[str]) -> int: ...
def read_text(path: _Path) -> str: ...
def log_line(line: str) -> bool: ...
def random_below(bound: int) -> int: ...
def random_unit() -> float: ...
def unpickle_game(rules: str) -> Game: ...
def unpickle_state(rules: str, state: str) -> State: ...
