//! Steps a game of 2048 by hand: chance and the player both act through `State::apply`.
//!
//!     cargo run --example step_by_hand

use plotwright::{Actor, Result, Rng, Rules};

fn main() -> Result<()> {
    let mut state = Rules::load("standard")?.start()?;
    let mut rng = Rng::seeded(1);
    println!("chance can lay the first tile in {} ways", state.chance_outcomes()?.len());
    loop {
        match state.actor() {
            Actor::Chance => state.sample(&mut rng)?,
            Actor::Seat(_) => {
                // Keep the large tiles in the lower left corner for as long as that is possible.
                let mut preferred =
                    ["down", "left", "right", "up"].into_iter().flat_map(|name| state.action_named(name));
                let action = preferred.next().expect("a seat that is to move has a legal action");
                state.apply(action)?;
            }
            Actor::Nobody => break,
        }
    }
    println!("{state}\nscored {}", state.payoffs()?[0]);
    println!("as numbers: {:?}", state.observe(0)?);
    Ok(())
}
