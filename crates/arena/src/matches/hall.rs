//! The games that one thread has in flight.
//!
//! Games in which every seat follows a `Policy` are played side by side, so that each batch holds the moves of many.
//! Any other game has the thread to itself. No result depends on which games were played together.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use plotwright_core::{Error, Pick, Policy, Result, Turn, cancel};

use super::choosers::{Choosers, Waiting};
use super::runner::MatchRunner;

/// With more games than this, their batch outgrows the processor's first cache.
const MOST_GAMES_IN_FLIGHT: usize = 16;
/// A spell of play lasts this many moves of each game. Between spells, games are started, reported and handed over.
const MOVES_IN_A_SPELL: u64 = 32;
/// A policy that takes longer than this for a move gains nothing from company, which would only delay its results.
const SLOW_MOVE: Duration = Duration::from_micros(50);
const MOST_RESULTS_HELD: usize = 64;

/// A job's game with its notes, or the output of a job that has no game to play.
type Started<O, N> = ControlFlow<O, (MatchRunner, N)>;

/// How to start each game of a run, and what to make of it.
pub trait Games: Sync {
    type Job;
    /// What is kept beside a game while it is played.
    type Notes: Send;
    type Output: Send;

    fn start(&self, job: Self::Job) -> Result<Started<Self::Output, Self::Notes>>;

    /// Called every few moves, with the number of decisions since the last call.
    fn note_progress(&self, _runner: &mut MatchRunner, _notes: &mut Self::Notes, _decisions: u64) -> Result<()> {
        Ok(())
    }

    /// Called when a game is over, or as it stands if the run is cancelled.
    fn end(&self, runner: MatchRunner, notes: Self::Notes) -> Result<Self::Output>;
}

pub struct Hall<'a, G: Games> {
    games: &'a G,
    in_flight: Vec<InFlight<G::Notes>>,
    /// How many games may be in flight. It grows for as long as their moves prove quick.
    room: usize,
    choosers: Choosers,
    /// The results that have not been taken yet, each with its job's number.
    pub results: Vec<(u64, Result<G::Output>)>,
}

pub struct InFlight<N> {
    number: u64,
    runner: MatchRunner,
    notes: N,
    has_policies: bool,
    /// The seat whose policy must move. It is `None` if the game has ended or failed, or is played alone.
    waits_for: Option<usize>,
    /// The decisions since progress was last noted.
    decisions: u64,
    failure: Option<Error>,
}

impl<'a, G: Games> Hall<'a, G> {
    pub fn new(games: &'a G) -> Self {
        Self { games, in_flight: Vec::new(), room: 1, choosers: Choosers::default(), results: Vec::new() }
    }

