"""The commands, as functions. Each takes its command's options as keywords, and gives the same numbers."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from . import _core
from ._entrants import Entrant, InMemory, Rules, Strategy, listed, to_rust
from ._errors import ArgumentError, Error, InputError, Interrupted
from ._progress import Listener, Progress
from ._results import Comparison, Explanation, Exploitability, Played, Results, Reviewed, Tested, Trained, Tuned

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from distributed import Client
    from typing_extensions import Unpack

PathLike = str | os.PathLike[str]
Ranking = Literal["wins", "score"]
Raw = TypeVar("Raw")
Wrapped = TypeVar("Wrapped")


class Options(TypedDict, total=False):
    """The keywords of every workflow."""

    rules: Rules
    rule: Mapping[str, Any]
    set: Mapping[str, float]
    search: Mapping[str, float | str]
    plot: str
    budget: int
    seed: int
    interpret: bool
    allow_programs: bool
    script_root: PathLike
    progress: bool | Callable[[Progress], object]


class GameOptions(Options, total=False):
    """The keywords of every workflow that plays whole games."""

    games: int
    max_moves: int
    opening: int
    threads: int


class OutsideOptions(GameOptions, total=False):
    """The keywords of every workflow that can involve other processes."""

    think: int
    cluster: PathLike
    executor: Executor | Client


class ContestOptions(OutsideOptions, total=False):
    """The keywords of every workflow that sets entrants against each other."""

    rank: Ranking
    openings: PathLike


class RivalOptions(TypedDict, total=False):
    """What `rival` may say of the rival in a position of versus Tetris."""

    board: PathLike | Sequence[Any]
    queue: str
    hold: str
    bank: int
    incoming: int


class PositionOptions(TypedDict, total=False):
    """The keywords that describe a position."""

    board: PathLike | Sequence[Any]
    moves: str | Sequence[str]
    queue: str
    hold: str
    incoming: int
    combo: int
    back_to_back: bool
    solid: int
    bag: str
    bank: int
    rival: RivalOptions


class ProgressOptions(TypedDict, total=False):
    """The keywords that say how far the game of a position has come."""

    score: int
    moves_made: int
    level: int
    frame: int
    chain: int


class PlayOptions(OutsideOptions, PositionOptions, total=False):
    reload: bool
    html: PathLike
    csv: PathLike
    trace: PathLike


class TournamentOptions(ContestOptions, total=False):
    format: Literal["round_robin", "gauntlet", "swiss", "knockout", "melee"]
    rounds: int
    vary: Mapping[str, Iterable[float | str]]
    shard: str
    title: str
    max_ms: float
    allow_bundled: bool
    skip_broken: bool
    update: bool


class CompareOptions(ContestOptions, total=False):
    elo0: float
    elo1: float


class ExplainOptions(Options, PositionOptions, ProgressOptions, total=False):
    folder: PathLike | Results
    game: int
    move: int
    seat: int
    top: int
    previous_plot: str
    save: PathLike
    add_to: PathLike


class ReviewOptions(Options, total=False):
    game: int
    top: int
    threads: int


class SuiteOptions(Options, total=False):
    reload: bool
    threads: int


class TuneOptions(ContestOptions, total=False):
    generations: int
    population: int
    margin: float
    handicap: bool


class TrainOptions(GameOptions, total=False):
    rank: Ranking
    minutes: float
    test_games: int
    cluster: PathLike
    executor: Executor | Client


class ExploitOptions(Options, total=False):
    minutes: float
    games: int
    max_moves: int
    threads: int


def play(entrant: Entrant, **options: Unpack[PlayOptions]) -> Played:
    """Plays games of one entrant alone. If the game needs several seats, it takes them all.

    >>> play("greedy", games=100, seed=1).to_pandas().columns.tolist()
    ['game', 'seed', 'moves', 'score', 'end', 'max_tile']

    The usual keywords are `games`, `seed`, `rules`, `rule`, `set`, `search` and `max_moves`. `board`, `moves` and
    `queue` give a position to start from. An exception in an agent stops the run, and is shown in a `ScriptError`.
    """
    run = _Run(options)
    return run.finish(lambda: _core.play(run.entrant(entrant), run.with_position(), run.listener), Played)


def tournament(
    entrants: Iterable[Entrant] | Mapping[str, Entrant] | PathLike,
    *,
    out: PathLike | None = None,
    **options: Unpack[TournamentOptions],
) -> Results:
    """Holds a tournament between a list of entrants, a dict of them by name, a folder's or a tournament file's.

    >>> tournament(["centrist", "random_column"], games=10, seed=1).standings[0]["name"]
    'centrist'

    `games` counts for each pairing. With `out`, the games are kept in that folder, and the same call resumes or extends
    them. An exception in an agent forfeits that game alone. `vary={"width": [1, 2, 4]}` enters the first entrant once
    for each value.
    """
    run = _Run(options, is_stored=out is not None)
    all_entrants = listed(entrants)
    first = all_entrants[0] if len(all_entrants) == 1 else None
    file = Path(first) if isinstance(first, str | os.PathLike) and Path(first).suffix.lower() == ".ron" else None
    players = [] if file else [run.entrant(entrant) for entrant in all_entrants]
    folder = run.temporary_folder() if out is None else _path("out", out)

    def wrapped(results: _core.Folder) -> Results:
        if out is not None:
            results.write_report(folder / "report.html")
        return Results(results, folder, run.temporary)

    return run.finish(lambda: _core.tournament(players, file, folder, run.options, run.listener), wrapped)


def compare(a: Entrant, b: Entrant, **options: Unpack[CompareOptions]) -> Comparison:
    """Plays pairs of games until a sequential test says whether `a` is better than `b`.

    `elo0` and `elo1` are how far it leads if it is no better, and if it is better. `games` is the most to play.
    """
    run = _Run(options)
    return run.finish(lambda: _core.compare(run.entrant(a), run.entrant(b), run.options, run.listener), Comparison)


def explain(entrant: Entrant, **options: Unpack[ExplainOptions]) -> Explanation:
    """Ranks the moves of one position, and splits each value into the shares of the weights.

    >>> explain("connoisseur", moves="1 2 1 2 1").moves[0]["label"]
    '1'

    `board`, `moves`, `queue`, `bank` and `rival` give the position. Or `folder`, `game` and `move` take it from a
    tournament. `save` writes it to a file, and `add_to` adds it to a suite.
    """
    folder = options.get("folder")
    is_temporary = isinstance(folder, Results) and folder._owner is not None
    run = _Run(options, is_stored=folder is not None and not is_temporary, can_spread=False)
    if isinstance(folder, Results):
        run.options["folder"] = folder.folder
    player = run.entrant(entrant)
    return run.finish(lambda: _core.explain(player, run.with_position(), run.listener), Explanation)


def review(
    folder: PathLike | Results,
    entrant: Entrant | None = None,
    *,
    judge: Entrant | None = None,
    **options: Unpack[ReviewOptions],
) -> Reviewed:
    """Lists an entrant's worst moments in a tournament, and says how it loses.

    >>> cup = tournament(["centrist", "connoisseur"], games=4, opening=2, seed=1)
    >>> review(cup, "centrist", judge="connoisseur").mistakes[0]["kind"]
    'judged'

    `entrant` is a name from the standings, or the agent itself: a folder's copy of Python code is never run. With a
    `judge`, the list is of the moves at which that strategy would have done much better.
    """
    if isinstance(folder, Played):
        raise ArgumentError("`review` takes what `tournament` returns, since `play` stores no games")
    is_temporary = isinstance(folder, Results) and folder._owner is not None
    run = _Run(options, is_stored=not is_temporary, can_spread=False)
    path = folder.folder if isinstance(folder, Results) else _path("folder", folder)
    subject, umpire = (None if player is None else run.entrant(player) for player in (entrant, judge))
    return run.finish(lambda: _core.review(path, subject, umpire, run.options, run.listener), Reviewed)


def test(entrant: Entrant, suite: PathLike | None = None, **options: Unpack[SuiteOptions]) -> Tested:
    """Checks the entrant's moves in a suite of positions: a RON file, or a chess suite in EPD.

    A case that fails raises nothing. The result is true if every case passed, so `assert pw.test(...)` is a test. With
    `reload`, it runs again at each save of the files, until it is interrupted.
    """
    run = _Run({**options, "suite": suite}, can_spread=False)
    subject = run.entrant(entrant)
    return run.finish(lambda: _core.test(subject, run.options, run.listener), Tested)


# Otherwise pytest would take it for a test, in a module that imports it by name.
test.__test__ = False  # type: ignore[attr-defined]


def tune(
    entrant: Entrant,
    *,
    against: Entrant | Iterable[Entrant] | None = None,
    out: PathLike | None = None,
    **options: Unpack[TuneOptions],
) -> Tuned:
    """Finds better `weights` and `params` by playing, alone or `against` rivals. The result's `strategy` has them.

    For a file or a bundled name, the tuned strategy is written to `out`, or else beside the original, with a checkpoint
    from which the same call resumes. For an agent or a script in memory, it is written only if `out` is given.
    """
    player = entrant._player if isinstance(entrant, Strategy) else entrant
    is_stored = out is not None or isinstance(player, str | os.PathLike)
    run = _Run(options, is_stored)
    subject, rivals = run.entrant(entrant), [run.entrant(rival) for rival in listed(against)]
    ending = "rhai" if isinstance(player, _core.Entrant) else "py"
    run.options["out"] = out if is_stored else run.temporary_folder() / f"tuned.{ending}"
    # The weights were found for the search and the plot that this call gave, so the result keeps them.
    original = Strategy(entrant, search=options.get("search"), plot=options.get("plot"))
    name = f"{subject.name}_tuned"
    return run.finish(
        lambda: _core.tune(subject, rivals, run.options, run.listener),
        lambda answer: Tuned(answer, original, name, run.temporary),
    )


def train(
    entrant: Entrant, *, against: Entrant | Iterable[Entrant] | None = None, **options: Unpack[TrainOptions]
) -> Trained:
    """Trains the entrant's model by playing, for some `minutes` or `games`. A second call goes on from its file."""
    run = _Run(options)
    subject, rivals = run.entrant(entrant), [run.entrant(rival) for rival in listed(against)]
    return run.finish(lambda: _core.train(subject, rivals, run.options, run.listener), Trained)


