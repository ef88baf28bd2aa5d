// The workbench: its tabs, and the state that they all show.

import { button, fill, html, prose } from "#parts/dom.js";
import { Connection } from "#workbench/connection.js";
import { TOPICS } from "#workbench/data.js";
import { GamesView } from "#workbench/games.js";
import { LadderView } from "#workbench/ladder.js";
import { MistakesView } from "#workbench/log.js";
import { PositionView } from "#workbench/position.js";
import { SlidersView } from "#workbench/sliders.js";
import { TrainingView } from "#workbench/training.js";
import { Region, setText } from "#workbench/widgets.js";

const state = /** @type {import("#workbench/data.js").State} */ ({});
let isDrawDue = false;

const rules = html("span", { class: "faint rules" });
const trouble = new Region(html("p", { class: "trouble", role: "alert", hidden: true }));
const connection = new Connection(takeTopics, showTrouble);
const mistakes = new MistakesView();
const sliders = new SlidersView(connection);
const TABS = [
  { hash: "#games", name: "Games", view: new GamesView(connection), hasSliders: true },
  { hash: "#position", name: "Position", view: new PositionView(connection), hasSliders: true },
  { hash: "#ladder", name: "Ladder", view: new LadderView(connection), hasSliders: false },
  { hash: "#training", name: "Training", view: new TrainingView(connection), hasSliders: false },
];
const links = TABS.map(tab => html("a", { href: tab.hash }, tab.name));
const main = html("main");
const skip = button("Skip to the weights", () => sliders.element.focus(), { class: "skip" });

/** @param {object} topics */
function takeTopics(topics) {
  Object.assign(state, topics);
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(draw);
}

/**
 * @param {string} text
 * @param {boolean} isLost
 */
function showTrouble(text, isLost) {
  trouble.element.hidden = text === "";
  const unwritten = isLost ? unwrittenNumbers() : "";
  trouble.show([text, unwritten], () => [prose(text), unwritten && html("span", { class: "unwritten" }, unwritten)]);
  main.inert = isLost;
}

/** The sliders' values live in the server, so they are listed when it is lost. */
function unwrittenNumbers() {
  const lists = (state.scripts ?? []).flatMap(({ name, sliders }) => {
    const moved = sliders.filter(slider => slider.value !== slider.written && !slider.is_fixed);
    const numbers = moved.map(({ key, value }) => `${key.plot === null ? "" : `${key.plot}.`}${key.name}: ${value}`);
    return moved.length > 0 ? [`These sliders were not written to ${name}: ${numbers.join(", ")}.`] : [];
  });
  return lists.join(" ");
}

function currentTab() {
  return TABS.find(tab => tab.hash === location.hash) ?? TABS[0];
}

function openTab() {
  const current = currentTab();
  for (const [index, tab] of TABS.entries()) links[index].ariaCurrent = tab === current ? "page" : null;
  skip.hidden = !current.hasSliders;
  fill(main, current.view.element, current.hasSliders && sliders.element);
  draw();
}

function draw() {
  isDrawDue = false;
  const isComplete = TOPICS.every(topic => topic in state);
  main.hidden = !isComplete;
  if (!isComplete) return;
  const tab = currentTab();
  const { game, rules: named } = state.setup;
  setText(rules, named.startsWith(game) ? named : `${game}, ${named}`);
  mistakes.show(state);
  tab.view.show(state);
  if (tab.hasSliders) sliders.show(state);
}

document.body.append(
  html("header", {}, skip, html("h1", {}, "Plotwright"), html("nav", { "aria-label": "Views" }, links), rules),
  html("section", { class: "alerts", "aria-label": "Alerts" }, trouble.element, mistakes.element),
  main,
);
window.addEventListener("hashchange", openTab);
openTab();
connection.open();
