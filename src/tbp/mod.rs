//! The Tetris Bot Protocol, from both ends: our scripts as bots, and outside bots as entrants.

mod bot;
mod entrant;
mod message;
mod patience;
mod process;

pub use bot::serve;
pub use entrant::OutsideBot;
pub use process::kill_all;

use crate::games::tetris::{Mode, Tetris};
use crate::{Error, Result, Rules};

/// The protocol knows of turns, a hold and spins, but not of a clock or of straight drops.
fn versus_rules(rules: &Rules) -> Result<std::sync::Arc<crate::games::tetris::Rules>> {
    let tetris =
        (&*rules.set as &dyn std::any::Any).downcast_ref::<Tetris>().filter(|tetris| tetris.0.mode == Mode::Turns);
    let refusal = || {
        Error::input(format!("the Tetris Bot Protocol cannot be played under the rules `{rules}`"))
            .help("add `--rules guideline`")
    };
    tetris.map(|tetris| tetris.0.clone()).ok_or_else(refusal)
}
