"""The `plotwright` command. It is the program that Cargo builds, and it can also run Python files."""

import io
import signal
import sys
import threading
from typing import NoReturn, TextIO

from . import _core


class LogRelay(io.TextIOBase):
    """Sends what agents print to the log, as a script's prints go, so that it cannot spoil JSON or a full screen."""

    encoding = "utf-8"

    def __init__(self, otherwise: TextIO) -> None:
        self._otherwise = otherwise
        self._unfinished = threading.local()

    def write(self, text: str) -> int:
        *lines, self._unfinished.line = (getattr(self._unfinished, "line", "") + text).split("\n")
        for line in lines:
            if not _core.log_line(line):
                print(line, file=self._otherwise, flush=True)
        return len(text)

    def fileno(self) -> int:
        return self._otherwise.fileno()


def main() -> NoReturn:
    # Python's handler would wait for the command to return. A command that can stop cleanly sets a handler of its own.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout = sys.stderr = LogRelay(sys.stderr)
    status = _core.run_command(["plotwright", *sys.argv[1:]])
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    sys.exit(status)


if __name__ == "__main__":
    main()
