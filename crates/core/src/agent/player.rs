//! All that a match's runner may ask of whoever plays a seat: a script, an outside program or an `Agent`.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::decision::{Decision, Stats, Wanted};
use crate::{Move, Question, Result, Turn};

/// What a player carries from one decision to the next. Only a player of the same kind can read it.
pub type Memory = Arc<dyn Any + Send + Sync>;

/// One seat of one game. An error forfeits the game, unless it is fatal.
pub trait Player: Send {
    fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision>;
    /// `None` leaves the answer to the game's default.
    fn answer(&mut self, _turn: Turn<'_>, _question: &Question) -> Result<Option<Vec<Move>>> {
        Ok(None)
    }
    /// The game has ended. An error here forfeits nothing.
    fn finish(&mut self, _turn: Turn<'_>) -> Result<Stats> {
        Ok(Stats::new())
    }
    /// A stored game is about to make this move in the player's seat, or to forfeit.
    fn witness(&mut self, _turn: Turn<'_>, _played: Option<Move>) {}
    /// Whether it thinks between its decisions, in real time.
    fn thinks_ahead(&self) -> bool {
        false
    }
    /// The position that it will face, as far as that is known. A failure is kept for its next decision.
    fn foretell(&mut self, _turn: Turn<'_>) {}
    /// In place of `decide`, for a caller that waits on another thread: it tells of ever better moves until it is halted.
    fn ponder(&mut self, turn: Turn<'_>, listener: &mut Listener<'_>) -> Result<()> {
        let Decision { choice, cost, .. } = self.decide(turn, Wanted::Move)?;
        (listener.hear)(Thought { mv: choice.mv, nodes: cost.nodes, plot: self.plot().to_owned() });
        Ok(())
    }
    /// This move was made in the position that was last pondered.
    fn note_played(&mut self, _mv: Move) {}
    /// The plot in force; empty if there is none.
    fn plot(&self) -> &str {
        ""
    }
    /// All that it carries from one decision to the next, if a script plays.
    fn memory(&self) -> Option<Memory> {
        None
    }
    /// Goes on from what another player of its contestant had in mind.
    fn recall(&mut self, _memory: &Memory) {}
    /// Which save of the script is playing, if it follows edits.
    fn version(&self) -> Option<u32> {
        None
    }
}

/// Who waits for the thinking.
pub struct Listener<'a> {
    /// Set once the position is of no more use.
    pub halt: &'a AtomicBool,
    pub hear: &'a mut dyn FnMut(Thought),
}

/// The best move so far.
#[derive(Clone, Debug)]
pub struct Thought {
    pub mv: Move,
    /// Of all searches in this position.
    pub nodes: u64,
    pub plot: String,
}
