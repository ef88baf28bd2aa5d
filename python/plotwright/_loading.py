"""Loads an agent, and calls its methods for the engine. `python/src/agents/mod.rs` is the other side."""

import contextlib
import copy
import inspect
import json
import os
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, NoReturn

from . import _declarations
from ._agent import Agent
from ._digest import digest
from ._entrants import InMemory
from ._errors import Error, InputError, ScriptError, Stopped, UnknownAttribute
from ._importing import Folder, show_in_tracebacks
from ._source import ClassSource, Mistake, Place, is_users_file, place_of_line

Description = tuple[str, str | None, Place | None, str | None]
"""An exception's message, help, place and traceback."""

_PLAIN_DATA = (type(None), bool, int, float, str, list, tuple, dict, set)


class Loader:
    """One attempt to load an agent."""

    def __init__(self, unsaved: Sequence[tuple[str, str]]) -> None:
        self._unsaved = {Path(name): text for name, text in unsaved}
        self._texts: dict[Path, str] = {}
        self._own_file: Path | None = None
        self._in_memory: list[tuple[None, str, str]] = []

    def run(self, file: Path, class_name: str | None = None) -> "LoadedAgent":
        folder = Folder(file.parent, self._unsaved)
        self._texts, self._own_file = folder.texts, file
        return LoadedAgent(_agent_class(folder, file, class_name), self._texts, None)

    def take(self, agent: InMemory) -> "LoadedAgent":
        loaded = LoadedAgent(agent.value, {}, agent.digest)
        code = "\n\n".join(source.code for source in reversed(loaded.sources))
        self._in_memory = [(None, f"{type(loaded.prototype).__name__}.py", code)]
        return loaded

    def files(self) -> Sequence[tuple[Path | None, str, str]]:
        """The path, name and text of each file that was read. The agent's own is last."""
        files = sorted(self._texts, key=lambda file: (file == self._own_file, file))
        return self._in_memory or [(file, str(file), self._texts[file]) for file in files]

    def describe(self, exception: BaseException, frames: TracebackType | None) -> Description:
        return _describe(exception, frames, self._texts)


class InForce(dict[str, Any]):
    """An agent's `weights` or `params` during a game."""

    def __setitem__(self, name: str, value: Any) -> NoReturn:
        raise TypeError(f'`{name}` cannot be changed here; have `plot` return {{"set": {{"{name}": {value!r}}}}}')

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class _Seat:
    """The instance that plays one seat of one game."""

    def __init__(self, loaded: "LoadedAgent", agent: Agent, weights_id: int | None) -> None:
        self.loaded, self.agent, self.weights_id = loaded, agent, weights_id


