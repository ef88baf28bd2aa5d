// The crosstable of head-to-head results. Each cell links to the page of its pairing.

import { axisAround } from "#parts/charts.js";
import { button, html, scroller } from "#parts/dom.js";
import { figure, percent } from "#parts/format.js";
import { address, firstOf, pager } from "#report/addresses.js";
import { entrants, report, resultsOf } from "#report/data.js";
import { rankedName } from "#report/overview.js";

/** @import { Entrant } from "#report/data.js" */

/** The number of rows, and of columns, on one page. */
const PAGE_SIZE = 40;
/** With more entrants than this, the columns are headed by rank instead of by name. */
const MAX_NAMED = 8;
/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @type {import("#report/addresses.js").View} */
export function crosstableView(parts) {
  const count = entrants.length;
  const row = firstOf(parts[0], count);
  const column = firstOf(parts[1], count);
  const inView = (/** @type {number} */ first) => entrants.slice(first - 1, first - 1 + PAGE_SIZE);
  const content = [
    html("h2", {}, "Crosstable"),
    html("p", { class: "faint" }, `${legend()} A cell opens its games.`),
    html("p", { class: "faint keys" }, "The arrow keys move between cells."),
    count > MAX_NAMED && picker(),
    pager({ label: "rows", count, size: PAGE_SIZE, first: row }, first => address("crosstable", first, column)),
    pager({ label: "columns", count, size: PAGE_SIZE, first: column }, first => address("crosstable", row, first)),
    scroller("crosstable", grid(inView(row), inView(column))),
  ];
  return { heading: "Crosstable", content };
}

function legend() {
  if (entrants.some(rival => typeof resultsOf(entrants[0], rival)?.score === "number")) {
    return `The mean ${report.scoreName} of each row against each column.`;
  }
  return report.hasCrowds
    ? "How often each row finished ahead of each column, in percent. A tie counts half."
    : "The percentage of the points that each row took from each column.";
}

function picker() {
  const byName = [...entrants].sort((a, b) => a.name.localeCompare(b.name));
  const choice = (/** @type {string} */ label, /** @type {Entrant} */ chosen) => {
    const options = byName.map(entrant =>
      html("option", { value: entrant.name, selected: entrant === chosen }, entrant.name),
    );
    return html("select", { "aria-label": label }, options);
  };
  const first = choice("entrant", entrants[0]);
  const second = choice("rival", entrants[1]);
  const open = button("Open", () => location.assign(address("pairing", first.value, second.value)));
  return html("div", { class: "controls picker" }, first, "against", second, open);
}

/**
 * @param {Entrant[]} rows
 * @param {Entrant[]} columns
 */
function grid(rows, columns) {
  const scores = rows.flatMap(own => columns.flatMap(rival => resultsOf(own, rival)?.score ?? []));
  const axis = axisAround(scores);
  const isNamed = entrants.length <= MAX_NAMED;
  const heads = columns.map(({ name, rank }) =>
    html("th", { scope: "col", title: name }, isNamed ? name : `${rank + 1}`),
  );
  const tableRow = (/** @type {Entrant} */ own) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", class: "name" }, rankedName(own, isNamed ? own.place : `${own.rank + 1}`)),
      columns.map(rival => cell(own, rival, axis)),
    );
  const body = html("tbody", {}, rows.map(tableRow));
  // The whole table is one stop for the Tab key.
  for (const anchor of body.querySelectorAll("a")) anchor.tabIndex = -1;
  body.querySelector("td a")?.setAttribute("tabindex", "0");
  body.addEventListener("keydown", event => moveFocus(body, event));
  const head = html("thead", {}, html("tr", {}, html("td", { class: "name" }), heads));
  return html("table", { class: "cross", "aria-label": "crosstable" }, head, body);
}

/**
 * @param {Entrant} own
 * @param {Entrant} rival
 * @param {{ low: number, high: number }} axis the range of the scores on this page
 */
function cell(own, rival, { low, high }) {
  const results = resultsOf(own, rival);
  if (!results) return html("td", { class: own === rival && "self" });
  const { share, wins, draws, losses, score } = results;
  const counts = report.hasCrowds
    ? `ahead in ${wins}, level in ${draws}, behind in ${losses}`
    : `${wins} won, ${draws} drawn, ${losses} lost`;
  const said = score === null ? percent(share) : `mean ${report.scoreName} ${figure(score)}`;
  const label = `${own.name} against ${rival.name}: ${said}; ${counts}`;
  const shade = score === null ? share : (score - low) / (high - low);
  const style = `background: rgb(var(${shade < 0.5 ? "--bad" : "--good"}) / ${Math.abs(shade - 0.5)})`;
  const href = address("pairing", own.name, rival.name);
  const text = score === null ? percent(share).replace("%", "") : figure(score);
  return html("td", { style }, html("a", { href, title: label, "aria-label": label }, text));
}

/**
 * Moves the focus to the next link in the direction of an arrow key.
 * @param {HTMLTableSectionElement} body
 * @param {KeyboardEvent} event
 */
function moveFocus(body, event) {
  const direction = DIRECTIONS[event.key];
  const from = /** @type {HTMLElement} */ (event.target);
  const start = /** @type {HTMLTableCellElement | null} */ (from.closest("td, th"));
  if (!direction || !start || event.altKey || event.metaKey) return;
  event.preventDefault();
  let row = /** @type {HTMLTableRowElement} */ (start.parentElement).sectionRowIndex;
  let column = start.cellIndex;
  while (body.rows[row]?.cells[column]) {
    row += direction[0];
    column += direction[1];
    const next = body.rows[row]?.cells[column]?.querySelector("a");
    if (next) {
      from.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
      return;
    }
  }
}
