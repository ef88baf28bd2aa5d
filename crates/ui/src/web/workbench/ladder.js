// The live ladder: each save of a script is rated against the others, and against the save before it.

import { axisAround, interval } from "#parts/charts.js";
import { button, html, prose } from "#parts/dom.js";
import { counted, figure, percent, signed, whole, withError } from "#parts/format.js";
import { table } from "#parts/table.js";
import { Region, mistake, setText } from "#workbench/widgets.js";

/** @import { Rung, State } from "#workbench/data.js" */

/** Elo intervals are drawn at most this wide, so that a new version's wide interval does not squeeze the others. */
const WIDEST_INTERVAL = 200;
const ABOUT =
  "Each save enters as a new version, numbered from the ladder's start, and plays the others and the one before it. " +
  "Sliders count once they are written to the script.";

export class LadderView {
  #isRunning = false;
  #toggle;
  #status = html("span", { role: "status", "aria-live": "off" });
  #mistakes = new Region(html("div"));
  #rungs = new Region(html("div"));

  /** @param {import("#workbench/connection.js").Connection} connection */
  constructor(connection) {
    const startOrStop = () => connection.send({ job: { do: this.#isRunning ? "stop_ladder" : "start_ladder" } });
    this.#toggle = button("", startOrStop, { class: "primary" });
    this.element = html(
      "section",
      { class: "view", "aria-label": "Ladder" },
      html("p", { class: "faint" }, prose(ABOUT)),
      html("div", { class: "controls" }, this.#toggle, this.#status),
      this.#mistakes.element,
      this.#rungs.element,
    );
  }

  /** @param {State} state */
  show({ ladder: job, scripts, setup }) {
    this.#isRunning = job.is_running;
    setText(this.#toggle, job.is_running ? "Stop the ladder" : "Start the ladder");
    setText(this.#status, statusOf(job));
    // Leave out the errors that `MistakesView` already shows at the top of the page.
    const own = Object.entries(job.mistakes ?? {}).filter(([name]) => !scripts.some(s => s.name === name && s.mistake));
    const texts = [job.error, ...own.map(([, text]) => text)];
    this.#mistakes.show(texts, () => texts.map(text => text && mistake(text)));
    const rungs = job.ladder?.rungs ?? [];
    this.#rungs.show(rungs, () => rungs.length > 0 && drawRungs(rungs, setup.score_name, job.ladder?.rank === "score"));
  }
}

/** @param {State["ladder"]} job */
function statusOf({ is_running, ladder }) {
  if (!ladder) return is_running ? "Starting…" : "";
  const games = counted(ladder.games, "game");
  if (!is_running) return `${games}, stopped.`;
  if (ladder.rungs.length < 2) return "Waiting for a second version. Save the script.";
  return ladder.is_resting ? `${games}. Every pairing has had its games; waiting for a save.` : `${games}, playing.`;
}

/**
 * @param {Rung[]} rungs
 * @param {string} scoreName
 * @param {boolean} isByScore
 */
function drawRungs(rungs, scoreName, isByScore) {
  const error = (/** @type {Rung} */ { merit_error }) =>
    isByScore ? (merit_error ?? 0) : Math.min(merit_error ?? Infinity, WIDEST_INTERVAL);
  const ends = rungs.flatMap(rung => [rung.merit - error(rung), rung.merit + error(rung)]);
  const reach = Math.max(50, ...ends.map(Math.abs));
  const axis = isByScore ? axisAround(ends) : { low: -reach, high: reach };
  const written = isByScore ? score : elo;
  const ifPlayed = (/** @type {(rung: Rung) => string} */ cell) => (/** @type {Rung} */ rung) =>
    rung.games > 0 ? cell(rung) : "–";
  /** @type {import("#parts/table.js").Column<Rung>[]} */
  const columns = [
    { title: "version", kind: "name", cell: rung => html(rung.is_current ? "strong" : "span", {}, rung.name) },
    { title: `${isByScore ? scoreName : "Elo"} (95%)`, cell: ifPlayed(rung => written(rung.merit, rung.merit_error)) },
    { title: "", kind: "picture", cell: rung => interval(rung.merit, error(rung), axis) },
    { title: "against the one before", kind: "words", cell: rung => remarkOn(rung, written) },
    { title: "games", cell: rung => whole(rung.games) },
    { title: "points", cell: ifPlayed(rung => percent(rung.points)) },
  ];
  if (!isByScore) columns.push({ title: scoreName, cell: ifPlayed(rung => figure(rung.mean_score)) });
  return [table("Ladder", columns, rungs), html("p", { class: "faint" }, "Each script's latest version is in bold.")];
}

/**
 * @param {number} value
 * @param {number | null} error
 */
function elo(value, error) {
  return error === null ? signed(value) : `${signed(value)} ± ${whole(error)}`;
}

/** @type {typeof elo} */
function score(value, error) {
  return withError(value, error ?? 0);
}

/**
 * @param {Rung} rung
 * @param {typeof elo} written
 */
function remarkOn({ trend, forfeits }, written) {
  const remarks = [];
  if (trend) {
    const verdict = trend.is_better === null ? "too close to call" : trend.is_better ? "▲ better" : "▼ worse";
    remarks.push(`${verdict} (${written(trend.lead, trend.error)})`);
  }
  if (forfeits > 0) remarks.push(counted(forfeits, "forfeit"));
  return remarks.join(", ");
}
