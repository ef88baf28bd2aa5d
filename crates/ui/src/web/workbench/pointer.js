// Where on a board the pointer is, and which move that means.

/** @typedef {{ x: number, y: number }} Point */
/** @import { OfferedMove } from "#workbench/data.js" */

/** Vertical distance has a low weight, so that it mostly breaks ties between placements in the same column. */
const ROW_WEIGHT = 0.05;

/**
 * The pointer's position in the board's own units, or `undefined` if it is outside the board.
 * @param {Element | null | undefined} board
 * @param {MouseEvent} event
 * @returns {Point | undefined}
 */
export function pointOn(board, event) {
  if (!(board instanceof SVGSVGElement)) return undefined;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM()?.inverse());
  const box = board.viewBox.baseVal;
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height ? { x, y } : undefined;
}

/**
 * The name of the move at `point` on an X-and-O board, in a game without a scene.
 * It tries the column and row labels, then the cell's number.
 * @param {Element} board
 * @param {Point} point
 * @param {string[]} names the names of the legal moves
 */
export function nameAt(board, point, names) {
  const isNear = (/** @type {Element} */ part, /** @type {string} */ attribute, /** @type {number} */ place) =>
    Math.abs(Number(part.getAttribute(attribute)) - place) <= 0.5;
  const labels = [...board.querySelectorAll(".label")];
  const column = labels.find(label => isNear(label, "x", point.x))?.textContent ?? "";
  const row = labels.find(label => isNear(label, "y", point.y + 0.15))?.textContent ?? "";
  const spelt = [column + row, row + column, column].find(name => names.includes(name));
  if (spelt !== undefined) return spelt;

  const cells = [...board.querySelectorAll("circle")];
  const cell = cells.findIndex(circle => isNear(circle, "cx", point.x) && isNear(circle, "cy", point.y));
  const empty = [...cells.keys()].filter(index => cells[index].matches(".empty"));
  const first = [0, 1].find(first => empty.map(index => index + first).join() === names.join());
  return first !== undefined && empty.includes(cell) ? String(cell + first) : undefined;
}

/**
 * In a falling-block game, the placement nearest to `point` that keeps the piece's current rotation.
 * @param {string} board the board, with the outline (ghost) of the current piece
 * @param {Point} point
 * @param {OfferedMove[]} moves
 */
export function placementAt(board, point, moves) {
  /** @type {OfferedMove["outline"]} */
  const outline = [];
  for (const [y, row] of board.split("\n").entries()) {
    for (const { 0: letter, index } of row.matchAll(/[A-Z]/g)) outline.push([index, y, letter]);
  }
  const alike = moves.filter(move => shapeOf(move.outline) === shapeOf(outline));
  const distance = (/** @type {OfferedMove} */ move) => {
    const middle = (/** @type {0 | 1} */ axis) =>
      move.outline.reduce((sum, cell) => sum + cell[axis] + 0.5, 0) / move.outline.length;
    return Math.abs(middle(0) - point.x) + ROW_WEIGHT * Math.abs(middle(1) - point.y);
  };
  // Near the floor the piece hides its own outline, so no rotation matches and any placement is allowed.
  const candidates = alike.length > 0 ? alike : moves.filter(move => move.outline.length > 0);
  return [...candidates].sort((a, b) => distance(a) - distance(b)).at(0);
}

/**
 * Returns the board with its outline replaced by `outline`.
 * @param {string} board
 * @param {number} columns
 * @param {OfferedMove["outline"]} outline
 */
export function withOutline(board, columns, outline) {
  const rows = board.split("\n").map(row => [...row.replace(/[A-Z]/g, ".").padEnd(columns, ".")]);
  for (const [x, y, letter] of outline) rows[y][x] = letter;
  return rows.map(row => row.join("")).join("\n");
}

/** @param {OfferedMove["outline"]} outline */
function shapeOf(outline) {
  return outline.map(([x, y, letter]) => `${x - outline[0][0]} ${y - outline[0][1]} ${letter}`).join();
}
