//! Games that are scripts.

use plotwright_core::{GameText, Result, Rules};

use crate::bundled;

pub const NOUGHTS: &str = include_str!("../../../examples/games/noughts.game.rhai");
pub const REVERSI: &str = include_str!("../../../examples/games/reversi.game.rhai");
pub const WHIST: &str = include_str!("../../../examples/games/whist.game.rhai");

/// A race to 9 with a loaded die. A seat that rolls moves again, unless the die shows 1.
pub const DICE: &str = r#"
const SEATS = 2;
const GOAL = "win";
const PRIMITIVES = #{ lead: "Your total, less the next seat's" };
fn start() { #{ totals: [0, 0], seat: 0, is_rolling: false } }
fn to_move(state) { if state.is_rolling { CHANCE } else { state.seat } }
fn moves(state) {
    if state.totals.some(|total| total >= 9) { [] } else if state.is_rolling { [1, 2, 4] } else { 0..3 }
}
fn odds(state, move) { 5 - move }
fn play(state, move) {
    let rolls = !state.is_rolling && move == 0;
    state.totals[state.seat] += move;
    if !rolls && (!state.is_rolling || move == 1) { state.seat = (state.seat + 1) % SEATS; }
    state.is_rolling = rolls;
    state
}
fn payoff(state, seat) { state.totals[seat] }
fn lead(state, seat) { state.totals[seat] - state.totals[1 - seat] }
"#;

pub fn try_to_load(name: &str, text: &str) -> Result<Rules> {
    bundled().rules_of_script(GameText::without_file("test", name, text))
}

#[track_caller]
pub fn game(name: &str, text: &str) -> Rules {
    try_to_load(name, text).unwrap_or_else(|error| panic!("{error}"))
}

/// The scripted games that the conformance suite covers.
pub fn examples() -> Vec<Rules> {
    let alone = DICE.replace("SEATS = 2", "SEATS = 1");
    let reversi = game("reversi", REVERSI).with("size", "4").unwrap();
    vec![game("noughts", NOUGHTS), reversi, game("whist", WHIST), game("dice", DICE), game("alone", &alone)]
}
