// A slider for each weight and parameter of a script, and writing them to its file.

import { button, html, prose, setEnabled, setShown } from "#parts/dom.js";
import { Dropdown, Region, mistake, setText } from "#workbench/widgets.js";

/** @import { Script, Slider, State } from "#workbench/data.js" */

/** For this long after the user moves a slider, values from the server are not shown, as they may be out of date. */
const MILLISECONDS_AHEAD = 600;
/** A text with a comma counts once the typing has rested this long, so that "-2,5" on the way to "-2,500" does not. */
const MILLISECONDS_OF_REST = 500;
const MIN_STEPS = 100;
const STORED_CHOICE = "script of the sliders";

export class SlidersView {
  #connection;
  /** @type {Script[]} */
  #scripts = [];
  /** @type {Row[]} */
  #rows = [];
  /** The name of the explained script. The sliders switch when it changes. @type {string | undefined} */
  #followed;
  #dropdown = new Dropdown("script of the sliders", entrant => {
    sessionStorage.setItem(STORED_CHOICE, entrant);
    this.#draw();
  });
  #version = html("p", { class: "faint version" });
  #write = button("Write to script", () => this.#ask({ do: "write" }), { class: "primary" });
  #reset = button("Reset", () => this.#ask({ do: "reset" }));
  #outcome = new Region(html("div", { role: "status" }));
  #groups = new Region(html("div", { class: "groups" }));
  element = html(
    "section",
    { class: "sliders", "aria-label": "Weights", tabindex: -1 },
    html("div", { class: "heading" }, html("h2", {}, "Weights"), this.#dropdown.element),
    this.#version,
    html("div", { class: "controls" }, this.#write, this.#reset),
    this.#outcome.element,
    this.#groups.element,
  );

  /** @param {import("#workbench/connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {State} state */
  show({ scripts, games }) {
    const followed = games.players[games.followed ?? -1]?.name ?? "";
    const hasTurned = this.#followed !== undefined && followed !== this.#followed;
    const turnedTo = hasTurned && scripts.find(script => script.name === followed);
    this.#followed = followed;
    if (turnedTo) sessionStorage.setItem(STORED_CHOICE, String(turnedTo.entrant));
    if (scripts === this.#scripts && !turnedTo) return;
    this.#scripts = scripts;
    this.#draw();
  }

  /** The script whose sliders are shown: the user's choice, or else one that is a file, the explained one first. */
  #script() {
    const chosen = this.#scripts.find(script => String(script.entrant) === sessionStorage.getItem(STORED_CHOICE));
    const files = this.#scripts.filter(script => script.file);
    return chosen ?? files.find(script => script.name === this.#followed) ?? files.at(0) ?? this.#scripts.at(0);
  }

  /**
   * @param {object} request
   * @param {string} [kind]
   */
  #ask(request, kind) {
    this.#connection.send({ sliders: { script: this.#script()?.entrant, ...request } }, kind);
  }

  #draw() {
    const script = this.#script();
    this.element.hidden = !script;
    if (!script) return;
    this.#dropdown.show(this.#scripts.map(({ entrant, name }) => [entrant, name]), script.entrant);
    setText(this.#version, `${script.file ?? "bundled"}, version ${script.version}`);
    setEnabled(this.#write, script.moved > 0 && !!script.file);
    this.#write.title = script.file ? "" : `For a copy to write to: plotwright new FILE.rhai --from ${script.name}`;
    setEnabled(this.#reset, script.moved > 0);
    this.#outcome.show([script.outcome, script.has_changed, script.fault], () => this.#outcomeOf(script));

    const layout = [script.entrant, script.sliders.map(slider => ({ ...slider, value: 0 }))];
    this.#groups.show(layout, () => this.#drawGroups(script.sliders));
    for (const [index, row] of this.#rows.entries()) row.show(script.sliders[index].value);
  }

  /** @param {Script} script */
  #outcomeOf({ outcome, has_changed, fault, file }) {
    const keep = button("Keep my numbers", () => this.#ask({ do: "keep" }));
    const warning = `${file} has changed since you moved these. To write them into it as it is now: `;
    return [
      outcome && (outcome.is_good ? html("p", { class: "done" }, outcome.text) : mistake(outcome.text)),
      fault && mistake(`These make the script fail, so it plays with the numbers of its file.\n${fault}`),
      has_changed && html("p", { class: "notice" }, warning, keep),
    ];
  }

  /** @param {Slider[]} sliders */
  #drawGroups(sliders) {
    const sizes = sliders.map(slider => Math.abs(slider.written)).filter(size => size > 0);
    const typical = sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 1;
    /** @type {Map<string, HTMLElement>} */
    const groups = new Map();
    this.#rows = [];
    for (const slider of sliders) {
      const { key } = slider;
      const row = new Row(slider, typical, value => this.#ask({ do: "set", key, value }, JSON.stringify(key)));
      const title = key.plot === null ? (slider.is_parameter ? "PARAMS" : "WEIGHTS") : `plot ${key.plot}`;
      const group = groups.get(title) ?? html("fieldset", {}, html("legend", {}, title));
      group.append(row.element);
      groups.set(title, group);
      this.#rows.push(row);
    }
    if (sliders.length === 0) return html("p", { class: "faint" }, prose("It has no `WEIGHTS` or `PARAMS`."));
    return [...groups.values()];
  }
}

class Row {
  #written;
  /** The last value received from the server. */
  #value;
  /** @type {number | undefined} */
  #timer;
  #range;
  #number;
  #undo;

  /**
   * @param {Slider} slider
   * @param {number} typical the median magnitude of the script's numbers, which sets the range if this one is 0
   * @param {(value: number) => void} send
   */
  constructor({ key, written, value, bounds, is_fixed, help }, typical, send) {
    const reach = roundUp(2 * (Math.abs(written) || typical));
    const [low, high] = bounds && bounds[0] < bounds[1] ? bounds : [-reach, reach];
    const step = 10 ** Math.floor(Math.log10((high - low) / MIN_STEPS));
    const name = key.plot === null ? key.name : `${key.plot}.${key.name}`;
    const set = (/** @type {number} */ moved) => {
      this.#draw(moved);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#catchUp(), MILLISECONDS_AHEAD);
      send(moved);
    };
    this.#written = written;
    this.#value = value;
    this.#range = html("input", { type: "range", min: low, max: high, step, "aria-label": name, disabled: is_fixed });
    this.#number = html("input", {
      type: "text",
      autocomplete: "off",
      "aria-label": `${name} value`,
      disabled: is_fixed,
    });
    this.#undo = button("↺", () => set(written), { "aria-label": `put ${name} back`, title: `Back to ${written}` });
    this.#range.addEventListener("input", () => set(Number(this.#range.value)));
    this.#listenToTyping(set);
    const title = is_fixed ? "It is set on the command line" : [key.name, help].filter(Boolean).join(": ");
    const label = html("span", { title }, key.name);
    this.element = html("div", { class: "slider" }, label, this.#undo, this.#number, this.#range);
    this.#draw(value);
  }

  /**
   * A text that is no number is refused whole: the weight goes back to what it was before the typing began.
   * @param {(value: number) => void} set
   */
  #listenToTyping(set) {
    const box = this.#number;
    let before = this.#value;
    /** @type {number | undefined} */
    let rest;
    const take = () => {
      clearTimeout(rest);
      const { value: text, selectionStart } = box;
      const typed = numberIn(text);
      if (typed !== undefined) return set(typed);
      if (this.#value === before && this.#timer === undefined) return;
      set(before);
      box.value = text;
      box.setSelectionRange(selectionStart, selectionStart);
      box.ariaInvalid = "true";
    };
    box.addEventListener("focus", () => (before = this.#value));
    box.addEventListener("input", () => {
      box.ariaInvalid = String(numberIn(box.value) === undefined);
      clearTimeout(rest);
      const isPlain = numberIn(box.value) !== undefined && !box.value.includes(",");
      if (isPlain) take();
      else rest = setTimeout(take, MILLISECONDS_OF_REST);
    });
    box.addEventListener("change", take);
    box.addEventListener("blur", () => this.#timer === undefined && this.#draw(this.#value));
  }

  /** @param {number} value */
  show(value) {
    const isNew = value !== this.#value;
    this.#value = value;
    if (isNew && this.#timer === undefined && this.#number.ariaInvalid !== "true") this.#draw(value);
  }

  #catchUp() {
    this.#timer = undefined;
    if (document.activeElement !== this.#number) this.#draw(this.#value);
  }

  /** @param {number} value */
  #draw(value) {
    this.#range.value = String(value);
    // Leave the text alone if it already means this value, so that typing "-2." is not disturbed.
    if (numberIn(this.#number.value) !== value) this.#number.value = String(value);
    this.#number.ariaInvalid = "false";
    const isMoved = value !== this.#written && !this.#range.disabled;
    setShown(this.#undo, isMoved, this.#range);
    this.element.classList.toggle("moved", isMoved);
  }
}

/**
 * Parses a number with a decimal point or comma. "1,000" is rejected, as its comma may separate thousands.
 * @param {string} text
 */
function numberIn(text) {
  const number = Number(text.replace("−", "-").replace(/,(?!\d{3}\s*$)/, "."));
  return text.trim() !== "" && Number.isFinite(number) ? number : undefined;
}

/**
 * Rounds up to 1, 2 or 5 times a power of ten.
 * @param {number} size
 */
function roundUp(size) {
  const power = Math.floor(Math.log10(size));
  return [1, 2, 5, 10].map(digit => Number(`${digit}e${power}`)).find(round => round >= size) ?? size;
}
