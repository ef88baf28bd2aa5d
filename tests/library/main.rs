//! The public library, used as a program outside the workspace would use it.

mod agents;
mod jobs;
mod layers;
mod states;
mod together;
mod workflows;

use plotwright::{Action, Agent, Entrant, Record, Registry, Result, Results, Rng, Rules, State};
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Every kind of game: each mode of Tetris, 2048, scripts with luck and secrets, and a game written in Rust.
fn every_kind_of_game() -> Vec<Rules> {
    let registry = Registry::bundled().with_game(plotwright_testing::pig::Pig { goal: 20 });
    let whist = format!("{ROOT}/examples/games/whist.game.rhai");
    let names = ["classic", "battle", "guideline", "tetrio", "standard", "connect4", "holdem", "pig", &whist];
    names.iter().map(|name| registry.rules(name).unwrap()).collect()
}

fn any_of(actions: &[Action], rng: &mut Rng) -> Action {
    actions[rng.below(actions.len() as u64) as usize]
}

struct AtRandom;

impl Agent for AtRandom {
    fn choose(&mut self, view: &State, _seat: usize, rng: &mut Rng) -> Result<Action> {
        Ok(any_of(&view.legal_actions(), rng))
    }
}

fn at_random() -> Entrant {
    Entrant::agent("dice", "1", || AtRandom)
}

/// In order, and without their times.
fn games_of(results: &Results) -> Vec<Value> {
    let mut records: Vec<Record> = Vec::new();
    results.for_each_game(|record| records.push(record.clone())).unwrap();
    records.sort_by_key(|record| record.game);
    records.iter_mut().flat_map(|record| &mut record.sides).for_each(|side| side.microseconds = 0);
    records.iter().map(|record| serde_json::to_value(record).unwrap()).collect()
}
