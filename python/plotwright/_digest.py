"""Hashes an agent's code and the data that it reads, so that a results folder never mixes two versions of it."""

import contextlib
import hashlib
import random
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ._source import is_users_file

_PLAIN = (type(None), bool, int, float, complex, str, bytes, type(...))
_DEEPEST = 100
_NOT_CODE = {"_defined_at", "_abc_impl"}


def digest(*values: object) -> str:
    """A hash that is the same in every process, and that ignores comments and layout."""
    return _Walk().digest(values, 0).hex()[:16]


def names_read(code: CodeType) -> Iterator[str]:
    """The globals and attributes that a function names, in its inner functions too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_read(constant)


class _Walk:
    def __init__(self) -> None:
        # Each value is kept beside its hash, so that its `id` cannot be used again.
        self._known: dict[int, tuple[object, bytes]] = {}

    def digest(self, value: Any, depth: int) -> bytes:
        if type(value) in _PLAIN:
            return (hex(value) if type(value) is int else ascii(value)).encode() + b","
        if id(value) not in self._known:
            self._known[id(value)] = (value, b"cycle")
            if isinstance(value, set | frozenset):
                parts = sorted(self.digest(item, depth + 1) for item in value)
            else:
                parts = [self.digest(part, depth + 1) for part in _parts(value)] if depth < _DEEPEST else []
            self._known[id(value)] = (value, hashlib.sha256(b"".join(parts)).digest())
        return self._known[id(value)][1]


def _parts(value: Any) -> list[Any]:
    """What a value is made of. Code from a library counts only by its name."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, Mapping):
        return [part for entry in list(value.items()) for part in entry]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, FunctionType):
        return _parts_of_function(value) if is_users_file(value.__code__.co_filename) else [value.__qualname__]
    if isinstance(value, type):
        return [value.__bases__, _own(vars(value))] if _is_users_class(value) else [value.__qualname__]
    if isinstance(value, ModuleType):
        file = getattr(value, "__file__", None)
        return [_own(vars(value))] if file and is_users_file(file) else [value.__name__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    # The state of a random generator differs from run to run, and is no part of the strategy.
    if isinstance(value, random.Random) or type(value).__module__.startswith("numpy.random"):
        return []
    return _parts_of_object(value)


def _parts_of_function(function: FunctionType) -> list[Any]:
    read = [function.__globals__.get(name) for name in names_read(function.__code__)]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):
            read.append(cell.cell_contents)
    return [function.__code__, function.__defaults__, function.__kwdefaults__, read]


def _parts_of_object(value: Any) -> list[Any]:
    try:
        if hasattr(type(value), "__wrapped__") or "__wrapped__" in getattr(value, "__dict__", ()):
            return [value.__wrapped__]
        # A tensor pickles with its address in memory, so it is read as an array.
        array = value.detach().cpu().numpy() if type(value).__module__.startswith("torch") else value
    except Exception:
        array = value
    try:
        if hasattr(array, "tobytes") and getattr(array, "dtype", None) != "object":
            return [getattr(array, "shape", None), hashlib.sha256(array.tobytes()).hexdigest()]
        reduced = value.__reduce_ex__(4)
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]
    except Exception:
        return [type(value), getattr(value, "__dict__", None)]


def _own(namespace: Mapping[str, Any]) -> dict[str, Any]:
    def is_own(name: str, value: object) -> bool:
        return isinstance(value, FunctionType) if name.startswith("__") else name not in _NOT_CODE

    return {name: value for name, value in namespace.items() if is_own(name, value)}


def _is_users_class(cls: type) -> bool:
    module = sys.modules.get(cls.__module__)
    file = getattr(module, "__file__", None)
    return module is None or cls.__module__ == "__main__" or (file is not None and is_users_file(file))
