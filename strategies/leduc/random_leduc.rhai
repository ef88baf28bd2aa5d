//! Makes any legal move.
const GAME = "leduc";

fn choose(turn, w) { pick(turn.moves) }
