// The ranked moves of one decision, with the evaluation terms and the principal variation of the selected move.

import { drawBoard } from "#parts/board.js";
import { button, fill, html, prose, scroller } from "#parts/dom.js";
import { counted, whole } from "#parts/format.js";
import { roveWithin } from "#parts/keys.js";
import { amount } from "#workbench/widgets.js";

/** @import { Candidate, Reasons } from "#workbench/data.js" */

/** The thumbnail of a falling-block board is cropped to this many rows around the move. */
const THUMBNAIL_ROWS = 6;
/** A difference smaller than this is rounding error, and counts as zero. */
const EPSILON = 1e-9;

export class Ranking {
  #onChoice;
  #previewedKinds;
  /** @type {Reasons | undefined} */
  #reasons;
  #remark = "";
  #chosen = 0;
  /** How many moves of the selected variation the board shows. 0 is the position before the move. */
  #step = 0;
  #list = html("div", { class: "moves", role: "group", "aria-label": "Ranked moves" });
  #detail = html("div");
  element = html("div", { class: "ranking" });

  /**
   * @param {Reasons["kind"][]} previewedKinds the kinds of board that preview the best move without a click
   * @param {() => void} onChoice
   * @param {() => void} onTouch called when the user reaches into the list of moves
   */
  constructor(previewedKinds, onChoice, onTouch = () => {}) {
    this.#previewedKinds = previewedKinds;
    this.#onChoice = onChoice;
    this.#list.addEventListener("pointerdown", onTouch);
    this.#list.addEventListener("keydown", event => ["ArrowUp", "ArrowDown"].includes(event.key) && onTouch());
    roveWithin(this.#list);
    roveWithin(this.#detail);
  }

  /**
   * @param {Reasons | undefined} reasons
   * @param {string} name the script's name
   * @param {string} remark the message to show if there are no reasons
   */
  show(reasons, name, remark) {
    if (reasons === this.#reasons && (reasons || remark === this.#remark)) return;
    this.#reasons = reasons;
    this.#remark = remark;
    if (!reasons || reasons.moves.length === 0) {
      fill(this.element, html("p", { class: "faint" }, prose(reasons ? "There is no legal move here." : remark)));
      return;
    }
    const rest = reasons.count - reasons.moves.length;
    fill(
      this.#list,
      reasons.moves.map((move, index) => moveButton(reasons, move, () => this.#choose(index, 1))),
      rest > 0 && html("p", { class: "faint" }, `and ${counted(rest, "other move")}`),
    );
    fill(this.element, summary(reasons, name), this.#list, this.#detail);
    this.#chosen = 0;
    this.#drawDetail();
    this.#mark(this.#previewedKinds.includes(reasons.kind) && !reasons.has_secrets ? 1 : 0);
  }

  /** The board at the selected step of the selected variation, and the board one step earlier. */
  boardChosen() {
    const move = this.#reasons?.moves[this.#chosen];
    if (!this.#reasons || !move) return undefined;
    const { before } = this.#reasons;
    const boards = [before, move.board ?? before, ...move.line.map(step => step.board ?? "")];
    return { board: boards[this.#step], before: boards[Math.max(0, this.#step - 1)] };
  }

  /** The selected move, and whether it is the one that was played, or else the script's choice. */
  moveChosen() {
    const moves = this.#reasons?.moves ?? [];
    const move = moves.at(this.#chosen);
    return move && { label: move.label, isOwn: move === (moves.find(each => each.is_played) ?? moves[0]) };
  }

  /**
   * @param {number} index
   * @param {number} step
   */
  #choose(index, step) {
    if (index !== this.#chosen) {
      this.#chosen = index;
      this.#drawDetail();
    }
    this.#mark(step);
    this.#onChoice();
  }

  /** @param {number} step */
  #mark(step) {
    this.#step = step;
    markPressed(this.#list.querySelectorAll("button"), this.#chosen);
    markPressed(this.#detail.querySelectorAll(".line button"), step);
  }

  #drawDetail() {
    const moves = this.#reasons?.moves ?? [];
    const move = moves[this.#chosen];
    // Among moves of equal search depth, compare the top move with the one played, and otherwise with the best.
    const peers = moves.filter(peer => peer !== move && peer.depth === move.depth);
    const other = (this.#chosen === 0 && peers.find(peer => peer.is_played)) || peers.at(0);
    const steps = [{ label: "before", board: "" }, { ...move, board: "" }, ...move.line].map(({ label, board }, step) =>
      button(label, () => this.#choose(this.#chosen, step), { disabled: board === null }),
    );
    fill(
      this.#detail,
      scroller("Shares", sharesTable(move, other)),
      move.line.length > 0 && html("small", { class: "faint" }, "Summed over the line, and the board that it ends in."),
      html("h3", {}, move.line.length > 0 ? "The line expected" : "On the board"),
      html("div", { class: "line" }, steps),
    );
  }
}

/**
 * @param {NodeListOf<Element>} buttons
 * @param {number} pressed
 */
function markPressed(buttons, pressed) {
  for (const [index, each] of buttons.entries()) {
    each.setAttribute("aria-pressed", String(index === pressed));
    each.setAttribute("tabindex", index === pressed ? "0" : "-1");
  }
}

/**
 * @param {Reasons} reasons
 * @param {string} name
 */
function summary(reasons, name) {
  const deepest = Math.max(...reasons.moves.map(move => move.depth));
  const played = reasons.moves.find(move => move.is_played && move.rank > 1);
  return [
    html(
      "p",
      { class: "summary" },
      `${name}'s move ${whole(reasons.move_number)}`,
      reasons.plot && [", plot ", html("strong", {}, reasons.plot)],
      deepest > 1 && `, ${deepest} moves deep`,
    ),
    reasons.how_chosen && html("p", { class: "faint" }, prose(reasons.how_chosen)),
    reasons.answers.length > 0 && html("p", {}, prose(reasons.answers.join(" "))),
    played && html("p", { class: "notice" }, `It now prefers another move to #${played.rank}.`),
  ];
}

/**
 * @param {Reasons} reasons
 * @param {Candidate} move
 * @param {() => void} choose
 */
function moveButton(reasons, move, choose) {
  const deepest = Math.max(...reasons.moves.map(other => other.depth));
  const label = [
    move.label,
    move.is_played && html("em", {}, "played"),
    move.probability !== null && html("small", {}, `plays ${(100 * move.probability).toFixed(1)}%`),
    move.prior !== null && html("small", {}, `prior ${(100 * move.prior).toFixed(1)}%`),
    move.depth < deepest && html("small", {}, `only ${move.depth} deep, so it does not compare`),
  ];
  const rank = html("span", { class: "rank" }, `#${move.rank}`);
  const value = html("span", { class: "value" }, amount(move.value));
  return button([rank, thumbnail(reasons, move), html("span", { class: "label" }, label), value], choose);
}

/**
 * @param {Reasons} reasons
 * @param {Candidate} move
 */
function thumbnail({ kind, columns, before }, move) {
  if (move.board === null) return false;
  const rows = move.board.split("\n");
  if (kind === "blocks") {
    const top = Math.min(rows.findIndex(row => /[A-Z]/.test(row)) - 1, rows.length - THUMBNAIL_ROWS);
    rows.splice(0, Math.max(0, top));
    rows.splice(THUMBNAIL_ROWS);
  }
  const board = drawBoard(kind, rows.join("\n"), columns, before);
  board.setAttribute("aria-hidden", "true");
  return board instanceof SVGElement && board;
}

/**
 * @param {Candidate} move
 * @param {Candidate | undefined} rival
 */
function sharesTable(move, rival) {
  const other = rival && withMeanNamedAs(move, rival);
  const amountOf = (/** @type {Candidate} */ whose, /** @type {string} */ name) =>
    whose.shares.find(share => share.name === name)?.amount ?? 0;
  const counting = [...move.shares, ...(other?.shares ?? [])].filter(share => Math.abs(share.amount ?? 1) >= EPSILON);
  const names = [...new Set(counting.map(share => share.name))];
  const leads = names.map(name => amountOf(move, name) - (other ? amountOf(other, name) : 0));
  const widest = Math.max(...leads.map(Math.abs));
  const rows = names.map((name, index) => {
    const factors = move.shares.find(share => share.name === name)?.factors;
    return html(
      "tr",
      {},
      html("th", { scope: "row", class: "name", title: name }, name),
      html("td", { class: "faint" }, factors && `${amount(factors.reading)} × ${amount(factors.weight)}`),
      html("td", {}, amount(amountOf(move, name))),
      other && leadCell(leads[index], widest),
    );
  });
  const heads = ["", "reading × weight", "share", other && `vs #${other.rank}`].map(
    title => title !== undefined && (title ? html("th", { scope: "col" }, title) : html("td")),
  );
  const total = html(
    "tr",
    {},
    html("th", { scope: "row", class: "name" }, "value"),
    html("td"),
    html("td", {}, amount(move.value)),
    other && leadCell((move.value ?? 0) - (other.value ?? 0), Infinity),
  );
  const parts = [html("thead", {}, html("tr", {}, heads)), html("tbody", {}, rows), html("tfoot", {}, total)];
  return html("table", { "aria-label": `Shares of #${move.rank}` }, parts);
}

/**
 * Renames the rival's "mean of N ..." term to match the move's, so that they share a row even if N differs.
 * @param {Candidate} move
 * @param {Candidate} rival
 */
function withMeanNamedAs(move, rival) {
  const isMean = (/** @type {{ name: string }} */ share) => share.name.startsWith("mean of ");
  const name = move.shares.find(isMean)?.name;
  return { ...rival, shares: rival.shares.map(share => (name && isMean(share) ? { ...share, name } : share)) };
}

/**
 * A cell for the difference between two moves in one term. The larger the difference, the stronger its colour.
 * @param {number} lead
 * @param {number} widest
 */
function leadCell(lead, widest) {
  if (Math.abs(lead) < EPSILON) return html("td");
  const style = `background: rgb(var(${lead > 0 ? "--good" : "--bad"}) / ${(0.45 * Math.abs(lead)) / widest})`;
  return html("td", { style }, (lead > 0 ? "+" : "") + amount(lead));
}
