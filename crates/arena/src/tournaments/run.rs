//! Plays the games of a schedule.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use plotwright_core::{Contest, Result, cancel};

use super::game_set::GameSet;
use super::pairer::Pairer;
use super::schedule::{Round, Schedule, Shard};
use crate::{Lineup, Pool, Record, SeatedGame, Side, Update, game_seed};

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

    /// Plays one game for each label, unless it has been played before. `consume` gets its sides, in order.
    fn play_each<L: Send>(
        &self,
        games: impl Iterator<Item = (L, SeatedGame)> + Send,
        mut consume: impl FnMut(Update<(L, u64, Vec<Side>)>) -> Result<()>,
    ) -> Result<()> {
        let tasks = games.map(|(label, game)| {
            let known = (self.played_before)(game.seed, &game.entrants);
            let to_play = if known.is_some() { Vec::new() } else { vec![game.clone()] };
            ((label, game, known), to_play)
        });
        self.pool.play(self.lineup, tasks, |update| {
            let Update::Done(((label, game, known), mut played)) = update else {
                return consume(Update::Tick).map(|()| true);
            };
            let mut sides = known.or(played.pop()).unwrap_or_default();
            for (side, entrant) in sides.iter_mut().zip(game.entrants) {
                side.entrant = entrant;
            }
            consume(Update::Done((label, game.seed, sides))).map(|()| true)
        })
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
        let game = |fixture: Fixture| {
            let pairing = &self.round.pairings[fixture.pairing];
            self.run.lineup.config.seated(pairing, self.run.seed_for(&pairing.entrants), self.number_of(fixture))
        };
        self.run.play_each(self.fixtures().map(|fixture| (fixture, game(fixture))), |update| match update {
            Update::Done((fixture, seed, sides)) => consume(Update::Done(self.record(fixture, seed, sides))),
            Update::Tick => consume(Update::Tick),
        })
    }

    /// Plays a round of a race. Each entrant plays each seed once, and that solo run is compared with every rival's.
    fn play_race(&self, consume: Consumer<'_>) -> Result<()> {
        let solos = (0..self.run.schedule.games).flat_map(|index| self.solo_games_at(index));
        let game = |solo: SoloGame| {
            let seed = game_seed(self.run.seed_for(&[solo.entrant]), self.number_of(self.first_fixture_of(solo)));
            SeatedGame { seed, entrants: vec![solo.entrant] }
        };
        // The finished runs that are not in a record yet, by their seed's index and then by entrant.
        let mut played: BTreeMap<u64, HashMap<usize, Side>> = BTreeMap::new();
        self.run.play_each(solos.map(|solo| (solo, game(solo))), |update| {
            let Update::Done((solo, seed, mut sides)) = update else { return consume(Update::Tick) };
            let seed = (seed != self.race_seed(self.first_fixture_of(solo))).then_some(seed);
            played.entry(solo.index).or_default().insert(solo.entrant, Side { seed, ..sides.swap_remove(0) });
            if solo.is_last_on_its_seed { self.record_meetings(&mut played, consume) } else { Ok(()) }
        })?;
        // After a cancellation, the runs that did finish are still recorded.
        self.record_meetings(&mut played, consume)
    }

    fn record_meetings(&self, played: &mut BTreeMap<u64, HashMap<usize, Side>>, consume: Consumer<'_>) -> Result<()> {
        for (index, sides) in std::mem::take(played) {
            for record in self.fixtures_at(index).map_while(|fixture| self.meeting(fixture, &sides)) {
                consume(Update::Done(record))?;
            }
        }
        Ok(())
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

    fn first_fixture_of(&self, solo: SoloGame) -> Fixture {
        Fixture { pairing: self.first_pairings[&solo.entrant], index: solo.index }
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
