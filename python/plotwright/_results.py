"""What the workflows return."""

import functools
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core, _html
from ._entrants import Entrant, Strategy
from ._errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame


def _frame(data: Any) -> "DataFrame":
    try:
        import pandas
    except ImportError as missing:
        raise ImportError('data frames need pandas: pip install "plotwright[notebook]"') from missing
    return pandas.DataFrame(data)


def _moves_frame(columns: dict[str, list[Any]]) -> "DataFrame":
    # Whole numbers with gaps would otherwise become floats, which cannot hold every action.
    frame = _frame(columns)
    import pandas

    return frame.assign(**{name: pandas.array(columns[name], dtype="Int64") for name in ("seat", "action", "dealt_to")})


class _Detached:
    """Takes the place of a result's games in a pickled copy. It keeps a row for each game, but not its moves."""

    def __init__(self, rows: str) -> None:
        self._rows = rows

    def games(self) -> str:
        return self._rows

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise InputError("a copy of a result has its figures, but not its moves; keep a tournament's with `out`")


class Answer:
    """It prints as its command does. Each field of the command's `--json` is an attribute, and also a key."""

    def __init__(self, answer: _core.Answer) -> None:
        self._text = answer.text
        self._json = answer.json

    @functools.cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Everything that the command prints with `--json`."""
        return dict(json.loads(self._json))

    def __getstate__(self) -> dict[str, Any]:
        def portable(value: Any) -> Any:
            if isinstance(value, _core.Played | _core.Folder):
                return _Detached(value.games())
            return _Detached("[]") if isinstance(value, _core.Replay) else value

        return {name: None if name == "_owner" else portable(value) for name, value in vars(self).items()}

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            fields = "" if name.startswith("_") else f"; its fields are {', '.join(self._fields)}"
            raise AttributeError(f"`{type(self).__name__}` has no `{name}`{fields}")
        return self._fields[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        return _html.preformatted(self._text)


class Replay(Answer):
    """One game, which plays back in a notebook. `moves` lists every move of every seat and of chance."""

    game: int
    seed: int
    sides: list[dict[str, Any]]
    moves: list[dict[str, Any]]

    def __init__(self, replay: _core.Replay) -> None:
        super().__init__(replay.answer())
        self._replay = replay

    def to_pandas(self) -> "DataFrame":
        """A row for each move."""
        names = ["ply", "kind", "seat", "entrant", "move", "action", "plot", "dealt_to"]
        return _moves_frame({name: [move[name] for move in self.moves] for name in names})

    def to_html(self) -> str:
        """A page that plays the game back, and needs no network."""
        return self._replay.html()

    def to_svg(self, at: int | None = None) -> str:
        """A picture of the game after `at` moves or ticks, or at its end."""
        return self._replay.svg(at)

    def to_gif(self, start: int | None = None) -> bytes:
        """The game as an animated GIF of at most 500 frames: those from `start` on, or else the last ones."""
        return self._replay.gif(start)

    def _repr_html_(self) -> str:
        return _html.frame(self.to_html(), height=620)


class Played(Answer):
    """The games of `play`. `summary` has their statistics, and `games` a dict for each."""

    seed: int
    summary: dict[str, Any]
    games: list[dict[str, Any]]

    def __init__(self, played: _core.Played) -> None:
        super().__init__(played.answer())
        self._played = played

    def to_pandas(self) -> "DataFrame":
        """A row for each game: `game`, `seed`, `moves`, `score`, `end`, and the game's and the agent's statistics."""
        return _frame(json.loads(self._played.games()))

    @functools.cached_property
    def moves(self) -> "DataFrame":
        """A row for each move of every seat and of chance, in all the games."""
        return _moves_frame(json.loads(self._played.moves()))

    def replay(self, game: int = 1) -> Replay:
        """One game, by its number from 1."""
        return Replay(self._played.replay(game))


class Results(Answer):
    """A tournament's games. `standings` has a dict for each entrant, best first.

    Attributes:
        folder: The results folder. If `out` was not given, it is deleted along with this object.
    """

    seed: int
    standings: list[dict[str, Any]]
    verdict: dict[str, Any]
    sweeps: list[dict[str, Any]]
    notices: list[str]

    def __init__(self, results: _core.Folder, folder: Path, owner: object = None) -> None:
        super().__init__(results.answer())
        self.folder = folder
        self._results = results
        self._owner = owner

    @functools.cached_property
    def games(self) -> "DataFrame":
        """A row for each game, with a group of columns for each side: `name_1`, `score_1`, `name_2` and so on."""
        return _frame(json.loads(self._results.games()))

    @functools.cached_property
    def moves(self) -> "DataFrame":
        """A row for each move of every seat and of chance, in all the games."""
        return _moves_frame(json.loads(self._results.moves()))

    def to_pandas(self) -> "DataFrame":
        """The same as `games`."""
        return self.games

    def replay(self, game: int) -> Replay:
        """One game, by its number from 1."""
        return Replay(self._results.replay(game))

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """Writes the report: one HTML file that needs no network."""
        self._results.write_report(path)

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *(f"note: {notice}" for notice in self.notices)])

    def _repr_html_(self) -> str:
        def with_error(value: float | None, error: float | None, digits: int) -> str:
            return "" if value is None else f"{value:,.{digits}f}" + (f" ± {error:,.{digits}f}" if error else "")

        rows = [
            [
                row["name"],
                with_error(row["elo"], row["elo_error"], 0),
                *(f"{row[count]:,}" for count in ("wins", "draws", "losses", "forfeits")),
                with_error(row["mean_score"], row["score_error"], 2),
            ]
            for row in self.standings
        ]
        verdict = self.verdict or {}
        remarks = [verdict.get("headline"), verdict.get("detail"), *self.notices]
        remarks += [f"{entry['name']} was left out: {entry['reason']}" for entry in self["skipped"]]
        titles = ["entrant", "Elo (95%)", "wins", "draws", "losses", "forfeits", "mean score (95%)"]
        return _html.table(titles, rows) + _html.paragraphs(filter(None, remarks))


class Comparison(Answer):
    """What `compare` found. `verdict` is "h1" if the first entrant is better, and `sentence` says it in words."""

    verdict: str
    sentence: str
    elo: float


class Explanation(Answer):
    """How a strategy ranks the moves of a position. `moves` has a dict for each, best first."""

    plot: str
    position: str | None
    moves: list[dict[str, Any]]

    def to_pandas(self) -> "DataFrame":
        """A row for each move, with its value and its primitives."""
        return _frame([{"move": it["label"], "value": it["value"], **it["primitives"]} for it in self.moves])


class Reviewed(Answer):
    """What `review` found. `mistakes` has a dict for each of the worst moments. `losses` says how games were lost."""

    mistakes: list[dict[str, Any]]
    losses: dict[str, Any]

    def to_pandas(self) -> "DataFrame":
        """A row for each mistake."""
        return _frame(self.mistakes)


class Tested(Answer):
    """What `test` found. It is true if no case failed. `cases` has a dict for each, with the `reasons` if it failed."""

    passed: int
    failed: int
    cases: list[dict[str, Any]]

    def __bool__(self) -> bool:
        return self.failed == 0

    def to_pandas(self) -> "DataFrame":
        """A row for each case."""
        return _frame(self.cases)


class Tuned(Answer):
    """What `tune` found.

    Attributes:
        strategy: The original with the tuned weights, ready to be entered.
    """

    weights: dict[str, float]
    search: dict[str, float]
    gained: bool

    def __init__(self, answer: _core.Answer, original: Entrant, name: str, owner: object) -> None:
        super().__init__(answer)
        self.strategy = Strategy(original, name=name, set=self.weights, search=self.search)
        self._owner = owner


class Trained(Answer):
    """What `train` achieved. `test` has its result on unseen seeds."""

    file: str
    test: dict[str, Any]
    curve: list[dict[str, Any]]

    def to_pandas(self) -> "DataFrame":
        """The learning curve."""
        return _frame(self.curve)


class Exploitability(Answer):
    """What `exploit` found. Unless it is `exact`, the `exploitability` is a lower bound with a `stderr`."""

    exploitability: float
    exact: bool
    stderr: float
    situations: list[dict[str, Any]]

    def to_pandas(self) -> "DataFrame":
        """The situations in which the entrant loses most."""
        return _frame(self.situations)


for _public in (Replay, Played, Results, Comparison, Explanation, Exploitability, Reviewed, Tested, Tuned, Trained):
    _public.__module__ = "plotwright"
