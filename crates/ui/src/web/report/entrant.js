// One entrant: how it did against each rival, and how it played.

import { html, prose } from "#parts/dom.js";
import { figure, percent, whole } from "#parts/format.js";
import { table } from "#parts/table.js";
import { link } from "#report/addresses.js";
import { entrantNamed, entrants, report, resultsOf } from "#report/data.js";
import { charts, figureTables } from "#report/figures.js";
import { forfeitTable, placesTable, rankedName, skippedTable, standingsTable } from "#report/overview.js";

/** @type {import("#report/addresses.js").View} */
export function entrantView([name]) {
  const entrant = entrantNamed(name);
  if (!entrant) {
    const skipped = report.tournament?.skipped.filter(entry => entry.name === name) ?? [];
    return skipped.length > 0 ? { heading: name, content: skippedTable(skipped) } : undefined;
  }
  const copies = report.tournament?.copies.filter(([copy]) => copy === name) ?? [];
  const isOwn = (/** @type {string} */ notice) =>
    notice.startsWith(`${name} `) && !copies.some(copy => copy[1] === notice);
  const place = report.tournament ? `, number ${entrant.place} of ${entrants.length}` : "";
  const content = [
    html("h2", {}, name + place),
    ...copies.map(([, sentence]) => html("p", { class: "notice" }, sentence)),
    ...report.notices.filter(isOwn).map(notice => html("p", { class: "notice" }, prose(notice))),
    standingsTable([entrant]),
    ...placesTable([entrant]),
    ...forfeitTable([entrant]),
    ...rivals(entrant),
    ...figureTables([entrant]),
    ...charts([entrant]),
  ];
  return { heading: name, content };
}

/** @param {import("#report/data.js").Entrant} entrant */
function rivals(entrant) {
  const rows = entrants.flatMap(rival => {
    const results = resultsOf(entrant, rival);
    return results ? [{ rival, ...results }] : [];
  });
  if (rows.length === 0) return [];
  const [won, drawn, lost] = report.hasCrowds ? ["ahead", "level", "behind"] : ["won", "drawn", "lost"];
  /** @type {import("#parts/table.js").Column<(typeof rows)[0]>[]} */
  const columns = [
    { title: "rival", kind: "name", cell: row => rankedName(row.rival), key: row => row.rival.rank },
    { title: "games", cell: row => link(`see ${whole(row.games)}`, "pairing", entrant.name, row.rival.name) },
    { title: "points", cell: row => percent(row.share), key: row => row.share, shade: row => row.share },
    { title: won, cell: row => whole(row.wins), key: row => row.wins },
    { title: drawn, cell: row => whole(row.draws), key: row => row.draws },
    { title: lost, cell: row => whole(row.losses), key: row => row.losses },
  ];
  if (rows[0].score !== null) {
    columns.splice(2, 0, { title: report.scoreName, cell: row => figure(row.score ?? 0), key: row => row.score ?? 0 });
  }
  return [html("h2", {}, "Against each rival"), table("rivals", columns, rows)];
}
