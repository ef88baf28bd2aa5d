// Widgets and formatting that the workbench's views share.

import { button, fill, html } from "#parts/dom.js";

/** @import { Child } from "#parts/dom.js" */

/**
 * An element that is redrawn only when its data changes, so that updates do not disturb focus or clicks.
 * @template {HTMLElement} Made
 */
export class Region {
  #shown = "";

  /** @param {Made} element */
  constructor(element) {
    this.element = element;
  }

  /**
   * @param {unknown} data all that `draw` depends on
   * @param {() => Child | (Child | Child[])[]} draw
   */
  show(data, draw) {
    const text = JSON.stringify([data]);
    if (text === this.#shown) return;
    this.#shown = text;
    fill(this.element, ...[draw()].flat());
  }
}

export class Dropdown {
  #region;

  /**
   * @param {string} label
   * @param {(value: string) => void} onChoice
   */
  constructor(label, onChoice) {
    this.element = html("select", { "aria-label": label });
    this.element.addEventListener("change", () => onChoice(this.element.value));
    this.#region = new Region(this.element);
  }

  /**
   * @param {[value: string | number, label: string][]} options
   * @param {string | number} chosen
   */
  show(options, chosen) {
    const option = (/** @type {[string | number, string]} */ [value, label]) =>
      html("option", { value, selected: value === chosen }, label);
    this.#region.show([options, chosen], () => options.map(option));
  }
}

/**
 * Asks before something is thrown away. Resolves to whether the user agreed.
 * @param {string} question
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes) {
  const answer = (/** @type {string} */ label) => button(label, () => dialog.close(label));
  const answers = html("div", { class: "controls" }, answer("Keep playing"), answer(yes));
  /** @type {HTMLDialogElement} */
  const dialog = html("dialog", { "aria-label": question }, html("p", {}, question), answers);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === yes);
    });
  });
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Renders an error message as preformatted text, so that its carets stay aligned.
 * @param {string} text
 */
export function mistake(text) {
  return html("pre", { class: "mistake", role: "alert", tabindex: 0 }, text);
}

/** `DEFAULT_LOSS`, the value of a loss in a solo survival game. A fraction of it is a probability of losing. */
const LOST_GAME = -1e15;

/**
 * Formats a move's value or one of its terms. JSON has no infinity or NaN, so those arrive as null.
 * @param {number | null} value
 */
export function amount(value) {
  if (value === null) return "–";
  const risk = Number((value / LOST_GAME).toPrecision(3));
  if (risk >= 1e-6 && risk <= 1) return risk === 1 ? "lost" : `${Number((100 * risk).toPrecision(3))}% lost`;
  if (risk === -1) return "won";
  const size = Math.abs(value);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return value.toExponential(1).replace("e+", "e");
  return String(Number(size >= 1000 ? value.toFixed(0) : value.toPrecision(4)));
}