class LoadedAgent:
    """An agent class, or an instance to copy, or a function that makes instances.

    Attributes:
        prototype: An instance that never plays, from which the declarations are read.
        outline: What the engine needs to know of the class, as JSON.
    """

    def __init__(self, value: Agent | Callable[[], Agent], texts: Mapping[Path, str], known_digest: str | None) -> None:
        self._value, self._texts = value, texts
        self._outside_games = threading.local()
        _check_takes_no_arguments(value)
        self.prototype = self._make({})
        classes = _declarations.own_classes(self.prototype)
        self.sources = [source for cls in classes if issubclass(cls, Agent) and (source := ClassSource.of(cls))]
        try:
            _declarations.check_spelling(self.prototype)
            self._constants = _declarations.constants(self.prototype)
        except _declarations.WrongDeclaration as wrong:
            message, help, path = wrong.args
            raise Mistake(message, help, self.place_of(path)) from None
        methods = _declarations.methods(self.prototype)
        self._arities = {method["name"]: _arity(method) for method in methods}
        version = getattr(self.prototype, "version", None)
        own_digest = digest(str(version)) if version is not None else known_digest or digest(self.prototype)
        name = type(self.prototype).__name__
        self.outline = json.dumps(
            {"name": name, "constants": self._constants, "methods": methods, "digest": own_digest}
        )

    def call(self, holder: list[_Seat] | None, method: str, weights_id: int | None, arguments: list[Any]) -> Any:
        """Calls a method of the instance in `holder`. `weights_id` says which weights the last argument carries."""
        if holder is None:
            holder = vars(self._outside_games).setdefault("holder", [])
        if not holder or holder[0].loaded is not self:
            agent = self._make({} if weights_id is None else self._in_force(arguments[-1]))
            if holder:
                _keep_notes(holder[0].agent, holder[0].loaded.prototype, agent)
            holder[:] = [_Seat(self, agent, None)]
        seat = holder[0]
        if weights_id is not None and seat.weights_id != weights_id:
            seat.weights_id = weights_id
            _set_all(seat.agent, self._in_force(arguments[-1]))
        is_hook = len(arguments) == 2 and type(arguments[1]).__name__ == "Weights"
        return getattr(seat.agent, method)(*(arguments[: self._arities[method]] if is_hook else arguments))

    def place_of(self, path: Sequence[str]) -> Place | None:
        found = [source.follow(path) for source in self.sources]
        return max(found, key=lambda steps_and_place: steps_and_place[0])[1] if found else None

    def edit_for(self, text: str, path: Sequence[str], number: str) -> tuple[int, int, str]:
        source = ClassSource.of(type(self.prototype), text)
        if source is None:
            raise Mistake(f"the file no longer defines `{type(self.prototype).__name__}`")
        return source.edit_for(path, number)

    def describe(self, exception: BaseException, frames: TracebackType | None) -> Description:
        return _describe(exception, frames, self._texts)

    def _make(self, numbers: Mapping[str, InForce]) -> Agent:
        value = self._value
        if isinstance(value, Agent):
            try:
                return copy.deepcopy(value)
            except Exception as failure:
                help = f"enter a function that makes one, as in `lambda: {type(value).__name__}(...)`"
                raise Mistake(f"each game needs a copy of this agent, and none can be made: {failure}", help) from None
        if isinstance(value, type) and issubclass(value, Agent):
            # `__init__` must see the numbers in force, in case it works something out from them.
            agent = value.__new__(value)
            _set_all(agent, numbers)
            agent.__init__()  # type: ignore[misc]
            return agent
        made = value()
        if not isinstance(made, Agent):
            raise Mistake(f"a function that is an entrant must return an `Agent`, and this one returned {made!r}")
        return made

    def _in_force(self, subject: Any) -> dict[str, InForce]:
        """The values for `self.weights` and `self.params`, unless the class uses those names for something else."""
        weights, params = subject._numbers()
        declared = self._constants.get("PARAMS", {})
        params = {name: _typed_like(declared.get(name), value) for name, value in params.items()}
        both = {"weights": InForce(weights), "params": InForce(params)}
        return {name: it for name, it in both.items() if isinstance(getattr(self.prototype, name, {}), Mapping)}


def _check_takes_no_arguments(value: Agent | Callable[[], Agent]) -> None:
    if isinstance(value, Agent):
        return
    try:
        inspect.signature(value).bind()
    except ValueError:
        return  # A function that is not written in Python may have no signature to check.
    except TypeError as missing:
        if not isinstance(value, type):
            help = "a policy goes in the `choose` method of a class that derives from `plotwright.Agent`"
            raise Mistake(f"a function that is an entrant makes an `Agent` from nothing: {missing}", help) from None
        source = ClassSource.of(value)
        place = source.follow(["__init__"])[1] if source else None
        help = f"give each parameter a default, or from Python enter an instance, as in `{value.__name__}(...)`"
        raise Mistake(f"`{value.__name__}()` cannot be called: {missing}", help, place) from None


def _arity(method: Mapping[str, Any]) -> int:
    """How many arguments a hook is given. An optional second parameter gets the weights only if it is called `w`."""
    return 2 if method["required"] == 2 or method["parameters"][1:2] == ["w"] else 1


