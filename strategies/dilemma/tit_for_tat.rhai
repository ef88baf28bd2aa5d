//! Cooperates first, and then does what the rival did last.
const GAME = "dilemma";

fn choose(turn, w) { if turn.board.rival_defected { "defect" } else { "cooperate" } }
