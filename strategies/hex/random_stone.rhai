//! Places each stone on any empty cell.
const GAME = "hex";

fn choose(turn, w) { pick(turn.moves) }
