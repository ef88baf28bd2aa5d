// The button that adds the position in view to a suite, with what is expected of the selected move.

import { button, html } from "#parts/dom.js";
import { Dropdown } from "#workbench/widgets.js";

/** @typedef {{ expectation: string, label: string | null }} NewCase */

export class SuiteButton {
  #expectation = new Dropdown("what the case expects", () => {});
  /** @type {string | null} */
  #label = null;

  /** @param {(request: NewCase) => void} add */
  constructor(add) {
    const onClick = () => add({ expectation: this.#expectation.element.value || "avoid", label: this.#label });
    this.element = html("span", { class: "suite" }, button("Add to suite", onClick), this.#expectation.element);
  }

  /**
   * The script's own move is offered as one to avoid, and any other as the one to play.
   * @param {{ label: string, isOwn: boolean } | undefined} move the selected move
   */
  show(move) {
    this.#label = move?.label ?? null;
    this.#expectation.element.hidden = !move;
    /** @type {[string, string][]} */
    const choices = [
      ["avoid", `avoid ${move?.label}`],
      ["best", `play ${move?.label}`],
    ];
    this.#expectation.show(move ? choices : [], move?.isOwn ? "avoid" : "best");
  }
}
