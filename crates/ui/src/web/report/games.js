// Tables of games, and the commands that replay the games left out of the report.

import { html } from "#parts/dom.js";
import { counted, whole } from "#parts/format.js";
import { table } from "#parts/table.js";
import { address, firstOf, link, pager } from "#report/addresses.js";
import { playableGames, report } from "#report/data.js";

/** @import { Game } from "#report/data.js" */

const LISTED_AT_ONCE = 200;

/** @type {import("#report/addresses.js").View} */
export function gamesView(parts) {
  const games = playableGames();
  const first = firstOf(parts[0], games.length);
  const content = [
    html("h2", {}, "Games to watch"),
    sampleNotice({ played: report.gamesPlayed, listed: report.gamesPlayed, playable: games.length }),
    pager({ label: "rows", count: games.length, size: LISTED_AT_ONCE, first }, start => address("games", start)),
    gamesTable(games.slice(first - 1, first - 1 + LISTED_AT_ONCE)),
  ];
  return { heading: "Games", content };
}

/** @param {Game} game */
export function namesOf(game) {
  return game.sides.map(side => side.entrant.name).join(" v ");
}

/** @param {Game} game */
export function outcomeOf({ sides }) {
  if (sides.length === 1) return `${report.scoreName} ${whole(sides[0].score)}`;
  const winners = sides.filter(side => side.hasWon).map(side => side.entrant.name);
  const forfeited = sides.filter(side => side.isForfeit).map(side => side.entrant.name);
  const result = winners.length > 0 ? `${winners.join(" and ")} won` : "a draw";
  if (forfeited.length === 0) return result;
  return forfeited.length === sides.length ? "all forfeited" : `${result}; ${forfeited.join(" and ")} forfeited`;
}

/** @param {Game[]} games */
export function gamesTable(games) {
  const each = (/** @type {Game} */ game, /** @type {"score" | "moves" | "place"} */ field) =>
    game.sides.map(side => whole(side[field])).join(" – ");
  const title = (/** @type {Game} */ game) =>
    link(`${game.playback ? "▶ " : ""}game ${game.number}`, "game", game.number);
  /** @type {import("#parts/table.js").Column<Game>[]} */
  const columns = [
    { title: "game", kind: "name", cell: title, key: game => game.number },
    { title: "result", kind: "words", cell: outcomeOf, key: outcomeOf },
    { title: "seats", kind: "words", cell: namesOf },
    {
      title: report.scoreName,
      cell: game => each(game, "score"),
      key: game => Math.max(...game.sides.map(side => side.score)),
    },
    { title: "moves", cell: game => each(game, "moves"), key: game => game.sides[0].moves },
  ];
  if (report.hasCrowds) columns.splice(3, 0, { title: "places", cell: game => each(game, "place") });
  return games.length > 0 && table("games", columns, games);
}

/** @param {number | "N"} game */
export function replayCommand(game) {
  const folders = report.tournament?.folders ?? [];
  return html("code", {}, `plotwright replay ${folders.length === 1 ? folders[0] : "SHARD"} ${game}`);
}

/**
 * A notice that the report can play back only some of the games, or null if it has them all.
 * @param {{ played: number, listed: number, playable: number }} games
 */
export function sampleNotice({ played, listed, playable }) {
  if (playable >= played) return null;
  const sample = `To stay small, this page plays back ${whole(playable)} of the ${counted(played, "game")}`;
  if (!report.tournament) return html("p", { class: "sample" }, `${sample}.`);
  const all = html("code", {}, `plotwright report ${report.tournament.folders.join(" ")} --csv games.csv`);
  return html("p", { class: "sample" }, listed < played ? `${sample}, and lists ${whole(listed)}. ` : `${sample}. `, [
    "Any game N plays in a terminal with ",
    replayCommand("N"),
    ", and ",
    all,
    " lists them all.",
  ]);
}
