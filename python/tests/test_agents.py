"""A class plays the same games as the script that says the same."""

import functools
import random

import numpy as np
import plotwright as pw
import pytest


def games(entrant, **options):
    return pw.play(entrant, **{"games": 4, "seed": 1, "max_moves": 150, **options}).games


def script(text):
    return pw.Strategy.from_text(text)


class TwoWay(pw.Agent):
    game = "2048"
    rules = "classroom"

    def directions(self):
        return ["left", "up"]

    def choose(self, turn):
        return turn.random.choice([move for move in turn.moves if move in self.directions()] or turn.moves)


class ThreeWay(TwoWay):
    def directions(self):
        return ["left", "right", "up"]


class Anything(pw.Agent):
    def choose(self, turn):
        return turn.random.choice(turn.moves)


def test_turn_random_draws_what_pick_does():
    assert games(TwoWay) == games("two_way") != games("three_way") == games(ThreeWay)


def test_a_class_of_weights_has_no_python_in_its_games():
    class Tidy(pw.Agent):
        game = "tetris"
        weights = {"holes": -4, "landing_height": -1}

    class Tidier(Tidy):
        weights = {"holes": np.float32(-8)}
        search = {"unknown": 1}

    same = script(
        'const GAME = "tetris"; const WEIGHTS = #{ holes: -8, landing_height: -1 }; const SEARCH = #{ unknown: 1 };'
    )
    assert games(Tidier) == games(same) != games(Tidy)
    assert pw.play(Tidier, max_moves=5, seed=1).hooks == {}


def test_every_hook_of_a_battle():
    class Fighter(pw.Agent):
        extends = "dellacherie"
        rules = "battle"
        params = {"burst": 6, "panic": 7}
        plots = {"hoard": {"wells": -0.3}, "dig": {"holes": -8, "burst": 0}}

        def plot(self, turn):
            return "dig" if turn.board.max_height > self.params["panic"] else "hoard"

        def reward(self, step, w):
            return step.weighted(w) + (w.burst * step.lines if step.lines >= 2 else 0)

        def evaluate(self, board):
            return super().evaluate(board) - board.height(0)

        def attack(self, turn):
            return {"target": turn.rivals[0].seat} if turn.bank >= 2 else None

        def finish(self, turn):
            return {"height": turn.board.max_height}

    same = script("""
        const EXTENDS = "dellacherie"; const RULES = "battle"; const PARAMS = #{ burst: 6, panic: 7 };
        const PLOTS = #{ hoard: #{ wells: -0.3 }, dig: #{ holes: -8, burst: 0 } };
        fn plot(turn, w) { if turn.board.max_height > w.panic { "dig" } else { "hoard" } }
        fn reward(step, w) { step.weighted(w) + if step.lines >= 2 { w.burst * step.lines } else { 0 } }
        fn evaluate(board, w) { board.weighted(w) - board.height(0) }
        fn attack(turn, w) { if turn.bank >= 2 { #{ target: turn.rivals[0].seat } } }
        fn finish(turn, w) { #{ height: turn.board.max_height } }
    """)
    cups = [pw.tournament({"it": it, "rival": "brawler"}, games=4, seed=1, set={"panic": 5}) for it in (Fighter, same)]
    assert cups[0].moves.equals(cups[1].moves)
    assert cups[0].games["stats.height_1"].equals(cups[1].games["stats.height_1"])
    assert {"attack", "move", "chance"} == set(cups[0].moves["kind"])
    assert {"dig", "hoard"} <= set(cups[0].moves["plot"])


def test_own_primitives_lines_and_patterns():
    class Edgy(pw.Agent):
        extends = "dellacherie"
        primitives = {"left_heavy": "How much higher the left edge is"}
        patterns = {"overhang": ["#?", ".#"]}
        weights = {"left_heavy": -0.7, "overhang": -3}

        def left_heavy(self, board):
            return board.height(0) - board.height(9)

    class Rows(pw.Agent):
        game = 2048

        def line(self, ranks):
            return ranks.count(0) + ranks[0]

    edgy = script("""
        const EXTENDS = "dellacherie"; const PRIMITIVES = #{ left_heavy: "" };
        const PATTERNS = #{ overhang: ["#?", ".#"] }; const WEIGHTS = #{ left_heavy: -0.7, overhang: -3 };
        fn left_heavy(board) { board.height(0) - board.height(9) }
    """)
    rows = script('const GAME = "2048"; fn line(ranks, w) { ranks.filter(|rank| rank == 0).len() + ranks[0] }')
    assert games(Edgy) == games(edgy) != games("dellacherie")
    assert games(Rows) == games(rows)


