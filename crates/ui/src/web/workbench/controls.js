// The playback controls of the live games: pause, step, speed and the timeline.

import { button, html } from "#parts/dom.js";
import { whole } from "#parts/format.js";
import { Dropdown, setText } from "#workbench/widgets.js";

/** @import { Games } from "#workbench/data.js" */

const SLOWEST = -3;
/** This speed means no delay at all between steps. */
const FASTEST = 8;
/** @type {[number, string][]} */
const SPEEDS = Array.from({ length: FASTEST - SLOWEST + 1 }, (_, index) => {
  const doublings = SLOWEST + index;
  if (doublings === FASTEST) return [doublings, "top speed"];
  return [doublings, doublings < 0 ? `1/${2 ** -doublings}×` : `${2 ** doublings}×`];
});

export class Controls {
  #ask;
  /** @type {Games | undefined} */
  #games;
  #isDragging = false;
  #toggle = button("Pause", () => this.playOrPause(), { class: "toggle primary" });
  #back = button("‹", () => this.#ask({ do: "back" }), { "aria-label": "step back", title: "Step back (←)" });
  #forward = button("›", () => this.#ask({ do: "forward" }), { "aria-label": "step on", title: "Step on (→)" });
  #earlier = button("Earlier game", () => this.#seek((this.#games?.place.first ?? 1) - 1));
  #latest = button("Latest", () => this.#ask({ do: "seek", moment: null }));
  #next = button("Next game", () => this.#ask({ do: "next_game" }));
  #speed = new Dropdown("speed", value => this.#ask({ do: "speed", doublings: Number(value) }));
  #lineup = new Dropdown("players", value => this.#ask({ do: "lineup", index: Number(value) }));
  #timeline = html("input", { type: "range", "aria-label": "timeline" });
  #place = html("span", { class: "place" });

  /** @param {(request: object, kind?: string) => void} ask */
  constructor(ask) {
    this.#ask = ask;
    this.#timeline.addEventListener("input", () => this.#seek(Number(this.#timeline.value)));
    this.#timeline.addEventListener("pointerdown", () => {
      this.#isDragging = true;
      ask({ do: "pause" });
    });
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, () => (this.#isDragging = false));
    // Give up the focus, so that a user who chooses to play can use the game's keys at once.
    this.#lineup.element.addEventListener("change", () => this.#lineup.element.blur());
    const buttons = [this.#toggle, this.#back, this.#forward, this.#speed.element, this.#next, this.#lineup.element];
    this.element = html(
      "div",
      { class: "transport" },
      html("div", { class: "controls" }, buttons),
      html("div", { class: "controls" }, this.#timeline, this.#earlier, this.#latest, this.#place),
    );
  }

  playOrPause() {
    this.#ask({ do: this.#games?.is_paused ? "play" : "pause" });
  }

  /** @param {number} change */
  changeSpeed(change) {
    this.#ask({ do: "speed", doublings: (this.#games?.doublings ?? 0) + change });
  }

  /** @param {Games} games */
  show(games) {
    this.#games = games;
    const { place } = games;
    const hasPerson = games.players.some(player => player.is_human);
    const hasFuture = place.is_past && (place.moment < place.last || place.has_later_game || hasPerson);
    setText(this.#toggle, games.is_paused ? (hasFuture ? "Play on from here" : "Play") : "Pause");
    this.#next.disabled = games.is_last;
    this.#earlier.disabled = !place.has_earlier_game;
    this.#latest.disabled = !hasFuture;
    this.#speed.show(SPEEDS, games.doublings);
    this.#lineup.element.hidden = games.lineups.length < 2;
    this.#lineup.show([...games.lineups.entries()], games.lineup);

    const where = games.has_ended ? "the end" : `${games.unit} ${whole(place.step + 1)}`;
    setText(this.#place, `game ${whole(games.game)}, ${where}`);
    this.#place.title = `--seed ${games.seed}`;
    this.#timeline.setAttribute("aria-valuetext", where);
    if (!this.#isDragging) {
      this.#timeline.min = String(place.first);
      this.#timeline.max = String(place.last);
      this.#timeline.value = String(place.moment);
    }
  }

  /** @param {number} moment */
  #seek(moment) {
    this.#ask({ do: "seek", moment }, "seek");
  }
}
