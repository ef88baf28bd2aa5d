"""Each mistake gets an exception that names the place and the cause."""

import pickle

import plotwright as pw
import pytest


def error_of(desk, body, **options):
    desk.write("mine.py", "import plotwright as pw\n\nclass Mine(pw.Agent):\n" + "".join(f"    {it}\n" for it in body))
    with pytest.raises(pw.ScriptError) as caught:
        pw.play("mine.py", seed=1, max_moves=5, **options)
    return str(caught.value)


CHOOSE = ['game = "2048"', "def choose(self, turn):"]


@pytest.mark.parametrize(
    ("body", "place", "words"),
    [
        (['game = "tetris"', 'weights = {"hole": 1}'], "5:16", "did you mean `holes`?"),
        (['game = "tetris"', 'weights = {"mine": 1}'], "5:16", "your own numbers go in `params`"),
        (['game = "tetris"', 'weights = {"holes": float("nan")}'], "5:16", "must be a finite number"),
        (['game = "tetris"', "weights = [1, 2]"], "5:5", "`weights` must be a dict"),
        (['game = "tetris"', 'weigths = {"holes": 1}'], "5:5", "did you mean `weights`?"),
        (['game = "tetris"', 'WEIGHTS = {"holes": 1}'], "5:5", "did you mean `weights`?"),
        (['game = "tetris"', 'search = {"dept": 2}'], "5:15", "did you mean `depth`?"),
        (['game = "tetirs"'], "4:5", "did you mean `tetris`?"),
        (['extends = "gready"'], "4:5", "did you mean `greedy`?"),
        (["pass"], "3:7", 'add `game = "NAME"`'),
        (['game = "2048"', "def chose(self, turn): pass"], "5:9", "did you mean `choose`?"),
        (['game = "2048"', "def choose(turn): pass"], "5:9", "write `def choose(self, turn)`"),
        (['game = "2048"', "def choose(self, turn) pass"], "5:28", "SyntaxError"),
        (['game = "2048"', "def evaluate(self, board): board.empty"], "5:9", "is a `return` missing?"),
        (['game = "2048"', "def __init__(self): 1 / 0"], "5:5", "ZeroDivisionError"),
        (['game = "2048"', "def __init__(self, depth): pass"], "5:9", "give each parameter a default"),
        ([*CHOOSE, "    turn.moves[0]"], "5:9", "is a `return` missing?"),
        ([*CHOOSE, "    return 2"], "5:9", "`turn.move(2)`"),
        ([*CHOOSE, '    return "lfet"'], "5:9", "not a legal move"),
        ([*CHOOSE, "    return {1, 2}"], "5:9", "cannot use the value {1, 2}"),
        ([*CHOOSE, "    return turn.board.emtpy"], "6:9", "did you mean `empty`?"),
        ([*CHOOSE, "    return turn.board.tile(9, 9)"], "6:9", "outside the board"),
        ([*CHOOSE, "    return turn.search(dept=2)"], "6:9", "did you mean `depth`?"),
        ([*CHOOSE, "    raise SystemExit(3)"], "6:9", "SystemExit"),
        ([*CHOOSE, "    return self.choose(turn)"], "6:9", "RecursionError"),
        ([*CHOOSE, "    a = []; a.append(a); return a"], "5:9", "nested more deeply"),
        ([*CHOOSE, '    self.weights["empty"] = 1'], "6:9", "have `plot` return"),
    ],
)
def test_mistakes_in_a_class(desk, body, place, words):
    message = error_of(desk, body)
    assert f"mine.py:{place}" in message
    assert words in message


def test_an_exception_forfeits_one_game_and_shows_its_traceback_once(capsys):
    class Fragile(pw.Agent):
        game = "connect4"

        def helper(self, turn):
            return 1 / turn.seat

        def choose(self, turn):
            self.helper(turn)
            return turn.moves[0]

    cup = pw.tournament([Fragile, "random_column"], games=6, seed=1)
    row = next(row for row in cup.standings if row["name"] == "Fragile")
    assert row["forfeits"] == 3
    assert "ZeroDivisionError" in str(row["forfeit_reasons"])
    shown = capsys.readouterr().err
    assert shown.count("Traceback") == 1
    assert "self.helper(turn)" in shown
    assert "return 1 / turn.seat" in shown


