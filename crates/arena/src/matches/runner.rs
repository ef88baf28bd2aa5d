//! One game between any number of sides, played a step at a time or straight through.
//!
//! Its seats are numbered as `Seating` orders them, so that side N has seat N, whatever the game calls that seat.

use std::sync::Arc;
use std::time::Instant;

use plotwright_core::cancel::CancelToken;
use plotwright_core::text::counted;
use plotwright_core::{
    Blow, Contest, End, Error, Key, Match, Move, Outcome, Panel, Player, Position, Result, Rules, SeatControl, Setup,
    Teams, Turn, cancel,
};

use super::bookmark::{Bookmark, SeatMark};
use super::record::{Record, Side};
use super::seat::{Seat, play_step};
use super::seating::{Chair, Seating};
use crate::Contestant;

/// Parts a side's own tape from those of its stand-ins. No tape holds it.
const TAPE_SEPARATOR: char = '.';

/// What every game of a run has in common.
#[derive(Clone)]
pub struct MatchConfig {
    pub rules: Rules,
    pub max_moves: Option<u64>,
    /// Whether to keep the moves, for replay.
    pub record: bool,
    /// Where every game begins, if not at the usual start. Results folders do not store it.
    pub start: Option<Arc<dyn Position>>,
    /// How many moves at the start of each game are made at random, by its seed.
    pub opening: u32,
    /// The game's, unless these are results from before it had any.
    pub teams: Teams,
}

pub struct MatchRunner {
    /// A race is one match a side, all on the same seed. Any other contest is one match.
    matches: Vec<Box<dyn Match>>,
    /// One for each of the seating's chairs.
    seats: Vec<Seat>,
    seating: Seating,
    teams: Teams,
    contest: Contest,
    is_concluded: bool,
}

/// A seat, and what will drive it.
struct SeatPlan {
    seat: Seat,
    control: SeatControl,
}

impl MatchConfig {
    pub fn new(rules: Rules, max_moves: Option<u64>) -> Self {
        let teams = rules.properties().objective.teams.clone();
        Self { rules, max_moves, record: false, start: None, opening: 0, teams }
    }

    /// Refuses an opening that the game cannot have.
    pub fn with_opening(self, opening: u32) -> Result<Self> {
        let config = Self { opening, ..self };
        let rules = &config.rules;
        if opening == 0 {
            return Ok(config);
        }
        if rules.properties().ends_in_loss {
            return Err(Error::input(format!(
                "`{rules}` has no place for an opening, since its games differ by their luck"
            )));
        }
        let seats = vec![SeatControl::Agent; *rules.properties().seats.start()];
        let setup = Setup { seed: 0, seats, max_moves: None, record: false, start: config.start.clone(), opening };
        if rules.set.start(&setup)?.is_over() {
            let moves = counted(opening.into(), "random move");
            return Err(Error::input(format!("a game of {rules} is over after {moves}")).help("give a shorter opening"));
        }
        Ok(config)
    }

    /// Whether the seed makes any difference to what the game deals.
    pub fn has_luck(&self) -> bool {
        self.rules.properties().has_luck || self.opening > 0
    }

    pub fn recorded(self) -> Self {
        Self { record: true, ..self }
    }

    fn is_race(&self) -> bool {
        self.rules.properties().contest == Contest::Race
    }

    /// The number that a seat of a game between so many sides has in its own match.
    pub fn seat_in_match(&self, sides: usize, seat: usize) -> usize {
        self.seating(sides).chairs[seat].seat
    }

    /// The side that plays a seat of such a game.
    pub fn side_at(&self, sides: usize, seat: usize) -> usize {
        self.seating(sides).chairs[seat].side
    }

    /// The most sides that can share a game; `None` in a race, where each has a match of its own.
    pub fn most_sides(&self) -> Option<usize> {
        if self.is_race() { None } else { Some(*self.rules.properties().seats.end()) }
    }

