// Plays back the stored games. `film.rs` describes the data. Text from scripts only ever goes into `textContent`.
"use strict";
const byId = id => document.getElementById(id);
const films = JSON.parse(byId("films").textContent);
let film, slots, seats, shownFrame, timer;

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function drawCell(row, cell) {
  if (!/^\d+$/.test(cell)) return add(row, "i", cell === "." ? "" : "block " + cell);
  const tile = add(row, "i", "tile", cell === "0" ? "" : cell);
  const rank = Math.log2(cell);
  if (cell !== "0") tile.style.background = `hsl(${62 - rank * 9} 85% ${Math.max(92 - rank * 3.5, 58)}%)`;
}

function show(frame) {
  frame = Math.max(0, Math.min(frame, film.frames.length - 1));
  // A frame holds only what changed, so going back means starting again.
  for (let next = frame < shownFrame ? 0 : shownFrame + 1; next <= frame; next++) {
    const changes = film.frames[next];
    for (let at = 0; at < changes.length; at += 2) slots[changes[at]] = film.texts[changes[at + 1]];
  }
  shownFrame = byId("position").value = frame;
  let slot = 0;
  for (const { board, facts, seat } of seats) {
    board.replaceChildren();
    for (let y = 0; y < seat.rows; y++) {
      const row = add(board, "div"), text = slots[slot++];
      for (const cell of text.includes(" ") ? text.split(" ") : text) drawCell(row, cell);
    }
    const lines = seat.facts.map(label => `${label} ${slots[slot++]}`);
    if (frame === film.frames.length - 1) lines.push(seat.result);
    facts.textContent = lines.join("\n");
  }
  const step = Math.min((film.skipped + frame) * film.stride, film.steps);
  byId("step").textContent = `${film.unit} ${step} of ${film.steps}`;
}

function pause() {
  clearInterval(timer);
  timer = undefined;
  byId("play").textContent = "Play";
}

function play() {
  pause();
  const isOver = () => shownFrame === film.frames.length - 1;
  if (isOver()) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => isOver() ? pause() : show(shownFrame + 1), 160 / byId("speed").value);
}

function load() {
  pause();
  film = films[byId("game").selectedIndex];
  byId("seats").replaceChildren();
  seats = film.seats.map(seat => {
    const card = add(byId("seats"), "div", "seat");
    const board = add(card, "div", "board"), side = add(card, "div", "facts");
    add(side, "b", "", seat.name);
    return { seat, board, facts: add(side, "span") };
  });
  byId("cut").hidden = film.skipped === 0;
  byId("position").max = film.frames.length - 1;
  [slots, shownFrame] = [[], -1];
  show(0);
}

for (const { title } of films) add(byId("game"), "option", "", title);
byId("game").onchange = load;
byId("play").onclick = () => timer ? pause() : play();
byId("speed").onchange = () => timer && play();
byId("back").onclick = () => { pause(); show(shownFrame - 1); };
byId("forward").onclick = () => { pause(); show(shownFrame + 1); };
byId("position").oninput = event => show(Number(event.target.value));
load();
