// Plays a stored game back.

import { button, fill, html } from "#parts/dom.js";
import { counted, whole } from "#parts/format.js";
import { drawSeats } from "#parts/seats.js";

/** @import { Attack, Seat } from "#parts/seats.js" */

/**
 * A recorded game, as `clip.rs` writes it. In a frame, a seat is 0 if it has not changed. Otherwise it is a list of its
 * board, its plot, "ended" if its game is over, and its readouts.
 * @typedef {object} Clip
 * @property {string} unit what a step is called
 * @property {{ kind: Seat["kind"], columns: number, readouts: Omit<Seat["readouts"][0], "value">[] }[]} layouts
 * @property {[step: number, blows: [number, number, number][], ...seats: (string[] | 0)[]][]} frames
 */

/**
 * @typedef {object} Recording
 * @property {Clip[]} clips one, or in a race one for each side
 * @property {{ name: string, result: string }[]} sides
 * @property {Map<string, string>} shapes
 */

/** @typedef {{ step: number, blows: Attack[], seats: string[][] }} Frame */

const MILLISECONDS_PER_FRAME = 170;
const SPEEDS = [0.5, 1, 2, 4, 16];
/** The number of frames for which an attack stays visible. */
const FRAMES_PER_ATTACK = 4;
const LEAP = 10;

export class Player {
  #recording;
  #frames;
  #hasAttacks;
  #hasPlots;
  #shown = 0;
  #onPause;
  /** @type {number | undefined} */
  #timer;
  #stage = html("div");
  #tally = html("ul", { class: "tally", "aria-label": "attacks so far" });
  #place = html("span", { class: "place" });
  #slider = html("input", { type: "range", min: 0, "aria-label": "position" });
  #speed = html("select", { "aria-label": "speed" });
  #toggle = button("Play", () => this.#playOrPause(), { class: "toggle" });