    fn seating(&self, sides: usize) -> Seating {
        Seating::new(&self.rules, &self.teams, sides)
    }
}

/// Plays one game to its end, unless `cancel` stops it.
pub fn play_game(
    config: &MatchConfig,
    seed: u64,
    contestants: &[&dyn Contestant],
    cancel: &CancelToken,
) -> Result<Vec<Side>> {
    let mut runner = MatchRunner::new(config, seed, contestants)?;
    if runner.finish(|_| !cancel.is_cancelled())? { Ok(runner.sides()) } else { Err(cancel::error()) }
}

impl MatchRunner {
    /// The caller has checked that the game has room for this many sides.
    pub fn new(config: &MatchConfig, seed: u64, contestants: &[&dyn Contestant]) -> Result<Self> {
        let seating = config.seating(contestants.len());
        let mut plans = Vec::new();
        for chair in &seating.chairs {
            let contestant = contestants[chair.side];
            let player = contestant.player(seed, chair.seat);
            let control = if player.is_some() { SeatControl::of_agent(player.as_deref()) } else { SeatControl::Keys };
            let plot_changes = config.record.then(Vec::new);
            let seat = Seat { name: contestant.name().to_owned(), player, plot_changes, ..Seat::default() };
            plans.push(SeatPlan { seat, control });
        }
        Self::start(config, |_| seed, plans, seating)
    }

    /// Plays a stored game again, without running a script.
    pub fn replay(config: &MatchConfig, seed: u64, sides: &[Side]) -> Result<Self> {
        let config = MatchConfig { record: false, ..config.clone() };
        let seating = config.seating(sides.len());
        Self::start(&config, |side| sides[side].seed.unwrap_or(seed), from_tapes(&seating, sides), seating)
    }

    /// The same, with a player in one seat: it watches that seat's tape, or, if `takes_over`, plays in its place.
    pub fn replay_with(
        config: &MatchConfig,
        record: &Record,
        seat: usize,
        player: Box<dyn Player>,
        takes_over: bool,
    ) -> Result<Self> {
        let config = MatchConfig { record: false, ..config.clone() };
        let seating = config.seating(record.sides.len());
        let mut plans = from_tapes(&seating, &record.sides);
        plans[seat].seat.player = Some(player);
        if takes_over {
            plans[seat].control = SeatControl::Agent;
        }
        Self::start(&config, |side| record.seed_of(side), plans, seating)
    }

    pub fn bookmark(&self) -> Bookmark {
        let mark = |seat: &Seat| SeatMark {
            memory: seat.player.as_ref().and_then(|player| player.memory()),
            fault: seat.fault.clone(),
        };
        let matches = self.matches.iter().map(|game| game.fork()).collect();
        Bookmark { matches, seats: self.seats.iter().map(mark).collect() }
    }

    /// For a runner that has yet to start the same game. What the seats spent before the bookmark is not counted.
    pub fn go_on_from(&mut self, bookmark: &Bookmark) {
        self.matches = bookmark.matches.iter().map(|game| game.fork()).collect();
        for (seat, mark) in self.seats.iter_mut().zip(&bookmark.seats) {
            seat.fault.clone_from(&mark.fault);
            if let (Some(player), Some(memory)) = (&mut seat.player, &mark.memory) {
                player.recall(memory);
            }
        }
    }

    /// `seed_of` gives the seed of each match.
    fn start(
        config: &MatchConfig,
        seed_of: impl Fn(usize) -> u64,
        plans: Vec<SeatPlan>,
        seating: Seating,
    ) -> Result<Self> {
        let mut matches = Vec::new();
        for (index, places) in seating.by_match.iter().enumerate() {
            let seats = places.iter().map(|&place| plans[place].control.clone()).collect();
            let MatchConfig { max_moves, record, opening, .. } = *config;
            let setup = Setup { seed: seed_of(index), seats, max_moves, record, start: config.start.clone(), opening };
            matches.push(config.rules.set.start(&setup)?);
        }
        let seats = plans.into_iter().map(|plan| plan.seat).collect();
        let teams = config.teams.clone();
        Ok(Self { matches, seats, seating, teams, contest: config.rules.properties().contest, is_concluded: false })
    }

