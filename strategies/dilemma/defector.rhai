//! Always defects.
const GAME = "dilemma";

fn choose(turn, w) { "defect" }
