// The text fields of a position: a board and the game's options, for the seat to move and for each rival.

import { button, fill, html } from "#parts/dom.js";

/** @import { GameOption, Setup, Written } from "#workbench/data.js" */

/** The name of the position option that holds a list of moves, in games whose positions are given that way. */
export const MOVES = "moves";
const MOST_RIVALS = 7;
/** The options that say nothing about a rival. */
const OWN_OPTIONS = ["level", "frame", "falling", "hold-used", "moves-made"];

export class BoardFields {
  /** @type {Map<string, HTMLInputElement | HTMLTextAreaElement>} */
  #options = new Map();
  /** The options that the page has filled in, and that the user has not touched. @type {Set<string>} */
  #untyped = new Set();
  board = html("textarea", { rows: 6, spellcheck: "false", wrap: "off" });

  /**
   * @param {Setup} setup
   * @param {string} whose what each label starts with
   * @param {() => void} onInput
   */
  constructor({ position_options, progress_options, shapes }, whose, onInput) {
    const usual = position_options.map(option => this.#field(option, whose));
    const rare = progress_options.filter(({ name }) => whose === "" || !OWN_OPTIONS.includes(name));
    const more = html("div", { class: "fields" }, rare.map(option => this.#field(option, whose)));
    this.board.placeholder = shapes.length > 0 ? "Rows, top first, or a fumen" : "Rows, top first";
    this.element = html(
      "div",
      { class: "fields" },
      !this.hasMoves() && html("label", { class: "wide" }, `${whose}board`, this.board),
      usual,
      rare.length > 0 && html("details", { class: "wide" }, html("summary", {}, "More"), more),
    );
    this.element.addEventListener("input", event => {
      this.#noteInput(/** @type {InputEvent} */ (event));
      onInput();
    });
  }

  hasMoves() {
    return this.#options.has(MOVES);
  }

  /** @returns {Written} */
  value() {
    /** @type {Record<string, string>} */
    const options = {};
    for (const [name, input] of this.#options) {
      if (isFlag(input) && input.checked) options[name] = "";
      if (!isFlag(input) && input.value.trim() !== "") options[name] = input.value;
    }
    return { board: this.board.value, options };
  }

  /** @param {Written} written */
  fill({ board, options }) {
    this.board.value = board ?? "";
    this.setOptions(options);
  }

  /**
   * @param {Record<string, string>} options
   * @param {string[]} typed the names of those that the user gave
   */
  setOptions(options, typed = []) {
    for (const [name, input] of this.#options) {
      if (isFlag(input)) input.checked = name in options;
      else input.value = options[name] ?? "";
    }
    this.#untyped = new Set(Object.keys(options).filter(name => !typed.includes(name)));
  }

  /** The names of the options that the user has given. */
  typed() {
    return Object.keys(this.value().options).filter(name => !this.#untyped.has(name));
  }

  /**
   * @param {GameOption} option
   * @param {string} whose
   */
  #field({ name, value_name, help }, whose) {
    const attributes = { spellcheck: "false", autocomplete: "off", title: help };
    const line = html("input", { ...attributes, type: value_name ? "text" : "checkbox" });
    const input = name === MOVES ? html("textarea", { ...attributes, rows: 3, placeholder: help }) : line;
    this.#options.set(name, input);
    return html("label", { class: name === MOVES && "wide" }, whose + name, input);
  }

  /**
   * A pasted board may name its own pieces, as a fumen quiz does. So it drops the options that nobody typed.
   * @param {InputEvent} event
   */
  #noteInput({ target, inputType, data }) {
    const isPasted = target === this.board && (inputType === "insertFromPaste" || (data?.length ?? 0) > 1);
    for (const [name, input] of this.#options) {
      if (isPasted && this.#untyped.has(name)) Object.assign(input, isFlag(input) ? { checked: false } : { value: "" });
      if (isPasted || input === target) this.#untyped.delete(name);
    }
  }
}

export class RivalFields {
  #setup;
  #onInput;
  /** @type {BoardFields[]} */
  #rivals = [];
  #add = button("Add a rival", () => {
    this.#change([...this.value(), { board: "", options: {} }]);
    this.#rivals.at(-1)?.board.focus();
  });
  element = html("div", { class: "rivals" });

  /**
   * @param {Setup} setup
   * @param {() => void} onInput
   */
  constructor(setup, onInput) {
    this.#setup = setup;
    this.#onInput = onInput;
    this.fill([]);
  }

  value() {
    return this.#rivals.map(rival => rival.value());
  }

  /** @param {Written[]} rivals */
  fill(rivals) {
    this.#rivals = rivals.map(written => {
      const fields = new BoardFields(this.#setup, "rival's ", this.#onInput);
      fields.fill(written);
      return fields;
    });
    const groups = this.#rivals.map((fields, index) => {
      const remove = () => {
        this.#change(this.value().filter((_, other) => other !== index));
        this.#add.focus();
      };
      const legend = html("legend", {}, `Rival ${index + 1}`);
      return html("fieldset", {}, legend, fields.element, button("Remove this rival", remove));
    });
    fill(this.element, groups, this.#setup.has_rival_boards && rivals.length < MOST_RIVALS && this.#add);
  }

  /** @param {Written[]} rivals */
  #change(rivals) {
    this.fill(rivals);
    this.#onInput();
  }
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @returns {input is HTMLInputElement & { type: "checkbox" }}
 */
function isFlag(input) {
  return input.type === "checkbox";
}
