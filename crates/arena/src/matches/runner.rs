//! One game between any number of sides, played a step at a time or straight through.
//!
//! A *side* is one contestant, which may control several seats. Seats are numbered in `Seating` order, so that side N's
//! first seat is seat N, whatever number the game itself gives it.

use std::sync::Arc;
use std::time::Instant;

use plotwright_core::text::counted;
use plotwright_core::{
    AttackEvent, Contest, End, Error, Key, ListedMove, Match, Move, Outcome, Panel, Position, Result, Rules,
    SeatControl, Setup, Teams, WrittenPosition, cancel,
};

use super::openings::Openings;
use super::record::Side;
use super::saved_game::{SavedGame, SavedSeat, SeatView};
use super::seat::{Seat, play_step};
use super::seating::{SeatAssignment, Seating};
use crate::Contestant;
use crate::tournaments::schedule::block_of;
use crate::{Pairing, SeatedGame};

/// Separates the tapes (recorded moves) of the seats that one side plays. It never occurs within a tape.
const TAPE_SEPARATOR: char = '.';

/// The settings that all games of a run share.
#[derive(Clone)]
pub struct MatchConfig {
    pub rules: Rules,
    pub max_moves: Option<u64>,
    /// Whether to keep the moves, for replay.
    pub record: bool,
    /// Whether to keep a readable list of the moves, those of chance included.
    pub lists_moves: bool,
    /// A custom starting position for every game. Results folders do not store it.
    pub start: Option<Arc<dyn Position>>,
    /// How the user described `start`, so that another process can set it up too.
    pub written_start: Option<WrittenPosition>,
    /// The positions to start from in place of `start`. A game's seed picks one.
    pub openings: Openings,
    /// How many moves at the start of each game are chosen at random from the game's seed.
    pub opening: u32,
    /// The game's teams. For stored results, these are the teams that the games were played with.
    pub teams: Teams,
}

pub struct MatchRunner {
    /// A race has one match for each side, normally all on the same seed. Any other contest has a single match.
    pub(super) matches: Vec<Box<dyn Match>>,
    /// The state of each seat, in the order of `seating.assignments`.
    pub(super) seats: Vec<Seat>,
    pub(super) seating: Seating,
    teams: Teams,
    contest: Contest,
    is_concluded: bool,
}

/// A seat, and where its moves come from: a player, the keyboard or a tape.
struct SeatPlan {
    seat: Seat,
    control: SeatControl,
}

impl MatchConfig {
    pub fn new(rules: Rules, max_moves: Option<u64>) -> Self {
        let teams = rules.properties().objective.teams.clone();
        Self {
            rules,
            max_moves,
            record: false,
            lists_moves: false,
            start: None,
            written_start: None,
            openings: Openings::default(),
            opening: 0,
            teams,
        }
    }

    /// Sets the number of random opening moves. Fails if the game allows no opening, or is over by the end of it.
    pub fn with_opening(self, opening: u32) -> Result<Self> {
        let config = Self { opening, ..self };
        let rules = &config.rules;
        if opening == 0 {
            return Ok(config);
        }
        if rules.properties().ends_in_loss {
            let message = format!("`{rules}` has no place for an opening, since its games differ by their luck");
            return Err(Error::input(message));
        }
        let seats = vec![SeatControl::Agent; *rules.properties().seats.start()];
        let setup = Setup { seats, start: config.start.clone(), opening, ..Setup::default() };
        if rules.set.start(&setup)?.is_over() {
            let moves = counted(opening.into(), "random move");
            return Err(Error::input(format!("a game of {rules} is over after {moves}")).help("give a shorter opening"));
        }
        Ok(config)
    }

    /// Whether the seed affects the game, through chance events or an opening.
    pub fn has_luck(&self) -> bool {
        self.rules.properties().has_luck || self.opening > 0 || self.openings.len() > 1
    }

    /// Whether a tape holds key presses, from which the decisions cannot be told exactly.
    pub fn tapes_keys(&self) -> bool {
        self.rules.properties().clock.is_some_and(|clock| clock.tapes_keys)
    }

    /// The seed and the seat order of a pairing's `number`th game.
    pub fn seated(&self, pairing: &Pairing, run_seed: u64, number: u64) -> SeatedGame {
        let contest = self.rules.properties().contest;
        let game = pairing.seating(contest, run_seed, number);
        SeatedGame { seed: self.openings.seed_for(game.seed, block_of(contest, game.entrants.len(), number)), ..game }
    }

    pub fn recorded(self) -> Self {
        Self { record: true, ..self }
    }

    /// Who plays `seat`, and in which match, in a game between `sides` sides.
    pub fn assignment(&self, sides: usize, seat: usize) -> SeatAssignment {
        self.seating(sides).assignments[seat]
    }

    /// The most sides that can share a game; `None` in a race, where each has a match of its own.
    pub fn most_sides(&self) -> Option<usize> {
        let properties = self.rules.properties();
        (properties.contest != Contest::Race).then(|| *properties.seats.end())
    }

    pub(crate) fn seating(&self, sides: usize) -> Seating {
        Seating::new(&self.rules, &self.teams, sides)
    }
}

