//! One solo game, for programs that use the library.

use std::fmt;

use plotwright_arena::{Contestant, MatchConfig, MatchRunner, following, game_seed, silent};
use plotwright_core::{Result, Rules, threads};

use crate::{LiveStrategy, Strategy};

/// A game played alone, as far as its caller likes at a time. It displays as its board. If the game needs several
/// seats, the strategy takes them all, and the figures are those of the first.
///
/// ```
/// use plotwright::{Playthrough, Rules, Strategy};
///
/// let mut game = Playthrough::new(&Strategy::load("dellacherie", &Rules::load("classic")?)?, 7);
/// game.advance(1000)?;
/// assert!(game.score() > 390 && !game.is_over());
/// # Ok::<(), plotwright::Error>(())
/// ```
pub struct Playthrough(MatchRunner);

impl Playthrough {
    /// A game under the rules that the strategy was loaded for. What the script prints is dropped.
    pub fn new(strategy: &Strategy, seed: u64) -> Self {
        Self::start(strategy.0.rules(), seed, &*silent(strategy.0.clone()))
    }

    /// The same, but each save of the script takes effect at the next decision, and its log hears of prints.
    pub fn following(live: &LiveStrategy, seed: u64) -> Self {
        Self::start(live.0.current().rules(), seed, &*following(live.0.clone()))
    }

    fn start(rules: &Rules, seed: u64, contestant: &dyn Contestant) -> Self {
        let config = MatchConfig::new(rules.clone(), None);
        Self(MatchRunner::new(&config, game_seed(seed, 0), &[contestant]))
    }

    /// Plays this many more decisions, or to the end. If the script fails, or the game's own does, that ends the game.
    pub fn advance(&mut self, decisions: u64) -> Result<()> {
        let mut made = 0;
        threads::with_large_stack(|| {
            self.0.finish(|more| {
                made += more;
                made < decisions
            });
            self.0.check_no_fault()
        })
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// The moves played so far.
    pub fn moves(&self) -> u64 {
        self.0.outcomes()[0].moves
    }

    /// The score so far, as the rules count it.
    pub fn score(&self) -> i64 {
        self.0.outcomes()[0].score
    }
}

impl fmt::Display for Playthrough {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.panels()[0].grid.lines().join("\n"))
    }
}
