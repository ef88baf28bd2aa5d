"""Reviews, suites, sweeps and whole positions, with agents that are classes."""

import plotwright as pw
import pytest


class Blunderer(pw.Agent):
    extends = "dellacherie"
    rules = "battle"

    def choose(self, turn):
        return turn.search(turn.moves)[-1][0] if turn.move_number == 12 else None


class Watchful(pw.Agent):
    extends = "dellacherie"
    rules = "battle"
    plots = {"calm": {}, "wary": {}}

    def plot(self, turn):
        return "wary" if any(rival.bank >= 6 or rival.board.max_height > 1 for rival in turn.rivals) else "calm"


def test_a_blunder_goes_from_a_review_to_a_suite_that_fails_and_then_passes(desk):
    cup = pw.tournament([Blunderer, "brawler"], games=2, max_moves=30, seed=1, out="cup")
    worst = pw.review(cup, Blunderer).mistakes[0]
    assert (worst["move"], worst["kind"]) == (12, "overruled")

    judged = pw.review("cup", "Blunderer", judge="dellacherie", top=1)
    assert judged.to_dict() == desk.json("review cup --entrant Blunderer --judge dellacherie --top 1")
    assert list(judged.to_pandas()["move"]) == [12]

    pw.explain(Blunderer, folder="cup", game=worst["game"], move=12, add_to="kept.ron")
    failing = pw.test(Blunderer, "kept.ron")
    assert not failing
    assert failing.cases[0]["avoid"] == [worst["played"]]
    assert pw.test("dellacherie", "kept.ron").passed == 1


def test_a_suite_with_an_illegal_move_raises_at_its_place(desk):
    desk.write("bad.ron", '(cases: [\n    (moves: "4 4", best: ["9"]),\n])')
    with pytest.raises(pw.InputError, match=r"bad\.ron:2:"):
        pw.test("centrist", "bad.ron")


def test_a_position_carries_its_rival(desk):
    assert pw.explain(Watchful, rival={"bank": 5}).plot == "calm"
    assert pw.explain(Watchful, rival={"board": ["#.........", "#........."]}).plot == "wary"
    pw.explain(Watchful, bank=2, rival={"bank": 6}, save="here.txt")
    again = pw.explain(Watchful, board="here.txt")
    assert (again.plot, again.attack) == ("wary", [{"target": 1, "lines": 2}])
    with pytest.raises(pw.Error, match="bnak"):
        pw.explain(Watchful, rival={"bnak": 6})


def test_a_sweep_enters_a_class_once_for_each_value():
    class Roomy(pw.Agent):
        game = "2048"
        weights = {"empty": 1}

    cup = pw.tournament([Roomy], vary={"empty": [-1, 1]}, rule={"size": 3}, games=30, seed=1)
    crowded, roomy = cup.sweeps[0]["points"]
    assert (crowded["name"], roomy["name"]) == ("Roomy@empty=-1", "Roomy@empty=1")
    assert roomy["mean_score"] > crowded["mean_score"]


def test_tune_finds_whole_numbers_and_search_keys():
    class Shallow(pw.Agent):
        game = "2048"
        weights = {"empty": 1, "gained": 0.1}
        search = {"depth": 1}
        tune = {"empty": (0, 8, 2), "depth": (1, 2)}

    tuned = pw.tune(Shallow, rule={"size": 3}, generations=6, population=8, games=20, seed=1)
    assert tuned.search == {"depth": 2}
    assert tuned.weights["empty"] in (0, 2, 4, 6, 8)
