//! Checks or calls, whatever it holds.
const GAME = "holdem";

fn choose(turn, w) { "call" }
