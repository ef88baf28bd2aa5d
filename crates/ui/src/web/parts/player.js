// Plays a stored game back.

import { button, fill, html } from "#parts/dom.js";
import { counted, whole } from "#parts/format.js";
import { onPageKey } from "#parts/keys.js";
import { drawSeats } from "#parts/seats.js";
import { attacksIn, commonStart, merged } from "#parts/timeline.js";

/** @import { Attack } from "#parts/seats.js" */
/** @import { Clip, Frame } from "#parts/timeline.js" */

/**
 * @typedef {object} Recording
 * @property {Clip[]} clips one, or in a race one for each side
 * @property {{ name: string, result: string }[]} sides
 * @property {Map<string, string>} shapes
 */

const MILLISECONDS_PER_FRAME = 170;
const MILLISECONDS_PER_SCENE = 500;
const SPEEDS = [0.5, 1, 2, 4, 16];
/** The number of frames for which an attack stays visible. */
const FRAMES_PER_ATTACK = 4;
const LEAP = 10;

export class Player {
  #recording;
  /** @type {Frame[]} */
  #frames = [];
  #hasAttacks = false;
  #hasPlots = false;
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
    this.#onPause = onPause;
    this.element = html("div", { class: "player" }, this.#controls(), this.#stage, this.#tally);
    onPageKey(event => this.#press(event), signal);
    signal.addEventListener("abort", () => clearInterval(this.#timer));
    this.#load(recording, step);
  }

  /**
   * @param {Recording} recording
   * @param {number} step
   */
  #load(recording, step) {
    this.#recording = recording;
    this.#frames = merged(recording.clips);
    this.#hasAttacks = this.#frames.some(frame => frame.blows.length > 0);
    this.#hasPlots = this.#frames.some(frame => frame.seats.some(([, plot]) => plot));
    this.#slider.max = String(this.#frames.length - 1);
    this.#show(this.#frameAt(step));
  }

  /** @param {number} step */
  #frameAt(step) {
    const frame = this.#frames.findIndex(frame => frame.step >= step);
    return frame < 0 ? Infinity : frame;
  }

  #controls() {
    fill(this.#speed, SPEEDS.map(speed => html("option", { value: speed, selected: speed === 1 }, `${speed}×`)));
    this.#speed.addEventListener("change", () => this.#timer !== undefined && this.#play());
    this.#slider.addEventListener("input", () => this.#show(Number(this.#slider.value)));
    this.#slider.addEventListener("change", () => this.#goTo(this.#shown));
    const { chapter } = this.#recording.clips[0].outline;
    return html(
      "div",
      { class: "controls" },
      this.#toggle,
      chapter && button("«", () => this.#goTo(this.#chapter(-1)), named(`previous ${chapter}`)),
      button("‹", () => this.#goTo(this.#shown - 1), named("step back")),
      button("›", () => this.#goTo(this.#shown + 1), named("step forward")),
      chapter && button("»", () => this.#goTo(this.#chapter(1)), named(`next ${chapter}`)),
      button("End", () => this.#goTo(Infinity)),
      this.#speed,
      this.#choiceOfSides(),
      this.#slider,
      this.#place,
    );
  }

  /** In a race, the kept part of a long game may begin after much of a short one. Each can then be watched alone. */
  #choiceOfSides() {
    const all = this.#recording;
    if (all.clips.every(clip => clip.frames[0][0] === commonStart(all.clips))) return null;
    const alone = all.sides.map((side, index) => ({ ...all, sides: [side], clips: [all.clips[index]] }));
    const labels = ["together", ...all.sides.map(side => `${side.name} alone`)];
    const choice = html("select", { "aria-label": "boards" }, labels.map(label => html("option", {}, label)));
    choice.addEventListener("change", () => this.#load([all, ...alone][choice.selectedIndex], 0));
    return choice;
  }

  /**
   * The first frame of the next part of the game, or the nearest such frame before this one.
   * @param {1 | -1} direction
   */
  #chapter(direction) {
    const { chapters } = this.#recording.clips[0].outline;
    const { step } = this.#frames[this.#shown];
    if (direction > 0) return this.#frameAt(chapters.find(start => start > step) ?? Infinity);
    return this.#frameAt(chapters.filter(start => start < step).at(-1) ?? 0);
  }

  /** @param {KeyboardEvent} event */
  #press({ key, shiftKey }) {
    const stride = shiftKey ? LEAP : 1;
    /** @type {Record<string, number | undefined>} */
    const targets = { ArrowLeft: this.#shown - stride, ArrowRight: this.#shown + stride, Home: 0, End: Infinity };
    if (this.#recording.clips[0].outline.chapter) {
      Object.assign(targets, { PageUp: this.#chapter(-1), PageDown: this.#chapter(1) });
    }
    const frame = targets[key];
    if (frame !== undefined) this.#goTo(frame);
    if (key === " ") this.#playOrPause();
    return frame !== undefined || key === " ";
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
    const hasScene = this.#recording.clips[0].outline.layouts[0].kind === "scene";
    const pace = hasScene ? MILLISECONDS_PER_SCENE : MILLISECONDS_PER_FRAME;
    const advance = () => (this.#isAtEnd() ? this.#goTo(this.#shown) : this.#show(this.#shown + 1));
    this.#timer = setInterval(advance, pace / Number(this.#speed.value));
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
    const { unit, opening, earlier } = clips[0].outline;
    const frames = this.#frames;
    this.#shown = Math.max(0, Math.min(wanted, frames.length - 1));
    const frame = frames[this.#shown];
    const seats = clips
      .flatMap(clip => clip.outline.layouts)
      .map((layout, index) => {
        const [board, plot, hasEnded, ...values] = frame.seats[index];
        const readouts = layout.readouts.map((readout, place) => ({ ...readout, value: values[place] }));
        const { name, result } = sides[index];
        return { ...layout, name, board, plot, readouts, result: hasEnded ? result : "" };
      });
    const attacksSoFar = frames.slice(0, this.#shown + 1).map(before => before.blows);
    const blows = this.#hasAttacks ? attacksSoFar.slice(-FRAMES_PER_ATTACK).flat() : null;
    fill(this.#stage, drawSeats({ seats, blows, shapes, hasPlots: this.#hasPlots, isShared: clips.length === 1 }));
    fill(this.#tally, totals([...attacksIn(earlier), ...attacksSoFar.flat()], sides).map(line => html("li", {}, line)));
    const last = frames[frames.length - 1].step;
    const remark = opening > 0 && frame.step === 0 ? ", the end of a random opening" : "";
    const place = `${unit} ${whole(opening + frame.step)} of ${whole(opening + last)}${remark}`;
    this.#place.textContent = place;
    this.#slider.value = String(this.#shown);
    this.#slider.setAttribute("aria-valuetext", place);
  }
}

/** @param {string} label */
function named(label) {
  return { "aria-label": label, title: label };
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
