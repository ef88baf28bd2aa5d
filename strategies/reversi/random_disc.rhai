//! Places each disc on any legal cell.
const GAME = "reversi";

fn choose(turn, w) { pick(turn.moves) }