/// Plays one game to its end, unless this thread's work is cancelled.
pub fn play_game(config: &MatchConfig, seed: u64, contestants: &[&dyn Contestant]) -> Result<Vec<Side>> {
    let token = cancel::current();
    let mut runner = MatchRunner::new(config, seed, contestants)?;
    runner.finish(|_| !token.is_cancelled())?;
    runner.final_sides(contestants)
}

impl MatchRunner {
    /// Each side's result, once the contestants have been told of their forfeits. Fails if the game was cut short.
    pub(super) fn final_sides(&self, contestants: &[&dyn Contestant]) -> Result<Vec<Side>> {
        if !self.is_over() {
            return Err(cancel::error());
        }
        // A cancellation may have interrupted a `finish` hook, whose statistics would then be missing.
        cancel::check()?;
        for (seat, assigned) in self.seats.iter().zip(&self.seating.assignments) {
            seat.fault.iter().for_each(|fault| contestants[assigned.side].note_forfeit(fault));
        }
        Ok(self.sides())
    }

    /// The caller has checked that the game has room for this many sides.
    pub fn new(config: &MatchConfig, seed: u64, contestants: &[&dyn Contestant]) -> Result<Self> {
        let seating = config.seating(contestants.len());
        let mut plans = Vec::new();
        for assigned in &seating.assignments {
            let contestant = contestants[assigned.side];
            let player = contestant.player(seed, assigned.seat);
            let control = if player.is_some() { SeatControl::of_agent(player.as_deref()) } else { SeatControl::Keys };
            let seat = Seat { plot_changes: config.record.then(Vec::new), ..Seat::new(contestant.name(), player) };
            plans.push(SeatPlan { seat, control });
        }
        Self::start(config, |_| seed, plans, seating)
    }

    /// Plays a stored game again, without running a script.
    pub fn replay(config: &MatchConfig, seed: u64, sides: &[Side]) -> Result<Self> {
        Self::replay_except(config, seed, sides, &[])
    }

    /// Like `replay`, but the `live_seats` ignore their tapes, and record new ones. The caller must make their moves.
    pub(super) fn replay_except(config: &MatchConfig, seed: u64, sides: &[Side], live_seats: &[usize]) -> Result<Self> {
        let config = MatchConfig { record: !live_seats.is_empty(), ..config.clone() };
        let seating = config.seating(sides.len());
        let mut tapes: Vec<_> = sides.iter().map(|side| side.tape.split(TAPE_SEPARATOR)).collect();
        let mut plans = Vec::new();
        for (index, assigned) in seating.assignments.iter().enumerate() {
            let tape = tapes[assigned.side].next().unwrap_or_default().to_owned();
            let seat = Seat { name: sides[assigned.side].name.clone(), ..Seat::default() };
            let control = if live_seats.contains(&index) { SeatControl::Agent } else { SeatControl::Tape(tape) };
            plans.push(SeatPlan { seat, control });
        }
        Self::start(&config, |side| sides[side].seed.unwrap_or(seed), plans, seating)
    }

    pub fn save(&self) -> SavedGame {
        let saved_seat = |seat: &Seat| SavedSeat {
            memory: seat.player.as_ref().and_then(|player| player.memory()),
            plot: seat.player.as_ref().map_or("", |player| player.plot()).to_owned(),
            fault: seat.fault.clone(),
        };
        let fork =
            || (self.matches.iter().map(|game| game.fork()).collect(), self.seats.iter().map(saved_seat).collect());
        let ((matches, seats), bytes) = plotwright_language::with_allocated_bytes(fork);
        SavedGame { seating: self.seating.clone(), matches, seats, bytes }
    }

    /// Restores a saved game into a new runner for the same game. The seats' time and node counts are not restored.
    pub fn restore(&mut self, saved: &SavedGame) {
        self.matches = saved.matches.iter().map(|game| game.fork()).collect();
        for (seat, saved_seat) in self.seats.iter_mut().zip(&saved.seats) {
            seat.fault.clone_from(&saved_seat.fault);
            if let (Some(player), Some(memory)) = (&mut seat.player, &saved_seat.memory) {
                player.recall(memory);
            }
        }
    }

