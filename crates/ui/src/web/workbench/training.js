// The Training tab: the learning curve of each script's model, whether trained here or by `plotwright train`.

import { Axis } from "#parts/axis.js";
import { curve } from "#parts/charts.js";
import { button, html, prose, setEnabled, setShown } from "#parts/dom.js";
import { counted, withError } from "#parts/format.js";
import { Region, mistake, setText } from "#workbench/widgets.js";

/** @import { History, Script, State, TrainingJob } from "#workbench/data.js" */

const NO_MODEL =
  "No entrant has a `MODEL` to train. For one that has, try `plotwright new mine.rhai --from scholar`, " +
  "and then `plotwright serve mine.rhai`.";

/** The longest name of a unit, in characters, that fits in the title of the y axis. */
const LONGEST_UNIT = 20;

export class TrainingView {
  #connection;
  /** @type {Card[]} */
  #cards = [];
  #region = new Region(html("section", { class: "view", "aria-label": "Training" }));
  element = this.#region.element;

  /** @param {import("#workbench/connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {State} state */
  show({ scripts, training }) {
    const learners = scripts.filter(script => script.model);
    const entrants = learners.map(script => script.entrant);
    this.#region.show(entrants, () => {
      this.#cards = learners.map(script => new Card(script, job => this.#connection.send({ job })));
      return learners.length > 0 ? this.#cards.map(card => card.element) : html("p", {}, prose(NO_MODEL));
    });
    for (const [index, card] of this.#cards.entries()) card.show(learners[index], training);
  }
}

class Card {
  #minutes = html("input", { type: "number", min: 0.001, step: "any", value: 1, required: true });
  #start = html("button", { class: "primary" }, "Train");
  #stop;
  #progress = html("progress", { "aria-label": "time spent" });
  #form = html("form", { class: "controls" });
  #saved = html("span", { class: "done", role: "status" });
  #hasShown = false;
  #body = new Region(html("div"));

  /**
   * @param {Script} script
   * @param {(job: object) => void} ask
   */
  constructor({ entrant, name }, ask) {
    this.#stop = button("Stop and save", () => ask({ do: "stop_training" }));
    this.#form.append(this.#start, html("label", {}, "minutes ", this.#minutes), this.#stop, this.#progress);
    this.#form.append(this.#saved);
    this.#form.addEventListener("submit", event => {
      event.preventDefault();
      ask({ do: "start_training", script: entrant, minutes: this.#minutes.valueAsNumber });
    });
    this.element = html("div", { class: "learner" }, html("h2", {}, name), this.#form, this.#body.element);
  }

  /**
   * @param {Script} script
   * @param {TrainingJob} job
   */
  show({ entrant, name, model }, job) {
    const own = job.entrant === entrant ? job : undefined;
    this.#form.hidden = !model?.file;
    setEnabled(this.#start, !job.is_running);
    setShown(this.#stop, !!own?.is_running, this.#start);
    this.#minutes.readOnly = !!own?.is_running;
    if (own?.minutes && (own.is_running || !this.#hasShown)) this.#minutes.value = String(own.minutes);
    this.#hasShown = true;
    const hasSaved = own?.is_saved && !own.is_running;
    const steps = own?.history && counted(own.history.games, stepOf(own.history));
    setText(this.#saved, hasSaved ? `Saved ${model?.file}, after ${steps}.` : "");
    this.#progress.hidden = !own?.is_running;
    this.#progress.value = own?.share ?? 0;
    // A job may have a more recent history than the model's file, which an edited script may not even load.
    const isNewer = own?.history && (own.is_running || own.history.games > (model?.history?.games ?? 0));
    const history = isNewer ? own.history : model?.history;
    this.#body.show([history, own?.error, model?.file, model?.exists], () => [
      own?.error && mistake(own.error),
      html("p", { class: "faint" }, prose(aboutModel(name, model))),
      history && drawHistory(history),
    ]);
  }
}

/**
 * @param {string} name
 * @param {Script["model"]} model
 */
function aboutModel(name, model) {
  if (!model?.file) return `Its model is built in. To train a copy: \`plotwright new mine.rhai --from ${name}\`.`;
  if (!model.exists) return `There is no ${model.file} yet, so the script plays without it until it is trained.`;
  return `The games take up each save of ${model.file}, whether it is trained here or by \`plotwright train\`.`;
}

/** @param {Pick<History, "goal">} history */
function stepOf({ goal }) {
  return goal === "equilibrium" ? "iteration" : "game";
}

/** @param {string} unit */
function titleOf(unit) {
  if (unit.startsWith("Elo ")) return "Elo";
  if (/ of (exploitability|regret)$/.test(unit)) return unit.slice(unit.lastIndexOf(" ") + 1);
  return unit.length > LONGEST_UNIT ? "mean" : `mean ${unit}`;
}

/** @param {History} history */
function drawHistory({ goal, games, moves, unit, curve: points }) {
  const counts = stepOf({ goal });
  const last = points.at(-1);
  const lately = last ? `; lately ${withError(last.mean, last.stderr)} ${unit}` : "";
  const learnedFrom = points.map(point => point.games);
  const ends = points.flatMap(point => [point.mean - point.stderr, point.mean + point.stderr]);
  const axes = {
    x: new Axis(`${counts}s learned from`, learnedFrom),
    y: new Axis(titleOf(unit), ends),
  };
  const drawn = points.map(point => ({ x: point.games, y: point.mean, error: point.stderr }));
  return [
    html("p", { class: "learned" }, `Learned from ${counted(games, counts)} and ${counted(moves, "move")}${lately}.`),
    last && curve("learning curve", drawn, axes),
  ];
}
