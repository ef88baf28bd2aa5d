// The input of a human player: keys, buttons, and pointing at the board.

import { button, html } from "#parts/dom.js";
import { MovePad } from "#workbench/pad.js";
import { nameAt, placementAt, pointOn, withOutline } from "#workbench/pointer.js";
import { SceneInput } from "#workbench/spots.js";
import { Region, setText } from "#workbench/widgets.js";

/** @import { Key, OfferedMove, State } from "#workbench/data.js" */
/** @import { Point } from "#workbench/pointer.js" */

/** @type {Record<string, Key>} */
const ARROWS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
const GLYPHS = { left: "←", right: "→", up: "↑", down: "↓" };
/** After this key, the player types the start of a move's name. */
const START_TYPING = "/";
/** The shortest drag that counts as a swipe, in board cells. */
const SHORTEST_SWIPE = 0.4;

export class HumanInput {
  #ask;
  #stage;
  #redraw;
  /** @type {State | undefined} */
  #state;
  /** @type {Point | undefined} */
  #pointed;
  /** @type {Point | undefined} */
  #pressedAt;
  #isTyping = false;
  /** Whether the person has used the keys. Only then is the move that they have picked marked on the board. */
  #usesKeys = false;
  /** Why the last click or key made no move. It stands until the next move. */
  #refusal = "";
  #scene;
  #pad = new MovePad(move => this.#pick(move));
  #status = html("p", { class: "turn", role: "status" });
  #buttons = new Region(html("div", { class: "pad", role: "group", "aria-label": "Your moves" }));
  #hint = html("p", { class: "faint" });