def test_a_class_overrides_a_scripts_helper_and_calls_its_hooks(desk):
    class Wider(pw.Agent):
        extends = "two_way"

        def directions(self):
            return ["left", "right", "up"]

    class Counting(pw.Agent):
        extends = desk.write(
            "counter.rhai",
            """const GAME = "2048";
            fn choose(turn, w) { this.count = (this.count ?? 0) + 1; turn.moves[0] }
            fn finish(turn, w) { #{ count: this.count } }""",
        )

        def choose(self, turn):
            return super().choose(turn)

    assert games(Wider) == games("three_way")
    assert all(game["stats"]["count"] == game["moves"] for game in games(Counting))


def test_searching_and_looking_ahead():
    class Second(pw.Agent):
        extends = "greedy"

        def choose(self, turn):
            ranked = turn.search(depth=2)
            assert [it.value for it in ranked] == sorted((it.value for it in ranked), reverse=True)
            return max(ranked[:2], key=lambda it: len(it.step.board.sample().moves())).step

    same = script("""
        const EXTENDS = "greedy";
        fn choose(turn, w) {
            let ranked = turn.search(#{ depth: 2 });
            let first = ranked[0].step.board.sample().moves().len();
            ranked[if ranked.len() > 1 && ranked[1].step.board.sample().moves().len() > first { 1 } else { 0 }].step
        }
    """)
    assert games(Second) == games(same)


def test_a_budget_cannot_be_caught():
    class Stubborn(pw.Agent):
        extends = "greedy"

        def choose(self, turn):
            try:
                for _ in range(1000):
                    turn.board.moves()
            except Exception:
                return turn.moves[-1]

    assert games(Stubborn, budget=50) == games("greedy")


def test_each_game_has_a_fresh_instance_that_evaluate_shares():
    class Noting(pw.Agent):
        game = "2048"

        def __init__(self, bonus=0):
            self.seen, self.bonus = [], bonus

        def plot(self, turn):
            self.seen.append(turn.move_number)

        def evaluate(self, board):
            self.last_seen = len(self.seen)
            return board.empty

        def finish(self, turn):
            return {"seen": len(self.seen) + self.bonus, "last_seen": self.last_seen}

    for entrant, bonus in [(Noting, 0), (Noting(5), 5), (lambda: Noting(6), 6), (functools.partial(Noting, 7), 7)]:
        played = pw.play(entrant, games=4, seed=1)
        assert played.strategy == "Noting"
        assert all(it["stats"] == {"seen": it["moves"] + bonus, "last_seen": it["moves"]} for it in played.games)


def test_params_in_force_reach_init_and_stay_whole():
    class Patient(Anything):
        game = "2048"
        params = {"tries": 2, "steps": [1, 2.5]}

        def __init__(self):
            self.tries = len(range(self.params["tries"]))

        def finish(self, turn):
            return {"tries": self.tries, "step": self.params["steps"][1]}

    assert games(Patient, set={"tries": 5, "steps[1]": 0.5})[0]["stats"] == {"tries": 5, "step": 0.5}


def test_attributes_of_other_types_are_the_users_own():
    class Learner(Anything):
        game = "connect4"

        def __init__(self):
            self.weights, self.model = np.ones(3), object()

        def search(self, depth):
            return depth

        def evaluate(self, state, depth, alpha):
            return 0

        def finish(self, turn):
            return {"sum": self.weights.sum()}

    assert games(Learner)[0]["stats"] == {"sum": 3}


@pytest.mark.parametrize("rules", ["classic", "battle", "guideline", "ppt", "standard", "connect4", "holdem"])
def test_a_turn_shows_what_the_environments_do(rules):
    class Checking(pw.Agent):
        def choose(self, turn):
            assert turn.state.moves == [move.name for move in turn.moves]
            assert turn.actions == turn.state.actions
            assert sorted(turn.actions) == list(np.flatnonzero(turn.action_mask))
            assert np.array_equal(turn.observation, turn.state.observation(turn.seat))
            assert {"board", "search"} <= set(dir(turn))
            return turn.move(np.int64(turn.random.choice(turn.actions)))

    assert games(Checking, rules=rules, max_moves=10) == games(Anything, rules=rules, max_moves=10)


def test_a_turn_hides_the_rivals_cards():
    class Peeking(Anything):
        def choose(self, turn):
            return turn.state.view(1 - turn.seat)

    with pytest.raises(pw.ScriptError, match="cannot show what seat"):
        games(Peeking, rules="holdem")


def test_all_of_random_follows_the_seed_on_any_number_of_threads():
    class Noisy(pw.Agent):
        game = "2048"

        def choose(self, turn):
            assert isinstance(turn.random, random.Random)
            moves = turn.moves
            turn.random.shuffle(moves)
            return max(moves, key=lambda _: turn.random.gauss(0, 1) + turn.random.getrandbits(70) % 2)

    assert games(Noisy, threads=1) == games(Noisy, threads=3) != games(Noisy, seed=2)
