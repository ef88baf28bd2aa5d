// What `report.rs` and `entrants.rs` put in the page. Entrants go by their rank, from 0.

import { unpacked } from "#parts/packing.js";

/**
 * @typedef {object} StoredEntrant
 * @property {string} name
 * @property {number} elo
 * @property {number} eloError
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} forfeits
 * @property {number | null} points
 * @property {number} score
 * @property {number} scoreError
 * @property {number} moves a game
 * @property {number} nodes a move
 * @property {number} milliseconds a move
 * @property {[string, number][]} figures the game's own
 * @property {[string, number][]} stats from its `finish` hook
 * @property {[string, number][]} plots
 * @property {[number, number][]} reached levels, lowest first, and the share of games that got so far
 * @property {{ reason: string, game: number }[]} faults
 * @property {[number, number][]} scores and how often each came up
 * @property {[number, number][]} sample the moves and scores of some games
 * @property {number[]} against for each rival ranked below it: that rank, then games won, drawn and lost
 */

/** @typedef {StoredEntrant & { rank: number }} Entrant */
/** @typedef {{ sides: { rank: number, halves: number, score: number }[], winner: number | null }} Meeting */
/** @typedef {{ name: string, reason: string, help: string | null }} Skipped */

/**
 * @typedef {object} Tournament
 * @property {"round_robin" | "gauntlet" | "swiss" | "knockout" | "melee" | "live"} format
 * @property {{ headline: string, detail: string, is_clear: boolean } | null} verdict
 * @property {string[]} conditions
 * @property {Skipped[]} skipped
 * @property {[name: string, sentence: string][]} copies
 * @property {Meeting[][]} rounds
 * @property {string[]} folders quoted for a shell
 */

/** @typedef {{ game: number, clips: number[], endings: { result: string, fault: string | null }[] }} Playback */

/**
 * @typedef {object} Stored
 * @property {string} title
 * @property {Tournament | null} tournament null for games played alone
 * @property {string[]} notices
 * @property {string} rules
 * @property {string} scoreName
 * @property {boolean} isRace
 * @property {[string, string][]} shapes
 * @property {StoredEntrant[]} entrants
 * @property {number} gamesPlayed
 * @property {number[][]} listed a game's number, and for each seat its rank, place, score, moves, and 1 for a forfeit
 * @property {Playback[]} playbacks
 */

/** @typedef {{ entrant: Entrant, place: number, score: number, moves: number, isForfeit: boolean }} Side */
/** @typedef {{ number: number, sides: Side[], playback: Playback | undefined }} Game */
/** @typedef {{ wins: number, draws: number, losses: number, games: number, share: number }} Results */

const NUMBERS_A_SIDE = 5;
const NUMBERS_A_RIVAL = 4;

/** @param {string} id */
function textOf(id) {
  return document.getElementById(id)?.textContent ?? "";
}

export const report = /** @type {Stored} */ (await unpacked(textOf("data")));
/** @type {Entrant[]} */
export const entrants = report.entrants.map((entrant, rank) => ({ ...entrant, rank }));
const playbacks = new Map(report.playbacks.map(playback => [playback.game, playback]));

/** @param {string | undefined} name */
export function entrantNamed(name) {
  return entrants.find(entrant => entrant.name === name);
}

/**
 * Of the first against the second, if they met.
 * @param {Entrant} own
 * @param {Entrant} rival
 * @returns {Results | undefined}
 */
export function resultsOf(own, rival) {
  const isHigher = own.rank < rival.rank;
  const { against } = isHigher ? own : rival;
  for (let at = 0; at < against.length; at += NUMBERS_A_RIVAL) {
    if (against[at] !== Math.max(own.rank, rival.rank)) continue;
    const counts = against.slice(at + 1, at + NUMBERS_A_RIVAL);
    const [wins, draws, losses] = isHigher ? counts : counts.reverse();
    const games = wins + draws + losses;
    return { wins, draws, losses, games, share: (wins + draws / 2) / games };
  }
  return undefined;
}

/**
 * The listed games in which all of these took part.
 * @param {...Entrant} wanted
 */
export function gamesOf(...wanted) {
  const hasSeat = (/** @type {number[]} */ numbers, /** @type {Entrant} */ entrant) =>
    numbers.some((number, at) => at % NUMBERS_A_SIDE === 1 && number === entrant.rank);
  return report.listed.filter(numbers => wanted.every(entrant => hasSeat(numbers, entrant))).map(game);
}

export function playableGames() {
  return report.listed.filter(([number]) => playbacks.has(number)).map(game);
}

/** @param {number} wanted */
export function gameNumbered(wanted) {
  const numbers = report.listed.find(([number]) => number === wanted);
  return numbers && game(numbers);
}

/** @param {Playback} playback */
export function clipsOf(playback) {
  const packed = textOf("playbacks").split("\n");
  const clips = Promise.all(playback.clips.map(index => unpacked(packed[index])));
  return /** @type {Promise<import("#parts/player.js").Clip[]>} */ (clips);
}

/**
 * @param {number[]} numbers
 * @returns {Game}
 */
function game(numbers) {
  const sides = [];
  for (let at = 1; at < numbers.length; at += NUMBERS_A_SIDE) {
    const [rank, place, score, moves, forfeit] = numbers.slice(at, at + NUMBERS_A_SIDE);
    sides.push({ entrant: entrants[rank], place, score, moves, isForfeit: forfeit === 1 });
  }
  return { number: numbers[0], sides, playback: playbacks.get(numbers[0]) };
}
