//! Goes any way but back, even into a wall.
const GAME = "tron";

fn choose(turn, w) { pick(turn.moves) }