def exploit(entrant: Entrant, **options: Unpack[ExploitOptions]) -> Exploitability:
    """Measures what a best reply to the entrant gains: exactly in a small game, and as a lower bound in a large one.

    >>> round(exploit("random_kuhn").exploitability, 6)
    0.458333
    """
    run = _Run(options, can_spread=False)
    subject = run.entrant(entrant)
    return run.finish(lambda: _core.exploit(subject, run.options, run.listener), Exploitability)


def load(folder: PathLike, *shards: PathLike, rank: Ranking | None = None) -> Results:
    """Opens a results folder, or the shards of one run. Its `games` and `moves` are data frames."""
    return Results(_core.Folder([folder, *shards], rank), Path(folder))


class _TemporaryFolder:
    """A folder that is deleted along with this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="plotwright-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


class _Run:
    """One call of a workflow.

    Args:
        is_stored: Whether its games outlive the process.
        can_spread: Whether it takes a cluster.
    """

    def __init__(self, options: Mapping[str, Any], is_stored: bool = False, can_spread: bool = True) -> None:
        self.options = dict(options)
        self.listener = Listener(self.options.pop("progress", True))
        self.temporary: _TemporaryFolder | None = None
        self._is_stored = is_stored
        self._can_spread = can_spread
        self._in_memory: list[InMemory] = []

    def entrant(self, entrant: Entrant) -> _core.Entrant:
        return to_rust(entrant, self._in_memory)

    def temporary_folder(self) -> Path:
        self.temporary = _TemporaryFolder()
        self.listener.hidden = str(self.temporary.path)
        return self.temporary.path

    def with_position(self) -> dict[str, Any]:
        """The options, with those of the position written as on the command line."""
        names = (PositionOptions.__annotations__.keys() | ProgressOptions.__annotations__.keys()) - {"board", "rival"}
        given = {name: self.options.pop(name, None) for name in names}
        rival = self.options.pop("rival", None)
        if rival is not None:
            if not isinstance(rival, Mapping):
                raise ArgumentError(f"`rival` must be a dict, as in {{'bank': 6}}, not {rival!r}")
            for unknown in rival.keys() - RivalOptions.__annotations__.keys():
                raise ArgumentError(f"`rival` has no {unknown!r}; it takes {', '.join(RivalOptions.__annotations__)}")
            rival = {"board": [""], **rival}
            given |= {f"rival_{name}": _board(value) if name == "board" else value for name, value in rival.items()}
        position = {}
        for name, value in given.items():
            if value is not None and value is not False:
                words = value if isinstance(value, list | tuple) else ["" if value is True else value]
                position[name.replace("_", "-")] = " ".join(map(str, words))
        return {**self.options, "board": _board(self.options.get("board")), "position": position}

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        """Replaces the keywords `cluster` and `executor` with the executor that the engine takes."""
        address, executor = self.options.get("cluster"), self.options.get("executor")
        if not self._can_spread or (address is None and executor is None):
            yield
            return
        from . import _cluster

        threads = self.options.get("threads")
        try:
            cluster = _cluster.of_options(address, executor, threads if isinstance(threads, int) else None)
        except _cluster.ClusterFailure as failure:
            raise InputError(f"{failure}\n = help: {failure.help}") from None
        with contextlib.closing(cluster):
            self.options.pop("cluster", None)
            self.options["executor"] = cluster
            yield

    def finish(self, work: Callable[[], Raw], wrapped: Callable[[Raw], Wrapped]) -> Wrapped:
        stored = self._in_memory if self._is_stored else []
        for agent in stored:
            agent.before_stored_run()
        try:
            with self._connected():
                return wrapped(work())
        except Interrupted as interrupted:
            if interrupted.results is not None:
                interrupted.results = wrapped(interrupted.results)
                interrupted.args = ("the games so far are in this exception's `results`: `sys.last_value.results`",)
            raise
        except Error as error:
            error.args = ("\n".join([*self.listener.take_errors(), str(error)]).removeprefix("error: "),)
            raise
        finally:
            self.listener.close()
            for agent in stored:
                agent.after_stored_run()


def _board(board: Any) -> Any:
    """A board that is given as rows becomes text. A path, or text, stays as it is."""
    if not isinstance(board, list | tuple) and not hasattr(board, "tolist"):
        return board
    return "".join((row if isinstance(row, str) else " ".join(map(str, row))) + "\n" for row in board)


def _path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise ArgumentError(f"`{name}` must be a path, not {value!r}")
    return Path(value)
