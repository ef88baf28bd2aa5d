//! Always cooperates.
const GAME = "dilemma";

fn choose(turn, w) { "cooperate" }
