"""Finds places in an agent's source code, for errors and for the workbench's sliders."""

import ast
import json
import linecache
import re
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

from ._agent import Agent

Place = tuple[str, str, int, int]
"""A file's name and text, and a range of bytes in it."""

_LIBRARIES = (str(Path(__file__).parent), sysconfig.get_path("stdlib"), "<frozen ")


class Mistake(Exception):
    """A mistake in an agent that has no traceback to show."""

    def __init__(self, message: str, help: str | None = None, place: Place | None = None) -> None:
        super().__init__(message)
        self.help, self.place = help, place


def is_users_file(file: str) -> bool:
    return not file.startswith(_LIBRARIES) and "site-packages" not in file and "dist-packages" not in file


def text_of(file: str) -> str:
    return "".join(linecache.getlines(file))


def place_of_line(file: str, line: int, column: int | None = None) -> Place | None:
    """The place of a line's code, or of one character of it. Lines and columns count from 1."""
    text = text_of(file)
    lines = text.split("\n")
    if not text or not 0 < line <= len(lines):
        return None
    code = lines[line - 1]
    start, end = (len(code) - len(code.lstrip()), len(code.rstrip())) if column is None else (column - 1, column)
    return file, text, _offset(text, line, len(code[:start].encode())), _offset(text, line, len(code[:end].encode()))


def _offset(text: str, line: int, bytes_into_line: int) -> int:
    return sum(len(earlier) + 1 for earlier in text.encode().split(b"\n")[: line - 1]) + bytes_into_line


def _span(text: str, node: ast.expr | ast.stmt) -> tuple[int, int]:
    return _offset(text, node.lineno, node.col_offset), _offset(text, node.end_lineno or 0, node.end_col_offset or 0)


class ClassSource:
    """The statement that defines a class."""

    def __init__(self, file: str, text: str, node: ast.ClassDef) -> None:
        self.file, self.text, self.node = file, text, node

    @classmethod
    def of(cls, agent: type[Agent], text: str | None = None) -> "ClassSource | None":
        file, line = agent._defined_at
        text = text_of(file) if text is None else text
        try:
            nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ClassDef)]
        except SyntaxError:
            return None
        named = [node for node in nodes if node.name == agent.__name__]
        return cls(file, text, min(named, key=lambda node: abs(node.lineno - line))) if named else None

    @property
    def code(self) -> str:
        return (ast.get_source_segment(self.text, self.node) or "") + "\n"

    def follow(self, path: Sequence[str]) -> tuple[int, Place]:
        """How many steps of a path the class has written out, and the place of the last of them."""
        for node in self.node.body:
            if isinstance(node, ast.FunctionDef) and [node.name] == list(path):
                return 1, self._place_of_name(node)
        steps = list(self._steps(path))
        if not steps:
            return 0, self._place_of_name(self.node)
        return len(steps), (self.file, self.text, *_span(self.text, steps[-1][0]))

    def edit_for(self, path: Sequence[str], number: str) -> tuple[int, int, str]:
        """The range of bytes to replace, and its new text, that make the class declare `number` at `path`."""
        item = re.fullmatch(r"(.+)\[(\d+)]", path[-1])
        if item and len(list(self._steps([*path[:-1], *item.groups()]))) > len(path):
            path = [*path[:-1], *item.groups()]
        steps = list(self._steps(path))
        added = number
        for key in reversed(path[len(steps) + 1 :]):
            added = f"{{{json.dumps(key)}: {added}}}"
        if not steps:
            return self._new_statement(f"{path[0].lower()} = {added}")
        value = steps[-1][1]
        start, end = _span(self.text, value)
        if len(steps) == len(path) and isinstance(getattr(value, "operand", value), ast.Constant):
            return start, end, number
        if len(steps) < len(path) and isinstance(value, ast.Dict):
            entry = f"{json.dumps(path[len(steps)])}: {added}"
            if not value.values:
                return start, end, f"{{{entry}}}"
            after_last = _span(self.text, value.values[-1])[1]
            first = value.keys[0] or value
            gap = "\n" + " " * first.col_offset if first.lineno > value.lineno else " "
            return after_last, after_last, f",{gap}{entry}"
        message = f"the class works `{path[len(steps) - 1].lower()}` out, and that would be lost"
        raise Mistake(message, "change it in your editor, or put its slider back", (self.file, self.text, start, end))

    def _new_statement(self, statement: str) -> tuple[int, int, str]:
        """Adds a statement after the class's docstring and its first assignments."""
        body = self.node.body
        indent = self.text.split("\n")[body[0].lineno - 1][: body[0].col_offset]
        leading = next((index for index, node in enumerate(body) if isinstance(node, ast.FunctionDef)), len(body))
        line = body[leading - 1].end_lineno if leading else self.node.lineno
        end = _offset(self.text, (line or 0) + 1, 0) - 1
        return end, end, f"\n{indent}{statement}"

    def _steps(self, path: Sequence[str]) -> Iterator[tuple[ast.expr, ast.expr]]:
        """The name or key, and the value, at each step of a path into a declaration."""
        found = self._assignment(path[0].lower()) or self._assignment(path[0]) if path else None
        for key in path[1:]:
            if found:
                yield found
                found = _part(found[1], key)
        if found:
            yield found

    def _assignment(self, name: str) -> tuple[ast.expr, ast.expr] | None:
        """The last assignment to `name` in the class's body, or to `self.name` in its `__init__`."""
        statements: list[ast.AST] = list(self.node.body)
        for node in self.node.body:
            if isinstance(node, ast.FunctionDef) and node.name == "__init__":
                statements.extend(ast.walk(node))
        for statement in reversed(statements):
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
                if ast.unparse(target) == (name if statement in self.node.body else f"self.{name}"):
                    return target, statement.value
        return None

    def _place_of_name(self, node: ast.FunctionDef | ast.ClassDef) -> Place:
        start = self.text.encode().find(b" " + node.name.encode(), _span(self.text, node)[0]) + 1
        return self.file, self.text, start, start + len(node.name.encode())


def _part(collection: ast.expr, key: str) -> tuple[ast.expr, ast.expr] | None:
    if isinstance(collection, ast.Dict):
        entries = reversed(list(zip(collection.keys, collection.values, strict=True)))
        return next(
            ((own, value) for own, value in entries if isinstance(own, ast.Constant) and own.value == key), None
        )
    if isinstance(collection, ast.List | ast.Tuple) and key.isdigit() and int(key) < len(collection.elts):
        return collection.elts[int(key)], collection.elts[int(key)]
    return None
