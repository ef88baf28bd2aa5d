//! The Tetris Bot Protocol, from both ends: our scripts as bots, and outside bots as entrants.

mod bot;
mod connection;
mod entrant;
mod game;
mod message;
mod ponderer;

use std::any::Any;
use std::sync::Arc;

pub use bot::serve;
pub use entrant::Tbp;
use plotwright_core::{Error, Result, Rules};
use plotwright_games::tetris::rule_set::Tetris;
use plotwright_games::tetris::rules::TetrisRules;

pub const USUAL_RULES: &str = "guideline";

/// The Tetris rules, if the protocol can express them. It has hold and spins, but no gravity or drop-only mode.
fn versus_rules(rules: &Rules) -> Result<Arc<TetrisRules>> {
    match (&*rules.set as &dyn Any).downcast_ref::<Tetris>() {
        Some(tetris) if tetris.rules.has_spins() => Ok(tetris.rules.clone()),
        None => {
            let error =
                Error::input(format!("the Tetris Bot Protocol is for Tetris, and this game is {}", rules.info().name));
            Err(error.help("enter a script for this game in place of the outside bot"))
        }
        Some(_) => Err(Error::input(format!("the Tetris Bot Protocol cannot be played under the rules `{rules}`"))
            .help(format!("add `--rules {USUAL_RULES}`"))),
    }
}

pub fn is_timed(rules: &Rules) -> bool {
    versus_rules(rules).is_ok_and(|rules| rules.is_timed())
}
