//! Plays the games of a schedule.

use std::collections::HashMap;
use std::sync::Arc;

use super::pool::Halt;
use super::schedule::{Pairer, Round};
use super::{
    Contestant, Format, GameSet, Ledger, MatchConfig, MatchRunner, Order, Pool, Record, Schedule, Shard, Side,
    Standings, Update,
};
use crate::game::Contest;
use crate::script::Strategy;
use crate::{Error, Result, Rules, limits};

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
    threads: Option<usize>,
}

impl Tournament {
    /// No entrants yet, 100 games for each pairing, seed 0, all cores, and games capped at 100,000 moves.
    pub fn new(rules: &Rules) -> Self {
        let schedule = Schedule { format: Format::RoundRobin, games: 100, rounds: None, seed: 0 };
        Self { rules: rules.clone(), entrants: Vec::new(), schedule, max_moves: limits::DEFAULT_MOVES, threads: None }
    }

    /// Adds a strategy, which must have been loaded for the same rules.
    pub fn entrant(mut self, strategy: Strategy) -> Self {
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

    /// The results do not depend on this.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.min(limits::THREADS));
        self
    }

    /// Plays every game. A script that fails in play forfeits that game; what scripts print is dropped.
    pub fn run(&self) -> Result<Standings> {
        self.schedule.check(self.entrants.len(), self.rules.set.contest())?;
        let fits = |own: &Rules| {
            Arc::ptr_eq(&own.set.info(), &self.rules.set.info())
                && own.set.line_length() == self.rules.set.line_length()
        };
        if let Some(stranger) = self.entrants.iter().find(|strategy| !fits(strategy.rules())) {
            return Err(Error::input(format!(
                "`{}` was loaded for other rules than the tournament's",
                stranger.name()
            )));
        }
        let contestants: Vec<_> =
            self.entrants.iter().map(|strategy| super::fixed(strategy.clone(), Arc::new(drop))).collect();
        let config = MatchConfig { rules: self.rules.clone(), max_moves: Some(self.max_moves), record: false };
        let mut ledger = Ledger::new(&self.rules, contestants.iter().map(|contestant| contestant.name().to_owned()));
        let run = Run {
            config: &config,
            contestants: &contestants,
            schedule: &self.schedule,
            shard: Shard::WHOLE,
            pool: &Pool::new(self.threads),
        };
        run.play(
            &GameSet::default(),
            |_| Ok(()),
            |update| {
                if let Update::Done(record) = update {
                    ledger.add(&record);
                }
                Ok(())
            },
        )?;
        Ok(ledger.standings())
    }
}

pub struct Run<'a> {
    pub config: &'a MatchConfig,
    pub contestants: &'a [Arc<dyn Contestant>],
    pub schedule: &'a Schedule,
    pub shard: Shard,
    pub pool: &'a Pool,
}

/// Plays one game to its end, or to a halt.
pub fn play_game(config: &MatchConfig, seed: u64, contestants: &[&dyn Contestant], halt: &Halt) -> Option<Vec<Side>> {
    let mut runner = MatchRunner::new(config, seed, contestants);
    runner.finish(|_| !halt.is_set()).then(|| runner.sides())
}

