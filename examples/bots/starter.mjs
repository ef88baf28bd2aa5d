// A bot for any game, which plays at random. Try it with: plotwright check run:starter.mjs
import { createInterface } from "node:readline";

let state = 0;

/** A number from 0 up to 1. Unlike `Math.random`, it follows the game's seed. */
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

/** `view` is what your seat knows. To see it, use `console.error`. */
function choose(/** @type {{ view: object, moves: string[] }} */ turn) {
  return turn.moves[Math.floor(random() * turn.moves.length)];
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "start") state = message.seed;
  if (message.type === "turn") console.log(choose(message));
}
