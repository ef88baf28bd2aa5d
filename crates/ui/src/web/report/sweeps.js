// Charts of a script's strength against a weight or search key that was varied, and against what its moves cost.

import { FittedAxis } from "#parts/axis.js";
import { intervalLines } from "#parts/charts.js";
import { html } from "#parts/dom.js";
import { entrants, report } from "#report/data.js";

/** @import { Entrant, Sweep } from "#report/data.js" */

export function sweepCharts() {
  const all = report.tournament?.sweeps ?? [];
  const titleOf = (/** @type {Sweep} */ { script, key }) => `${script}, by ${key}`;
  return [...new Set(all.map(titleOf))].flatMap(title => [
    html("h2", {}, title),
    charts(title, all.filter(sweep => titleOf(sweep) === title)),
  ]);
}

/**
 * @param {string} title
 * @param {Sweep[]} sweeps one for each combination of the other varied values
 */
function charts(title, sweeps) {
  const [{ key }] = sweeps;
  const values = [...new Set(sweeps.flatMap(sweep => sweep.points.map(([value]) => value)))];
  const rows = sweeps.flatMap(sweep => sweep.points.map(([, rank]) => entrants[rank]));
  const bounds = rows.map(strength).flatMap(({ y, error }) => [y - error, y + error]);
  const y = FittedAxis.around(report.isByScore ? `mean ${report.scoreName}` : "Elo", bounds);
  const byValue = FittedAxis.at(key, values);
  const byCost = FittedAxis.ofCosts("ms a move", rows.map(row => row.milliseconds));

  /** @param {(value: number | string, row: Entrant) => { x: number, label?: string }} place */
  const lines = place =>
    sweeps.map(({ fixed, points }) => ({
      name: fixed.join(", "),
      points: points.map(([value, rank]) => ({ ...place(value, entrants[rank]), ...strength(entrants[rank]) })),
    }));
  const ofValues = lines(value => ({ x: typeof value === "number" ? value : values.indexOf(value) }));
  const ofCosts = lines((value, row) => ({ x: row.milliseconds, label: String(value) }));
  return html(
    "div",
    { class: "sweep" },
    intervalLines(`${title}: strength, with 95% intervals`, ofValues, { x: byValue, y }),
    intervalLines(`${title}: strength against cost`, ofCosts, { x: byCost, y }),
  );
}

/** @param {Entrant} row */
function strength(row) {
  return report.isByScore ? { y: row.score, error: row.scoreError ?? 0 } : { y: row.elo, error: row.eloError };
}
