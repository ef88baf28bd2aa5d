"""The starter bots, and a class whose entries are in several languages."""

import shutil
from pathlib import Path

import plotwright as pw
import pytest
from conftest import ROOT, untimed

STARTERS = ROOT / "examples" / "bots"
AGENT = """
    import plotwright as pw

    class Middle(pw.Agent):
        game = "connect4"

        def choose(self, turn):
            return turn.moves[len(turn.moves) // 2]
"""


def starter(ending):
    return (STARTERS / f"starter.{ending}").read_text(encoding="utf-8")


@pytest.mark.parametrize("ending", ["py", "mjs", "c"])
@pytest.mark.parametrize("rules", ["connect4", "holdem", "standard", "battle", "tetrio"])
def test_a_starter_plays_any_game_and_follows_the_seed(ending, rules):
    bot = f"run:{shutil.copy(STARTERS / f'starter.{ending}', '.')}"
    first, second = (pw.play(bot, rules=rules, games=4, seed=1, threads=threads) for threads in (1, 2))
    assert untimed(first.games) == untimed(second.games)
    assert first.moves.query("kind == 'move'")["move"].nunique() > 2


def test_a_class_cup_accounts_for_everyone(desk):
    desk.write("class/ada/bot.rhai", 'const EXTENDS = "centrist";')
    desk.write("class/bob/bot.py", AGENT)
    desk.write("class/cy/my bot.py", starter("py").replace("import sys", "import sys\n\nimport helpers"))
    desk.write("class/cy/helpers.py", "UNUSED = 1")
    desk.write("class/dee/src/player.c", '#include "dice.h"\n' + starter("c").replace("rand() %", "roll() %"))
    desk.write("class/dee/src/dice.h", "int roll(void);")
    desk.write("class/dee/src/helpers.c", "#include <stdlib.h>\nint roll(void) { return rand(); }")
    desk.write("class/eli/run.sh", "exec node engine.mjs")
    desk.write("class/eli/engine.mjs", starter("mjs"))
    desk.write("class/fay/bot.c", "int main(void) { return moves; }")
    desk.write("class/gus/bot.py", "import sys\nfor line in sys.stdin:\n    print(1 / 0)")
    desk.write("class/hal/essay.txt", "I ran out of time.")
    desk.write("class/ivy/one.c", starter("c"))
    desk.write("class/ivy/two.c", starter("c"))
    desk.write("class/jo/bot.rhai", 'const EXTENDS = "random_column";')
    everyone = sorted(path.name for path in Path("class").iterdir())

    def cup(options):
        report = desk.json(f"tournament class --games 2 --seed 1 --skip-broken {options}")
        rows = {row["name"]: row for row in report["standings"]}
        skipped = {entry["name"]: entry["reason"] for entry in report["skipped"]}
        assert sorted([*rows, *skipped]) == everyone
        return rows, skipped

    rows, skipped = cup("")
    assert sorted(rows) == ["ada", "jo"]
    assert all("--allow-programs" in skipped[name] for name in ("bob", "cy", "dee", "eli", "fay", "gus"))

    rows, skipped = cup("--allow-programs")
    assert [name for name, row in rows.items() if row["forfeits"]] == ["gus"]
    assert "ZeroDivisionError: division by zero" in rows["gus"]["forfeit_reasons"][0]
    assert sorted(skipped) == ["fay", "hal", "ivy"]
    assert "bot.c does not compile: ./bot.c:1:" in skipped["fay"]
    assert "one.c, two.c" in skipped["ivy"]


def test_a_bot_is_an_opponent_in_an_environment():
    env = pw.gym_env("connect4", opponent=f"run:{shutil.copy(STARTERS / 'starter.py', '.')}", seat=1)
    assert len({env.reset(seed=seed)[0].tobytes() for seed in range(8)}) > 1


def test_a_bot_that_reads_with_input_ends_quietly(desk):
    loop = "while True:\n    for move in json.loads(input()).get('moves', [])[:1]:\n        print(move)"
    desk.write("plain.py", f"import json\n{loop}")
    assert "Traceback" not in desk.run("tournament run:plain.py centrist --games 2").stderr
