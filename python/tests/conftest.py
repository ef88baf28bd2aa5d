import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "plotwright"]


class Desk:
    """An empty working directory, and the command run in it."""

    def write(self, name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    def run(self, line, status=0):
        done = subprocess.run([*COMMAND, *line.split()], capture_output=True, encoding="utf-8", timeout=120)
        assert done.returncode == status, done.stderr
        return done

    def json(self, line):
        return json.loads(self.run(f"{line} --json").stdout)

    def start(self, line, **streams):
        return subprocess.Popen([*COMMAND, *line.split()], stderr=subprocess.PIPE, encoding="utf-8", **streams)


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk()


def untimed(value):
    """The figures that must repeat: all but the timings."""
    if isinstance(value, dict):
        timings = ("seconds", "microseconds", "ms_per_move", "folder")
        return {key: untimed(it) for key, it in value.items() if key not in timings}
    return [untimed(it) for it in value] if isinstance(value, list) else value
