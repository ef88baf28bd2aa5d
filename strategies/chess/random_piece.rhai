//! Makes any legal move.
const GAME = "chess";

fn choose(turn, w) { pick(turn.moves) }
