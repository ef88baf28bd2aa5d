"""The library gives what the command gives, and keeps what it has played."""

import gc
import signal
import threading
from pathlib import Path

import pandas as pd
import plotwright as pw
import pytest
from conftest import ROOT, untimed

CLASS = """
import plotwright as pw

class Mine(pw.Agent):
    game = "2048"
    weights = {"empty": 1, "gained": 0.1}
    params = {"care": 0.9}

    def choose(self, turn):
        return turn.moves if turn.random.random() < self.params["care"] else turn.random.choice(turn.moves)
"""


@pytest.mark.parametrize(
    ("line", "call"),
    [
        (
            "play mine.py --games 9 --rule size=3 --search depth=2 --set care=0.5",
            lambda: pw.play("mine.py", games=9, rule={"size": 3}, search={"depth": 2}, set={"care": 0.5}, seed=1),
        ),
        (
            "play champion --queue TIO --combo 2 --back-to-back --max-moves 9",
            lambda: pw.play("champion", queue="TIO", combo=2, back_to_back=True, max_moves=9, seed=1),
        ),
        (
            "tournament mine.py greedy corner --games 6 --format swiss",
            lambda: pw.tournament(["mine.py", "greedy", "corner"], games=6, format="swiss", seed=1),
        ),
        ("compare mine.py corner --games 40", lambda: pw.compare("mine.py", "corner", games=40, seed=1)),
        ("explain mine.py --top 2", lambda: pw.explain("mine.py", top=2, seed=1)),
        ("explain centrist --moves 4", lambda: pw.explain("centrist", moves=[4], seed=1)),
    ],
)
def test_the_library_and_the_command_agree(desk, line, call):
    desk.write("mine.py", CLASS)
    assert untimed(call().to_dict()) == untimed(desk.json(f"{line} --seed 1"))


def test_a_class_in_memory_plays_as_its_file_does(desk):
    mine = pw.Agent.from_file(desk.write("mine.py", CLASS))
    assert pw.play(mine, games=5, seed=1).games == desk.json("play mine.py --games 5 --seed 1")["games"]


def test_tuning_agrees_and_writes_a_subclass(desk):
    desk.write("bots/mine.py", CLASS)
    options = {"generations": 2, "population": 4, "games": 4, "seed": 1, "rule": {"size": 3}}
    line = "tune bots/mine.py --generations 2 --population 4 --games 4 --seed 1 --rule size=3"
    tuned = pw.tune(pw.Agent.from_file("bots/mine.py"), **options)
    assert tuned.weights == desk.json(line)["weights"] == desk.json(f"{line} --out far.py")["weights"]
    assert tuned.weights["care"] != 0.9
    played = [pw.play(it, games=5, seed=2).games for it in (tuned.strategy, "bots/mine_tuned.py", "far.py")]
    assert played[0] == played[1] == played[2] != pw.play("bots/mine.py", games=5, seed=2).games


def test_a_script_from_a_cell_is_tuned_and_finds_files(desk):
    desk.write("base.rhai", 'const GAME = "2048"; const WEIGHTS = #{ empty: 1, gained: 1 };')
    cell = pw.Strategy.from_text('const EXTENDS = "base";', name="cell")
    tuned = pw.tune(cell, generations=1, population=4, games=2, seed=1, out="better.rhai")
    assert pw.play(tuned.strategy, seed=1).games == pw.play("better.rhai", seed=1).games


def test_training_agrees(desk):
    class Tiles(pw.Agent):
        game = "2048"
        model = {"file": "class.safetensors", "tuples": [[0, 1, 2, 3]]}
        weights = {"gained": 1}

    text = 'const MODEL = #{ file: "script.safetensors", tuples: [[0, 1, 2, 3]] };'
    desk.write("tiles.rhai", f'const GAME = "2048"; const WEIGHTS = #{{ gained: 1 }}; {text}')
    trained = pw.train(Tiles, games=200, test_games=5, threads=1, seed=1)
    assert trained.test == desk.json("train tiles.rhai --games 200 --test-games 5 --threads 1 --seed 1")["test"]
    assert pw.play(Tiles, seed=1).games == pw.play("tiles.rhai", seed=1).games


def test_a_tournament_file(desk):
    file = desk.write("cup.ron", '(entrants: ["greedy", (script: "mine.py", weights: (care: 0))], games: 4, seed: 3)')
    desk.write("mine.py", CLASS)
    assert untimed(pw.tournament(file).standings) == untimed(desk.json("tournament cup.ron")["standings"])


@pytest.mark.parametrize("entrants", [["shark", "prudent"], ["greedy", "corner"], ["brawler", "tactician"]])
def test_frames_hold_what_the_command_exports(desk, entrants):
    pw.tournament(entrants, games=4, seed=1, max_moves=30, out="cup")
    desk.run("report cup --csv games.csv --moves moves.csv")
    cup = pw.load("cup")
    games, moves = pd.read_csv("games.csv"), pd.read_csv("moves.csv")
    for column in ["game", "seed", "name_1", "score_1", "moves_2", "end_2"]:
        assert cup.games[column].tolist() == games[column].tolist()
    assert cup.moves.to_csv(index=False) == Path("moves.csv").read_text()
    assert (moves["kind"] == "move").sum() == games["moves_1"].sum() + games["moves_2"].sum()
    assert cup.replay(3).to_dict() == desk.json("replay cup 3")
    assert cup.replay(3).to_pandas()["move"].tolist() == moves[moves["game"] == 3]["move"].tolist()
    assert Path("cup/report.html").is_file()


