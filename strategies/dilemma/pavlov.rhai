//! Win-stay, lose-shift: repeats its move if the rival cooperated, and otherwise switches.
const GAME = "dilemma";

fn choose(turn, w) { if turn.board.defected != turn.board.rival_defected { "defect" } else { "cooperate" } }
