//! Who can take a seat. A `Contestant` lasts for a whole run, and makes a `Player` for each game.

use plotwright_core::{Move, Question, Result, Turn};
use plotwright_script::{Decision, Listener, LiveStrategy, Memory, Stats, Strategy, Thought, Wanted};

pub trait Contestant: Send + Sync {
    fn name(&self) -> &str;
    /// A player for one game, or `None` for a person, who plays through `MatchRunner::press`.
    /// A player that cannot start says so at its first decision, and so forfeits.
    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>>;
    /// Differs whenever the play may differ, so that a results folder never mixes two players.
    fn fingerprint(&self) -> String;
    /// The script in force, if a script plays.
    fn strategy(&self) -> Option<Strategy> {
        None
    }
    /// If it is a script that follows edits.
    fn live(&self) -> Option<&LiveStrategy> {
        None
    }
}

/// One seat of one game. An error forfeits the game.
pub trait Player: Send {
    fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision>;
    /// `None` leaves the answer to the game's default.
    fn answer(&mut self, _turn: Turn<'_>, _question: &Question<'_>) -> Result<Option<Vec<Move>>> {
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
    fn recall(&mut self, _memory: Memory) {}
    /// Which save of the script is playing, if it follows edits.
    fn version(&self) -> Option<u32> {
        None
    }
}

/// The person at the keyboard.
pub struct Human;

impl Human {
    pub const NAME: &str = "human";
}

impl Contestant for Human {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn player(&self, _seed: u64, _seat: usize) -> Option<Box<dyn Player>> {
        None
    }

    fn fingerprint(&self) -> String {
        Self::NAME.to_owned()
    }
}

/// `name`, or else the first of `name#2`, `name#3`, ... that is not taken.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}#{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
