//! Cooperates until the rival defects, and then never again.
const GAME = "dilemma";

fn choose(turn, w) { if turn.board.rival_defections > 0 { "defect" } else { "cooperate" } }
