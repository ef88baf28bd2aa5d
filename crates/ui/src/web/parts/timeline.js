// Turns the clips of a stored game into one list of frames.

/** @import { Attack, Readout, Seat } from "#parts/seats.js" */

/** @typedef {Pick<Seat, "kind" | "columns" | "colour"> & { readouts: Omit<Readout, "value">[] }} Layout */

/**
 * @typedef {object} Outline
 * @property {string} unit what a step is called
 * @property {number} opening how many random moves came before the first step
 * @property {Layout[]} layouts
 * @property {string | null} chapter what the parts of the game are called, such as "hand", if it has any
 * @property {number[]} chapters the step at which each part but the first begins
 * @property {[from: number, to: number, size: number][]} earlier the attacks that came before the frames, summed
 */

/**
 * A recorded game, as `clip.rs` writes it. In a frame, a seat is 0 if it has not changed. Otherwise it is a list of its
 * board, its plot, "ended" if its game is over, and its readouts.
 * @typedef {object} Clip
 * @property {Outline} outline
 * @property {[step: number, blows: Outline["earlier"], ...seats: (string[] | 0)[]][]} frames
 */

/** @typedef {{ step: number, blows: Attack[], seats: string[][] }} Frame */

/**
 * The first step that all the clips hold.
 * @param {Clip[]} clips
 */
export function commonStart(clips) {
  return Math.max(...clips.map(clip => clip.frames[0][0]));
}

/** @param {Outline["earlier"]} blows */
export function attacksIn(blows) {
  return blows.map(([from, to, size]) => ({ from, to, size }));
}

/**
 * Merges clips, with a frame for each step at which any has one. It starts where all have begun, so that every board is
 * shown at the same move.
 * @param {Clip[]} clips
 * @returns {Frame[]}
 */
export function merged(clips) {
  const start = commonStart(clips);
  const steps = new Set(clips.flatMap(clip => clip.frames.map(([step]) => step)));
  /** @type {Frame[]} */
  const frames = [...steps].sort((a, b) => a - b).map(step => ({ step, blows: [], seats: [] }));
  for (const clip of clips) {
    let latest = /** @type {string[][]} */ (clip.frames[0].slice(2));
    let next = 0;
    for (const frame of frames) {
      if (clip.frames[next]?.[0] === frame.step) {
        const [, blows, ...seats] = clip.frames[next++];
        latest = latest.map((texts, seat) => seats[seat] || texts);
        frame.blows.push(...attacksIn(blows));
      }
      frame.seats.push(...latest);
    }
  }
  return frames.filter(frame => frame.step >= start);
}
