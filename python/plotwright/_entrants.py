"""Whoever takes part in a workflow."""

import functools
import os
import sys
import weakref
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, TypeAlias

from . import _core
from ._agent import Agent
from ._errors import ArgumentError
from ._source import is_users_file

Rules: TypeAlias = str | os.PathLike[str] | _core.Game


class Strategy:
    """An entrant with a name or settings of its own, or a Rhai script given as text.

    >>> deep = Strategy("connoisseur", name="deep", search={"nodes": 500_000})

    Args:
        entrant: A bundled name, a path, or an agent.
        name: Its name in tables.
        set: Weights to change, by `WEIGHT` or `PLOT.WEIGHT`.
        search: Keys of its search to change.
        plot: The plot to stay in.
    """

    def __init__(
        self,
        entrant: "Entrant",
        *,
        name: str | None = None,
        set: Mapping[str, float] | None = None,
        search: Mapping[str, float | str] | None = None,
        plot: str | None = None,
    ) -> None:
        given: dict[str, Any] = {"name": name, "set": set, "search": search, "plot": plot}
        self._player: Any = entrant._player if isinstance(entrant, Strategy) else entrant
        self._settings: dict[str, Any] = dict(entrant._settings) if isinstance(entrant, Strategy) else {}
        to_rust(self._player).with_settings(given)
        for key, value in given.items():
            if value is not None:
                self._settings[key] = {**self._settings.get(key, {}), **value} if key in ("set", "search") else value

    @classmethod
    def from_text(cls, text: str, name: str = "script", *, rules: Rules | None = None) -> "Strategy":
        """Takes a Rhai script, and raises its first mistake. It loads files as if it lay in the working directory.

        >>> roomy = Strategy.from_text('const GAME = "2048"; const WEIGHTS = #{ empty: 1 };', name="roomy")

        `rules` is needed only to check a script whose game lies elsewhere.
        """
        if not isinstance(text, str) or not isinstance(name, str):
            raise ArgumentError("`from_text` takes the script's text and its name, as strings")
        script = _core.Entrant.of_text(name, text)
        script.check(rules)
        return cls(script, name=name)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        return f"<Strategy {self._settings.get('name') or self._player}>"


Entrant: TypeAlias = str | os.PathLike[str] | Strategy | Agent | Callable[[], Agent]
"""A bundled name, a file, a folder or `run:COMMAND`; a `Strategy`; or an `Agent`, its class or its factory."""


class InMemory:
    """An agent that is not loaded from a file.

    Attributes:
        digest: What a results folder knows it by.
    """

    # For each agent, its digest after its latest run and the one that the run used. Playing may change a cache or a
    # counter that the agent reads, and that must not stop the run from being resumed.
    _after_runs: "weakref.WeakKeyDictionary[Any, tuple[str, str]]" = weakref.WeakKeyDictionary()

    def __init__(self, value: Agent | Callable[[], Agent]) -> None:
        self.value = value
        self.digest = "unstored"

    @property
    def name(self) -> str:
        value = self.value.func if isinstance(self.value, functools.partial) else self.value
        declared = getattr(value, "name", None)
        if isinstance(declared, str):
            return declared
        name: str = getattr(value, "__name__", type(value).__name__)
        # A lambda goes by the first class that it names.
        code = getattr(value, "__code__", None)
        return next(iter(code.co_names + code.co_freevars), "agent") if code and name == "<lambda>" else name

    def before_stored_run(self) -> None:
        """Hashes the agent, which takes time if it holds much data, and so is done only if its games are to be kept."""
        from ._digest import digest

        now = digest(self.value)
        after_last_run, used = self._after_runs.get(self._key(), ("", ""))
        self.digest = used if now == after_last_run else now

    def after_stored_run(self) -> None:
        from ._digest import digest

        self._after_runs[self._key()] = (digest(self.value), self.digest)

    def _key(self) -> Any:
        return type(self.value) if isinstance(self.value, Agent) else self.value


def pickled(agent: InMemory) -> bytes:
    """An agent with the code of the user's own modules, which another machine could not import."""
    try:
        import cloudpickle
    except ImportError:
        raise ImportError('it needs cloudpickle: pip install "plotwright[cluster]"') from None

    added = []
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        is_registered = name in cloudpickle.list_registry_pickle_by_value()
        if file and is_users_file(file) and module.__name__ == name and not is_registered:
            added.append(module)
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(agent))
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


def to_rust(entrant: Any, in_memory: list[InMemory] | None = None) -> _core.Entrant:
    """Converts an entrant. An agent is also appended to `in_memory`."""
    if isinstance(entrant, _core.Entrant):
        return entrant
    if isinstance(entrant, Strategy):
        return to_rust(entrant._player, in_memory).with_settings(entrant._settings)
    if isinstance(entrant, str | os.PathLike):
        return _core.Entrant.named(entrant)
    if isinstance(entrant, type) and not issubclass(entrant, Agent):
        raise ArgumentError(f"`{entrant.__name__}` cannot play, since it does not derive from `plotwright.Agent`")
    if not isinstance(entrant, Agent) and not callable(entrant):
        raise ArgumentError(f"an entrant must be a name, a path, a `Strategy` or an `Agent`, not {entrant!r}")
    agent = InMemory(entrant)
    if in_memory is not None:
        in_memory.append(agent)
    return _core.Entrant.of_object(agent.name, agent)


def listed(entrants: Any) -> list[Any]:
    """One entrant, or several, as a list. The keys of a dict are their names."""
    if isinstance(entrants, Mapping):
        return [Strategy(entrant, name=name) for name, entrant in entrants.items()]
    is_one = isinstance(entrants, str | type) or not hasattr(entrants, "__iter__")
    return [] if entrants is None else [entrants] if is_one else list(entrants)
