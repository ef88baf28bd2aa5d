//! Plays the games of a schedule.

use std::collections::{BTreeSet, HashMap};

use plotwright_core::cancel::CancelToken;
use plotwright_core::{Contest, Result, cancel};

use super::game_set::GameSet;
use super::pairer::Pairer;
use super::schedule::{Round, Schedule, Shard};
use crate::{Job, JobGame, Lineup, Order, Pool, Record, Side, Update, game_seed};

pub struct ScheduleRun<'a> {
    pub lineup: &'a Lineup,
    pub schedule: &'a Schedule,
    pub shard: Shard,
    pub pool: &'a Pool,
    pub played_before: PlayedBefore<'a>,
    /// Each entrant's salt, which is mixed into its games' seeds. The slice may be empty. See `StoredEntrant::salt`.
    pub salts: &'a [Option<u64>],
    /// Called at each tick and after the last game, with the number of games played so far and the number in all.
    pub on_progress: &'a (dyn Fn(u64, u64) + Sync),
}

/// Looks up the result of an earlier game by its seed and its entrants in seat order, so that it is not played again.
pub type PlayedBefore<'a> = &'a (dyn Fn(u64, &[usize]) -> Option<Vec<Side>> + Sync);

type Consumer<'a> = &'a mut dyn FnMut(Update<Record>) -> Result<()>;

/// One round of a run.
struct RoundRun<'a> {
    run: &'a ScheduleRun<'a>,
    round: &'a Round,
    done: &'a GameSet,
    /// For each entrant, the index of its first pairing in the round.
    first_pairings: HashMap<usize, usize>,
}

/// The `index`th game of one of a round's pairings.
#[derive(Clone, Copy)]
struct Fixture {
    pairing: usize,
    index: u64,
}

/// In a race, an entrant's game on the round's `index`th seed.
#[derive(Clone, Copy)]
struct SoloGame {
    entrant: usize,
    index: u64,
    is_last_on_its_seed: bool,
}

impl ScheduleRun<'_> {
    /// Plays the games that are not in `done`, in order, until they run out or the run is cancelled. `recall` must
    /// visit the records of the games in `done`: a Swiss or a knockout needs them to pair its next round.
    /// Returns the entrants that advanced in a knockout, once for each round.
    pub fn play(
        &self,
        done: &GameSet,
        mut recall: impl FnMut(&mut dyn FnMut(&Record)) -> Result<()>,
        mut consume: impl FnMut(Update<Record>) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let total = self.games_left(done);
        let mut played = 0;
        let mut pairer = Pairer::new(self.schedule, self.lineup.contestants.len(), self.contest());
        while let Some(round) = pairer.next_round()
            && !cancel::is_cancelled()
        {
            let games = round.games(self.schedule);
            if !self.schedule.format.is_fixed() && games.clone().any(|game| done.contains(game)) {
                recall(&mut |record| {
                    if games.contains(&record.game) {
                        pairer.count(record);
                    }
                })?;
            }
            RoundRun::new(self, &round, done).play(&mut |update| {
                if let Update::Done(record) = &update {
                    pairer.count(record);
                    played += 1;
                }
                if played == total || matches!(update, Update::Tick) {
                    (self.on_progress)(played, total);
                }
                consume(update)
            })?;
        }
        Ok(pairer.winners)
    }

    /// How many games `play` would play.
    fn games_left(&self, done: &GameSet) -> u64 {
        if self.schedule.format.is_fixed()
            && let Some(round) = Pairer::new(self.schedule, self.lineup.contestants.len(), self.contest()).next_round()
        {
            return RoundRun::new(self, &round, done).fixtures().count() as u64;
        }
        self.schedule.total_games(self.lineup.contestants.len()).saturating_sub(done.len())
    }

    fn contest(&self) -> Contest {
        self.lineup.config.rules.properties().contest
    }

    /// The run's seed, mixed with the salts of these entrants.
    fn seed_for(&self, entrants: &[usize]) -> u64 {
        let salts = entrants.iter().filter_map(|&entrant| *self.salts.get(entrant)?);
        salts.fold(self.schedule.seed, |seed, salt| seed ^ salt)
    }

    fn play_seated(&self, seed: u64, entrants: &[usize]) -> Result<Vec<Side>> {
        let sides = match (self.played_before)(seed, entrants) {
            Some(sides) => sides,
            None => self.pool.play(self.lineup, &Job(vec![JobGame { seed, entrants: entrants.to_vec() }]))?.remove(0),
        };
        Ok(sides.into_iter().zip(entrants).map(|(side, &entrant)| Side { entrant, ..side }).collect())
    }
}

