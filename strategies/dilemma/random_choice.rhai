//! Cooperates or defects, with even odds.
const GAME = "dilemma";

fn choose(turn, w) { pick(turn.moves) }
