"""The examples in the manual, the docstrings and the notebooks run, and the stubs match the module."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import plotwright as pw
import pytest
from conftest import ROOT
from plotwright import _agent, _entrants, _environments, _workflows


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    Path("examples.py").write_text("\n".join(blocks), encoding="utf-8")
    subprocess.run([sys.executable, "examples.py"], check=True)


@pytest.mark.parametrize("module", [pw, _agent, _entrants, _environments, _workflows], ids=lambda it: it.__name__)
def test_docstrings(module):
    examples = doctest.DocTestParser().get_doctest
    owners = [module, *(getattr(pw, name) for name in pw.__all__ if name in vars(module) and module is not pw)]
    runner = doctest.DocTestRunner()
    for owner in owners:
        runner.run(examples(owner.__doc__ or "", dict(vars(pw)), module.__name__, None, None))
    assert (runner.failures, runner.tries > 0) == (0, True)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_the_notebooks(path):
    notebook = nbclient.NotebookClient(nbformat.read(path, as_version=4), timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert any("<iframe" in output.get("data", {}).get("text/html", "") for output in outputs)


def test_importing_loads_no_large_library():
    code = "import sys, plotwright; assert not {'numpy', 'pandas', 'gymnasium'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_stubs_match_the_module():
    Path("allowed").write_text(
        r"plotwright\._core\.(Subject\.__getattr__|_Path|__all__|Step\.__[gl][et]__|State\.__[gl][et]__)"
    )
    check = [sys.executable, "-m", "mypy.stubtest", "plotwright._core", "--allowlist", "allowed"]
    done = subprocess.run(check, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
