//! Cooperates and defects by turns.
const GAME = "dilemma";

fn choose(turn, w) { if turn.board.played % 2 == 1 { "defect" } else { "cooperate" } }
