// Two entrants, and their games against each other.

import { html } from "#parts/dom.js";
import { counted, figure, percent, whole } from "#parts/format.js";
import { entrantLink, link } from "#report/addresses.js";
import { entrantNamed, gamesOf, report, resultsOf } from "#report/data.js";
import { gamesTable, sampleNotice } from "#report/games.js";

/** @import { Entrant, Game } from "#report/data.js" */

/** @type {import("#report/addresses.js").View} */
export function pairingView(names) {
  const own = entrantNamed(names[0]);
  const rival = entrantNamed(names[1]);
  if (!own || !rival) return undefined;
  const heading = `${own.name} against ${rival.name}`;
  const title = html("h2", {}, entrantLink(own), " against ", entrantLink(rival));
  const results = resultsOf(own, rival);
  if (!results) return { heading, content: [title, html("p", {}, "They did not meet.")] };

  const { wins, draws, losses, games: played, share, score } = results;
  const games = gamesOf(own, rival);
  const playable = games.filter(game => game.playback);
  const summary = report.hasCrowds
    ? `${own.name} finished ahead of ${rival.name} in ${whole(wins)}, ` +
      `level in ${whole(draws)} and behind in ${whole(losses)}`
    : `${own.name} won ${whole(wins)}, drew ${whole(draws)} and lost ${whole(losses)}`;
  const rivalScore = figure(resultsOf(rival, own)?.score ?? 0);
  const content = [
    title,
    score !== null &&
      html("p", {}, `Mean ${report.scoreName}: ${own.name} ${figure(score)}, ${rival.name} ${rivalScore}.`),
    html("p", {}, `Of ${counted(played, "game")}, ${summary}: ${percent(share)} of the points.`),
    html("div", { class: "controls examples" }, winLink(playable, own, rival), winLink(playable, rival, own)),
    sampleNotice({ played, listed: games.length, playable: playable.length }),
    gamesTable(games),
  ];
  return { heading, content };
}

/**
 * @param {Game[]} games
 * @param {Entrant} winner
 * @param {Entrant} loser
 */
function winLink(games, winner, loser) {
  const placeOf = (/** @type {Game} */ game, /** @type {Entrant} */ entrant) =>
    game.sides.find(side => side.entrant === entrant)?.place ?? 0;
  const wins = games.filter(game => placeOf(game, winner) < placeOf(game, loser));
  const win = wins.find(game => game.sides.every(side => !side.isForfeit)) ?? wins.at(0);
  const label = report.hasCrowds ? `▶ Watch ${winner.name} finish ahead` : `▶ Watch a win for ${winner.name}`;
  return win && link(label, "game", win.number);
}
