// The first view: the verdict, the standings, and whoever was left out or failed.

import { axisAround, interval } from "#parts/charts.js";
import { fill, html, prose } from "#parts/dom.js";
import { counted, figure, percent, signed, whole, withError } from "#parts/format.js";
import { table } from "#parts/table.js";
import { entrantLink, link } from "#report/addresses.js";
import { entrants, report } from "#report/data.js";
import { sweepCharts } from "#report/sweeps.js";

/** @import { Entrant, Skipped, Tournament } from "#report/data.js" */
/** @typedef {import("#parts/table.js").Column<Entrant>} Column */

/** With more entrants than this, the standings get a search box. */
const MAX_WITHOUT_SEARCH = 15;
/** @type {Column} */
export const NAME_COLUMN = { title: "entrant", kind: "name", cell: row => rankedName(row), key: row => row.rank };

/** @type {import("#report/addresses.js").View} */
export function overview() {
  const { tournament } = report;
  const rules = html("details", {}, html("summary", {}, "Rules"), html("pre", {}, report.rules));
  const content = [
    tournament ? verdict(tournament) : soloVerdict(),
    ...report.notices.map(notice => html("p", { class: "notice" }, prose(notice))),
    ...standings(),
    ...sweepCharts(),
    ...placesTable(entrants),
    ...skippedTable(tournament?.skipped ?? []),
    ...forfeitTable(entrants),
    rules,
  ];
  return { heading: "", content };
}

/** @param {Tournament} tournament */
function verdict({ verdict, skipped, conditions }) {
  const leftOut = skipped.length > 0 ? `, and ${whole(skipped.length)} more could not (see below)` : "";
  const field = `${counted(entrants.length, "entrant")} took part${leftOut}.`;
  return html(
    "section",
    { class: "verdict" },
    html("h2", {}, verdict?.headline ?? "No game has been played yet."),
    verdict && html("p", {}, verdict.detail),
    html("p", { class: "faint" }, [field, ...conditions].join(" ")),
  );
}

function soloVerdict() {
  const [{ score, scoreError }] = entrants;
  const games = counted(report.gamesPlayed, "game");
  const headline = `Mean ${report.scoreName}: ${withError(score, scoreError ?? 0)}, over ${games}.`;
  return html("section", { class: "verdict" }, html("h2", {}, headline));
}

function standings() {
  const holder = html("div", {}, standingsTable(entrants));
  const search = html("input", { type: "search", placeholder: "Find an entrant", "aria-label": "Find an entrant" });
  search.addEventListener("input", () => {
    const isFound = (/** @type {{ name: string }} */ { name }) =>
      name.toLowerCase().includes(search.value.trim().toLowerCase());
    const found = entrants.filter(isFound);
    const skipped = report.tournament?.skipped.filter(isFound) ?? [];
    if (found.length > 0) {
      fill(holder, standingsTable(found));
    } else {
      fill(holder, html("p", {}, skipped.length > 0 ? `${skipped[0].name} was left out.` : "Nobody has such a name."));
    }
  });
  const legend = [
    report.tournament?.format === "knockout" && "In order of the round reached.",
    report.isByScore && `Entrants are ranked by mean ${report.scoreName}, given with its 95% interval.`,
    report.tournament && !report.isByScore && "Elo is the rating above the mean, with its 95% interval.",
    !report.isByScore && "Scores are means, with their standard errors.",
    report.hasCrowds &&
      "A win is a first place, and points are taken from each rival that an entrant finishes ahead of.",
    "Nodes and milliseconds are what a move cost.",
  ];
  return [
    html("h2", {}, report.tournament ? "Standings" : "Results"),
    html("p", { class: "faint" }, legend.filter(Boolean).join(" ")),
    entrants.length > MAX_WITHOUT_SEARCH && html("div", { class: "controls" }, search),
    holder,
  ];
}

