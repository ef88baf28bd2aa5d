//! The trait for a player written in Rust.

use super::decision::{Decision, Stats, Wanted};
use super::player::Player;
use super::state::State;
use crate::{Action, Result, Rng, Rules, Turn};

/// A player of one seat in one game. It is shown only what that seat may know.
pub trait Agent: Send {
    /// Picks one of `view.legal_actions()`. `rng` follows the game's seed, so an agent that draws its random numbers
    /// from there plays the same games every time.
    ///
    /// # Errors
    /// An error, or an action that is not legal, forfeits this game.
    fn choose(&mut self, view: &State, seat: usize, rng: &mut Rng) -> Result<Action>;

    /// Called with the final position when the game ends, unless the agent forfeited.
    fn finish(&mut self, _view: &State, _seat: usize) {}
}

/// Adapts an `Agent` to the `Player` trait.
pub struct AgentPlayer<A> {
    pub agent: A,
    pub rules: Rules,
    pub rng: Rng,
}

impl<A: Agent> Player for AgentPlayer<A> {
    fn decide(&mut self, turn: Turn<'_>, _wanted: Wanted) -> Result<Decision> {
        let view = State::seen_at(turn, &self.rules);
        let action = self.agent.choose(&view, turn.seat, &mut self.rng)?;
        Ok(turn.position.legal_move(action)?.into())
    }

    fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        self.agent.finish(&State::seen_at(turn, &self.rules), turn.seat);
        Ok(Stats::new())
    }
}
