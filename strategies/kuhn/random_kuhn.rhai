//! Passes or bets, with even odds.
const GAME = "kuhn";

fn choose(turn, w) { pick(turn.moves) }
