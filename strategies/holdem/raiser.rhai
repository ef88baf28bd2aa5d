//! Raises whenever it may.
const GAME = "holdem";

fn choose(turn, w) { if turn.board.can_raise { "raise" } else { "call" } }