  /**
   * @param {Recording} recording
   * @param {{ step: number, onPause: (step: number) => void, signal: AbortSignal }} options `step` is where to start,
   *   `onPause` is called with the step whenever playback stops, and `signal` disposes of the player
   */
  constructor(recording, { step, onPause, signal }) {
    this.#recording = recording;
    this.#frames = merged(recording.clips);
    this.#hasAttacks = this.#frames.some(frame => frame.blows.length > 0);
    this.#hasPlots = this.#frames.some(frame => frame.seats.some(([, plot]) => plot));
    this.#onPause = onPause;
    this.element = html("div", { class: "player" }, this.#controls(), this.#stage, this.#tally);
    document.addEventListener("keydown", event => this.#press(event), { signal });
    signal.addEventListener("abort", () => clearInterval(this.#timer));
    const first = this.#frames.findIndex(frame => frame.step >= step);
    this.#show(first < 0 ? Infinity : first);
  }

  #controls() {
    fill(this.#speed, SPEEDS.map(speed => html("option", { value: speed, selected: speed === 1 }, `${speed}×`)));
    this.#speed.addEventListener("change", () => this.#timer !== undefined && this.#play());
    this.#slider.max = String(this.#frames.length - 1);
    this.#slider.addEventListener("input", () => this.#show(Number(this.#slider.value)));
    this.#slider.addEventListener("change", () => this.#goTo(this.#shown));
    return html(
      "div",
      { class: "controls" },
      this.#toggle,
      button("‹", () => this.#goTo(this.#shown - 1), { "aria-label": "step back" }),
      button("›", () => this.#goTo(this.#shown + 1), { "aria-label": "step forward" }),
      button("End", () => this.#goTo(Infinity)),
      this.#speed,
      this.#slider,
      this.#place,
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {Element} */ (event.target);
    const hasOwnUse = target.matches(event.key === " " ? "button, select, summary" : "input, select, .scrolls");
    if (hasOwnUse || event.altKey || event.ctrlKey || event.metaKey) return;
    const stride = event.shiftKey ? LEAP : 1;
    const targets = { ArrowLeft: this.#shown - stride, ArrowRight: this.#shown + stride, Home: 0, End: Infinity };
    const frame = targets[/** @type {keyof typeof targets} */ (event.key)];
    if (frame !== undefined) {
      this.#goTo(frame);
    } else if (event.key === " ") {
      this.#playOrPause();
    } else {
      return;
    }
    event.preventDefault();
  }

  #isAtEnd() {
    return this.#shown === this.#frames.length - 1;
  }

  #playOrPause() {
    if (this.#timer !== undefined) {
      this.#goTo(this.#shown);
      return;
    }
    if (this.#isAtEnd()) this.#show(0);
    this.#play();
  }

  #play() {
    clearInterval(this.#timer);
    this.#toggle.textContent = "Pause";
    const advance = () => (this.#isAtEnd() ? this.#goTo(this.#shown) : this.#show(this.#shown + 1));
    this.#timer = setInterval(advance, MILLISECONDS_PER_FRAME / Number(this.#speed.value));
  }

  /**
   * Goes to a frame and pauses there.
   * @param {number} frame
   */
  #goTo(frame) {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#toggle.textContent = "Play";
    this.#show(frame);
    this.#onPause(this.#frames[this.#shown].step);
  }

  /** @param {number} wanted */
  #show(wanted) {
    const { clips, sides, shapes } = this.#recording;
    const frames = this.#frames;
    this.#shown = Math.max(0, Math.min(wanted, frames.length - 1));
    const frame = frames[this.#shown];
    const seats = clips
      .flatMap(clip => clip.layouts)
      .map((layout, index) => {
        const [board, plot, hasEnded, ...values] = frame.seats[index];
        const readouts = layout.readouts.map((readout, place) => ({ ...readout, value: values[place] }));
        const { name, result } = sides[index];
        return { ...layout, name, board, plot, readouts, result: hasEnded ? result : "" };
      });
    const attacksSoFar = frames.slice(0, this.#shown + 1).map(earlier => earlier.blows);
    const blows = this.#hasAttacks ? attacksSoFar.slice(-FRAMES_PER_ATTACK).flat() : null;
    fill(this.#stage, drawSeats({ seats, blows, shapes, hasPlots: this.#hasPlots, isShared: clips.length === 1 }));
    fill(this.#tally, totals(attacksSoFar.flat(), sides).map(line => html("li", {}, line)));
    const place = `${clips[0].unit} ${whole(frame.step)} of ${whole(frames[frames.length - 1].step)}`;
    this.#place.textContent = place;
    this.#slider.value = String(this.#shown);
    this.#slider.setAttribute("aria-valuetext", place);
  }
}

/**
 * Merges clips into one timeline, with a frame for each step at which any clip has one. A clip that starts late shows
 * its first frame until then.
 * @param {Clip[]} clips
 * @returns {Frame[]}
 */
function merged(clips) {
  const steps = [...new Set(clips.flatMap(clip => clip.frames.map(([step]) => step)))].sort((a, b) => a - b);
  /** @type {Frame[]} */
  const frames = steps.map(step => ({ step, blows: [], seats: [] }));
  for (const clip of clips) {
    let latest = /** @type {string[][]} */ (clip.frames[0].slice(2));
    let next = 0;
    for (const frame of frames) {
      if (clip.frames[next]?.[0] === frame.step) {
        const [, blows, ...seats] = clip.frames[next++];
        latest = latest.map((texts, seat) => seats[seat] || texts);
        frame.blows.push(...blows.map(([from, to, size]) => ({ from, to, size })));
      }
      frame.seats.push(...latest);
    }
  }
  return frames;
}

/**
 * @param {Attack[]} blows
 * @param {Recording["sides"]} sides
 */
function totals(blows, sides) {
  const sums = sides.map(() => sides.map(() => 0));
  for (const { from, to, size } of blows) sums[from][to] += size;
  const lines = [];
  for (const [from, row] of sums.entries()) {
    const targets = [...row.entries()].filter(([, sum]) => sum > 0);
    const parts = targets.map(([to, sum]) => `${counted(sum, "line")} at ${sides[to].name}`);
    if (parts.length > 0) lines.push(`${sides[from].name} has sent ${parts.join(", ")}`);
  }
  return lines;
}
