// Draws a board of any game. `board.rs` describes how a board is encoded as text. Only a game without a scene has its
// text searched for marks and cards.

import { html, svg } from "#parts/dom.js";

/** @typedef {"blocks" | "tiles" | "text" | "scene"} BoardKind */

/** @type {Record<string, string>} */
const COLOURS = { x: "grey", c: "cyan", y: "yellow", p: "purple", o: "orange", b: "blue", g: "green", r: "red" };
/** @type {Record<string, string>} */
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const CARD = /\b([2-9TJQKA][cdhs])\b/;

/**
 * @param {BoardKind} kind
 * @param {string} text
 * @param {number} columns
 * @param {string} [before] the board a move earlier, so that new marks can stand out
 * @returns {Element}
 */
export function drawBoard(kind, text, columns, before = text) {
  if (kind === "scene" && text !== "") return drawScene(text);
  const rows = text.split("\n");
  if (kind === "blocks") return drawWell(rows, columns);
  if (kind === "tiles") return drawTiles(rows);
  return isMarkGrid(text) ? drawMarks(rows, before.split("\n")) : drawWords(text);
}

/**
 * The program paints a scene, and escapes its texts. As XML, nothing in it is taken for HTML.
 * @param {string} text an SVG document
 */
function drawScene(text) {
  const scene = document.adoptNode(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
  scene.setAttribute("class", "board scene");
  scene.style.setProperty("--width", scene.getAttribute("width"));
  return scene;
}

/**
 * Draws a few blocks without a board around them, such as a piece in the preview.
 * @param {string} text
 * @param {string} name
 */
export function drawShape(text, name) {
  const rows = text.split("\n");
  const size = { columns: Math.max(...rows.map(row => row.length)), rows: rows.length };
  return picture("shape", name, size, blocks(rows));
}

/**
 * @param {string} kind
 * @param {string} label
 * @param {{ columns: number, rows: number }} size
 * @param {SVGElement[]} parts
 */
function picture(kind, label, { columns, rows }, parts) {
  const style = `--columns: ${columns}`;
  return svg("svg", { class: kind, viewBox: `0 0 ${columns} ${rows}`, style, role: "img", "aria-label": label }, parts);
}

/**
 * @param {string[]} rows
 * @param {number} columns
 */
function drawWell(rows, columns) {
  let lines = "";
  for (let x = 1; x < columns; x++) lines += `M${x} 0V${rows.length}`;
  for (let y = 1; y < rows.length; y++) lines += `M0 ${y}H${columns}`;
  const parts = [svg("path", { class: "lines", d: lines }), ...blocks(rows)];
  return picture("board well", "board", { columns, rows: rows.length }, parts);
}

/**
 * Draws the cells as one SVG path per letter, that is, per colour and style.
 * @param {string[]} rows
 */
function blocks(rows) {
  /** @type {Map<string, string>} */
  const paths = new Map();
  for (const [y, row] of rows.entries()) {
    for (const [x, letter] of [...row].entries()) {
      const square = letter === ":" ? `M${x}.4 ${y}.4h.2v.2h-.2z` : `M${x}.06 ${y}.06h.88v.88h-.88z`;
      if (letter !== ".") paths.set(letter, (paths.get(letter) ?? "") + square);
    }
  }
  return [...paths].map(([letter, path]) => {
    const lower = letter.toLowerCase();
    return svg("path", { class: `${letter === lower ? "block" : "outline"} ${COLOURS[lower] ?? "grey"}`, d: path });
  });
}

/** @param {string[]} rows */
function drawTiles(rows) {
  const parts = [];
  for (const [y, row] of rows.entries()) {
    for (const [x, number] of row.split(" ").entries()) {
      const place = { x: x + 0.04, y: y + 0.04, width: 0.92, height: 0.92, rx: 0.08 };
      if (number === "0") {
        parts.push(svg("rect", { ...place, class: "empty" }));
        continue;
      }
      const rank = Math.log2(Number(number));
      const size = Math.min(0.42, 1.15 / number.length);
      parts.push(svg("rect", { ...place, fill: `hsl(${62 - rank * 9} 85% ${Math.max(92 - rank * 3.5, 62)}%)` }));
      parts.push(svg("text", { x: x + 0.5, y: y + 0.5 + 0.35 * size, "font-size": size }, number));
    }
  }
  const label = `tiles: ${rows.join(", ")}`;
  return picture("board tiles", label, { columns: rows[0].split(" ").length, rows: rows.length }, parts);
}

/**
 * Whether a text board is a grid of X, O and dots with no words, as in tic-tac-toe.
 * @param {string} text
 */
function isMarkGrid(text) {
  return /[.XO]/.test(text) && /^[\s.XO\da-z]*$/.test(text) && !/[a-z]{2}|\d{3}/.test(text);
}

/**
 * @param {string[]} rows
 * @param {string[]} rowsBefore
 */
function drawMarks(rows, rowsBefore) {
  const pitch = rows.some(row => /[.XO]{2}/.test(row)) ? 1 : 0.5;
  const indent = Math.min(...rows.filter(row => row.trim()).map(row => row.search(/\S/)));
  const parts = [];
  let columns = 1;
  for (const [row, line] of rows.entries()) {
    for (const { 0: mark, index } of line.matchAll(pitch === 1 ? /\S/g : /\d+|\S/g)) {
      const x = (index + (mark.length - 1) / 2 - indent) * pitch + 0.5;
      const y = row + 0.5;
      columns = Math.max(columns, x + 0.5);
      const owner = { X: "first", O: "second", ".": "empty" }[mark];
      const isNew = rowsBefore[row]?.[index] !== mark;
      if (owner) parts.push(svg("circle", { class: isNew ? `${owner} new` : owner, cx: x, cy: y, r: 0.42 }));
      if (mark !== ".") parts.push(svg("text", { class: owner ? "mark" : "label", x, y: y + 0.15 }, mark));
    }
  }
  return picture("board marks", rows.join("\n"), { columns, rows: rows.length }, parts);
}

/**
 * Draws a text board as it is, but highlights playing cards, which are written as `Ah` or `Tc`.
 * @param {string} text
 */
function drawWords(text) {
  const card = (/** @type {string} */ name) => html("b", { class: `card suit-${name[1]}` }, name[0] + SUITS[name[1]]);
  const parts = text.split(CARD).map((part, index) => (index % 2 === 1 ? card(part) : part));
  return html("pre", { class: "board words", hidden: text === "" }, parts);
}
