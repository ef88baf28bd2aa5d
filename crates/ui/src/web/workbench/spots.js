// Making a move on a scene with the pointer: a click on its spot, or a piece taken there by two clicks or by a drag.

import { button, fill, html, svg } from "#parts/dom.js";
import { pointOn } from "#workbench/pointer.js";

/** @import { Area, OfferedMove } from "#workbench/data.js" */
/** @import { Point } from "#workbench/pointer.js" */

const DOT_RADIUS = 6;

export class SceneInput {
  #stage;
  #onPick;
  #onMiss;
  /** @type {OfferedMove[]} */
  #moves = [];
  /** The move that the arrow keys have picked. @type {OfferedMove | undefined} */
  #marked;
  /** The piece that has been picked up. @type {Area | undefined} */
  #held;
  /** @type {{ at: Point, picksUp: boolean, isRepeat: boolean } | undefined} */
  #press;
  /** Buttons for the moves that end on one spot, such as a pawn's promotions. */
  element = html("div", { class: "pad choice", role: "group", "aria-label": "Which of these moves?", hidden: true });

  /**
   * @param {HTMLElement} stage the element that holds the scene
   * @param {(move: OfferedMove) => void} onPick
   * @param {() => void} onMiss called for a click that makes no move
   */
  constructor(stage, onPick, onMiss) {
    this.#stage = stage;
    this.#onPick = onPick;
    this.#onMiss = onMiss;
    stage.addEventListener("pointerdown", event => this.#pointerDown(event));
    // Only a mouse event counts clicks. The second of a double click must not make a second move.
    stage.addEventListener("mousedown", event => this.#press && (this.#press.isRepeat = event.detail > 1));
    stage.addEventListener("pointermove", event => this.#drag(event));
    stage.addEventListener("pointerup", event => this.#pointerUp(event));
    stage.addEventListener("pointercancel", () => this.#letGo());
  }

  /**
   * Marks the legal moves. Call this whenever the stage may have been drawn anew.
   * @param {OfferedMove[]} moves
   * @param {OfferedMove} [marked]
   */
  show(moves, marked) {
    if (JSON.stringify(moves) !== JSON.stringify(this.#moves)) {
      this.#held = undefined;
      this.element.hidden = true;
    }
    this.#moves = moves;
    this.#marked = marked;
    this.#drawMarks();
  }

  #scene() {
    return this.#stage.querySelector(".scene");
  }

  /** The spots that a click would now play: those that need no piece, and those of the piece in hand. */
  #openSpots() {
    const all = this.#moves.flatMap(move => move.spots.map(spot => ({ ...spot, move })));
    return all.filter(({ from }) => !from || isSame(from, this.#held));
  }

  #drawMarks() {
    const scene = this.#scene();
    scene?.querySelector(".legal")?.remove();
    const topmost = this.#moves.flatMap(move => move.spots.slice(-1));
    const pieces = new Map(topmost.flatMap(({ from }) => (from ? [[`${from.x} ${from.y}`, from]] : [])));
    const ends = topmost.filter(({ from }) => !from || isSame(from, this.#held));
    const marked = this.#marked?.spots.at(-1);
    const marks = [
      ...[...pieces.values()].map(area => frame(area, isSame(area, this.#held) ? "held" : "movable")),
      ...ends.map(({ at }) => (at.height > 1.2 * at.width ? frame(at, "open") : dot(at))),
      ...[marked?.from, marked?.at].map(area => area && frame(area, "marked")),
    ];
    scene?.append(svg("g", { class: "legal" }, marks));
    // A finger that drags a piece must not scroll the page.
    scene?.classList.toggle("has-pieces", pieces.size > 0);
  }

  /** @param {PointerEvent} event */
  #pointerDown(event) {
    const at = event.button === 0 && pointOn(this.#scene(), event);
    if (!at) return;
    const pieces = this.#moves.flatMap(move => move.spots.flatMap(({ from }) => (from ? [{ at: from }] : [])));
    const piece = under(at, this.#openSpots()).length === 0 ? under(at, pieces).at(0)?.at : undefined;
    this.#press = { at, picksUp: !!piece && !isSame(piece, this.#held), isRepeat: false };
    if (!piece) return;
    this.#held = piece;
    this.#stage.setPointerCapture(event.pointerId);
    this.#drawMarks();
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const start = this.#press?.at;
    const now = start && pointOn(this.#scene(), event);
    if (!start || !now || !this.#held || !holds(this.#held, start)) return;
    const piece = this.#heldElement();
    piece?.setAttribute("transform", `translate(${now.x - start.x} ${now.y - start.y})`);
    if (piece?.nextSibling) piece.parentNode?.append(piece);
  }

  #heldElement() {
    return [...this.#stage.querySelectorAll("[data-at]")].find(piece => {
      const [x, y] = (piece.getAttribute("data-at") ?? "").split(" ").map(Number);
      return this.#held && holds(this.#held, { x, y });
    });
  }

  #letGo() {
    this.#heldElement()?.removeAttribute("transform");
    this.#press = undefined;
  }

  /** @param {PointerEvent} event */
  #pointerUp(event) {
    const press = this.#press;
    const at = pointOn(this.#scene(), event);
    this.#letGo();
    if (!press || !at || press.isRepeat) return;
    const moves = [...new Set(under(at, this.#openSpots()).map(spot => spot.move))];
    const isOnHeld = this.#held && holds(this.#held, at);
    if (!(isOnHeld && press.picksUp)) this.#held = undefined;
    this.#drawMarks();
    this.element.hidden = moves.length < 2;
    fill(this.element, moves.length > 1 && moves.map(move => button(move.caption, () => this.#onPick(move))));
    if (moves.length > 1) this.element.scrollIntoView({ block: "nearest" });
    if (moves.length === 1) this.#onPick(moves[0]);
    if (moves.length === 0 && !isOnHeld) this.#onMiss();
  }
}

/**
 * The spots under a point. Where several overlap, those whose middle is nearest.
 * @template {{ at: Area }} Spot
 * @param {Point} point
 * @param {Spot[]} spots
 */
function under(point, spots) {
  const distance = (/** @type {Spot} */ { at }) => Math.hypot(at.x - point.x, at.y - point.y);
  const holding = spots.filter(spot => holds(spot.at, point));
  const least = Math.min(...holding.map(distance));
  return holding.filter(spot => distance(spot) === least);
}

/**
 * @param {Area} area
 * @param {Point} point
 */
function holds(area, point) {
  return Math.abs(point.x - area.x) <= area.width / 2 && Math.abs(point.y - area.y) <= area.height / 2;
}

/**
 * @param {Area} area
 * @param {Area | undefined} other
 */
function isSame(area, other) {
  return area.x === other?.x && area.y === other.y;
}

/** @param {Area} area */
function dot({ x, y, height }) {
  // A dot in the middle of a shape would hide its number, so it sits low.
  return svg("circle", { class: "open", cx: x, cy: y + 0.27 * height, r: DOT_RADIUS });
}

/**
 * @param {Area} area
 * @param {string} kind
 */
function frame({ x, y, width, height }, kind) {
  const inset = 2;
  const place = { x: x - width / 2 + inset, y: y - height / 2 + inset };
  return svg("rect", { class: kind, ...place, width: width - 2 * inset, height: height - 2 * inset, rx: 6 });
}
