"""A bot for any game, which plays at random. Try it with: plotwright check run:starter.py"""

import json
import random
import sys


def choose(view: dict, moves: list[str]) -> str:
    """`view` is what your seat knows. To see it, print it with `file=sys.stderr`."""
    return random.choice(moves)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
    elif message["type"] == "turn":
        print(choose(message["view"], message["moves"]), flush=True)
