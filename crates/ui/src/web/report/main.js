// The report's router, which shows the view that the URL hash names.

import { fill, html } from "#parts/dom.js";
import { address, link, partsOf } from "#report/addresses.js";
import { keepChoices, restoreChoices } from "#report/choices.js";
import { crosstableView } from "#report/crosstable.js";
import { report } from "#report/data.js";
import { entrantView } from "#report/entrant.js";
import { figuresView } from "#report/figures.js";
import { gameView } from "#report/game.js";
import { gamesView } from "#report/games.js";
import { overview } from "#report/overview.js";
import { pairingView } from "#report/pairing.js";
import { roundsView } from "#report/rounds.js";

/** @type {Map<string, import("#report/addresses.js").View>} */
const VIEWS = new Map(
  Object.entries({
    "": overview,
    rounds: roundsView,
    crosstable: crosstableView,
    figures: figuresView,
    games: gamesView,
    entrant: entrantView,
    pairing: pairingView,
    game: gameView,
  }),
);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const nav = /** @type {HTMLElement} */ (document.querySelector("header nav"));
let visit = new AbortController();
/** The key of the history entry that is shown. @type {number | undefined} */
let entry;

function tabs() {
  const { tournament } = report;
  const all = [["", "Overview"]];
  if (tournament?.format === "knockout") all.push(["rounds", "Bracket"]);
  if (tournament?.format === "swiss") all.push(["rounds", "Rounds"]);
  if (tournament) all.push(["crosstable", "Crosstable"]);
  return [...all, ["figures", "Figures"], ["games", "Games"]];
}

/** @param {boolean} isArrival whether the page has only just been opened */
async function show(isArrival) {
  if (entry !== undefined) keepChoices(entry, main);
  entry = undefined;
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [name, ...parts] = partsOf(location.hash);
  const page = await VIEWS.get(name)?.(parts, signal);
  if (signal.aborted) return;

  const tab = (/** @type {string[]} */ [view, label]) =>
    html("a", { href: address(view), "aria-current": view === name && "page" }, label);
  fill(nav, tabs().map(tab));
  const lost = html("p", { class: "notice" }, "This report has no such page. ", link("Go to the overview.", ""));
  fill(main, page?.content ?? lost);
  document.title = page?.heading ? `${page.heading} – ${report.title}` : report.title;
  if (!isArrival) main.focus({ preventScroll: true });
  // A new history entry has no state. It gets a key, under which its choices are kept for the Back button.
  if (history.state === null) {
    history.replaceState(Math.random(), "");
    scrollTo(0, 0);
  }
  entry = history.state;
  restoreChoices(history.state, main);
}

history.scrollRestoration = "manual";
addEventListener("popstate", () => show(false));
await show(true);
