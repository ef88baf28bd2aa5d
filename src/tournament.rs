//! A tournament for programs that use the library.

use std::sync::Arc;

use plotwright_arena::{
    Contestant, Format, GameSet, Ledger, MatchConfig, Pool, Record, Schedule, ScheduleRun, Shard, Update, silent,
};
use plotwright_core::{Error, Ranking, Result, Rules, limits};
use plotwright_script::Strategy;

use crate::Standings;

/// A round-robin tournament, held in memory.
///
/// ```
/// use plotwright::{Rules, Strategy, Tournament};
///
/// let rules = Rules::load("standard")?;
/// let standings = Tournament::new(&rules)
///     .entrant(Strategy::load("random_slide", &rules)?)
///     .entrant(Strategy::load("greedy", &rules)?)
///     .games(20)
///     .run()?;
/// assert_eq!(standings.rows()[0].name, "greedy");
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tournament {
    rules: Rules,
    entrants: Vec<Strategy>,
    schedule: Schedule,
    max_moves: u64,
    opening: u32,
    threads: Option<usize>,
}

impl Tournament {
    /// No entrants yet, 100 games for each pairing, seed 0, all cores, and games capped at 100,000 moves.
    pub fn new(crate::Rules(rules): &crate::Rules) -> Self {
        let schedule = Schedule::new(Format::RoundRobin, 100, rules);
        let max_moves = limits::DEFAULT_MOVES;
        Self { rules: rules.clone(), entrants: Vec::new(), schedule, max_moves, opening: 0, threads: None }
    }

    /// Adds a strategy, which must have been loaded for the same rules.
    pub fn entrant(mut self, crate::Strategy(strategy): crate::Strategy) -> Self {
        self.entrants.push(strategy);
        self
    }

    /// Games for each pairing.
    pub fn games(mut self, games: u64) -> Self {
        self.schedule.games = games;
        self
    }

    /// With the scripts and the rules, the seed decides every game.
    pub fn seed(mut self, seed: u64) -> Self {
        self.schedule.seed = seed;
        self
    }

    /// A capped race goes to the higher score, and a capped fight is a draw.
    pub fn max_moves(mut self, max_moves: u64) -> Self {
        self.max_moves = max_moves;
        self
    }

    /// Starts each pair of games with this many random moves, in a game that payoffs decide.
    pub fn opening(mut self, moves: u32) -> Self {
        self.opening = moves;
        self
    }

    /// How the standings are put in order. By default that follows the game's [`Goal`](crate::Goal).
    pub fn rank(mut self, ranking: Ranking) -> Self {
        self.schedule.rank = ranking;
        self
    }

    /// The results do not depend on this.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.min(limits::THREADS));
        self
    }

    /// Plays every game. A script that fails in play forfeits that game; what scripts print is dropped.
    pub fn run(&self) -> Result<Standings> {
        let config = MatchConfig::new(self.rules.clone(), Some(self.max_moves)).with_opening(self.opening)?;
        // The moves show whether a game is only played again and again.
        let config = if self.rules.set.has_luck() { config } else { config.recorded() };
        self.schedule.check(self.entrants.len(), &self.rules)?;
        if let Some(stranger) = self.entrants.iter().find(|strategy| !self.can_seat(strategy)) {
            let name = stranger.name();
            return Err(Error::input(format!("`{name}` was loaded for other rules than the tournament's")));
        }
        let contestants: Vec<Arc<dyn Contestant>> = self.entrants.iter().cloned().map(silent).collect();
        let mut ledger = Ledger::new(
            &self.rules,
            self.schedule.rank,
            self.entrants.iter().map(|strategy| strategy.name().to_owned()),
        );
        let count = |update: Update<Record>| {
            if let Update::Done(record) = update {
                ledger.add(&record);
            }
            Ok(())
        };
        let pool = &Pool::new(self.threads);
        ScheduleRun {
            config: &config,
            contestants: &contestants,
            schedule: &self.schedule,
            shard: Shard::WHOLE,
            pool,
            played_before: &|_, _| None,
            salts: &[],
        }
        .play(&GameSet::default(), |_| Ok(()), count)?;
        Ok(Standings(ledger.standings()))
    }

    /// Whether the strategy reads the same primitives as these rules give.
    fn can_seat(&self, strategy: &Strategy) -> bool {
        let own = strategy.rules();
        own.info().name == self.rules.info().name
            && own.info().primitives == self.rules.info().primitives
            && own.info().state == self.rules.info().state
            && own.set.square() == self.rules.set.square()
    }
}
