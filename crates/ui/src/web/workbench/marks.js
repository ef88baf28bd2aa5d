// The marks under the timeline, at the followed script's worst moments.

import { button, html } from "#parts/dom.js";

/** @import { Games } from "#workbench/data.js" */

export class Marks {
  #seek;
  /** The buttons are kept while the game grows, so that one can be clicked as it moves along. */
  #buttons = /** @type {Map<string, HTMLButtonElement>} */ (new Map());
  element = html("div", { class: "marks", role: "group", "aria-label": "Worst moments" });

  /** @param {(moment: number) => void} seek */
  constructor(seek) {
    this.#seek = seek;
  }

  /** @param {Games} games */
  show({ marks, place }) {
    const known = this.#buttons;
    this.#buttons = new Map();
    for (const [rank, { moment, text }] of marks.entries()) {
      const key = `${moment} ${text}`;
      const mark = known.get(key) ?? button("", () => this.#seek(moment), { title: text, "aria-label": text });
      if (!known.delete(key)) this.element.append(mark);
      mark.style.left = `${(100 * (moment - place.first)) / Math.max(1, place.last - place.first)}%`;
      mark.style.zIndex = String(marks.length - rank);
      mark.classList.toggle("worst", rank === 0);
      this.#buttons.set(key, mark);
    }
    for (const gone of known.values()) gone.remove();
  }
}
