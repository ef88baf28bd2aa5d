"""Runs an agent's file, with private copies of the modules beside it.

Two students may each have a `helpers.py`, and a saved file must be run afresh. So a folder's modules are in
`sys.modules` only while one of its own files is importing something.
"""

import ast
import builtins
import contextlib
import importlib.machinery
import importlib.util
import linecache
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from . import _core

_LOCK = threading.RLock()
_IMPORTING: list["Folder"] = []


class Folder:
    """One load of the Python files in a folder. It is their finder and their loader.

    Attributes:
        texts: The text of each file that has been read.
    """

    def __init__(self, path: Path, unsaved: Mapping[Path, str]) -> None:
        self.texts: dict[Path, str] = {}
        self._path = path
        self._unsaved = unsaved
        self._modules: dict[str, ModuleType] = {}
        self._names = {entry.name.removesuffix(".py") for entry in path.iterdir() if _is_module(entry)}
        self._names -= {"plotwright", *sys.stdlib_module_names}
        self._builtins = {**vars(builtins), "__import__": self._import}

    @classmethod
    def of(cls, file: Path) -> "Folder":
        """The folder of a file that `Agent.from_file` names. If an agent's file names it, it counts as that agent's."""
        with _LOCK:
            if not _IMPORTING:
                return cls(file.parent, {})
            folder = cls(file.parent, _IMPORTING[-1]._unsaved)
            folder.texts = _IMPORTING[-1].texts
            return folder

    def run(self, file: Path) -> ModuleType:
        name = file.stem if file.stem in self._names and "." not in file.stem else "_agent"
        self._names.add(name)
        spec = ModuleSpec(name, self, origin=str(file))  # type: ignore[arg-type]
        spec.has_location = True
        module = self._modules[name] = importlib.util.module_from_spec(spec)
        with self._visible():
            self.exec_module(module)
        return module

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not self._owns(name):
            return None
        importlib.machinery.PathFinder.invalidate_caches()
        spec = importlib.machinery.PathFinder.find_spec(name, [str(self._path.absolute())] if path is None else path)
        if spec and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            # Python's own loader might use a cached version, since it goes by whole seconds.
            spec.loader = self  # type: ignore[assignment]
        if spec and spec.submodule_search_locations is not None:
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = Path(module.__file__ or "")
        if file.is_absolute() and file.is_relative_to(self._path.absolute()):
            file = self._path / file.relative_to(self._path.absolute())
        module.__file__ = str(file.absolute())
        vars(module)["__builtins__"] = self._builtins
        text = self._read(file)
        show_in_tracebacks({file: text})
        exec(compile(text, str(file), "exec", dont_inherit=True), vars(module))

    def _read(self, file: Path) -> str:
        """Reads a file, and the neighbours that it imports, since a function may import one in the middle of a game."""
        if file not in self.texts:
            self.texts[file] = self._unsaved[file] if file in self._unsaved else _core.read_text(file)
            for module in _imports(self.texts[file]):
                stem = self._path.joinpath(*module.split("."))
                for other in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
                    if self._owns(module) and other.is_file():
                        self._read(other)
        return self.texts[file]

    def _owns(self, module: str) -> bool:
        return module.partition(".")[0] in self._names

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        with self._visible() if level > 0 or self._owns(name) else contextlib.nullcontext():
            return builtins.__import__(name, globals, locals, fromlist, level)

    @contextlib.contextmanager
    def _visible(self) -> Iterator[None]:
        with _LOCK:
            if _IMPORTING and _IMPORTING[-1] is self:
                yield
                return
            others = self._take_modules()
            sys.modules.update(self._modules)
            sys.meta_path.insert(0, self)
            _IMPORTING.append(self)
            try:
                yield
            finally:
                _IMPORTING.pop()
                sys.meta_path.remove(self)
                self._modules = self._take_modules()
                sys.modules.update(others)

    def _take_modules(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if self._owns(name)}


def _is_module(entry: Path) -> bool:
    if not entry.is_dir():
        return entry.suffix == ".py" and entry.stem != "__main__"
    if not entry.name.isidentifier():
        return False
    with contextlib.suppress(OSError):
        if (entry / "__init__.py").is_file():
            return True
        if any(entry.glob("*.py")):
            # As in Python, an installed package wins over a bare folder of the same name.
            installed = importlib.machinery.PathFinder.find_spec(entry.name)
            return installed is None or installed.origin is None
    return False


def _imports(text: str) -> Iterator[str]:
    """The modules that a text may import by their full names."""
    with contextlib.suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def show_in_tracebacks(texts: Mapping[Path, str]) -> None:
    """Makes tracebacks quote these texts, although the files may have been saved again since."""
    for file, text in texts.items():
        linecache.cache[str(file)] = (len(text), None, text.splitlines(keepends=True), str(file))