    /// Plays every job on this thread, and returns their outputs in order.
    pub fn play_all(mut self, jobs: impl Iterator<Item = G::Job>) -> Result<Vec<G::Output>> {
        let mut jobs = (0..).zip(jobs).peekable();
        let mut results = Vec::new();
        while jobs.peek().is_some() || !self.is_empty() {
            self.fill(|| jobs.next());
            self.play_spell();
            for (number, result) in self.results.drain(..) {
                results.push((number, result?));
            }
        }
        results.sort_by_key(|&(number, _)| number);
        Ok(results.into_iter().map(|(_, output)| output).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Starts as many jobs as there is room for. After a game that must be played alone, there is room for none.
    pub fn fill(&mut self, mut next_job: impl FnMut() -> Option<(u64, G::Job)>) {
        while self.in_flight.len() < self.room
            && self.in_flight.last().is_none_or(|game| game.has_policies)
            && self.results.len() < MOST_RESULTS_HELD
            && let Some((number, job)) = next_job()
        {
            match self.games.start(job) {
                Ok(ControlFlow::Continue((runner, notes))) => self.admit(number, runner, notes),
                Ok(ControlFlow::Break(output)) => self.results.push((number, Ok(output))),
                Err(error) => self.results.push((number, Err(error))),
            }
        }
    }

    fn admit(&mut self, number: u64, runner: MatchRunner, notes: G::Notes) {
        let has_policies = runner.has_only_policies();
        let mut game = InFlight { number, runner, notes, has_policies, waits_for: None, decisions: 0, failure: None };
        if has_policies {
            let outcome = game.runner.play_to_decision();
            game.note(outcome);
        }
        self.in_flight.push(game);
        self.choosers.retain(|policy| self.in_flight.iter().any(|game| game.runner.has_policy(policy)));
    }

    /// Gives up the later half of the games, for a thread that has none.
    pub fn split_off(&mut self) -> Vec<InFlight<G::Notes>> {
        self.in_flight.split_off(self.in_flight.len().div_ceil(2))
    }

    /// Takes over what `split_off` gave. This hall must be empty.
    pub fn adopt(&mut self, games: Vec<InFlight<G::Notes>>) {
        self.in_flight = games;
    }

    /// Plays a few moves of each game, and adds those that end to `results`.
    pub fn play_spell(&mut self) {
        match &mut self.in_flight[..] {
            [game] if !game.has_policies => game.play_alone(),
            _ => self.play_together(),
        }
        let is_cancelled = cancel::is_cancelled();
        for game in &mut self.in_flight {
            let decisions = std::mem::take(&mut game.decisions);
            let noted = self.games.note_progress(&mut game.runner, &mut game.notes, decisions);
            game.failure = game.failure.take().or(noted.err());
        }
        let has_ended = |game: &mut InFlight<_>| {
            is_cancelled || game.failure.is_some() || (game.waits_for.is_none() && game.runner.is_over())
        };
        for InFlight { number, mut runner, notes, failure, .. } in self.in_flight.extract_if(.., has_ended) {
            let outcome = failure.map_or_else(|| if runner.is_over() { runner.conclude() } else { Ok(()) }, Err);
            let result = cancel::unless_cancelled(outcome).and_then(|_| self.games.end(runner, notes));
            self.results.push((number, result));
        }
    }

    fn play_together(&mut self) {
        let token = cancel::current();
        let (mut all_moves, mut all_time) = (0, Duration::ZERO);
        for _ in 0..MOVES_IN_A_SPELL {
            let (moves, time) = self.choosers.move_all(&mut self.in_flight);
            all_moves += moves;
            all_time += time;
            if moves == 0 || token.is_cancelled() {
                break;
            }
        }
        let is_slow = all_time > SLOW_MOVE * all_moves;
        self.room = if is_slow { self.room.div_ceil(2) } else { MOST_GAMES_IN_FLIGHT.min(2 * self.room) };
    }
}

impl<N> InFlight<N> {
    fn play_alone(&mut self) {
        let token = cancel::current();
        let outcome = self.runner.finish(|decisions| {
            self.decisions += decisions;
            self.decisions < 2 * MOVES_IN_A_SPELL && !token.is_cancelled()
        });
        self.failure = outcome.err();
    }

    #[inline]
    fn note(&mut self, outcome: Result<Option<usize>>) {
        match outcome {
            Ok(seat) => self.waits_for = seat,
            Err(error) => (self.waits_for, self.failure) = (None, Some(error)),
        }
    }
}

impl<N> Waiting for InFlight<N> {
    #[inline]
    fn policy(&self) -> Option<&Arc<dyn Policy>> {
        self.runner.seats()[self.waits_for?].policy.as_ref()
    }

    #[inline]
    fn turn(&self) -> Turn<'_> {
        self.runner.pending_turn(self.waits_for.unwrap_or_default())
    }

    #[inline]
    fn resume(&mut self, pick: Option<Pick>, time: Duration) {
        let outcome = self.runner.resume(self.waits_for.unwrap_or_default(), pick, time);
        self.decisions += 1;
        self.note(outcome);
    }
}
