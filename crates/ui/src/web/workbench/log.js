// What scripts print, and their mistakes, which stay in sight until they are mended.

import { html } from "#parts/dom.js";
import { Region, mistake } from "#workbench/widgets.js";

/** @typedef {import("#workbench/data.js").State} State */

export class MistakesView {
  #region = new Region(html("div"));
  element = this.#region.element;

  /** @param {State} state */
  show({ log, scripts }) {
    // A script's own topic tells of a broken save even while the games are deep in thought.
    const texts = new Map(Object.entries(log.mistakes).map(([name, entry]) => [name, entry.text]));
    for (const script of scripts) {
      if (script.mistake) texts.set(script.name, script.mistake);
    }
    this.#region.show([...texts.values()], () => [...texts.values()].map(mistake));
  }
}

export class LogView {
  #lines = html("div", { class: "log", role: "log", "aria-live": "off", "aria-label": "Log", tabindex: 0 });
  #region = new Region(this.#lines);
  element = html("section", { class: "log-pane" }, html("h2", {}, "Log"), this.#lines);

  /** @param {State} state */
  show({ log }) {
    // The pane is laid out from its bottom, so that it stays at the newest line by itself.
    this.#region.show(log.entries, () =>
      html(
        "div",
        {},
        log.entries.map(entry => html("pre", { class: entry.tone }, entry.text)),
      ),
    );
  }
}