@pytest.mark.parametrize(("entrant", "rules"), [("shark", "holdem"), ("greedy", "standard"), ("dt10", "classic")])
def test_the_listed_moves_play_the_game_again(entrant, rules):
    played = pw.play(entrant, games=3, seed=1, max_moves=40)
    for game, moves in played.moves.groupby("game"):
        state = pw.Game(rules).start()
        for name, action in zip(moves["move"], moves["action"], strict=True):
            assert state.play(name) == state.play_action(action)
            state = state.play(name)
        assert state.payoffs[0] == played.games[game - 1]["score"]


def test_play_writes_the_frame_as_csv():
    played = pw.play("dt10", games=5, seed=1, max_moves=30, csv="games.csv", html="games.html")
    pd.testing.assert_frame_equal(played.to_pandas(), pd.read_csv("games.csv"))
    assert Path("games.html").is_file()


def test_a_temporary_folder_goes_with_its_results():
    cup = pw.tournament(["greedy", "corner"], games=2, seed=1)
    folder = cup.folder
    assert pw.explain("greedy", folder=cup, game=1, move=3).played
    del cup
    gc.collect()
    assert not folder.exists()
    assert not list(Path().iterdir())


def test_a_folder_refuses_an_agent_whose_code_or_data_has_changed():
    table = {"best": 0}

    class Tabled(pw.Agent):
        game = "connect4"

        def choose(self, turn):
            return turn.moves[table["best"]]

    def cup(games, **options):
        return pw.tournament([Tabled, "random_column"], games=games, seed=1, out="cup", **options)

    cup(2)
    assert len(cup(4).games) == 4
    table["best"] = -1
    with pytest.raises(pw.FileError, match=r"(?s)another version.*`update=True`"):
        cup(4)
    assert cup(4, update=True).update["changed"] == ["Tabled"]


@pytest.mark.parametrize("how", ["signal", "exception"])
def test_an_interrupt_keeps_finished_games(how):
    started = []

    class Stuck(pw.Agent):
        game = "connect4"

        def choose(self, turn):
            if turn.move_number == 1:
                started.append(True)
            if len(started) == 6 and turn.move_number == 1:
                if how == "exception":
                    raise KeyboardInterrupt
                signal.raise_signal(signal.SIGINT)
                while True:
                    pass
            return turn.random.choice(turn.moves)

    def cup(out):
        return pw.tournament([Stuck, "random_column"], games=10, seed=1, threads=1, out=out)

    with pytest.raises(KeyboardInterrupt) as caught:
        cup("cup")
    assert len(caught.value.results.games) == len(pw.load("cup").games) == 5
    assert cup("cup").moves.equals(cup("whole").moves)


def test_progress_is_told_on_the_calling_thread_and_can_stop_the_work():
    def stop(progress):
        assert threading.current_thread() is threading.main_thread()
        raise LookupError(progress.total)

    with pytest.raises(LookupError, match="1000000"):
        pw.play("greedy", games=1_000_000, seed=1, progress=stop)


def test_other_threads_run_during_a_long_call():
    heard = threading.Event()

    def interrupt():
        heard.wait()
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(pw.Interrupted) as caught:
        pw.play("dt20", seed=1, rule={"height": 24}, progress=lambda _: heard.set())
    assert caught.value.results.games[0]["end"] == "unfinished"


def test_names_stay_text_in_a_notebook():
    name = "<script>alert(1)</script>"
    cup = pw.tournament({name: "centrist", "other": "random_column"}, games=2, seed=1)
    played = pw.play(pw.Strategy("centrist", name=name), seed=1)
    for shown in (cup, cup.replay(1), played):
        assert name not in shown._repr_html_()
    assert "&lt;script&gt;alert(1)" in cup._repr_html_()


@pytest.mark.parametrize(
    "folder", sorted(ROOT.glob("tests/stored/**/manifest.json")), ids=lambda path: path.parent.name
)
def test_folders_of_earlier_releases_open(folder):
    cup = pw.load(folder.parent)
    assert cup.moves["game"].nunique() == len(cup.games) > 0


def test_a_class_is_solved_mixes_its_moves_and_is_measured(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "import plotwright as pw\n"
        "class Mine(pw.Agent):\n"
        "    game = 'kuhn'\n"
        "    model = {'file': 'mine', 'goal': 'equilibrium'}\n"
        "    def situation(self, board):\n"
        "        return [board.card, board.turns, board.facing_bet]\n"
        "    def choose(self, turn):\n"
        "        return dict(turn.policy)\n"
    )
    trained = pw.train("mine.py", games=500, test_games=0, progress=False)
    found = pw.exploit("mine.py", games=10_000, progress=False)
    assert not found.exact and found.stderr == 0
    assert found.exploitability == pytest.approx(trained.exploitability, abs=1e-6) and found.exploitability < 0.001
    assert pw.exploit("honest", progress=False).to_pandas().columns.tolist() == ["situation", "plays", "better", "loss"]


def test_a_notebook_shows_the_same_pictures_as_the_pages():
    replay = pw.tournament(["centrist", "random_column"], games=2, seed=1).replay(1)
    assert "centrist" in replay.to_svg() and replay.to_svg(at=0) != replay.to_svg()
    assert replay.to_gif().startswith(b"GIF89a")
    state = pw.Game("chess").start()
    assert state.to_svg().count("♟") == 16 and state.to_svg() in state._repr_html_()
