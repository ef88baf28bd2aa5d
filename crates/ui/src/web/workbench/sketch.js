// A board of blocks or tiles that the user is painting with the pointer.

/** @import { Seat } from "#workbench/data.js" */

/** The letter of the grey block, on the page and in a board's text. */
export const GREY = "x";
const EMPTY = ".";

export class Sketch {
  #isTiles;
  #rows;
  /** @type {string | undefined} */
  #ink;

  /** @param {Pick<Seat, "kind" | "board" | "columns">} seat */
  constructor({ kind, board, columns }) {
    this.#isTiles = kind === "tiles";
    const cells = (/** @type {string} */ row) => (this.#isTiles ? row.split(" ") : [...row.padEnd(columns, EMPTY)]);
    this.#rows = board.split("\n").map(cells);
  }

  /**
   * Paints a cell. If the stroke started on a cell that already matched the brush, the whole stroke erases instead.
   * @param {import("#workbench/pointer.js").Point} point
   * @param {string} brush
   */
  paint({ x, y }, brush) {
    const row = this.#rows[Math.floor(y)];
    const column = Math.floor(x);
    this.#ink ??= row[column] === brush ? this.#blank() : brush;
    row[column] = this.#ink;
  }

  clear() {
    for (const row of this.#rows) row.fill(this.#blank());
  }

  /** The board in the encoding that `drawBoard` takes. */
  board() {
    return this.#rows.map(row => row.join(this.#isTiles ? " " : "")).join("\n");
  }

  /**
   * The board in the format of a `--board` file.
   * @param {Map<string, string>} letters the game's piece letter for each colour letter
   */
  text(letters) {
    if (this.#isTiles) return this.board();
    const rows = this.#rows.map(row => row.map(cell => letters.get(cell) ?? cell.toUpperCase()).join(""));
    const top = rows.findIndex(row => /[^.]/.test(row));
    return rows.slice(top < 0 ? -1 : top).join("\n");
  }

  #blank() {
    return this.#isTiles ? "0" : EMPTY;
  }
}

/**
 * Maps each colour letter of the page's encoding to the game's letter for the piece of that colour.
 * @param {[string, string][]} shapes
 */
export function lettersOf(shapes) {
  return new Map(shapes.map(([letter, blocks]) => [blocks.replace(/[.\n]/g, "")[0], letter]));
}