def _typed_like(declared: Any, value: Any) -> Any:
    """The engine's numbers are all floats, but a whole number that was declared as an `int` must stay one."""
    if isinstance(value, list) and isinstance(declared, list):
        return [_typed_like(*pair) for pair in zip(declared, value, strict=False)]
    return int(value) if isinstance(declared, int) and value.is_integer() else value


def _set_all(agent: Agent, attributes: Mapping[str, Any]) -> None:
    for name, value in attributes.items():
        with contextlib.suppress(AttributeError):
            object.__setattr__(agent, name, value)


def _keep_notes(old: Agent, old_at_start: Agent, new: Agent) -> None:
    """After a reload, carries over the attributes that the game has changed. The rest are as the new code sets them."""
    for name, value in vars(old).items():
        if not hasattr(old_at_start, name):
            has_changed = True
        else:
            try:
                has_changed = isinstance(value, _PLAIN_DATA) and value != getattr(old_at_start, name)
            except ValueError:
                has_changed = True
        if has_changed and not isinstance(value, InForce):
            _set_all(new, {name: value})


def _agent_class(folder: Folder, file: Path, name: str | None) -> type[Agent]:
    """The named class of a file, or else its only agent that no other there derives from."""
    module = folder.run(file)
    agents = {key: it for key, it in vars(module).items() if isinstance(it, type) and issubclass(it, Agent)}
    if name is not None and agents.get(name, Agent) is not Agent:
        return agents[name]
    own = {it for it in agents.values() if it._defined_at[0] == str(file)}
    leaves = sorted(it.__name__ for it in own if not any(other is not it and issubclass(other, it) for other in own))
    if not own:
        help = f"write a class that derives from `plotwright.Agent`; a bot that reads lines is entered as `run:{file}`"
        raise Mistake(f"{file} defines no agent", help)
    if name is not None:
        raise Mistake(f"{file} has no agent `{name}`", f"choose from: {', '.join(sorted(it.__name__ for it in own))}")
    if len(leaves) > 1:
        raise Mistake(f"{file} defines several agents: {', '.join(leaves)}", f"say which, as in `{file}:{leaves[0]}`")
    return next(it for it in own if it.__name__ == leaves[0])


def class_in_file(path: str | os.PathLike[str], name: str | None) -> type[Agent]:
    file = Path(path)
    if not file.is_file():
        raise InputError(f"there is no file {file}")
    try:
        return _agent_class(Folder.of(file), file, name)
    except Mistake as mistake:
        raise ScriptError(f"{mistake}; {mistake.help}") from None


def _describe(exception: BaseException, frames: TracebackType | None, texts: Mapping[Path, str]) -> Description:
    if isinstance(exception, Mistake):
        return str(exception), exception.help, exception.place, None
    show_in_tracebacks(texts)
    if isinstance(exception, SyntaxError) and exception.filename and exception.lineno:
        place = place_of_line(exception.filename, exception.lineno, max(exception.offset or 1, 1))
        return f"{type(exception).__name__}: {exception.msg}", None, place, None
    if isinstance(exception, UnknownAttribute):
        # Its message already suggests a name, and Python would add a suggestion of its own.
        exception.name = None
    described = traceback.TracebackException(type(exception), exception, frames)
    users = [frame for frame in described.stack if is_users_file(frame.filename)]
    place = place_of_line(users[-1].filename, users[-1].lineno or 0) if users else None
    described.stack[:] = [frame for frame in described.stack if not frame.filename.startswith(_OURS)]
    if isinstance(exception, Stopped):
        return "this call ran out of time", "look for a loop that never ends", place, None
    message = f"{type(exception).__name__}: {exception}".splitlines()[0].removesuffix(": ")
    # Plotwright's own errors say all that there is to say, unless the way there was long.
    is_worth_showing = users and not (isinstance(exception, Error) and len(users) == 1)
    return message, None, place, "".join(described.format()) if is_worth_showing else None


_OURS = (os.path.dirname(__file__), "<frozen importlib")
