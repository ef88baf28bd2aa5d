"""Strategies for Tetris, 2048, poker and games of your own, and fair tournaments between them.

>>> import plotwright as pw
>>> class Anything(pw.Agent):
...     game = "2048"
...     def choose(self, turn):
...         return turn.random.choice(turn.moves)
>>> pw.tournament([Anything, "greedy"], games=20, seed=1, progress=False).standings[0]["name"]
'greedy'

`Game` steps a game by hand. `gym_env`, `vector_env`, `aec_env` and `parallel_env` give environments for
reinforcement learning.
"""

from ._agent import Agent, RankedMove
from ._core import CHANCE, Board, Game, Rival, State, Step, Turn, Weights
from ._core import VERSION as __version__
from ._entrants import Entrant, Strategy
from ._environments import aec_env, gym_env, parallel_env, vector_env
from ._errors import ArgumentError, Error, FileError, GameError, InputError, Interrupted, ScriptError
from ._progress import Progress
from ._results import Comparison, Explanation, Exploitability, Played, Replay, Results, Reviewed, Tested, Trained, Tuned
from ._workflows import compare, explain, exploit, load, play, review, test, tournament, train, tune

__all__ = [
    "CHANCE",
    "Agent",
    "ArgumentError",
    "Board",
    "Comparison",
    "Entrant",
    "Error",
    "Explanation",
    "Exploitability",
    "FileError",
    "Game",
    "GameError",
    "InputError",
    "Interrupted",
    "Played",
    "Progress",
    "RankedMove",
    "Replay",
    "Results",
    "Reviewed",
    "Rival",
    "ScriptError",
    "State",
    "Step",
    "Strategy",
    "Tested",
    "Trained",
    "Tuned",
    "Turn",
    "Weights",
    "__version__",
    "aec_env",
    "compare",
    "explain",
    "exploit",
    "gym_env",
    "load",
    "parallel_env",
    "play",
    "review",
    "test",
    "tournament",
    "train",
    "tune",
    "vector_env",
]
