//! The interface between the runner of a match and whatever plays a seat: a script, an outside program or an `Agent`.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::decision::{Decision, Explanation, Stats, Wanted};
use crate::{Action, Error, Move, Policy, Question, Result, Rng, Rules, State, Turn};

/// The state that a player keeps between decisions. Only a player of the same type can downcast and read it.
pub type Memory = Arc<dyn Any + Send + Sync>;

/// Plays one seat of one game. A player that returns an error forfeits, but a fatal error stops the whole run.
pub trait Player: Send {
    fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision>;
    /// The policy that this player follows throughout its game, if many games gain from being decided together.
    fn policy(&self) -> Option<Arc<dyn Policy>> {
        None
    }
    /// Answers a question other than "which move?". Returning `None` accepts the game's default answer.
    fn answer(&mut self, _turn: Turn<'_>, _question: &Question) -> Result<Option<Vec<Move>>> {
        Ok(None)
    }
    /// Decides and explains a position outside a game, with the answers to the questions that arise there.
    fn explain(&mut self, turn: Turn<'_>) -> Result<Explanation> {
        self.decide(turn, Wanted::MoveAndExplanation)?.into_explanation()
    }
    /// Called in every seat that has not forfeited, when the game has ended.
    fn note_end(&mut self, _turn: Turn<'_>) {}
    /// Called after `note_end`, in one seat of each side, for the statistics of its game. An error here does not
    /// forfeit the game.
    fn finish(&mut self, _turn: Turn<'_>) -> Result<Stats> {
        Ok(Stats::new())
    }
    /// Asks for a `Decision::appraisal` with each move, or stops that. It never changes the moves.
    fn set_appraising(&mut self, _is_wanted: bool) {}
    /// Whether the player ponders, that is, searches in real time between its decisions.
    fn thinks_ahead(&self) -> bool {
        false
    }
    /// Shows a pondering player its next position, as far as that is known. Any error surfaces at its next decision.
    fn forecast(&mut self, _turn: Turn<'_>) {}
    /// Replaces `decide` when the caller waits on another thread: reports ever better moves to `listener` until halted.
    fn ponder(&mut self, turn: Turn<'_>, listener: &mut PonderListener<'_>) -> Result<()> {
        let Decision { choice, cost, .. } = self.decide(turn, Wanted::Move)?;
        (listener.hear)(PonderUpdate { mv: choice.mv, nodes: cost.nodes, plot: self.plot().to_owned() });
        Ok(())
    }
    /// Tells the player which move was made in the position that it last pondered.
    fn note_played(&mut self, _mv: Move) {}
    /// The name of the plot that the script is following, or an empty string if there is none.
    fn plot(&self) -> &str {
        ""
    }
    /// A snapshot of the state that a script keeps between decisions. Other players have none.
    fn memory(&self) -> Option<Memory> {
        None
    }
    /// Restores a snapshot that `memory` took from another player of the same contestant.
    fn recall(&mut self, _memory: &Memory) {}
    /// The version of the script that is playing, if the script is reloaded whenever it is saved.
    fn version(&self) -> Option<u32> {
        None
    }
}

/// The caller's side of `Player::ponder`: a flag that stops the search, and a callback for its results.
pub struct PonderListener<'a> {
    /// The caller sets this flag when it no longer needs a move for the position.
    pub halt: &'a AtomicBool,
    pub hear: &'a mut dyn FnMut(PonderUpdate),
}

/// The best move that pondering has found so far.
#[derive(Clone, Debug)]
pub struct PonderUpdate {
    pub mv: Move,
    /// The total nodes of all searches in this position.
    pub nodes: u64,
    pub plot: String,
}

/// A player of one seat in one game. It is shown only what that seat may know.
pub trait Agent: Send {
    /// Picks one of `view.legal_actions()`. `rng` follows the game's seed, so an agent that draws its random numbers
    /// from there plays the same games every time.
    ///
    /// # Errors
    /// An error, a panic or an action that is not legal forfeits this game.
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
        let action = catching_panics(|| self.agent.choose(&view, turn.seat, &mut self.rng))??;
        Ok(turn.position.legal_move(action)?.into())
    }

    fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        catching_panics(|| self.agent.finish(&State::seen_at(turn, &self.rules), turn.seat))?;
        Ok(Stats::new())
    }
}

/// A bug in one agent must not end a whole tournament.
fn catching_panics<T>(work: impl FnOnce() -> T) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Error::script(format!("the agent panicked: {}", text.unwrap_or("no reason was given")))
    })
}
