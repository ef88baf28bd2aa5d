"""The exceptions. Their messages are the command's, with its options written as keywords."""

import re
from typing import Any


class Error(Exception):
    """Anything that Plotwright refuses, or that stops its work."""

    def __reduce__(self) -> tuple[Any, ...]:
        # The Rust error that it holds cannot be pickled, and a pool of processes pickles exceptions.
        return type(self), self.args


class InputError(Error, ValueError):
    """An argument is wrong, or a rule, board or tournament file is."""


class ArgumentError(InputError, TypeError):
    """An argument has the wrong type, or a keyword is unknown."""


class ScriptError(Error, ValueError):
    """A strategy or a game does not load, or a player has failed."""


class GameError(Error):
    """A game's own rules have failed in play."""


class FileError(Error, OSError):
    """A file cannot be read or written, or a results folder cannot be used for this run."""


class UnknownAttribute(Error, AttributeError):
    """A board, step or turn has no such attribute."""


class Interrupted(KeyboardInterrupt):
    """The work was stopped by Ctrl-C or by a notebook's stop button.

    Attributes:
        results: What `play`, `tournament` or `compare` would have returned, with the games so far. Otherwise `None`.
    """

    results: Any = None


class Stopped(BaseException):
    """Ends an agent's method that has run out of time, or whose run was interrupted."""


for _public in (Error, InputError, ArgumentError, ScriptError, GameError, FileError, Interrupted):
    _public.__module__ = "plotwright"

_OPTION = re.compile(r"`--([a-z0-9-]+)(?: ([^`\s]+))?`")
_FLAGS = {"allow_programs", "interpret", "skip_broken", "update"}


def in_python_terms(message: str) -> str:
    """Rewrites each option in a message as a keyword: `--max-moves 5` becomes `max_moves=5`."""

    def keyword(option: re.Match[str]) -> str:
        name = {"from": "folder"}.get(option[1], option[1].replace("-", "_"))
        value = "True" if name in _FLAGS else option[2]
        if value is None or value.isupper():
            return f"`{name}`"
        return f"`{name}={value if value == 'True' or value.isdigit() else repr(value)}`"

    return _OPTION.sub(keyword, message).replace("the same command", "the same call")


def from_rust(class_name: str, message: str, cause: object) -> BaseException:
    # Without a quoted line above it, the margin that leads to the help is only noise.
    message = message if "-->" in message else re.sub(r"\n +\|$", "", message, flags=re.MULTILINE)
    exception: BaseException = globals()[class_name](in_python_terms(message))
    exception.__dict__["_cause"] = cause
    return exception
