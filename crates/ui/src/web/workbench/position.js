// The position editor: the user pastes, types or draws a position, and a script ranks its moves.

import { drawShape } from "#parts/board.js";
import { button, html, prose } from "#parts/dom.js";
import { drawSeats } from "#parts/seats.js";
import { BoardFields, MOVES, RivalFields } from "#workbench/fields.js";
import { nameAt, pointOn } from "#workbench/pointer.js";
import { GREY, Sketch, lettersOf } from "#workbench/sketch.js";
import { SceneInput } from "#workbench/spots.js";
import { SuiteButton } from "#workbench/suite.js";
import { Ranking } from "#workbench/why.js";
import { Dropdown, Region, mistake } from "#workbench/widgets.js";

/** @import { Seat, State } from "#workbench/data.js" */

const TILES = Array.from({ length: 15 }, (_, rank) => String(2 ** (rank + 1)));
const AUTHOR = `page ${Math.random()}`;

export class PositionView {
  #connection;
  /** @type {State | undefined} */
  #state;
  #script = 0;
  /** The form that the fields were last filled from, as JSON, or "asked" once an empty form is scheduled. */
  #known = "";
  #brush = "";
  #scene;
  /** @type {Sketch | undefined} */
  #sketch;
  /** The seat of the last valid position. @type {Seat | undefined} */
  #seat;
  /** @type {Seat[]} */
  #rivalSeats = [];
  /** @type {BoardFields | undefined} */
  #own;
  /** @type {RivalFields | undefined} */
  #rivals;
  #fields = new Region(html("div"));
  #previousPlot = "";
  #plots = new Dropdown("previous plot", plot => {
    this.#previousPlot = plot;
    this.#send();
  });
  #plotField = html("label", { title: "The plot as the decision begins" }, "previous plot ", this.#plots.element);
  #suite = new SuiteButton(request => this.#send(request));
  #added = new Region(html("p", { class: "faint", role: "status" }));
  #tools = new Region(html("div", { class: "tools" }));
  #stage = new Region(html("div", { class: "stage played" }));
  #messages = new Region(html("div"));
  #dropdown = new Dropdown("script that ranks", entrant => {
    this.#script = Number(entrant);
    this.#send();
  });
  // Preview the best move only on block boards, where its outline leaves the user's position visible.
  #ranking = new Ranking(["blocks"], () => this.#redraw());

  /** @param {import("#workbench/connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    const stage = this.#stage.element;
    stage.addEventListener("pointerdown", event => this.#pointerDown(event));
    stage.addEventListener("pointermove", event => this.#paint(event));
    for (const type of ["pointerup", "pointercancel"]) stage.addEventListener(type, () => this.#finishSketch());
    this.#scene = new SceneInput(stage, move => this.#addMove(move.name), () => {});
    const parts = [this.#scene.element, this.#tools.element, this.#messages.element, this.#plotField];
    const form = html("div", { class: "form" }, parts, this.#fields.element);
    const heading = html("div", { class: "heading" }, html("h2", {}, "Best move"), this.#dropdown.element);
    const suite = html("div", { class: "controls" }, this.#suite.element);
    const ranking = [this.#ranking.element, suite, this.#added.element];
    const why = html("section", { class: "why", "aria-label": "Best move" }, heading, ranking);
    const boards = html("div", { class: "boards setting" }, stage, form);
    this.element = html("div", { class: "view" }, html("div", { class: "panes" }, boards, why));
  }

  /** @param {State} state */
  show(state) {
    this.#state = state;
    const { position, scripts, setup } = state;
    this.#fields.show([setup.position_options, setup.has_rival_boards], () => this.#drawFields(setup));
    if (position) {
      this.#fillFrom(position.form);
    } else if (this.#known === "") {
      this.#script = (scripts.find(script => script.file) ?? scripts.at(0))?.entrant ?? 0;
      this.#known = "asked";
      // Wait briefly before sending an empty form, since "Edit this position" may be about to deliver one.
      setTimeout(() => this.#state?.position || this.#send(), 150);
    }
    this.#seat = position?.seat ?? this.#seat;
    this.#rivalSeats = position?.rivals ?? this.#rivalSeats;
    this.#dropdown.element.hidden = scripts.length === 0;
    this.#dropdown.show(scripts.map(({ entrant, name }) => [entrant, name]), this.#script);

    const { name = "", plots = [] } = scripts.find(script => script.entrant === this.#script) ?? {};
    this.#plotField.hidden = plots.length === 0;
    const named = plots.map(plot => /** @type {[string, string]} */ ([plot, plot]));
    this.#plots.show([["", "as at the start"], ...named], this.#previousPlot);
    const isThinking = position?.is_thinking ?? true;
    if (!isThinking) this.#ranking.show(position?.reasons, name, "No move can be ranked.");
    this.#ranking.element.classList.toggle("stale", isThinking);
    this.#suite.show(this.#ranking.moveChosen());
    this.#added.show(position?.added, () => prose(position?.added ?? ""));
    const { error, notices = [], prints = [] } = position ?? {};
    this.#messages.show([error, notices, prints], () => [
      error && mistake(error),
      notices.map(notice => html("p", { class: "notice" }, notice)),
      prints.length > 0 && html("pre", {}, prints.join("\n")),
    ]);
    this.#tools.show([this.#seat?.kind, position?.moves, this.#brush], () => this.#drawTools(state));
    this.#drawStage(state, !isThinking);
  }

  #redraw() {
    if (this.#state) this.show(this.#state);
  }

  /**
   * @param {State} state
   * @param {boolean} hasRanking
   */
  #drawStage({ setup, position }, hasRanking) {
    if (!this.#seat) return;
    const seat = { ...this.#seat };
    if (this.#sketch) {
      seat.board = this.#sketch.board();
    } else if (hasRanking) {
      Object.assign(seat, this.#ranking.boardChosen());
    }
    const seats = [seat, ...this.#rivalSeats];
    const table = { seats, blows: null, shapes: new Map(setup.shapes), hasPlots: false, isShared: false };
    this.#stage.show(table, () => drawSeats(table));
    this.#scene.show((seat.board === this.#seat.board && position?.moves) || []);
  }

  /** @param {State["setup"]} setup */
  #drawFields(setup) {
    this.#own = new BoardFields(setup, "", () => this.#send());
    this.#rivals = new RivalFields(setup, () => this.#send());
    return [this.#own.element, this.#rivals.element];
  }

  /** @param {State} state */
  #drawTools({ position, setup }) {
    if (this.#own?.hasMoves()) {
      const moves = (position?.moves ?? []).map(move => button(move.caption, () => this.#addMove(move.name)));
      return [
        html("div", { class: "pad", role: "group", "aria-label": "Make a move" }, moves),
        button("Start again", () => this.#setMoves("")),
      ];
    }
    if (!this.#seat || ["text", "scene"].includes(this.#seat.kind)) return [];
    const isTiles = this.#seat.kind === "tiles";
    const brushes = isTiles ? TILES : [GREY, ...lettersOf(setup.shapes).keys()];
    this.#brush ||= brushes[0];
    const brushButton = (/** @type {string} */ brush) => {
      const choose = () => {
        this.#brush = brush;
        this.#redraw();
      };
      const label = isTiles ? brush : drawShape(brush, lettersOf(setup.shapes).get(brush) ?? "grey");
      return button(label, choose, { "aria-pressed": String(brush === this.#brush) });
    };
    return [
      html("p", { class: "faint" }, "Draw on the board, or paste one below. Drawing over a cell again rubs it out."),
      html("div", { class: "pad", role: "group", "aria-label": "Draw with" }, brushes.map(brushButton)),
      button("Clear", () => this.#clear()),
    ];
  }

  /** @param {NonNullable<State["position"]>["form"]} form */
  #fillFrom(form) {
    const text = JSON.stringify(form);
    if (form.author === AUTHOR || text === this.#known) return;
    this.#known = text;
    this.#script = form.script;
    this.#previousPlot = form.previous_plot ?? "";
    this.#own?.fill(form);
    this.#rivals?.fill(form.rivals ?? []);
  }

  /** @param {import("#workbench/suite.js").NewCase} [newCase] asks for the position to be added to the suite too */
  #send(newCase) {
    const others = { rivals: this.#rivals?.value(), previous_plot: this.#previousPlot || null };
    const form = { ...this.#own?.value(), ...others, script: this.#script, author: AUTHOR, add_case: newCase };
    this.#connection.send({ position: form }, newCase ? "" : "position");
  }

  /** @param {string} name */
  #addMove(name) {
    // Append to the server's list of moves, because that includes the outcomes of chance.
    this.#setMoves(`${this.#state?.position?.written?.options[MOVES] ?? ""} ${name}`.trim());
  }

  /** @param {string} moves */
  #setMoves(moves) {
    this.#own?.setOptions({ [MOVES]: moves });
    this.#send();
  }

  /** @param {PointerEvent} event */
  #pointerDown(event) {
    const board = this.#stage.element.querySelector(".board");
    const point = pointOn(board, event);
    if (!board || !point || !this.#seat || event.button !== 0 || this.#seat.kind === "scene") return;
    if (this.#seat.kind === "text") {
      const name = nameAt(board, point, this.#state?.position?.moves?.map(move => move.name) ?? []);
      if (name !== undefined && this.#own?.hasMoves()) this.#addMove(name);
      return;
    }
    this.#stage.element.setPointerCapture(event.pointerId);
    this.#sketch = new Sketch(this.#seat);
    this.#paint(event);
  }

  /** @param {PointerEvent} event */
  #paint(event) {
    const point = this.#sketch && pointOn(this.#stage.element.querySelector(".board"), event);
    if (!point) return;
    this.#sketch?.paint(point, this.#brush);
    this.#redraw();
  }

  #clear() {
    if (!this.#seat) return;
    this.#sketch = new Sketch(this.#seat);
    this.#sketch.clear();
    this.#finishSketch();
  }

  #finishSketch() {
    const position = this.#state?.position;
    if (!this.#sketch || !this.#state || !position || !this.#seat || !this.#own) return;
    // The old board text may have named the pieces and the rivals. Keep them by copying them to the fields.
    if (position.written) {
      this.#own.setOptions(position.written.options, this.#own.typed());
      if (this.#rivals?.value().length === 0) this.#rivals.fill(position.written.rivals ?? []);
      this.#previousPlot = position.written.previous_plot ?? "";
    }
    this.#own.board.value = this.#sketch.text(lettersOf(this.#state.setup.shapes));
    // Update the local state, so that a stroke made before the server answers builds on this one.
    position.seat = { ...this.#seat, board: this.#sketch.board() };
    position.is_thinking = true;
    this.#sketch = undefined;
    this.#send();
    this.#redraw();
  }
}
