// The log of what scripts print, and the scripts' errors, which stay visible until they are fixed.

import { button, html } from "#parts/dom.js";
import { Region, mistake } from "#workbench/widgets.js";

/** @import { State } from "#workbench/data.js" */

export class MistakesView {
  #region = new Region(html("div"));
  /** @type {State | undefined} */
  #state;
  /** The messages that the user has closed. @type {Set<string>} */
  #dismissed = new Set();
  element = this.#region.element;

  /** @param {State} state */
  show(state) {
    this.#state = state;
    const { log, scripts } = state;
    // The `scripts` topic reports a broken save at once, even while a long search is holding up the `log` topic.
    const texts = new Map(Object.entries(log.mistakes).map(([name, entry]) => [name, entry.text]));
    for (const script of scripts) {
      if (script.mistake) texts.set(script.name, script.mistake);
    }
    // A message that goes away and comes back is shown again.
    this.#dismissed = new Set([...texts.values()].filter(text => this.#dismissed.has(text)));
    const shown = [...texts.values()].filter(text => !this.#dismissed.has(text));
    const banner = (/** @type {string} */ text) => {
      const dismiss = () => {
        this.#dismissed.add(text);
        this.show(this.#state ?? state);
      };
      return html("div", { class: "banner" }, mistake(text), button("×", dismiss, { "aria-label": "dismiss" }));
    };
    this.#region.show(shown, () => shown.map(banner));
  }
}

export class LogView {
  #lines = html("div", { class: "log", role: "log", "aria-live": "off", "aria-label": "Log", tabindex: 0 });
  #region = new Region(this.#lines);
  element = html("section", { class: "log-pane" }, html("h2", {}, "Log"), this.#lines);

  /** @param {State} state */
  show({ log }) {
    // The pane has `flex-direction: column-reverse`, which keeps it scrolled to the newest line.
    this.#region.show(log.entries, () =>
      html("div", {}, log.entries.map(entry => html("pre", { class: entry.tone }, entry.text))),
    );
  }
}
