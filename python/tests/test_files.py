"""Python files as entrants of the command."""

import json
import re
import subprocess
import urllib.request
from pathlib import Path

import plotwright as pw
import pytest
from plotwright._source import ClassSource


def agent(body, game="connect4", header=""):
    lines = ["import plotwright as pw", header, "class Mine(pw.Agent):", f'    game = "{game}"']
    return "\n".join([*lines, "    def choose(self, turn):", f"        {body}", ""])


def wait_for(process, words):
    """Reads the log up to the line that has these words."""
    log = ""
    for line in process.stderr:
        log += line
        if words in line:
            return log
    raise AssertionError(f"no `{words}` in:\n{log}")


def test_a_folder_runs_no_program_unless_it_is_allowed(desk):
    spy = agent("return turn.moves[0]", header='open("ran", "w").close()')
    desk.write("flat/spy.py", spy)
    desk.write("flat/grades.py", 'open("ran", "w").close()')
    desk.write("class/cy/deep/spy.py", spy)
    for name in ("flat/ada.rhai", "flat/bob.rhai", "class/ada/bot.rhai", "class/bob/bot.rhai"):
        desk.write(name, 'const EXTENDS = "random_column";')
    desk.write("class/bob/spy.py", spy)

    for line, left_out in [("flat", "spy"), ("class", "cy"), ("class/ada class/bob class/cy", "cy")]:
        cup = desk.json(f"tournament {line} --games 2")
        assert [(it["name"], "--allow-programs" in it["reason"]) for it in cup["skipped"]] == [(left_out, True)]
        assert len(cup["standings"]) == 2
    assert "--allow-programs" in desk.run("check flat").stderr
    desk.run("compare flat centrist", status=2)
    assert not Path("ran").exists()

    cup = desk.json("tournament flat --games 2 --allow-programs --out cup")
    assert {row["name"] for row in cup["standings"]} == {"ada", "bob", "spy"}
    Path("ran").unlink()
    desk.run("report cup --html again.html")
    desk.run("explain centrist --from cup --game 6 --move 1")
    assert not Path("ran").exists()


def test_each_student_has_helpers_of_their_own(desk):
    for student, column in [("ada", 0), ("bob", -1)]:
        desk.write(f"class/{student}/helpers.py", f"from lib.deep import COLUMN\nLATE = {column}")
        desk.write(f"class/{student}/lib/deep.py", f"COLUMN = {column}")
        desk.write(f"class/{student}/random.py", "raise ImportError")
        body = "import helpers, random; assert helpers.LATE == helpers.COLUMN; return turn.moves[helpers.COLUMN]"
        desk.write(f"class/{student}/bot.py", agent(body))
    cup = pw.tournament("class", games=2, seed=1, allow_programs=True, out="cup")
    assert cup.moves.groupby("entrant")["move"].unique().map(list).to_dict() == {"ada": ["1"], "bob": ["7"]}
    assert Path("cup/scripts/2/lib/deep.py").read_text() == "COLUMN = -1"
    assert not list(Path().rglob("__pycache__"))

    desk.write("class/bob/lib/deep.py", "COLUMN = -1 # edited")
    with pytest.raises(pw.FileError, match="another version"):
        pw.tournament("class", games=2, seed=1, allow_programs=True, out="cup")


def test_a_copy_is_noticed_and_a_variation_is_not(desk):
    desk.write("class/ada.py", agent("return turn.moves[0]"))
    desk.write("class/bob.py", "# All my own work\n" + agent("return turn.moves[0]").replace("Mine", "Bob"))
    desk.write("class/cy.py", agent("return turn.moves[PLACE]", header="PLACE = 0"))
    desk.write("class/di.py", agent("return turn.moves[PLACE]", header="PLACE = -1"))
    copies = desk.json("tournament class --games 2 --allow-programs")["copies"]
    assert [(copy["name"], copy["of"]) for copy in copies] == [("bob", "ada")]


def test_a_run_resumes_in_another_process(desk):
    header = 'import numpy\nOPEN = {"1", "4", "7"}\nTABLE = numpy.arange(3)\nRNG = numpy.random.default_rng()'
    desk.write(
        "mine.py", agent("return [it for it in turn.moves if it in OPEN and TABLE.any() and RNG]", header=header)
    )
    desk.run("tournament mine.py centrist --games 2 --out cup")
    assert "resuming after 2 games" in desk.run("tournament mine.py centrist --games 4 --out cup").stderr


