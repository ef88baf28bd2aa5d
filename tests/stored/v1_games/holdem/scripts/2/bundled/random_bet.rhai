//! Folds, calls or raises at random.
const GAME = "holdem";

fn choose(turn, w) { pick(turn.moves) }