    /// Plays one tick or turn of every match.
    pub fn advance(&mut self) -> Result<()> {
        for (game, places) in self.matches.iter_mut().zip(&self.seating.by_match) {
            if !game.is_over() {
                play_step(&mut **game, &mut self.seats, places, true)?;
            }
        }
        if self.is_over() {
            self.conclude()?;
        }
        Ok(())
    }

    /// Plays to the end, unless `go_on`, which is told of the decisions made since it was last
    /// asked, says to stop. Returns whether the end was reached.
    pub fn finish(&mut self, mut go_on: impl FnMut(u64) -> bool) -> Result<bool> {
        for (game, places) in self.matches.iter_mut().zip(&self.seating.by_match) {
            // A fast strategy decides in little more time than it takes to read the clock twice.
            let is_timed = places.len() > 1;
            let started = Instant::now();
            let mut decisions = 0;
            while !game.is_over() && go_on(decisions) {
                decisions = play_step(&mut **game, &mut self.seats, places, is_timed)?;
            }
            if let &[alone] = &places[..] {
                self.seats[alone].thinking += started.elapsed();
            }
        }
        if self.is_over() {
            self.conclude()?;
        }
        Ok(self.is_over())
    }

    /// Asks each side that has not failed for its stats, once.
    pub fn conclude(&mut self) -> Result<()> {
        if self.is_concluded {
            return Ok(());
        }
        self.is_concluded = true;
        for side in 0..self.seating.sides {
            if self.seats[side].player.is_some() && self.seats[side].fault.is_none() {
                let position = self.view(side)?;
                let seat = self.seat_in_match(side);
                self.seats[side].ask_for_stats(Turn { position: &*position, seat })?;
            }
        }
        Ok(())
    }

    /// Plays to the end, and says how many ticks or turns that took.
    pub fn count_steps(mut self) -> Result<u64> {
        let mut steps = 0;
        while !self.is_over() {
            self.advance()?;
            steps += 1;
        }
        Ok(steps)
    }

    /// Hands a key to every seat that a person plays. True if a move now waits for `advance`.
    pub fn press(&mut self, key: Key) -> Result<bool> {
        let mut has_move = false;
        for chair in &self.seating.chairs {
            has_move |= self.matches[chair.match_index].press(chair.seat, key)?;
        }
        Ok(has_move)
    }

    /// The moves that the person at this seat may make now.
    pub fn choices(&self, seat: usize) -> Vec<Move> {
        let Chair { match_index, seat, .. } = self.seating.chairs[seat];
        self.matches[match_index].choices(seat)
    }

    /// One of `choices`. True if it now waits for `advance`.
    pub fn pick(&mut self, seat: usize, mv: Move) -> bool {
        let Chair { match_index, seat, .. } = self.seating.chairs[seat];
        self.matches[match_index].pick(seat, mv)
    }

    pub fn is_over(&self) -> bool {
        self.matches.iter().all(|game| game.is_over())
    }

    /// The error is the reason for the first seat's forfeit.
    pub fn check_no_fault(&self) -> Result<()> {
        self.seats.iter().find_map(|seat| seat.fault.clone()).map_or(Ok(()), Err)
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn seats_mut(&mut self) -> &mut [Seat] {
        &mut self.seats
    }

    /// Whether it is a further seat of one of the sides, as a partner or a stand-in.
    pub fn is_stand_in(&self, seat: usize) -> bool {
        seat >= self.seating.sides
    }

    pub fn seat_in_match(&self, seat: usize) -> usize {
        self.seating.chairs[seat].seat
    }

    /// One for each seat.
    pub fn panels(&self) -> Result<Vec<Panel>> {
        let panels: Vec<Vec<Panel>> = self.matches.iter().map(|game| game.panels()).collect::<Result<_>>()?;
        Ok(self.seating.in_order(panels.into_iter()))
    }

    /// One for each seat.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.seating.in_order(self.matches.iter().map(|game| game.outcomes()))
    }

