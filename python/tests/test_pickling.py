"""What `multiprocessing` and a saved Q-table need."""

import copy
import pickle
import random

import plotwright as pw
import pytest


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("seed", [None, 5])
@pytest.mark.parametrize(
    ("rules", "rule"),
    [("connect4", {"columns": 5}), ("holdem", {"hands": 2}), ("2048", {"size": 3}), ("guideline", {}), ("battle", {})],
)
def test_a_state_plays_on_as_the_original_does(rules, rule, seed):
    rng = random.Random(1)
    state = copied(pw.Game(rules, rule)).start(seed)
    while not state.is_over:
        twin = copied(state)
        assert (twin, twin.to_move, twin.moves, twin.odds) == (state, state.to_move, state.moves, state.odds)
        action = rng.choice(state.actions)
        state = state.play_action(action)
        assert twin.play_action(action) == state
    assert (copied(state).is_over, copied(state).payoffs) == (True, state.payoffs)


def test_the_views_that_an_agent_has_kept():
    table = {}

    class Keeper(pw.Agent):
        def choose(self, turn):
            table[turn.state] = table[turn.state.play("call")] = 1
            return "call"

    pw.play(Keeper, rules="holdem", rule={"hands": 2}, seed=1)
    assert copied(table) == table
    assert [state.moves for state in copied(table)] == [state.moves for state in table]
    assert len(pickle.dumps(table)) < len(pickle.dumps(pw.Game("holdem"))) + 1500 * len(table)


def test_results_keep_their_figures():
    for result in (pw.play("greedy", games=3, seed=1), pw.tournament(["greedy", "corner"], games=3, seed=1)):
        twin = copied(result)
        assert (twin.to_dict(), repr(twin)) == (result.to_dict(), repr(result))
        assert twin.to_pandas().equals(result.to_pandas())
        assert copied(result.replay(1)).moves == result.replay(1).moves
        with pytest.raises(pw.InputError, match="not its moves"):
            twin.replay(1)


def test_an_environment_keeps_its_settings():
    options = {"rule": {"columns": 5}, "opponent": "centrist", "seat": 1}
    for env in (pw.gym_env("connect4", **options), pw.vector_env("connect4", 2, **options)):
        for twin in (copied(env), copy.deepcopy(env)):
            assert twin.reset(seed=1)[0].tolist() == env.reset(seed=1)[0].tolist()
    assert copied(pw.aec_env("battle", seats=3)).possible_agents == ["seat_0", "seat_1", "seat_2"]
