// Draws the seats of a game at one moment: boards, readouts, plots and attacks.

import { drawBoard, drawShape } from "#parts/board.js";
import { html } from "#parts/dom.js";
import { counted } from "#parts/format.js";

/**
 * @typedef {object} Readout
 * @property {string} label
 * @property {"text" | "shapes" | "gauge"} look
 * @property {string} value
 */

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {import("#parts/board.js").BoardKind} kind
 * @property {number} columns
 * @property {string} board
 * @property {string} [before] the board a move earlier
 * @property {string | null} [description] a scene as text, for screen readers
 * @property {{ css: string, name: string | null } | null} colour the colour of the seat in the game's scenes
 * @property {Readout[]} readouts
 * @property {string} plot
 * @property {string} result empty while the seat is still playing
 */

/** @typedef {{ from: number, to: number, size: number }} Attack */

/**
 * @typedef {object} Table
 * @property {Seat[]} seats
 * @property {Attack[] | null} blows the latest attacks, or null in a game without attacks
 * @property {Map<string, string>} shapes the blocks that each letter stands for
 * @property {boolean} hasPlots whether to reserve space for the names of plots
 * @property {boolean} isShared whether the seats play in one match
 */

/** @param {Table} table */
export function drawSeats(table) {
  // In a perfect-information game, or one that a person plays, one seat has the board and the others share it.
  const owners = table.seats.filter(seat => seat.board !== "");
  const owner = owners[0] ?? table.seats[0];
  const sharesBoard = table.isShared && ["text", "scene"].includes(owner.kind) && owners.length <= 1;
  const cards = table.seats.map((_, index) => drawSeat(table, index, !sharesBoard));
  if (!sharesBoard) return html("div", { class: `seats of-${owner.kind}` }, cards);
  return html("div", { class: "seats one-board" }, boardOf(owner), html("div", { class: "sharers" }, cards));
}

/** @param {Seat} seat */
function boardOf({ kind, board, columns, before, description }) {
  const drawn = drawBoard(kind, board, columns, before);
  if (description) drawn.setAttribute("aria-label", description);
  return drawn;
}

/** @param {NonNullable<Seat["colour"]>} colour */
function drawSwatch({ css, name }) {
  return html("i", { class: "swatch", style: `background: ${css}`, role: "img", "aria-label": name ?? css });
}

/**
 * @param {Table} table
 * @param {number} index
 * @param {boolean} hasBoard
 */
function drawSeat(table, index, hasBoard) {
  const seat = table.seats[index];
  const isHit = table.blows?.some(blow => blow.to === index);
  const written = seat.readouts.filter(readout => readout.look !== "shapes");
  const lines = written.map(({ label, value }) => html("div", {}, html("dt", {}, label), html("dd", {}, value)));
  const name = html("span", {}, seat.name);
  const plot = seat.plot && [html("span", {}, "plot "), html("strong", {}, seat.plot)];
  return html(
    "section",
    { class: isHit ? "seat hit" : "seat" },
    html("h3", {}, seat.colour && drawSwatch(seat.colour), name, seat.result && html("em", {}, seat.result)),
    table.hasPlots && html("p", { class: "plot", title: seat.plot }, plot),
    hasBoard && drawField(seat, table.shapes),
    table.blows && html("p", { class: "blows" }, attacksOf(table, index)),
    html("dl", {}, lines),
  );
}

/**
 * @param {Seat} seat
 * @param {Map<string, string>} shapes
 */
function drawField(seat, shapes) {
  const rows = seat.board.split("\n").length;
  const gauges = seat.readouts.filter(readout => readout.look === "gauge").map(readout => drawGauge(readout, rows));
  const trays = seat.readouts.filter(readout => readout.look === "shapes").map(readout => drawTray(readout, shapes));
  const beside = trays.length > 0 && html("div", { class: "trays" }, trays);
  return html("div", { class: "field" }, gauges, boardOf(seat), beside);
}

/**
 * @param {Readout} readout
 * @param {number} rows the height of the board beside the gauge
 */
function drawGauge({ label, value }, rows) {
  const level = html("i", { style: `height: ${Math.min(100, (100 * Number(value)) / rows)}%` });
  return html("div", { class: "gauge", role: "img", "aria-label": `${label}: ${value}` }, level);
}

/**
 * @param {Readout} readout
 * @param {Map<string, string>} shapes
 */
function drawTray({ label, value }, shapes) {
  const places = [...value].map(letter => {
    const shape = shapes.get(letter);
    return html("div", {}, shape && drawShape(shape, letter));
  });
  return html("div", { class: "tray", role: "group", "aria-label": label }, html("small", {}, label), places);
}

/**
 * @param {Table} table
 * @param {number} index
 */
function attacksOf({ seats, blows }, index) {
  const sent = blows?.filter(blow => blow.from === index).at(-1);
  const taken = blows?.filter(blow => blow.to === index).at(-1);
  return [
    sent && html("span", { class: "sent" }, `▲ ${counted(sent.size, "line")} at ${seats[sent.to].name}`),
    taken && html("span", { class: "taken" }, `▼ ${counted(taken.size, "line")} from ${seats[taken.from].name}`),
  ];
}
