// The live games: their boards, the controls, and the reasons for a decision.

import { button, html, setShown } from "#parts/dom.js";
import { onPageKey } from "#parts/keys.js";
import { drawSeats } from "#parts/seats.js";
import { Controls } from "#workbench/controls.js";
import { LogView } from "#workbench/log.js";
import { HumanInput } from "#workbench/play.js";
import { SuiteButton } from "#workbench/suite.js";
import { Ranking } from "#workbench/why.js";
import { Dropdown, Region } from "#workbench/widgets.js";

/** @import { State } from "#workbench/data.js" */

export class GamesView {
  #ask;
  #controls;
  #input;
  /** @type {State | undefined} */
  #state;
  #stage = new Region(html("div", { class: "stage" }));
  #ranking = new Ranking(
    ["blocks", "text", "scene"],
    () => this.#redraw(),
    () => this.#state?.games.is_paused || this.#ask({ do: "pause" }),
  );
  #followed = new Dropdown("whose reasons", seat =>
    this.#ask({ do: "follow", seat: seat === "" ? null : Number(seat) }),
  );
  #instead = button("Play the new best move", () => this.#ask({ do: "play_one_move" }), { class: "primary" });
  #examine = button("Edit this position", () => {
    this.#ask({ do: "examine" });
    location.hash = "#position";
  });
  #suite = new SuiteButton(request => this.#ask({ do: "add_case", ...request }));
  #log = new LogView();
  /** The first seat's current and previous board, for highlighting the last move. */
  #seen = { step: 0, board: "", before: "" };

  /** @param {import("#workbench/connection.js").Connection} connection */
  constructor(connection) {
    this.#ask = (/** @type {object} */ request, kind = "") => connection.send({ games: request }, kind);
    this.#controls = new Controls(this.#ask);
    this.#input = new HumanInput(this.#ask, this.#stage.element, () => this.#redraw());
    const why = html(
      "section",
      { class: "why", "aria-label": "Why" },
      html("div", { class: "heading" }, html("h2", {}, "Why"), this.#instead, this.#followed.element),
      this.#ranking.element,
      html("div", { class: "controls" }, this.#examine, this.#suite.element),
    );
    const boards = html("div", { class: "boards" }, this.#input.element, this.#stage.element, this.#log.element);
    this.element = html("div", { class: "view" }, this.#controls.element, html("div", { class: "panes" }, boards, why));
    onPageKey(({ key }) => this.element.isConnected && (this.#input.press(key) || this.#handleShortcut(key)));
    window.addEventListener("hashchange", () => ["", "#games"].includes(location.hash) || this.#ask({ do: "leave" }));
  }

  /** @param {State} state */
  show(state) {
    this.#state = state;
    const { games, why, setup } = state;
    this.#controls.show(games);
    this.#input.show(state);
    this.#showReasons(state);
    this.#log.show(state);

    const seats = games.seats.map(seat => ({ ...seat, readouts: seat.readouts.filter(isWorthShowing(seat)) }));
    this.#markLastMove(seats[0], games);
    const chosen = this.#ranking.boardChosen();
    if (why && chosen && games.place.is_past && !games.has_stale_reasons) {
      // Seats may share one board.
      Object.assign([seats[why.seat], ...seats].find(seat => seat.board !== "") ?? {}, chosen);
    }
    this.#input.drawPointedMove(seats);
    const hasPlots = games.has_plots && !games.has_secrets;
    const table = { seats, blows: games.blows, shapes: new Map(setup.shapes), hasPlots, isShared: games.is_shared };
    this.#stage.show(table, () => drawSeats(table));
    this.#input.markMoves();
  }

  /**
   * @param {import("#parts/seats.js").Seat} seat
   * @param {State["games"]} games
   */
  #markLastMove(seat, { place }) {
    if (place.step !== this.#seen.step || seat.board !== this.#seen.board) {
      const before = place.step === this.#seen.step + 1 ? this.#seen.board : seat.board;
      this.#seen = { step: place.step, board: seat.board, before };
    }
    seat.before = this.#seen.before;
  }

  #redraw() {
    if (this.#state) this.show(this.#state);
  }

  /** @param {State} state */
  #showReasons({ games, why }) {
    /** @type {[number | string, string][]} */
    const programs = [...games.players.entries()].flatMap(([seat, { name, is_human }]) =>
      is_human ? [] : [[seat, name]],
    );
    this.#followed.show([...programs, ["", "off"]], games.followed ?? "");
    const reasons = games.is_explained ? why?.reasons : undefined;
    this.#ranking.show(reasons, why ? games.players[why.seat]?.name : "", remarkOn(games, why));
    this.#ranking.element.classList.toggle("stale", games.has_stale_reasons);
    const hasNewBest = reasons?.moves.some(move => move.is_played && move.rank > 1);
    setShown(this.#instead, !!hasNewBest && games.place.is_past, this.#followed.element);
    this.#examine.hidden = this.#suite.element.hidden = games.has_secrets;
    // While the game runs, the reasons on the page are of an earlier position than the one that would be added.
    this.#suite.show(games.is_paused && !games.has_stale_reasons ? this.#ranking.moveChosen() : undefined);
  }

  /**
   * Handles the keyboard shortcuts, which are those of `plotwright watch`. Returns whether `key` is one of them.
   * @param {string} key
   */
  #handleShortcut(key) {
    if ([" ", "p"].includes(key)) {
      this.#controls.playOrPause();
    } else if (["ArrowLeft", ","].includes(key)) {
      this.#ask({ do: "back" });
    } else if (["ArrowRight", "."].includes(key)) {
      this.#ask({ do: "forward" }, "forward");
    } else if (["+", "=", "-"].includes(key)) {
      this.#controls.changeSpeed(key === "-" ? -1 : 1);
    } else if (key === "n") {
      this.#controls.nextGame();
    } else if (["PageUp", "PageDown"].includes(key) && this.#state?.games.chapter) {
      this.#ask({ do: key === "PageUp" ? "chapter_back" : "chapter_forward" });
    } else {
      return false;
    }
    return true;
  }
}

/**
 * A scene and its buttons show which move a person has picked, so its readout, as in "call (2/3)", is left out.
 * @param {import("#parts/seats.js").Seat} seat
 * @returns {(readout: import("#parts/seats.js").Readout) => boolean}
 */
function isWorthShowing(seat) {
  return ({ label, value }) => !(seat.colour && label === "move" && /^-$|\(\d+\/\d+\)$/.test(value));
}

/**
 * The message to show when there is no explanation.
 * @param {State["games"]} games
 * @param {State["why"]} why
 */
function remarkOn(games, why) {
  if (games.has_secrets) return "A script's reasons would show what you may not know.";
  if (games.players.every(player => player.is_human)) return "No script is playing.";
  if (games.followed === null) return "Choose a script to see how it ranks its moves.";
  if (!games.is_explained) return "Pause, or slow down, to see how it ranks its moves.";
  return why?.remark ?? "Its next move will be explained here.";
}
