// A page that plays one game back.

import { fill, html, prose } from "#parts/dom.js";
import { whole } from "#parts/format.js";
import { unpacked } from "#parts/packing.js";
import { Player } from "#parts/player.js";
import { commonStart } from "#parts/timeline.js";

/**
 * The game, as `replay.rs` writes it.
 * @typedef {object} Stored
 * @property {string[]} clips each of them packed
 * @property {{ name: string, result: string, fault: string | null }[]} sides
 * @property {[string, string][]} shapes
 */

const game = /** @type {Stored} */ (await unpacked(document.getElementById("data")?.textContent ?? ""));
const clips = /** @type {import("#parts/timeline.js").Clip[]} */ (await Promise.all(game.clips.map(unpacked)));
const recording = { clips, sides: game.sides, shapes: new Map(game.shapes) };
const player = new Player(recording, { step: 0, onPause: () => {}, signal: new AbortController().signal });
const start = commonStart(clips);
const { unit } = clips[0].outline;

fill(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  game.sides.map(({ name, fault }) => fault && html("p", { class: "notice" }, `${name} forfeited: `, prose(fault))),
  player.element,
  start > 0 && html("p", {}, `To stay small, this page holds the game only from ${unit} ${whole(start)} on.`),
);
