// A table that the user can sort by clicking a column's heading.

import { button, fill, html, scroller } from "#parts/dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => import("#parts/dom.js").Child | import("#parts/dom.js").Child[]} cell
 * @property {(row: Row) => number | string | undefined} [key] the sort key; without one, the column cannot be sorted
 * @property {"name" | "words" | "picture"} [kind] a number by default; a "name" cell is the row's header
 * @property {(row: Row) => number} [shade] the strength of the cell's background colour, from 0 to 1
 */

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function table(label, columns, rows) {
  const rowElements = new Map(rows.map(row => [row, html("tr", {}, columns.map(column => cell(column, row)))]));
  const body = html("tbody", {}, [...rowElements.values()]);
  const heads = columns.map(({ title, kind }) =>
    title ? html("th", { scope: "col", class: kind }) : html("td", { class: kind }),
  );
  for (const [index, { title, key, kind }] of columns.entries()) {
    const head = heads[index];
    if (!key || rows.length < 3) {
      head.append(title);
      continue;
    }
    const sort = () => {
      const before = head.getAttribute("aria-sort");
      const isAscending = before ? before === "descending" : kind === "name";
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
      fill(body, sorted(rows, key, isAscending).map(row => rowElements.get(row)));
    };
    head.append(button(title, sort));
  }
  return scroller(label, html("table", { "aria-label": label }, html("thead", {}, html("tr", {}, heads)), body));
}

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Row} row
 */
function cell(column, row) {
  if (column.kind === "name") return html("th", { scope: "row", class: "name" }, column.cell(row));
  const style = column.shade && `background: rgb(var(--good) / ${0.4 * column.shade(row)})`;
  return html("td", { class: column.kind, style }, column.cell(row));
}

/**
 * Sorts a copy of the rows. Rows without a key come last in both directions.
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => number | string | undefined} key
 * @param {boolean} isAscending
 */
function sorted(rows, key, isAscending) {
  return [...rows].sort((first, second) => {
    const a = key(first);
    const b = key(second);
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    const order = typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b));
    return isAscending ? order : -order;
  });
}
