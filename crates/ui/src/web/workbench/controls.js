// The playback controls of the live games: pause, step, speed and the timeline.

import { button, html, setEnabled, setShown } from "#parts/dom.js";
import { whole } from "#parts/format.js";
import { Marks } from "#workbench/marks.js";
import { Dropdown, confirmed, setText } from "#workbench/widgets.js";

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
  #next = button("Next game", () => this.nextGame());
  #chapters = [
    button("«", () => this.#ask({ do: "chapter_back" })),
    button("»", () => this.#ask({ do: "chapter_forward" })),
  ];
  #speed = new Dropdown("speed", value => this.#ask({ do: "speed", doublings: Number(value) }));
  /** The arrow keys change a list's choice at each press, so a choice by keyboard waits for this button. */
  #start = button("Start", () => this.#changeLineup(), { hidden: true });
  #isKeyed = false;
  #lineup = new Dropdown("players", () => (this.#isKeyed ? (this.#start.hidden = false) : this.#changeLineup()));
  #timeline = html("input", { type: "range", "aria-label": "timeline" });
  #marks = new Marks(moment => this.#seek(moment));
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
    this.#timeline.addEventListener("keydown", event => {
      // The moment beside this one may be a rival's, from which the timeline would snap back.
      const step = { ArrowLeft: "back", ArrowDown: "back", ArrowRight: "forward", ArrowUp: "forward" }[event.key];
      if (!step) return;
      event.preventDefault();
      ask({ do: step }, step);
    });
    this.#lineup.element.addEventListener("pointerdown", () => (this.#isKeyed = false));
    this.#lineup.element.addEventListener("keydown", () => (this.#isKeyed = true));
    const steps = [this.#chapters[0], this.#back, this.#forward, this.#chapters[1]];
    const buttons = [this.#toggle, ...steps, this.#speed.element, this.#next, this.#lineup.element, this.#start];
    const timeline = html("div", { class: "timeline" }, this.#timeline, this.#marks.element);
    this.element = html(
      "div",
      { class: "transport" },
      html("div", { class: "controls" }, buttons),
      html("div", { class: "controls" }, timeline, this.#earlier, this.#latest, this.#place),
    );
  }

  playOrPause() {
    this.#ask({ do: this.#games?.is_paused ? "play" : "pause" });
  }

  async nextGame() {
    const games = this.#games;
    const isUnderWay = games && !games.has_ended && hasMoves(games);
    if (games?.is_last) return;
    if (await this.#mayAbandon(isUnderWay, "Abandon this game?", "Next game")) this.#ask({ do: "next_game" });
  }

  async #changeLineup() {
    const games = this.#games;
    const list = this.#lineup.element;
    const index = Number(list.value);
    setShown(this.#start, false, list);
    if (!games || index === games.lineup) return;
    const hasBegun = games.game > 1 || hasMoves(games);
    if (await this.#mayAbandon(hasBegun, "Abandon these games and their score?", "Change players")) {
      this.#ask({ do: "lineup", index });
    } else {
      list.value = String(games.lineup);
    }
  }

  /**
   * Scripts can play their games again, so only a person is asked.
   * @param {boolean | undefined} hasBegun
   * @param {string} question
   * @param {string} yes
   */
  async #mayAbandon(hasBegun, question, yes) {
    if (!hasBegun || !this.#games?.players.some(player => player.is_human)) return true;
    this.#ask({ do: "leave" });
    return confirmed(question, yes);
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
    setEnabled(this.#next, !games.is_last);
    setEnabled(this.#earlier, place.has_earlier_game);
    setEnabled(this.#latest, hasFuture);
    for (const [index, each] of this.#chapters.entries()) {
      each.hidden = !games.chapter;
      each.ariaLabel = each.title = `${["previous", "next"][index]} ${games.chapter}`;
    }
    this.#marks.show(games);
    this.#speed.show(SPEEDS, games.doublings);
    this.#lineup.element.hidden = games.lineups.length < 2;
    this.#lineup.show([...games.lineups.entries()], games.lineup);

    const where = games.has_ended ? "the end" : `${games.unit} ${whole(games.opening + place.step + 1)}`;
    const game = games.stored_game ? `stored game ${whole(games.stored_game)}` : `game ${whole(games.game)}`;
    setText(this.#place, `${game}, ${where}`);
    this.#place.title = games.stored_game ? "" : `--seed ${games.seed}`;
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

/** @param {Games} games */
function hasMoves({ place }) {
  return place.step > 0 || place.is_past;
}