impl Run<'_> {
    /// Plays the games that are not `done`, in order, until they run out or the pool is interrupted.
    /// Where results decide the next round, `recall` must show it those that were done before.
    pub fn play(
        &self,
        done: &GameSet,
        mut recall: impl FnMut(&mut dyn FnMut(&Record)) -> Result<()>,
        mut consume: impl FnMut(Update<Record>) -> Result<()>,
    ) -> Result<()> {
        let mut pairer = Pairer::new(self.schedule, self.contestants.len());
        while let Some(round) = pairer.next_round().filter(|_| !crate::interrupt::is_requested()) {
            let games = round.game(0, 0)..round.game(0, self.schedule.games);
            if !self.schedule.format.is_fixed() && games.clone().any(|game| done.contains(game)) {
                recall(&mut |record| {
                    if games.contains(&record.game) {
                        pairer.count(record)
                    }
                })?;
            }
            let mut counted = |update: Update<Record>| {
                if let Update::Done(record) = &update {
                    pairer.count(record);
                }
                consume(update)
            };
            match self.contest() {
                Contest::Race => self.race(&round, done, &mut counted)?,
                Contest::Fight { .. } => self.fight(&round, done, &mut counted)?,
            }
        }
        Ok(())
    }

    /// How many games `play` would play.
    pub fn games_left(&self, done: &GameSet) -> u64 {
        match Pairer::new(self.schedule, self.contestants.len())
            .next_round()
            .filter(|_| self.schedule.format.is_fixed())
        {
            Some(round) => (0..self.schedule.games).map(|index| self.due(&round, index, done).count() as u64).sum(),
            None => self.schedule.total_games(self.contestants.len()).saturating_sub(done.len()),
        }
    }

    fn contest(&self) -> Contest {
        self.config.rules.set.contest()
    }

    /// The pairings whose `index`th game is still to be played here.
    fn due<'r>(&'r self, round: &'r Round, index: u64, done: &'r GameSet) -> impl Iterator<Item = usize> + 'r {
        (0..round.pairings.len()).filter(move |&pairing| {
            let game = round.game(pairing, index);
            self.shard.has(self.contest(), game, index) && !done.contains(game)
        })
    }

    fn play_seated(&self, seed: u64, seats: &[usize], halt: &Halt) -> Option<Vec<Side>> {
        let contestants: Vec<&dyn Contestant> = seats.iter().map(|&entrant| &*self.contestants[entrant]).collect();
        let sides = play_game(self.config, seed, &contestants, halt)?;
        Some(sides.into_iter().zip(seats).map(|(side, &entrant)| Side { entrant, ..side }).collect())
    }

    fn fight(
        &self,
        round: &Round,
        done: &GameSet,
        consume: &mut dyn FnMut(Update<Record>) -> Result<()>,
    ) -> Result<()> {
        let jobs = (0..self.schedule.games)
            .flat_map(|index| self.due(round, index, done).map(move |pairing| (pairing, index)));
        let work = |(pairing, index): (usize, u64), halt: &Halt| {
            let number = round.pairings[pairing].first_number + index;
            let (seed, seats) = round.pairings[pairing].seating(self.contest(), self.schedule.seed, number);
            Some(Record::new(round.game(pairing, index), number, seed, self.play_seated(seed, &seats, halt)?))
        };
        self.pool.run(Order::Given, jobs, work, |update| {
            match update {
                Update::Done(record) => record.map_or(Ok(()), |record| consume(Update::Done(record)))?,
                Update::Tick => consume(Update::Tick)?,
            }
            Ok(true)
        })
    }

    /// An entrant plays each seed once, and that solo game meets every rival's.
    fn race(&self, round: &Round, done: &GameSet, consume: &mut dyn FnMut(Update<Record>) -> Result<()>) -> Result<()> {
        let mut first_pairing = HashMap::new();
        for (index, pairing) in round.pairings.iter().enumerate() {
            pairing.entrants.iter().for_each(|&entrant| _ = first_pairing.entry(entrant).or_insert(index));
        }
        let solos = |index: u64| {
            let mut entrants: Vec<usize> = self
                .due(round, index, done)
                .flat_map(|pairing| round.pairings[pairing].entrants.iter().copied())
                .collect();
            entrants.sort_unstable();
            entrants.dedup();
            let last = entrants.last().copied();
            entrants.into_iter().map(move |entrant| (index, entrant, Some(entrant) == last))
        };
        let seed_of = |pairing: usize, index: u64| {
            super::game_seed(self.schedule.seed, round.pairings[pairing].first_number + index)
        };
        let work = |(index, entrant, is_last): (u64, usize, bool), halt: &Halt| {
            let side = self
                .play_seated(seed_of(first_pairing[&entrant], index), &[entrant], halt)
                .and_then(|mut sides| sides.pop());
            (index, side, is_last)
        };
        let mut played: HashMap<usize, Side> = HashMap::new();
        self.pool.run(Order::Given, (0..self.schedule.games).flat_map(solos), work, |update| {
            let Update::Done((index, side, is_last)) = update else { return consume(Update::Tick).map(|()| true) };
            played.extend(side.map(|side| (side.entrant, side)));
            if !is_last {
                return Ok(true);
            }
            for pairing in self.due(round, index, done) {
                let side = |entrant: &usize| {
                    let (side, first) = (played.get_mut(entrant)?, first_pairing[entrant]);
                    let tape = std::mem::take(&mut side.tape);
                    Some(if first == pairing {
                        Side { tape, ..side.clone() }
                    } else {
                        Side { tape_in: Some(round.game(first, index)), ..side.clone() }
                    })
                };
                let Some(mut sides) = round.pairings[pairing].entrants.iter().map(side).collect::<Option<Vec<Side>>>()
                else {
                    break;
                };
                Side::rank(&mut sides, Contest::Race);
                let (game, number) = (round.game(pairing, index), round.pairings[pairing].first_number + index);
                consume(Update::Done(Record::new(game, number, seed_of(pairing, index), sides)))?;
            }
            played.clear();
            Ok(true)
        })
    }
}
