//! Defects only after the rival has defected twice in a row.
const GAME = "dilemma";

fn choose(turn, w) { if turn.board.rival_streak >= 2 { "defect" } else { "cooperate" } }
