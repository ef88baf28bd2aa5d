//! Plays two entrants until a sequential test says which is better.

use std::fmt;

use plotwright_arena::compare::{self, SequentialTest, Verdict};
use plotwright_arena::{EntrantSpec, Lineup, Roster};
use plotwright_core::{Error, Result, limits};
use plotwright_ui::text::comparison;

use super::options::{Options, check_range};
use super::progress::Stage;
use crate::Entrant;

const LARGEST_LEAD: f64 = 1_000.0;

/// A sequential probability ratio test (SPRT) of whether one entrant is better than another: `plotwright compare`.
///
/// ```
/// use plotwright::{Compare, Verdict};
///
/// assert_eq!(Compare::new("greedy", "random_slide").run()?.verdict(), Verdict::H1);
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Compare {
    entries: [EntrantSpec; 2],
    elo: [f64; 2],
    games: u64,
    pub(crate) options: Options,
}

/// What a [`Compare`] found. It displays as the command prints it.
pub struct Comparison {
    test: SequentialTest,
    found: compare::Comparison,
}

impl Compare {
    /// Tests whether `a` is better than `b`.
    pub fn new(a: impl Into<Entrant>, b: impl Into<Entrant>) -> Self {
        Self { entries: [a.into().0, b.into().0], elo: [0.0, 10.0], games: 50_000, options: Options::default() }
    }

    setters! {
        /// The two hypotheses: how far `a` leads in Elo if it is no better, and if it is better. They are 0 and 10 by
        /// default, and are in normalised Elo under a ranking by score. A smaller gap takes more games.
        elo(elo0: f64, elo1: f64) => |it| it.elo = [elo0, elo1];
        /// Stops undecided after this many games: 50,000 by default.
        games(games: u64) => |it| it.games = games;
    }
    contest_setters!();

    /// Plays until the test decides. If it is cancelled, it gives the games so far, most likely undecided.
    ///
    /// # Errors
    /// If an option is wrong, an entrant does not load, or the game's own rules fail.
    pub fn run(&self) -> Result<Comparison> {
        let Self { ref options, elo: [elo0, elo1], games, .. } = *self;
        check_range("games", Some(games), 2..=limits::GAMES)?;
        if !(-LARGEST_LEAD <= elo0 && elo0 < elo1 && elo1 <= LARGEST_LEAD) {
            return Err(Error::usage("`--elo0` must be below `--elo1`, and both between -1000 and 1000"));
        }
        options.run(|| {
            let roster = Roster::of(&self.entries, &options.loading())?;
            let contestants = roster.contestants(&options.log())?;
            if contestants.len() != 2 {
                return Err(Error::usage("`compare` takes two strategies, not folders of them"));
            }
            let lineup = Lineup { config: options.config(&roster.rules)?.recorded(), contestants };
            let ranking = options.rank.unwrap_or(roster.rules.properties().objective.ranking);
            let test =
                SequentialTest { lineup, seed: options.seed_or(None), max_pairs: games / 2, ranking, elo0, elo1 };
            let found = test.run(&options.pool(), |so_far| {
                options.report(Stage::Playing, so_far.games(), Some(games), comparison::progress(so_far, &test));
            })?;
            found.notice(&test.lineup.config).into_iter().for_each(|notice| options.note(notice));
            Ok(Comparison { test, found })
        })
    }
}

impl Comparison {
    /// What the test has decided.
    pub fn verdict(&self) -> Verdict {
        self.found.verdict
    }

    /// How many games were played.
    pub fn games(&self) -> u64 {
        self.found.games()
    }

    /// How far the first entrant is ahead, in Elo.
    pub fn elo(&self) -> f64 {
        self.found.lead().elo
    }

    /// Every figure, as `--json` prints them.
    pub fn json(&self) -> serde_json::Value {
        comparison::json(&self.found, &self.test)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&comparison::text(&self.found, &self.test))
    }
}