def test_a_loop_that_never_ends_forfeits():
    class Endless(pw.Agent):
        game = "connect4"

        def choose(self, turn):
            while True:
                pass

    cup = pw.tournament([Endless, "centrist"], games=2, seed=1, max_ms=1)
    assert cup.standings[1]["forfeits"] == 2


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: pw.play("gredy"), ValueError, "did you mean `greedy`?"),
        (lambda: pw.play(3), TypeError, "an entrant must be"),
        (lambda: pw.play(int), TypeError, "does not derive"),
        (lambda: pw.play(lambda: 3, rules="standard"), ValueError, "must return an `Agent`"),
        (lambda: pw.play(lambda turn: turn.moves[0], rules="standard"), ValueError, "a policy goes in the `choose`"),
        (lambda: pw.play("random"), ValueError, "random_slide"),
        (lambda: pw.play("greedy", gmes=3), TypeError, "did you mean `games`?"),
        (lambda: pw.play("greedy", games="3"), TypeError, "`games` must be a whole number"),
        (lambda: pw.play("greedy", games=-1), ValueError, "`games` must be a whole number"),
        (lambda: pw.play("greedy", games=0), ValueError, "`games` must be from 1"),
        (lambda: pw.play("greedy", seed=2**64), ValueError, "`seed` must be"),
        (lambda: pw.play("greedy", rules="standrd"), ValueError, "did you mean `standard`?"),
        (lambda: pw.play("greedy", rule={"sise": 3}), ValueError, "did you mean `size`?"),
        (lambda: pw.play("greedy", rule=["size"]), TypeError, "`rule` must be a dict"),
        (lambda: pw.play("greedy", search={"depth": "2"}), TypeError, "`depth` must be a number"),
        (lambda: pw.play("greedy", search={"depth": float("nan")}), ValueError, "depth"),
        (lambda: pw.play("greedy", set={"empty": float("inf")}), ValueError, "finite"),
        (lambda: pw.play("greedy", queue="T"), ValueError, "2048 has no `queue`"),
        (lambda: pw.play("greedy", seed=1).replay(2), ValueError, "there is no game 2"),
        (lambda: pw.play("greedy", seed=1).sumary, AttributeError, "summary"),
        (lambda: pw.tournament(["greedy"]), ValueError, "at least two"),
        (lambda: pw.tournament([]), ValueError, "`rules`"),
        (lambda: pw.tournament(["greedy", "corner"], format="swis"), ValueError, "did you mean `swiss`?"),
        (lambda: pw.tournament(["greedy", "centrist"]), ValueError, "plays connect4"),
        (lambda: pw.explain("greedy", game=1), ValueError, "needs all of"),
        (lambda: pw.load("nowhere"), ValueError, "not a results folder: it does not exist"),
        (lambda: pw.Strategy.from_text("const GAME = 2048; fn f( {"), ValueError, "script:1:"),
        (lambda: pw.Game("connect4").start().play("9"), ValueError, "not a legal move"),
        (lambda: pw.Game("connect4").start().play(4), TypeError, "use `play_action`"),
        (lambda: pw.Game("connect4").start().play_action(-1), ValueError, "not legal"),
        (lambda: pw.Game("connect4").start().view(2), ValueError, "no seat 2"),
        (lambda: pw.Game("connect4", rule={"rows": 13}), ValueError, "must be from 1 to 12"),
        (lambda: pw.gym_env("standard", opponent="greedy"), ValueError, "played alone"),
        (lambda: pw.gym_env("connect4", seat=2), ValueError, "`seat` must be from 0 to 1"),
        (lambda: pw.gym_env("connect4", oponent="centrist"), TypeError, "did you mean `opponent`?"),
        (lambda: pw.gym_env("connect4").step(1), ValueError, "call `reset` first"),
        (lambda: pw.vector_env("connect4", 0), ValueError, "`num_envs` must be from 1"),
    ],
)
def test_wrong_arguments(call, kind, words):
    with pytest.raises(kind) as caught:
        call()
    assert words in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