    /// Those of the last tick or turn.
    pub fn blows(&self) -> &[Blow] {
        self.matches.first().map_or(&[], |game| game.blows())
    }

    pub fn moves_made(&self, seat: usize) -> u64 {
        self.outcomes()[seat].moves
    }

    /// What a seat knows of its match now. There it has the number that `seat_in_match` gives.
    pub fn view(&self, seat: usize) -> Result<Box<dyn Position>> {
        let Chair { match_index, seat, .. } = self.seating.chairs[seat];
        self.matches[match_index].view(seat)
    }

    /// Each side's result so far, with its place. `entrant` is the seat's number.
    pub fn sides(&self) -> Vec<Side> {
        let mut sides: Vec<Side> = Vec::new();
        let outcomes = self.outcomes();
        let scores: Vec<i64> = outcomes.iter().map(|outcome| outcome.score).collect();
        let has_partners_as_sides =
            self.contest != Contest::Race && self.seating.sides > self.teams.count(scores.len());
        for (index, (seat, outcome)) in self.seats.iter().zip(outcomes).enumerate() {
            let chair = self.seating.chairs[index];
            if self.is_stand_in(index) {
                add_stand_in(&mut sides[chair.side], seat, &outcome);
                continue;
            }
            let team = self.teams.team_of(chair.seat);
            let payoffs: Vec<i64> =
                self.seating.by_match[chair.match_index].iter().map(|&place| scores[place]).collect();
            sides.push(Side {
                score: self.teams.payoff(team, &payoffs),
                team: has_partners_as_sides.then_some(team),
                entrant: index,
                name: seat.name.clone(),
                microseconds: seat.thinking.as_micros() as u64,
                nodes: seat.nodes,
                decisions: (seat.decisions > outcome.moves).then_some(seat.decisions),
                overruns: (seat.overruns > 0).then_some(seat.overruns),
                plots: seat.plots.iter().map(|count| (count.plot.clone(), count.decisions)).collect(),
                plot_changes: seat.stored_plot_changes(),
                fault: seat.fault.as_ref().map(Error::brief),
                stats: seat.stats.clone(),
                stats_fault: seat.stats_fault.as_ref().map(Error::brief),
                ..Side::from(outcome)
            });
        }
        for side in &mut sides {
            side.tape.truncate(side.tape.trim_end_matches(TAPE_SEPARATOR).len());
        }
        Side::rank(&mut sides, self.contest);
        sides
    }
}

/// A side keeps the tape of each further seat that it plays, and answers for its forfeit.
fn add_stand_in(side: &mut Side, seat: &Seat, outcome: &Outcome) {
    side.tape.push(TAPE_SEPARATOR);
    side.tape += &outcome.tape;
    if outcome.end == End::Forfeit {
        side.end = End::Forfeit;
        side.fault = side.fault.take().or(seat.fault.as_ref().map(Error::brief));
    }
}

fn from_tapes(seating: &Seating, sides: &[Side]) -> Vec<SeatPlan> {
    let mut tapes: Vec<_> = sides.iter().map(|side| side.tape.split(TAPE_SEPARATOR)).collect();
    let mut plans = Vec::new();
    for chair in &seating.chairs {
        let tape = tapes[chair.side].next().unwrap_or_default();
        let seat = Seat { name: sides[chair.side].name.clone(), ..Seat::default() };
        plans.push(SeatPlan { seat, control: SeatControl::Tape(tape.to_owned()) });
    }
    plans
}
