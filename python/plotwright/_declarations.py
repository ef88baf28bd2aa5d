"""Reads what an agent declares, and which methods it has."""

import difflib
import inspect
import math
import os
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from ._agent import Agent
from ._core import Game
from ._digest import digest, names_read

_WORDS = ("game", "rules", "extends", "default_plot")
_MERGED_DEEPLY = ("weights", "params", "plots", "search", "tune")
_DICTS = (*_MERGED_DEEPLY, "primitives", "patterns", "model")
_HOOKS = ("choose", "plot", "reward", "evaluate", "attack", "finish")
_DEEPEST = 16
_RENAME = "Plotwright reads this attribute; if it is one of your own, rename it"


class WrongDeclaration(Exception):
    """Holds a message, its help, and the path of the declaration or method."""


def own_classes(agent: Agent) -> list[type[Any]]:
    """The agent's class and its bases, most derived first, without `Agent` itself."""
    return [cls for cls in type(agent).__mro__ if cls not in Agent.__mro__]


def constants(agent: Agent) -> dict[str, Any]:
    """The declarations, under the names that a script gives them. An attribute of another type is the user's own."""
    classes = own_classes(agent)
    layers: list[Mapping[str, Any]] = [vars(cls) for cls in classes]
    # What `__init__` sets ranks with the class that defines it, so that a subclass can still override it.
    with_init = next((index for index, cls in enumerate(classes) if "__init__" in vars(cls)), 0)
    layers.insert(with_init, getattr(agent, "__dict__", {}))
    found: dict[str, Any] = {}
    for layer in reversed(layers):
        for name in (name for name in (*_WORDS, *_DICTS) if name in layer):
            value = getattr(agent, name) if isinstance(layer[name], property) else layer[name]
            constant = name.upper()
            if name in _DICTS and isinstance(value, Mapping):
                found[constant] = _merged(found.get(constant), _plain(value, [constant]), name in _MERGED_DEEPLY)
            elif name in _WORDS and isinstance(value, str | int | os.PathLike):
                found[constant] = str(value)
            elif name == "game" and isinstance(value, Game):
                found[constant] = value.name
            elif value is not None and not callable(value) and type(agent).choose is Agent.choose:
                wanted = "a string" if name in _WORDS else "a dict"
                raise WrongDeclaration(f"`{name}` must be {wanted}, not {value!r}", _RENAME, [constant])
    return {name: value for name, value in found.items() if value != {}}


def _merged(parent: Any, child: Any, is_deep: bool) -> Any:
    if not isinstance(parent, dict) or not isinstance(child, dict):
        return child
    return parent | {key: _merged(parent.get(key), item, True) if is_deep else item for key, item in child.items()}


def _plain(value: Any, path: list[str]) -> Any:
    """A value as JSON can hold it."""
    name = path[-1] if len(path) > 1 else path[0].lower()
    if len(path) > _DEEPEST:
        raise WrongDeclaration(f"`{path[0].lower()}` is nested more than {_DEEPEST} deep", _RENAME, path[:1])
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            raise WrongDeclaration(f"the keys of `{name}` must be strings", _RENAME, path)
        return {key: _plain(item, [*path, key]) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item, [*path, str(index)]) for index, item in enumerate(value)]
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, int) and abs(value) < 1 << 63:
        return value
    if isinstance(value, int | float) and abs(value) < 1e308 and math.isfinite(value):
        return float(value)
    raise WrongDeclaration(f"`{name}` must be a finite number, not {value!r}", None, path)


def methods(agent: Agent) -> list[dict[str, Any]]:
    """Describes each public method that the user has written."""
    found = []
    for name in dict.fromkeys(name for cls in own_classes(agent) for name in vars(cls) if not name.startswith("_")):
        function = inspect.getattr_static(agent, name)
        if not callable(getattr(function, "__func__", function)) or isinstance(function, type):
            continue
        try:
            parameters = inspect.signature(getattr(agent, name)).parameters.values()
        except (TypeError, ValueError):
            continue
        positional = [it for it in parameters if it.kind in (it.POSITIONAL_ONLY, it.POSITIONAL_OR_KEYWORD)]
        names = [parameter.name for parameter in positional]
        if not names and any(parameter.kind == parameter.VAR_POSITIONAL for parameter in parameters):
            names = ["subject"]
        required = sum(parameter.default is parameter.empty for parameter in positional)
        code = getattr(inspect.unwrap(getattr(function, "__func__", function)), "__code__", None)
        found.append({"name": name, "parameters": names, "required": required, "digest": digest(code)})
    return found


def check_spelling(agent: Agent) -> None:
    """Refuses a name that is close to one that Plotwright reads, if nothing else reads it."""
    namespace = {name: value for cls in own_classes(agent) for name, value in vars(cls).items()}
    functions = (getattr(value, "__func__", getattr(value, "fget", value)) for value in namespace.values())
    read = {name for it in functions if isinstance(it, FunctionType) for name in names_read(it.__code__)}
    read.update(constants(agent).get("PRIMITIVES", ()))
    for name in namespace.keys() - read - {*_WORDS, *_DICTS, *_HOOKS}:
        known = _HOOKS if callable(namespace[name]) else (*_WORDS, *_DICTS)
        for meant in difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.85):
            if meant not in namespace and not name.startswith("_"):
                raise WrongDeclaration(f"nothing reads `{name}`", f"did you mean `{meant}`?", [name])