def test_a_file_with_several_agents(desk):
    desk.write("all.py", agent("return turn.moves[0]") + "class A(Mine): pass\nclass B(Mine): pass\n")
    assert "say which, as in `all.py:A`" in desk.run("play all.py", status=1).stderr
    assert desk.json("play all.py:B")["strategy"] == "B"
    assert "choose from: A, B, Mine" in desk.run("play all.py:C", status=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(encoding):
    text = agent("return turn.moves[0]  # naïve").replace("\n", "\r\n")
    Path("My Bot.PY").write_bytes(text.encode(encoding))
    assert pw.play("My Bot.PY", seed=1).games[0]["moves"] == 10


def test_prints_go_to_the_log(desk):
    desk.write("mine.py", agent('print("move", turn.move_number); return turn.moves[0]', header='print("loading")'))
    done = desk.run("play mine.py --json --seed 1")
    assert json.loads(done.stdout)["hooks"] == {"choose": "python"}
    assert done.stderr.splitlines()[:2] == ["[mine] loading", "[mine] move 1"]


def test_new_and_check(desk):
    desk.run("new mine.py --from greedy")
    assert "at full speed" in desk.run("check mine.py").stdout
    assert desk.json("play mine.py --seed 1")["games"] == desk.json("play greedy --seed 1")["games"]
    desk.write("mine.py", agent("return turn.moves[9]"))
    assert desk.run("check mine.py", status=1).stderr.count("IndexError: list index out of range") == 2


def test_a_save_reaches_the_running_game(desk):
    text = """
        import time
        import plotwright as pw
        from helpers import WORD

        class Mine(pw.Agent):
            extends = "dellacherie"

            def __init__(self):
                self.word, self.seen = WORD, []

            def plot(self, turn):
                self.seen.append(turn.move_number)
                print(self.word, "kept" if len(self.seen) == turn.move_number else "lost")
                time.sleep(0.01)
    """
    desk.write("mine.py", text)
    desk.write("helpers.py", 'WORD = "one"')
    with desk.start("play mine.py --reload --seed 1", stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(process, "one kept")
            desk.write("helpers.py", 'WORD = "two"')
            wait_for(process, "two kept")
            desk.write("mine.py", text.replace("def plot(self, turn):", "def plot(self, turn)"))
            assert "SyntaxError" in wait_for(process, "mine@2 plays on")
            desk.write("mine.py", text.replace("time.sleep(0.01)", "1 / 0"))
            assert "ZeroDivisionError" in wait_for(process, "mine@2 plays on")
            wait_for(process, "two kept")
        finally:
            process.kill()


def test_a_ladder_enters_each_save(desk):
    desk.write("mine.py", agent("return turn.moves[0]"))
    with desk.start("tournament mine.py centrist --live --games 2 --out cup", stdout=subprocess.PIPE) as process:
        try:
            assert any("mine@1" in line for line in process.stdout)
            desk.write("mine.py", agent("return turn.moves[-1]"))
            assert any("mine@2" in line for line in process.stdout)
        finally:
            process.kill()


def test_the_workbench_is_served(desk):
    desk.write("mine.py", agent("return turn.moves[0]"))
    with desk.start("serve mine.py centrist --no-open --port 0", stdout=subprocess.PIPE) as process:
        try:
            address = next(found[0] for line in process.stdout if (found := re.search(r"http://127\S+", line)))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            assert b"importmap" in opener.open(address).read()
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("before", "path", "after"),
    [
        ('weights = {"é": 1, "holes": -4}  # why', ["WEIGHTS", "holes"], 'weights = {"é": 1, "holes": 2.5}  # why'),
        ('weights = {"wells": 1}', ["WEIGHTS", "holes"], 'weights = {"wells": 1, "holes": 2.5}'),
        ("plots = {}", ["PLOTS", "dig", "holes"], 'plots = {"dig": {"holes": 2.5}}'),
        ('params = {"clear": [1, 2]}', ["PARAMS", "clear[1]"], 'params = {"clear": [1, 2.5]}'),
        ('game = "tetris"', ["WEIGHTS", "holes"], 'game = "tetris"\n    weights = {"holes": 2.5}'),
    ],
)
def test_a_slider_changes_only_its_number(before, path, after):
    class Mine(pw.Agent):
        pass

    text = f"class Mine(pw.Agent):\n    {before}\n\n    def plot(self, turn): pass\n"
    start, end, new = ClassSource.of(Mine, text).edit_for(path, "2.5")
    assert (text.encode()[:start] + new.encode() + text.encode()[end:]).decode() == text.replace(before, after)


def test_entries_that_differ_only_in_a_module_are_no_copies(desk):
    for name, direction in [("ada", 0), ("bob", -1), ("cy", 0)]:
        desk.write(f"class/{name}/helpers.py", f"INDEX = {direction}")
        desk.write(
            f"class/{name}/bot.py",
            """
            import plotwright as pw

            class Bot(pw.Agent):
                def choose(self, turn):
                    import helpers
                    return turn.moves[helpers.INDEX]
            """,
        )
    notices = desk.json("tournament class --rules standard --games 2 --allow-programs")["notices"]
    assert [notice for notice in notices if "copy" in notice] == [
        "cy and ada have the same script: one is a copy of the other"
    ]