impl<'a> RoundRun<'a> {
    fn new(run: &'a ScheduleRun<'a>, round: &'a Round, done: &'a GameSet) -> Self {
        let mut first_pairings = HashMap::new();
        for (index, pairing) in round.pairings.iter().enumerate() {
            for &entrant in &pairing.entrants {
                first_pairings.entry(entrant).or_insert(index);
            }
        }
        Self { run, round, done, first_pairings }
    }

    fn play(&self, consume: Consumer<'_>) -> Result<()> {
        if self.run.contest() == Contest::Race { self.play_race(consume) } else { self.play_shared(consume) }
    }

    /// The games of the round that this shard has yet to play.
    fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        (0..self.run.schedule.games).flat_map(|index| self.fixtures_at(index))
    }

    fn fixtures_at(&self, index: u64) -> impl Iterator<Item = Fixture> {
        let is_due = move |fixture: &Fixture| {
            let game = self.round.game(fixture.pairing, index);
            self.run.shard.has(self.run.contest(), game, index) && !self.done.contains(game)
        };
        (0..self.round.pairings.len()).map(move |pairing| Fixture { pairing, index }).filter(is_due)
    }

    /// The game's number within its pairing.
    fn number_of(&self, fixture: Fixture) -> u64 {
        self.round.pairings[fixture.pairing].first_number + fixture.index
    }

    fn record(&self, fixture: Fixture, seed: u64, sides: Vec<Side>) -> Record {
        Record::new(self.round.game(fixture.pairing, fixture.index), self.number_of(fixture), seed, sides)
    }

    /// Plays a round in which the sides of each pairing share one match.
    fn play_shared(&self, consume: Consumer<'_>) -> Result<()> {
        let work = |fixture: Fixture, _: &CancelToken| {
            let pairing = &self.round.pairings[fixture.pairing];
            let seating =
                pairing.seating(self.run.contest(), self.run.seed_for(&pairing.entrants), self.number_of(fixture));
            let sides = self.run.play_seated(seating.seed, &seating.entrants)?;
            Ok(self.record(fixture, seating.seed, sides))
        };
        self.run.pool.run(Order::Given, self.fixtures(), work, |update| consume(update).map(|()| true))
    }

    /// Plays a round of a race. Each entrant plays each seed once, and that solo run is compared with every rival's.
    fn play_race(&self, consume: Consumer<'_>) -> Result<()> {
        let jobs = (0..self.run.schedule.games).flat_map(|index| self.solo_games_at(index));
        // A cancelled run is delivered as `None`, so that the finished runs on the same seed still get recorded.
        let work = |solo: SoloGame, _: &CancelToken| Ok((solo, cancel::unless_cancelled(self.play_solo(solo))?));
        let mut played: HashMap<usize, Side> = HashMap::new();
        self.run.pool.run(Order::Given, jobs, work, |update| {
            let Update::Done((solo, side)) = update else {
                consume(Update::Tick)?;
                return Ok(true);
            };
            played.extend(side.map(|side| (solo.entrant, side)));
            if solo.is_last_on_its_seed {
                for record in self.fixtures_at(solo.index).map_while(|fixture| self.meeting(fixture, &played)) {
                    consume(Update::Done(record))?;
                }
                played.clear();
            }
            Ok(true)
        })
    }

    fn solo_games_at(&self, index: u64) -> Vec<SoloGame> {
        let mut entrants = BTreeSet::new();
        for fixture in self.fixtures_at(index) {
            entrants.extend(&self.round.pairings[fixture.pairing].entrants);
        }
        let solo =
            |&entrant: &usize| SoloGame { entrant, index, is_last_on_its_seed: entrants.last() == Some(&entrant) };
        entrants.iter().map(solo).collect()
    }

    fn race_seed(&self, fixture: Fixture) -> u64 {
        game_seed(self.run.schedule.seed, self.number_of(fixture))
    }

    fn play_solo(&self, solo: SoloGame) -> Result<Side> {
        let fixture = Fixture { pairing: self.first_pairings[&solo.entrant], index: solo.index };
        let seed = game_seed(self.run.seed_for(&[solo.entrant]), self.number_of(fixture));
        let side = self.run.play_seated(seed, &[solo.entrant])?.swap_remove(0);
        Ok(Side { seed: (seed != self.race_seed(fixture)).then_some(seed), ..side })
    }

    /// Combines solo runs into a record, or returns `None` if one was cancelled. Each tape is stored only once.
    fn meeting(&self, fixture: Fixture, played: &HashMap<usize, Side>) -> Option<Record> {
        let mut sides = Vec::new();
        for entrant in &self.round.pairings[fixture.pairing].entrants {
            let side = played.get(entrant)?;
            let first = self.first_pairings[entrant];
            let holder = self.round.game(first, fixture.index);
            sides.push(if first == fixture.pairing { side.clone() } else { side.with_tape_in(holder) });
        }
        Side::rank(&mut sides, Contest::Race);
        Some(self.record(fixture, self.race_seed(fixture), sides))
    }
}