  /**
   * @param {(request: object) => void} ask
   * @param {HTMLElement} stage the element that holds the boards
   * @param {() => void} redraw
   */
  constructor(ask, stage, redraw) {
    this.#ask = ask;
    this.#stage = stage;
    this.#redraw = redraw;
    this.#scene = new SceneInput(stage, move => this.#pick(move), () => this.#refuse());
    const buttons = [this.#pad.element, this.#buttons.element, this.#scene.element];
    this.element = html("div", { class: "play" }, this.#status, buttons, this.#hint);
    stage.addEventListener("pointerdown", event => this.#pointerDown(event));
    stage.addEventListener("mousedown", event => event.detail > 1 && !this.#hasKeys() && (this.#pressedAt = undefined));
    stage.addEventListener("pointerup", event => this.#pointerUp(event));
    stage.addEventListener("pointermove", event => event.pointerType === "mouse" && this.#point(this.#pointOf(event)));
    stage.addEventListener("pointerleave", event => event.pointerType === "mouse" && this.#point(undefined));
    stage.addEventListener("contextmenu", event => {
      if (!this.#hasShapes() || !this.#pointOf(event)) return;
      event.preventDefault();
      ask({ do: "press", key: "up" });
    });
  }

  /** @param {State} state */
  show(state) {
    this.#state = state;
    const { games, setup } = state;
    this.element.hidden = !this.#plays();
    this.#stage.classList.toggle("played", this.#plays());
    if (!this.#plays()) return;
    this.#stage.dataset.seat = String(this.#seat());
    if (!games.offer) this.#refusal = "";
    setText(this.#status, this.#refusal || statusOf(games, this.#seat()));
    setText(this.#hint, hintFor(setup, games));
    this.#pad.element.hidden = !picksByName(setup);
    this.#buttons.element.hidden = picksByName(setup);
    if (picksByName(setup)) {
      this.#pad.show(games.offer, this.#marked());
    } else {
      const keys = setup.keys.filter(key => key.has_button);
      this.#buttons.show(keys, () => keys.map(({ key, action }) => this.#keyButton(key, action)));
    }
  }

  /** Marks the legal moves on the scene. Call this after the stage is drawn. */
  markMoves() {
    this.#scene.show(this.#state?.games.offer?.moves ?? [], this.#usesKeys ? this.#marked() : undefined);
  }

  /** The move that the arrow keys have picked, from the "move" readout, which ends as in "(3/7)". */
  #marked() {
    const games = this.#state?.games;
    const readout = games?.seats[this.#seat()]?.readouts.find(({ label }) => label === "move");
    return games?.offer?.moves[Number(/\((\d+)\/\d+\)$/.exec(readout?.value ?? "")?.[1]) - 1];
  }

  /**
   * Sends a key press to the game if the game uses that key, and returns whether it did.
   * @param {string} name the value of `KeyboardEvent.key`
   */
  press(name) {
    if (!this.#state || !this.#plays()) return false;
    const moves = this.#state.games.offer?.moves ?? [];
    if (name in ARROWS && picksByName(this.#state.setup) && areDirections(moves)) {
      this.#pick(moves.find(move => move.name === ARROWS[name]));
      return true;
    }
    const plays = this.#isTyping && ["Enter", " "].includes(name);
    const key = ARROWS[name] ?? { char: plays ? " " : name };
    const isBound = this.#state.setup.keys.some(own => isSame(own.key, key));
    const isTyped = this.#isTyping && [...name].length === 1;
    if (name !== "Shift") this.#isTyping = !plays && (isTyped || (isBound && name === START_TYPING));
    if (!isBound && !isTyped) return false;
    this.#pointed = undefined;
    this.#usesKeys = true;
    this.#refusal = "";
    this.#ask({ do: "press", key });
    return true;
  }

  /**
   * Puts the piece's outline where the pointer would drop it.
   * @param {import("#parts/seats.js").Seat[]} seats
   */
  drawPointedMove(seats) {
    const move = this.#placementAt(this.#pointed);
    if (!move) return;
    const seat = seats[this.#seat()];
    seat.board = withOutline(seat.board, seat.columns, move.outline);
  }

  #plays() {
    return this.#seat() >= 0;
  }

  #seat() {
    const games = this.#state?.games;
    return games?.offer?.seat ?? games?.players.findIndex(player => player.is_human) ?? -1;
  }

  /** Whether the game has keys of its own, as Tetris and 2048 have, in place of a list of moves. */
  #hasKeys() {
    return !!this.#state && !picksByName(this.#state.setup);
  }

  #hasShapes() {
    return this.#plays() && (this.#state?.setup.shapes.length ?? 0) > 0;
  }

  /** The element of the human player's board, or of the board that all seats share. */
  #board() {
    const own = this.#stage.querySelectorAll(".seat")[this.#seat()]?.querySelector(".board");
    return own ?? this.#stage.querySelector(".one-board > .board");
  }

  /** @param {MouseEvent} event */
  #pointOf(event) {
    return this.#plays() && !this.#board()?.matches(".scene") ? pointOn(this.#board(), event) : undefined;
  }

  /** @param {Point | undefined} point */
  #point(point) {
    this.#pointed = point;
    if (this.#hasShapes()) this.#redraw();
  }

  /** @param {Point | undefined} point */
  #placementAt(point) {
    const games = this.#state?.games;
    if (!point || !games?.offer || !this.#hasShapes()) return undefined;
    return placementAt(games.seats[games.offer.seat].board, point, games.offer.moves);
  }

  /** @param {PointerEvent} event */
  #pointerDown(event) {
    this.#pressedAt = event.button === 0 ? this.#pointOf(event) : undefined;
    // Capture the pointer on the stage, because the board's own element is replaced many times a second.
    if (this.#pressedAt) this.#stage.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #pointerUp(event) {
    const start = this.#pressedAt;
    const board = this.#board();
    const moves = this.#state?.games.offer?.moves ?? [];
    this.#pressedAt = undefined;
    if (!start || !(board instanceof SVGSVGElement)) return;
    if (board.matches(".tiles")) {
      const end = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM()?.inverse());
      const key = swipe(end.x - start.x, end.y - start.y);
      if (key) this.#ask({ do: "press", key });
    } else if (this.#hasShapes()) {
      this.#drop(this.#pointOf(event));
    } else {
      const name = nameAt(board, start, moves.map(move => move.name));
      this.#pick(moves.find(move => move.name === name));
    }
  }

  /**
   * Plays the placement at `point` if it is already previewed. Touch has no hover, so a first tap only previews.
   * @param {Point | undefined} point
   */
  #drop(point) {
    const move = this.#placementAt(point);
    if (move && move === this.#placementAt(this.#pointed)) this.#pick(move);
    this.#point(point);
  }

  /** @param {OfferedMove | undefined} move */
  #pick(move) {
    if (!move || !this.#state?.games.offer) return this.#refuse();
    this.#usesKeys = false;
    this.#ask({ do: "pick", mv: move.mv });
    // A second click must not be taken for a move of the next turn.
    this.#state.games.offer = null;
    this.#redraw();
  }

  #refuse() {
    if (!this.#state?.games.offer) return;
    this.#refusal = "That is no legal move. Your move.";
    this.#redraw();
  }

  /**
   * @param {Key} key
   * @param {string} action
   */
  #keyButton(key, action) {
    const glyph = typeof key === "string" ? GLYPHS[key] : key.char.replace(" ", "space");
    return button([glyph, html("small", {}, action)], () => {
      this.#pointed = undefined;
      this.#ask({ do: "press", key });
    });
  }
}

/**
 * @param {Key} a
 * @param {Key} b
 */
function isSame(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** @param {State["setup"]} setup */
function picksByName(setup) {
  return setup.keys.some(({ key }) => isSame(key, { char: START_TYPING }));
}

/**
 * Whether the moves are named after the arrow keys, which then play them at once.
 * @param {OfferedMove[]} moves
 */
function areDirections(moves) {
  return moves.length > 0 && moves.every(move => Object.hasOwn(GLYPHS, move.name));
}

/**
 * @param {number} across
 * @param {number} down
 * @returns {Key | undefined}
 */
function swipe(across, down) {
  if (Math.max(Math.abs(across), Math.abs(down)) < SHORTEST_SWIPE) return undefined;
  if (Math.abs(across) > Math.abs(down)) return across > 0 ? "right" : "left";
  return down > 0 ? "down" : "up";
}

/**
 * @param {State["games"]} games
 * @param {number} seat the person's
 */
function statusOf(games, seat) {
  const { readouts, result } = games.seats[seat];
  const wait = readouts.find(({ label }) => label === "starts in");
  const ending = `The game is over${{ won: ": you won", lost: ": you lost", draw: ": a draw" }[result] ?? ""}.`;
  if (games.has_failed) return "Stopped until the game is mended.";
  if (games.place.is_past) return "You have gone back. Move to play on from here, or go to the latest.";
  if (games.has_ended) return games.is_last ? ending : `${ending} Next game (n) plays again.`;
  if (games.is_paused) return "Paused. Play, or any key of the game, starts it.";
  if (wait) return `Starting in ${wait.value}…`;
  return games.offer ? "Your move." : "Waiting…";
}

/**
 * @param {State["setup"]} setup
 * @param {State["games"]} games
 */
function hintFor(setup, { seats: [{ kind }], offer }) {
  if (picksByName(setup) && areDirections(offer?.moves ?? [])) return "Or use the arrow keys.";
  if (picksByName(setup)) return "Or pick with the arrow keys and play with space; / types a name.";
  if (kind === "tiles") return "Use the arrow keys, or swipe on the board.";
  return "Or click where the piece should go. A right click turns it.";
}
