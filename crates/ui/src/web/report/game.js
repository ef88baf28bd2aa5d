// One game, played back.

import { html, prose } from "#parts/dom.js";
import { whole } from "#parts/format.js";
import { Player } from "#parts/player.js";
import { address, link } from "#report/addresses.js";
import { clipsOf, gameNumbered, report } from "#report/data.js";
import { gamesTable, namesOf, outcomeOf, replayCommand } from "#report/games.js";

/**
 * Safari refuses a page that changes its address 100 times in half a minute. So after this many changes in that time,
 * the address follows the player only once it has rested.
 */
const QUICK_CHANGES = 25;
const HALF_A_MINUTE = 30_000;
const MILLISECONDS_OF_REST = 500;
/** When the address was last changed at once. @type {number[]} */
let changes = [];

/** @type {import("#report/addresses.js").View} */
export async function gameView(parts, signal) {
  const number = Number(parts[0]);
  const game = gameNumbered(number);
  const heading = game ? `Game ${number}: ${namesOf(game)}` : `Game ${number}`;
  if (!game?.playback) {
    if (!report.tournament || !Number.isInteger(number) || number < 1) return undefined;
    if (number > report.tournament.lastGame) {
      const text = `There is no game ${whole(number)}. The last is game ${whole(report.tournament.lastGame)}.`;
      return { heading, content: [html("p", { class: "notice" }, text)] };
    }
    const command = ["This page has no room to play this game back. In a terminal: ", replayCommand(number)];
    const content = [html("h2", {}, heading), game && gamesTable([game]), html("p", { class: "sample" }, command)];
    return { heading, content };
  }

  const { endings } = game.playback;
  const clips = await clipsOf(game.playback);
  const names = game.sides.map(side => side.entrant.name);
  const sides = names.map((name, seat) => ({ name, result: endings[seat].result }));
  /** @type {number | undefined} */
  let timer;
  signal.addEventListener("abort", () => clearTimeout(timer));
  const onPause = (/** @type {number} */ at) => {
    clearTimeout(timer);
    const follow = () => history.replaceState(history.state, "", address("game", number, at));
    changes = changes.filter(time => Date.now() - time < HALF_A_MINUTE);
    if (changes.length < QUICK_CHANGES) {
      changes.push(Date.now());
      follow();
    } else {
      timer = setTimeout(follow, MILLISECONDS_OF_REST);
    }
  };
  const step = Number(parts[1]) || 0;
  const player = new Player({ clips, sides, shapes: new Map(report.shapes) }, { step, onPause, signal });
  const pairing = names.length === 2 && link("All their games", "pairing", ...names);
  const content = [
    html("h2", {}, heading),
    html("p", {}, `Result: ${outcomeOf(game)}. `, pairing),
    ...endings.map(
      ({ fault }, seat) => fault && html("p", { class: "notice" }, `${names[seat]} forfeited: `, prose(fault)),
    ),
    player.element,
    truncationNotice(number, clips),
    html("p", { class: "faint keys" }, "Space plays and pauses, the arrow keys step, and Home and End jump."),
  ];
  return { heading, content };
}

/**
 * @param {number} number
 * @param {import("#parts/timeline.js").Clip[]} clips
 */
function truncationNotice(number, clips) {
  const starts = clips.map(clip => clip.frames[0][0]);
  if (starts.every(start => start === 0)) return null;
  const from = `${clips[0].outline.unit} ${starts.map(whole).join(" and ")}`;
  const rest = report.tournament && [" All of it plays in a terminal with ", replayCommand(number), "."];
  return html("p", { class: "sample" }, `To stay small, this page holds the game only from ${from} on.`, rest);
}
