// A knockout's bracket, and a Swiss tournament's rounds.

import { html, scroller } from "#parts/dom.js";
import { figure, whole } from "#parts/format.js";
import { table } from "#parts/table.js";
import { address, entrantLink, firstOf, link, pager } from "#report/addresses.js";
import { entrants, report } from "#report/data.js";

/** @import { Meeting } from "#report/data.js" */

/** A Swiss tournament with more matches than this is shown one round per page. */
const MAX_MEETINGS_AT_ONCE = 200;
/** The names of knockout rounds, by their number of matches. */
const ROUND_NAMES = new Map([
  [1, "Final"],
  [2, "Semi-finals"],
  [4, "Quarter-finals"],
]);

/** @type {import("#report/addresses.js").View} */
export function roundsView(parts) {
  const rounds = report.tournament?.rounds ?? [];
  if (rounds.length === 0) return undefined;
  const first = firstOf(parts[0], rounds.length);
  if (report.tournament?.format === "knockout") return { heading: "Bracket", content: bracket(rounds, first) };
  return { heading: "Rounds", content: swiss(rounds, first) };
}

const isByScore = report.tournament?.isPairedByScore ?? false;

/**
 * Formats a side's result in a match: its mean score, or its points.
 * @param {Meeting["sides"][0]} side
 */
function sideResult({ halves, score }) {
  return isByScore ? figure(score / (report.tournament?.games ?? 1)) : points(halves);
}

/** @param {number} halves */
function points(halves) {
  return halves === 1 ? "½" : whole(Math.floor(halves / 2)) + (halves % 2 === 1 ? "½" : "");
}

/**
 * @param {Meeting[][]} rounds
 * @param {number} first
 */
function bracket(rounds, first) {
  const column = (/** @type {Meeting[]} */ round) => {
    const title = ROUND_NAMES.get(round.length) ?? `Last ${2 * round.length}`;
    return html("section", {}, html("h3", {}, title), html("ol", {}, round.map(bracketMatch)));
  };
  const paging = { label: "from round", count: rounds.length, size: 1, first };
  return [
    html("h2", {}, "Bracket"),
    html(
      "p",
      { class: "faint" },
      "A tick marks who went on, and a match opens its games. ",
      isByScore
        ? `A match goes to the higher mean ${report.scoreName}, then to more points, and then to the higher seed.`
        : "A level match goes to the higher total score, in brackets, and then to the higher seed.",
    ),
    rounds.length > 3 && pager(paging, round => address("rounds", round)),
    scroller("bracket", html("div", { class: "bracket" }, rounds.slice(first - 1).map(column))),
  ];
}

/** @param {Meeting} meeting */
function bracketMatch({ sides, winner }) {
  const names = sides.map(side => entrants[side.rank].name);
  const isBye = sides.length === 1;
  const isLevel = !isBye && !isByScore && winner !== null && sides[0].halves === sides[1].halves;
  const lines = sides.map(({ rank, halves, score }, index) => {
    const result = isLevel ? `${points(halves)} (${whole(score)})` : sideResult(sides[index]);
    const name = html("span", { title: names[index] }, `${rank === winner ? "✓ " : ""}${names[index]}`);
    return html("div", { class: rank === winner && "winner" }, name, html("span", {}, isBye ? "bye" : result));
  });
  const href = isBye ? address("entrant", ...names) : address("pairing", ...names);
  return html("li", {}, html("a", { href }, lines));
}

/**
 * @param {Meeting[][]} rounds
 * @param {number} first
 */
function swiss(rounds, first) {
  const isPaged = rounds.flat().length > MAX_MEETINGS_AT_ONCE;
  const paging = { label: "round", count: rounds.length, size: 1, first };
  /** @type {import("#parts/dom.js").Child[]} */
  const content = [
    html("h2", {}, "Rounds"),
    html(
      "p",
      { class: "faint" },
      isByScore
        ? `The mean ${report.scoreName} so far decides who meets.`
        : "In brackets are the points that each had before the round. Points decide who meets.",
      !report.isByScore && " The standings go by rating, which allows for whom each has met.",
    ),
    isPaged && pager(paging, round => address("rounds", round)),
  ];
  const totals = entrants.map(() => 0);
  for (const [index, round] of rounds.entries()) {
    const title = `Round ${index + 1}`;
    if (!isPaged || index + 1 === first) content.push(html("h3", {}, title), roundTable(title, round, totals));
    for (const { rank, halves } of round.flatMap(meeting => meeting.sides)) totals[rank] += halves;
  }
  return content;
}

/**
 * @param {string} title
 * @param {Meeting[]} round
 * @param {number[]} totals
 */
function roundTable(title, round, totals) {
  const seat = (/** @type {Meeting["sides"][0] | undefined} */ side) =>
    side
      ? [
          entrantLink(entrants[side.rank]),
          !isByScore && html("span", { class: "faint" }, ` (${points(totals[side.rank])})`),
        ]
      : "bye";
  const result = (/** @type {Meeting} */ { sides }) => {
    if (isByScore && sides.length === 1) return "";
    const text = sides.map(sideResult).join(isByScore ? " to " : " – ");
    return sides.length === 1 ? text : link(text, "pairing", ...sides.map(side => entrants[side.rank].name));
  };
  /** @type {import("#parts/table.js").Column<Meeting>[]} */
  const columns = [
    { title: "entrant", kind: "name", cell: meeting => seat(meeting.sides[0]) },
    { title: isByScore ? report.scoreName : "points", cell: result },
    { title: "rival", kind: "words", cell: meeting => seat(meeting.sides[1]) },
  ];
  return table(title, columns, round);
}
