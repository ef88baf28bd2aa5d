//! The games, rule sets and strategies that go by name.

use std::path::Path;

use plotwright_arena::Worker;
use plotwright_files::find_rules;

use crate::{Result, Rules, TurnGame, bundled};

/// The games, rule sets and strategies that commands, scripts and results folders can name. Cheap to clone.
///
/// Start from [`Registry::bundled`] and add your own. Of two with the same name, the later one is meant.
#[derive(Clone, Debug)]
pub struct Registry(pub(crate) plotwright_core::Registry);

impl Registry {
    /// Tetris, 2048, Connect Four and hold'em, with their rule sets and strategies.
    pub fn bundled() -> Self {
        Self(bundled::registry())
    }

    /// Adds a game of your own. Its one rule set has the game's name, and its fields as they are in `game`.
    ///
    /// Whenever its rules are made, a few random games test that it keeps to what [`TurnGame`] asks.
    ///
    /// ```
    /// use plotwright::{Playthrough, PrimitiveTable, Registry, Rng, Strategy, TurnGame};
    ///
    /// /// Take one to three matches in turn. Whoever takes the last one wins.
    /// struct Nim;
    ///
    /// #[derive(Clone, Hash)]
    /// struct Heap { matches: i64, seat: usize }
    ///
    /// impl std::fmt::Display for Heap {
    ///     fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
    ///         write!(f, "{} matches", self.matches)
    ///     }
    /// }
    ///
    /// impl TurnGame for Nim {
    ///     type State = Heap;
    ///     type Move = i64;
    ///
    ///     fn name(&self) -> &str { "nim" }
    ///     fn seats(&self) -> std::ops::RangeInclusive<usize> { 2..=2 }
    ///     fn start(&self, _seats: usize, _rng: &mut Rng) -> Heap { Heap { matches: 21, seat: 0 } }
    ///     fn seat_to_move(&self, heap: &Heap) -> usize { heap.seat }
    ///     fn moves(&self, heap: &Heap) -> Vec<i64> { (1..=heap.matches.min(3)).collect() }
    ///     fn play(&self, heap: &Heap, taken: &i64) -> Heap {
    ///         Heap { matches: heap.matches - taken, seat: 1 - heap.seat }
    ///     }
    ///     fn payoff(&self, heap: &Heap, seat: usize) -> i64 { i64::from(heap.matches == 0 && heap.seat != seat) }
    ///     fn primitives(&self) -> PrimitiveTable<Heap, i64> {
    ///         PrimitiveTable::new().board("spare", "Matches modulo four", |heap: &Heap, _| heap.matches % 4)
    ///     }
    /// }
    ///
    /// let rules = Registry::bundled().with_game(Nim).rules("nim")?;
    /// let perfect = Strategy::from_text("perfect", r#"const GAME = "nim"; const WEIGHTS = #{ spare: -1 };"#, &rules)?;
    /// let mut game = Playthrough::new(&perfect, 1);
    /// game.advance(u64::MAX)?;
    /// assert_eq!(game.score(), 1, "against itself, the first to move wins");
    /// # Ok::<(), plotwright::Error>(())
    /// ```
    #[must_use]
    pub fn with_game(self, game: impl TurnGame) -> Self {
        Self(self.0.with_game(game))
    }

    /// Adds a script that commands and `EXTENDS` can name as they do a bundled one.
    #[must_use]
    pub fn with_strategy(self, name: &str, script: &str) -> Self {
        Self(self.0.with_strategy(name, script))
    }

    /// A rule set by name, or a RON file or a `.game.rhai` file by path. A game that you added, and one that is a
    /// script, has one rule set, with the game's name.
    ///
    /// # Errors
    /// If there are no such rules, or their file or their game has a mistake.
    pub fn rules(&self, name_or_path: impl AsRef<Path>) -> Result<Rules> {
        find_rules(&self.0, name_or_path).map(Rules)
    }

    /// A worker that plays the jobs of an [`Executor`](crate::Executor), with this registry's games. It keeps its files
    /// in a new folder inside `folder`.
    ///
    /// # Errors
    /// If that folder cannot be made.
    pub fn worker(&self, folder: impl AsRef<Path>) -> Result<Worker> {
        Worker::new(self.0.clone(), plotwright_protocols::FOR_ENTRANTS, folder.as_ref())
    }
}
