//! Drops each disc into any open column.
const GAME = "connect4";

fn choose(turn, w) { pick(turn.moves) }
