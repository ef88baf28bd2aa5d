// Plays back the stored games. `playback.rs` describes the data. Text from scripts only ever goes into `textContent`.
"use strict";
const byId = id => document.getElementById(id);
const playbacks = JSON.parse(byId("playbacks").textContent);
let playback, slots, seats, shownFrame, timer;

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function drawBlock(row, letter) {
  add(row, "i", playback.colours[letter] ?? "");
}

function drawTile(row, number) {
  const tile = add(row, "i", "tile", number === "0" ? "" : number);
  const rank = Math.log2(number);
  if (number !== "0") tile.style.background = `hsl(${62 - rank * 9} 85% ${Math.max(92 - rank * 3.5, 58)}%)`;
}

function drawRow(board, look, text) {
  if (look === "text") {
    add(board, "pre", "", text);
    return;
  }
  const row = add(board, "div");
  if (look === "tiles") {
    for (const number of text.split(" ")) drawTile(row, number);
  } else {
    for (const letter of text) drawBlock(row, letter);
  }
}

function show(frame) {
  frame = Math.max(0, Math.min(frame, playback.frames.length - 1));
  // A frame holds only what changed, so going back means starting again.
  for (let next = frame < shownFrame ? 0 : shownFrame + 1; next <= frame; next++) {
    const changes = playback.frames[next];
    for (let at = 0; at < changes.length; at += 2) slots[changes[at]] = playback.texts[changes[at + 1]];
  }
  shownFrame = byId("position").value = frame;
  let slot = 0;
  for (const { board, readouts, seat } of seats) {
    board.replaceChildren();
    for (let y = 0; y < seat.rows; y++) drawRow(board, seat.look, slots[slot++]);
    const lines = seat.readouts.map(label => `${label} ${slots[slot++]}`);
    if (frame === playback.frames.length - 1) lines.push(seat.result);
    readouts.textContent = lines.join("\n");
  }
  const step = Math.min((playback.skipped + frame) * playback.stride, playback.steps);
  byId("step").textContent = `${playback.unit} ${step} of ${playback.steps}`;
}

function pause() {
  clearInterval(timer);
  timer = undefined;
  byId("play").textContent = "Play";
}

function play() {
  pause();
  const isOver = () => shownFrame === playback.frames.length - 1;
  if (isOver()) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => isOver() ? pause() : show(shownFrame + 1), 160 / byId("speed").value);
}

function load() {
  pause();
  playback = playbacks[byId("game").selectedIndex];
  byId("seats").replaceChildren();
  seats = playback.seats.map(seat => {
    const card = add(byId("seats"), "div", "seat");
    const board = add(card, "div", "board");
    const side = add(card, "div", "readouts");
    add(side, "b", "", seat.name);
    return { seat, board, readouts: add(side, "span") };
  });
  byId("cut").hidden = playback.skipped === 0;
  byId("position").max = playback.frames.length - 1;
  slots = [];
  shownFrame = -1;
  show(0);
}

for (const { title } of playbacks) add(byId("game"), "option", "", title);
byId("game").onchange = load;
byId("play").onclick = () => timer ? pause() : play();
byId("speed").onchange = () => timer && play();
byId("back").onclick = () => { pause(); show(shownFrame - 1); };
byId("forward").onclick = () => { pause(); show(shownFrame + 1); };
byId("position").oninput = event => show(Number(event.target.value));
load();