    /// Starts the matches. `seed_of` maps the index of a match to its seed.
    fn start(
        config: &MatchConfig,
        seed_of: impl Fn(usize) -> u64,
        plans: Vec<SeatPlan>,
        seating: Seating,
    ) -> Result<Self> {
        let mut matches = Vec::new();
        for (index, places) in seating.by_match.iter().enumerate() {
            let seats = places.iter().map(|&place| plans[place].control.clone()).collect();
            let MatchConfig { max_moves, record, lists_moves, opening, .. } = *config;
            let start = config.openings.start(seed_of(index), &config.rules)?.or_else(|| config.start.clone());
            let setup = Setup { seed: seed_of(index), seats, max_moves, record, lists_moves, start, opening };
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

    /// Plays until the game ends or `should_continue` returns false, and returns whether it ended. Before each step,
    /// `should_continue` is passed the number of decisions made in the previous one.
    pub fn finish(&mut self, mut should_continue: impl FnMut(u64) -> bool) -> Result<bool> {
        for (game, places) in self.matches.iter_mut().zip(&self.seating.by_match) {
            // A solo match is timed as a whole, since timing each decision would slow a fast strategy noticeably.
            let is_timed = places.len() > 1;
            let started = Instant::now();
            let mut decisions = 0;
            while !game.is_over() && should_continue(decisions) {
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

    /// Tells each player that has not forfeited that the game is over, and calls each side's `finish` hook. Later calls
    /// do nothing.
    pub fn conclude(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.is_concluded, true) {
            return Ok(());
        }
        for seat in 0..self.seats.len() {
            if self.seats[seat].player.is_none() || self.seats[seat].fault.is_some() {
                continue;
            }
            let view = self.view(seat)?;
            self.seats[seat].player.iter_mut().for_each(|player| player.note_end(view.turn()));
            if !self.is_stand_in(seat) {
                self.seats[seat].ask_for_stats(view.turn())?;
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

    /// Passes a key press to every human seat. Returns true if it completed a move, which `advance` will play.
    pub fn press(&mut self, key: Key) -> Result<bool> {
        let mut has_move = false;
        for assigned in &self.seating.assignments {
            has_move |= self.matches[assigned.match_index].press(assigned.seat, key)?;
        }
        Ok(has_move)
    }

    /// The moves that the person at this seat may make now.
    pub fn choices(&self, seat: usize) -> Vec<Move> {
        let SeatAssignment { match_index, seat, .. } = self.seating.assignments[seat];
        self.matches[match_index].choices(seat)
    }

    /// Submits one of `choices` for a human seat. Returns true if a move is now ready for `advance` to play.
    pub fn pick(&mut self, seat: usize, mv: Move) -> bool {
        let SeatAssignment { match_index, seat, .. } = self.seating.assignments[seat];
        self.matches[match_index].pick(seat, mv)
    }

    pub fn is_over(&self) -> bool {
        self.matches.iter().all(|game| game.is_over())
    }

    /// Fails with the error of the first seat that has forfeited, if any has.
    pub fn check_no_fault(&self) -> Result<()> {
        self.seats.iter().find_map(|seat| seat.fault.clone()).map_or(Ok(()), Err)
    }

    #[inline]
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn seats_mut(&mut self) -> &mut [Seat] {
        &mut self.seats
    }

    /// Whether this is an extra seat of some side, played as a teammate or to fill the table.
    pub fn is_stand_in(&self, seat: usize) -> bool {
        seat >= self.seating.sides
    }

    /// The display panel of each seat.
    pub fn panels(&self) -> Result<Vec<Panel>> {
        self.seating.panels(&self.matches)
    }

    /// The outcome so far of each seat.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.seating.in_order(self.matches.iter().map(|game| game.outcomes()))
    }

    /// The attacks made in the last tick or turn.
    pub fn blows(&self) -> &[AttackEvent] {
        self.matches.first().map_or(&[], |game| game.blows())
    }

    /// The moves listed so far: one list for each side in a race, and otherwise a single list.
    pub(super) fn listed_moves(&self) -> impl Iterator<Item = &[ListedMove]> {
        self.matches.iter().map(|game| game.listed_moves())
    }

    pub fn moves_made(&self, seat: usize) -> u64 {
        self.outcomes()[seat].moves
    }

    /// The position as a seat sees it.
    pub fn view(&self, seat: usize) -> Result<SeatView> {
        let SeatAssignment { match_index, seat, .. } = self.seating.assignments[seat];
        Ok(SeatView { position: self.matches[match_index].view(seat)?, seat })
    }

    /// Each side's result so far, ranked. `Side::entrant` is set to the side's seat number.
    pub fn sides(&self) -> Vec<Side> {
        let mut sides: Vec<Side> = Vec::new();
        let outcomes = self.outcomes();
        let scores: Vec<i64> = outcomes.iter().map(|outcome| outcome.score).collect();
        let has_partners_as_sides =
            self.contest != Contest::Race && self.seating.sides > self.teams.count(scores.len());
        for (index, (seat, outcome)) in self.seats.iter().zip(outcomes).enumerate() {
            let assigned = self.seating.assignments[index];
            if self.is_stand_in(index) {
                add_stand_in(&mut sides[assigned.side], seat, &outcome);
                continue;
            }
            let team = self.teams.team_of(assigned.seat);
            let payoffs: Vec<i64> =
                self.seating.by_match[assigned.match_index].iter().map(|&place| scores[place]).collect();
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

/// Merges an extra seat into its side's result: its tape is appended, and its forfeit is the side's forfeit.
fn add_stand_in(side: &mut Side, seat: &Seat, outcome: &Outcome) {
    side.tape.push(TAPE_SEPARATOR);
    side.tape += &outcome.tape;
    let [moves, nodes] = side.stand_ins.unwrap_or_default();
    side.stand_ins = Some([moves + outcome.moves, nodes + seat.nodes]);
    if outcome.end == End::Forfeit {
        side.end = End::Forfeit;
        side.fault = side.fault.take().or(seat.fault.as_ref().map(Error::brief));
    }
}
