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
 * @property {Readout[]} readouts
 * @property {string} plot
 * @property {string} result empty while the seat is still playing
 */

/** @typedef {{ from: number, to: number, size: number }} Attack */

/**
 * @typedef {object} Scene
 * @property {Seat[]} seats
 * @property {Attack[] | null} blows the latest attacks, or null in a game without attacks
 * @property {Map<string, string>} shapes the blocks that each letter stands for
 * @property {boolean} hasPlots whether to reserve space for the names of plots
 * @property {boolean} isShared whether the seats play in one match
 */

/** @param {Scene} scene */
export function drawSeats(scene) {
  const [first, ...others] = scene.seats;
  // In a perfect-information game, only the first seat has a board, and the others share it.
  const sharesBoard = scene.isShared && first.kind === "text" && others.every(seat => seat.board === "");
  const cards = scene.seats.map((_, index) => drawSeat(scene, index, !sharesBoard));
  const board = sharesBoard && drawBoard(first.kind, first.board, first.columns, first.before);
  return html("div", { class: sharesBoard ? "seats one-board" : `seats of-${first.kind}` }, board, cards);
}

/**
 * @param {Scene} scene
 * @param {number} index
 * @param {boolean} hasBoard
 */
function drawSeat(scene, index, hasBoard) {
  const seat = scene.seats[index];
  const isHit = scene.blows?.some(blow => blow.to === index);
  const written = seat.readouts.filter(readout => readout.look !== "shapes");
  const lines = written.map(({ label, value }) => html("div", {}, html("dt", {}, label), html("dd", {}, value)));
  const plot = seat.plot && [html("span", {}, "plot "), html("strong", {}, seat.plot)];
  return html(
    "section",
    { class: isHit ? "seat hit" : "seat" },
    html("h3", {}, html("span", { title: seat.name }, seat.name), seat.result && html("em", {}, seat.result)),
    scene.hasPlots && html("p", { class: "plot", title: seat.plot }, plot),
    hasBoard && drawField(seat, scene.shapes),
    scene.blows && html("p", { class: "blows" }, attacksOf(scene, index)),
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
  return html("div", { class: "field" }, gauges, drawBoard(seat.kind, seat.board, seat.columns, seat.before), beside);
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
 * @param {Scene} scene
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
