"""Shows a workflow's messages and progress, in a notebook or a terminal."""

import html
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from ._errors import ArgumentError, in_python_terms

_SECONDS_BETWEEN_DRAWINGS = 0.2
_BAR_WIDTH = 30


class Progress(NamedTuple):
    """How far a workflow has come.

    Attributes:
        stage: "playing" or "testing", which count games; or "tuning" or "training", which count in percent.
        done: How much of the stage is done.
        total: How much there is to do, if that is known.
        detail: A few words for people.
    """

    stage: str
    done: int
    total: int | None
    detail: str

    def __str__(self) -> str:
        if self.stage in ("tuning", "training"):
            return f"{self.stage} {self.done}%  {self.detail}"
        return f"{self.done:,}{'' if self.total is None else f' of {self.total:,}'} games  {self.detail}"


class Listener:
    """Receives the reports of one workflow, on the thread that called it.

    Attributes:
        hidden: Messages that mention this text, which is a temporary folder, are not shown.
    """

    def __init__(self, progress: bool | Callable[[Progress], object]) -> None:
        if not isinstance(progress, bool) and not callable(progress):
            raise ArgumentError(f"`progress` must be True, False or a function, not {progress!r}")
        self.hidden: str | None = None
        self._callback = progress if callable(progress) else None
        self._shows_bar = progress is True
        self._drawn_at = 0.0
        self._output: Any = None
        self._line_width = 0
        self._has_started = False
        self._errors: list[str] = []

    def message(self, text: str) -> None:
        if text.startswith("error: ") and not self._has_started:
            self._errors.append(in_python_terms(text))
        elif self.hidden is None or self.hidden not in text:
            self._print(in_python_terms(text))

    def tick(self) -> None:
        """Called while the workflow has nothing to report."""

    def take_errors(self) -> list[str]:
        """The errors of entrants that did not load, which are held back in case they end the run."""
        errors, self._errors = self._errors, []
        return errors

    def progress(self, stage: str, done: int, total: int | None, detail: str) -> None:
        self._has_started = True
        progress = Progress(stage, done, total, detail)
        if self._callback:
            self._callback(progress)
        elif self._shows_bar and time.monotonic() - self._drawn_at > _SECONDS_BETWEEN_DRAWINGS:
            self._drawn_at = time.monotonic()
            self._draw(progress)

    def close(self) -> None:
        for error in self.take_errors():
            self._print(error)
        self._clear_line()
        if self._output:
            self._output.update({"text/plain": "", "text/html": ""}, raw=True)

    def _print(self, text: str) -> None:
        self._clear_line()
        print(*self.take_errors(), text, sep="\n", file=sys.stderr)

    def _draw(self, progress: Progress) -> None:
        share = min(progress.done / progress.total, 1.0) if progress.total else 0.0
        ipython: Any = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            bar = f'<progress value="{share}"></progress> {html.escape(str(progress))}'
            shown = {"text/plain": str(progress), "text/html": bar}
            if self._output:
                self._output.update(shown, raw=True)
            else:
                self._output = ipython.display.display(shown, raw=True, display_id=True)
        elif sys.stderr and sys.stderr.isatty():
            line = f"[{'#' * round(share * _BAR_WIDTH):{_BAR_WIDTH}}] {progress}"[:79]
            print("\r" + line.ljust(self._line_width), end="", file=sys.stderr, flush=True)
            self._line_width = len(line)

    def _clear_line(self) -> None:
        if self._line_width:
            print("\r" + " " * self._line_width + "\r", end="", file=sys.stderr, flush=True)
            self._line_width = 0


Progress.__module__ = "plotwright"
