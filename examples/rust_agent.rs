//! Seats an agent written in Rust against three scripts in a Swiss tournament of Connect Four.
//!
//!     cargo run --release --example rust_agent -- cup
//!     plotwright replay cup 1

use plotwright::{Action, Agent, Entrant, Format, Result, Rng, Rules, State, Tournament};

/// Flat Monte Carlo: it plays random games after each move, and picks the move that did best.
struct FlatMonteCarlo {
    playouts: usize,
}

impl Agent for FlatMonteCarlo {
    fn choose(&mut self, view: &State, seat: usize, rng: &mut Rng) -> Result<Action> {
        let mut best = (i64::MIN, Action(0));
        for action in view.legal_actions() {
            let mut total = 0;
            for _ in 0..self.playouts {
                let mut state = view.clone();
                state.apply(action)?;
                while !state.is_over() {
                    let actions = state.legal_actions();
                    state.apply(actions[rng.below(actions.len() as u64) as usize])?;
                }
                total += state.payoffs()?[seat];
            }
            best = best.max((total, action));
        }
        Ok(best.1)
    }
}

fn main() -> Result<()> {
    let folder = std::env::args().nth(1).unwrap_or_else(|| "results/rust_agent".to_owned());
    let results = Tournament::new(&Rules::load("connect4")?)
        .entrant(Entrant::agent("flat", "1", || FlatMonteCarlo { playouts: 20 }))
        .entrant("connoisseur")
        .entrant("centrist")
        .entrant("random_column")
        .format(Format::Swiss)
        .games(10)
        .opening(2)
        .on_message(|text| eprintln!("{text}"))
        .run_in(folder)?;
    print!("{results}");
    Ok(())
}
