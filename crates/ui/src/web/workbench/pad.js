// The buttons with which a person picks a move by its name.

import { button, html, setEnabled } from "#parts/dom.js";
import { Region } from "#workbench/widgets.js";

/** @import { Offer, OfferedMove } from "#workbench/data.js" */

export class MovePad {
  #onPick;
  #slots = 0;
  #row = new Region(html("div", { class: "pad", role: "group", "aria-label": "Your moves" }));
  #rest = new Region(html("div", { class: "pad", role: "group", "aria-label": "Your moves on the board" }));
  #more = html("details", { hidden: true }, html("summary", {}, "List the moves"), this.#rest.element);
  /** The move of each button. @type {Map<HTMLButtonElement, number>} */
  #moveOf = new Map();
  element = html("div", {}, this.#row.element, this.#more);

  /** @param {(move: OfferedMove) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /**
   * @param {Offer | null} offer
   * @param {OfferedMove | undefined} marked
   */
  show(offer, marked) {
    // Between turns the buttons stay, so that they keep the focus and nothing moves under the pointer.
    if (offer) this.#showMoves(offer);
    for (const [each, mv] of this.#moveOf) {
      if (!each.isConnected && !this.element.contains(each)) this.#moveOf.delete(each);
      setEnabled(each, !!offer);
      each.classList.toggle("marked", mv === marked?.mv);
    }
  }

  /** @param {Offer} offer */
  #showMoves({ moves, slots }) {
    this.#slots = slots ?? 0;
    // In a game with many moves, those that can be made on the board are folded away.
    const isFolded = (/** @type {OfferedMove} */ move) => this.#slots === 0 && move.spots.length > 0;
    const [shown, folded] = [moves.filter(move => !isFolded(move)), moves.filter(isFolded)];
    const row = this.#row.element;
    row.classList.toggle("slots", this.#slots > 0);
    row.style.setProperty("--slots", String(this.#slots));
    this.#row.show(shown, () => shown.map(move => this.#button(move)));
    this.#rest.show(folded, () => folded.map(move => this.#button(move)));
    this.#more.hidden &&= folded.length === 0;
    // The row never shrinks, so that what lies below it does not shift.
    row.style.minHeight = `${row.offsetHeight}px`;
  }

  /** @param {OfferedMove} move */
  #button(move) {
    const style = this.#slots > 0 && `grid-column: ${move.action + 1}; grid-row: 1`;
    // The second click of a double click would be taken for a move of the next turn.
    const made = button(move.caption, event => event.detail <= 1 && this.#onPick(move), { style });
    this.#moveOf.set(made, move.mv);
    return made;
  }
}
