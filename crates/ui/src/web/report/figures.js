// How the entrants played: tiles reached, the game's figures, their own stats, plots and charts.

import { Axis } from "#parts/axis.js";
import { binned, histogram, scatter, shareBar } from "#parts/charts.js";
import { html } from "#parts/dom.js";
import { figure, percent } from "#parts/format.js";
import { table } from "#parts/table.js";
import { address, firstOf, pager } from "#report/addresses.js";
import { entrants, report } from "#report/data.js";
import { NAME_COLUMN } from "#report/overview.js";

/** @import { Entrant } from "#report/data.js" */
/** @typedef {import("#parts/table.js").Column<Entrant>} Column */

const CHARTED_AT_ONCE = 40;
/** The table shows this many of the most common stats. An entrant's own page shows all of that entrant's. */
const MAX_STATS = 30;

/** @type {import("#report/addresses.js").View} */
export function figuresView(parts) {
  const first = firstOf(parts[0], entrants.length);
  const paging = { label: "charts of ranks", count: entrants.length, size: CHARTED_AT_ONCE, first };
  const content = [
    pager(paging, start => address("figures", start)),
    ...figureTables(entrants),
    ...charts(entrants.slice(first - 1, first - 1 + CHARTED_AT_ONCE)),
  ];
  return { heading: "Figures", content };
}

/** @param {Entrant[]} rows */
export function figureTables(rows) {
  /** @type {Column} */
  const plots = { title: "share of its decisions", kind: "words", cell: row => shareBar(row.plots) };
  const statNames = namesIn(rows, "stats");
  const shownStats = rows.length > 1 ? statNames.slice(0, MAX_STATS) : statNames;
  const more = shownStats.length < statNames.length ? " Rarer ones are on each entrant's page." : "";
  return [
    ...section("Tiles reached", "The share of games in which each tile was made.", tileColumns(rows), rows),
    ...section("Style of play", "", valueColumns(namesIn(rows, "figures"), "figures"), rows),
    ...section(
      "Stats",
      `What each script's finish hook returned, as means over its games.${more}`,
      valueColumns(shownStats, "stats"),
      rows.filter(row => row.stats.length > 0),
    ),
    ...section("Plots", "", [plots], rows.filter(row => row.plots.length > 0)),
  ];
}

/**
 * A heading, a legend and a table, or an empty list if the table would be empty.
 * @param {string} title
 * @param {string} legend
 * @param {Column[]} columns
 * @param {Entrant[]} rows
 */
function section(title, legend, columns, rows) {
  if (columns.length === 0 || rows.length === 0) return [];
  return [
    html("h2", {}, title),
    legend && html("p", { class: "faint" }, legend),
    table(title, [NAME_COLUMN, ...columns], rows),
  ];
}

/**
 * A column for each tile reached. The highest come first, since they distinguish the entrants best.
 * @param {Entrant[]} rows
 * @returns {Column[]}
 */
function tileColumns(rows) {
  const tiles = [...new Set(rows.flatMap(row => row.reached.map(([tile]) => tile)))].sort((a, b) => b - a);
  return tiles.map(tile => {
    const share = (/** @type {Entrant} */ row) => row.reached.find(([level]) => level >= tile)?.[1] ?? 0;
    return { title: String(tile), cell: row => percent(share(row)), key: share, shade: share };
  });
}

/**
 * The names of the statistics in `field`, starting with the one that most entrants have.
 * @param {Entrant[]} rows
 * @param {"figures" | "stats"} field
 */
function namesIn(rows, field) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const [name] of rows.flatMap(row => row[field])) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

/**
 * @param {string[]} names
 * @param {"figures" | "stats"} field
 * @returns {Column[]}
 */
function valueColumns(names, field) {
  return names.map(title => {
    const key = (/** @type {Entrant} */ row) => row[field].find(([name]) => name === title)?.[1];
    const cell = (/** @type {Entrant} */ row) => {
      const value = key(row);
      return value === undefined ? "–" : figure(value);
    };
    return { title, cell, key };
  });
}

/** @param {Entrant[]} rows */
export function charts(rows) {
  const { scoreName } = report;
  const scores = new Axis(
    scoreName,
    rows.flatMap(row => row.scores.map(([score]) => score)),
    rows.map(row => row.score),
  );
  const moves = new Axis("moves", rows.flatMap(row => row.sample.map(([count]) => count)), rows.map(row => row.moves));
  const bars = rows.map(row => binned(row.scores, scores));
  const shares = new Axis("% of games", bars.flat());
  const gallery = (/** @type {(row: Entrant, index: number) => SVGElement} */ draw) => {
    const framed = rows.map((row, index) => html("figure", {}, html("figcaption", {}, row.name), draw(row, index)));
    return html("div", { class: "charts" }, framed);
  };
  return [
    html("h2", {}, `Distribution of ${scoreName}`),
    html("p", { class: "faint" }, "Every game, on shared axes."),
    gallery((row, index) =>
      histogram(`${row.name}: mean ${figure(row.score)}`, bars[index], { x: scores, y: shares }),
    ),
    html("h2", {}, `Moves and ${scoreName}`),
    html("p", { class: "faint" }, "A dot a game. Of many games, a random sample is drawn."),
    gallery(row => scatter(`${row.name}: ${scoreName} against moves`, row.sample, { x: moves, y: scores })),
  ];
}