/** @param {Entrant[]} rows */
export function standingsTable(rows) {
  /** @type {Column[]} */
  const columns = [
    NAME_COLUMN,
    ...(report.tournament ? [...(report.isByScore ? scoreColumns() : ratingColumns()), ...resultColumns()] : []),
    ...(report.isByScore ? [] : scoreColumns().slice(0, 1)),
    { title: "moves", cell: row => figure(row.moves), key: row => row.moves },
    { title: "nodes/move", cell: row => figure(row.nodes), key: row => row.nodes },
    { title: "ms/move", cell: row => figure(row.milliseconds), key: row => row.milliseconds },
  ];
  return table("standings", columns, rows);
}

/** @returns {Column[]} */
function ratingColumns() {
  const low = Math.min(-1, ...entrants.map(row => row.elo - row.eloError));
  const high = Math.max(1, ...entrants.map(row => row.elo + row.eloError));
  return [
    { title: "Elo", cell: row => `${signed(row.elo)} ± ${whole(row.eloError)}`, key: row => row.elo },
    { title: "", kind: "picture", cell: row => interval(row.elo, row.eloError, { low, high }) },
  ];
}

/** @returns {Column[]} */
function scoreColumns() {
  const error = (/** @type {Entrant} */ row) => row.scoreError ?? 0;
  const axis = axisAround(entrants.flatMap(row => [row.score - error(row), row.score + error(row)]));
  return [
    { title: report.scoreName, cell: row => withError(row.score, error(row)), key: row => row.score },
    { title: "", kind: "picture", cell: row => interval(row.score, error(row), axis) },
  ];
}

/** @returns {Column[]} */
function resultColumns() {
  return [
    { title: "points", cell: row => (row.points === null ? "–" : percent(row.points)), key: row => row.points ?? 0 },
    { title: "won", cell: row => whole(row.wins), key: row => row.wins },
    { title: "drawn", cell: row => whole(row.draws), key: row => row.draws },
    { title: "lost", cell: row => whole(row.losses), key: row => row.losses },
    { title: "forfeits", cell: row => whole(row.forfeits), key: row => row.forfeits },
  ];
}

/** @param {Entrant[]} rows */
export function placesTable(rows) {
  if (!report.hasCrowds) return [];
  /** @type {Column[]} */
  const places = rows[0].places.map((_, index) => ({
    title: `place ${index + 1}`,
    cell: row => whole(row.places[index] ?? 0),
    key: row => row.places[index] ?? 0,
  }));
  return [html("h2", {}, "Places"), table("places", [NAME_COLUMN, ...places], rows)];
}

/**
 * @param {Entrant} entrant
 * @param {string} [number] what to number it by, if not by its place
 */
export function rankedName(entrant, number = entrant.place) {
  const copy = report.tournament?.copies.find(([name]) => name === entrant.name);
  return [
    html("span", { class: "rank" }, number),
    copy && html("span", { class: "flag", title: copy[1] }, "copy?"),
    entrantLink(entrant),
  ];
}

/** @param {Skipped[]} skipped */
export function skippedTable(skipped) {
  if (skipped.length === 0) return [];
  /** @type {import("#parts/table.js").Column<Skipped>[]} */
  const columns = [
    { title: "entrant", kind: "name", cell: row => html("span", { title: row.name }, row.name) },
    {
      title: "reason",
      kind: "words",
      cell: row => [...prose(row.reason), row.help && html("div", { class: "faint" }, prose(row.help))],
    },
  ];
  return [html("h2", {}, "Left out"), table("left out", columns, skipped)];
}

/** @param {Entrant[]} rows */
export function forfeitTable(rows) {
  const faults = rows.flatMap(entrant => entrant.faults.map(fault => ({ entrant, ...fault })));
  if (faults.length === 0) return [];
  /** @type {import("#parts/table.js").Column<(typeof faults)[0]>[]} */
  const columns = [
    { title: "entrant", kind: "name", cell: row => entrantLink(row.entrant) },
    { title: "reason", kind: "words", cell: row => prose(row.reason) },
    { title: "first in", cell: row => link(`game ${row.game}`, "game", row.game) },
  ];
  return [html("h2", {}, "Forfeits"), table("forfeits", columns, faults)];
}
