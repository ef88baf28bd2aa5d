// The data that `report.rs` and `entrants.rs` embed in the page. An entrant is identified by its rank, from 0.

import { unpacked } from "#parts/packing.js";

/**
 * @typedef {object} StoredEntrant
 * @property {string} name
 * @property {string} place such as "3", or "1=" if it is shared
 * @property {number} elo
 * @property {number} eloError
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} forfeits
 * @property {number | null} points
 * @property {number} score
 * @property {number | null} scoreError the standard error, or half the 95% interval when ranking by score
 * @property {number[]} places how often it came first, second and so on
 * @property {number} moves the mean per game
 * @property {number} nodes the mean per move
 * @property {number} milliseconds the mean per move
 * @property {[string, number][]} figures the game-specific statistics
 * @property {[string, number][]} stats the means of what the script's `finish` hook returned
 * @property {[string, number][]} plots
 * @property {[number, number][]} reached levels, lowest first, and the share of games that got so far
 * @property {{ reason: string, game: number }[]} faults
 * @property {[number, number][]} scores a histogram: each score and its count
 * @property {[number, number][]} sample the moves and scores of some games
 * @property {(number | null)[]} against five values per rival: rank, wins, draws, losses, and mean score or null
 */

/** @typedef {StoredEntrant & { rank: number }} Entrant */
/** @typedef {{ sides: { rank: number, halves: number, score: number }[], winner: number | null }} Meeting */
/** @typedef {{ script: string, key: string, fixed: string[], points: [number | string, number][] }} Sweep */
/** @typedef {{ name: string, reason: string, help: string | null }} Skipped */

/**
 * @typedef {object} Tournament
 * @property {"round_robin" | "gauntlet" | "swiss" | "knockout" | "melee" | "live"} format
 * @property {{ headline: string, detail: string, is_clear: boolean } | null} verdict
 * @property {boolean} isPairedByScore
 * @property {number} games the number of games per pairing
 * @property {number} lastGame the highest number of any game
 * @property {string[]} conditions
 * @property {Skipped[]} skipped
 * @property {[name: string, sentence: string][]} copies
 * @property {Meeting[][]} rounds
 * @property {Sweep[]} sweeps
 * @property {string[]} folders quoted for a shell
 */

/** @typedef {{ game: number, clips: number[], endings: { result: string, fault: string | null }[] }} Playback */

/**
 * @typedef {object} Stored
 * @property {string} title
 * @property {Tournament | null} tournament null in a report of solo games
 * @property {string[]} notices
 * @property {string} rules
 * @property {string} scoreName
 * @property {boolean} isByScore whether entrants are ranked by mean score instead of by rating
 * @property {boolean} hasCrowds whether games have more than two sides
 * @property {boolean} isRace
 * @property {[string, string][]} shapes
 * @property {StoredEntrant[]} entrants
 * @property {number} gamesPlayed
 * @property {number[][]} listed a game's number, and for each seat its rank, place, score, moves, and 1 if it
 *   forfeited or 2 if it won
 * @property {Playback[]} playbacks
 */

/**
 * @typedef {{ entrant: Entrant, place: number, score: number, moves: number, isForfeit: boolean,
 *   hasWon: boolean }} Side
 */
/** @typedef {{ number: number, sides: Side[], playback: Playback | undefined }} Game */
/**
 * @typedef {{ wins: number, draws: number, losses: number, games: number, share: number,
 *   score: number | null }} Results
 */

const NUMBERS_PER_SIDE = 5;
const NUMBERS_PER_RIVAL = 5;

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
 * The results of `own` against `rival`, or undefined if they did not meet.
 * @param {Entrant} own
 * @param {Entrant} rival
 * @returns {Results | undefined}
 */
export function resultsOf(own, rival) {
  const { against } = own;
  for (let at = 0; at < against.length; at += NUMBERS_PER_RIVAL) {
    if (against[at] !== rival.rank) continue;
    const [wins, draws, losses] = against.slice(at + 1, at + NUMBERS_PER_RIVAL).map(Number);
    const games = wins + draws + losses;
    const score = against[at + NUMBERS_PER_RIVAL - 1];
    return { wins, draws, losses, games, share: (wins + draws / 2) / games, score };
  }
  return undefined;
}

/**
 * The listed games in which all of these took part.
 * @param {...Entrant} wanted
 */
export function gamesOf(...wanted) {
  const hasSeat = (/** @type {number[]} */ numbers, /** @type {Entrant} */ entrant) =>
    numbers.some((number, at) => at % NUMBERS_PER_SIDE === 1 && number === entrant.rank);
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
  return /** @type {Promise<import("#parts/timeline.js").Clip[]>} */ (clips);
}

/**
 * @param {number[]} numbers
 * @returns {Game}
 */
function game(numbers) {
  const sides = [];
  for (let at = 1; at < numbers.length; at += NUMBERS_PER_SIDE) {
    const [rank, place, score, moves, ending] = numbers.slice(at, at + NUMBERS_PER_SIDE);
    sides.push({ entrant: entrants[rank], place, score, moves, isForfeit: ending === 1, hasWon: ending === 2 });
  }
  return { number: numbers[0], sides, playback: playbacks.get(numbers[0]) };
}
