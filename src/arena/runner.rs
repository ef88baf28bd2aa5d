//! One game between any number of sides, played a step at a time or straight through.

use std::time::{Duration, Instant};

use super::{Contestant, Player, Record, Side};
use crate::game::{Agents, Attack, Contest, Control, Decision, End, Key, Match, Move, Outcome, Panel, Setup, Turn};
use crate::{Error, Result, Rules, interrupt};

/// What every game of a run has in common.
#[derive(Clone)]
pub struct MatchConfig {
    pub rules: Rules,
    pub max_moves: Option<u64>,
    /// Whether to keep the moves, for replay.
    pub record: bool,
}

pub struct MatchRunner {
    /// A fight is one match. A race is one match a side, all on the same seed.
    matches: Vec<Box<dyn Match>>,
    seats: Vec<Seat>,
    contest: Contest,
}

/// One side of a bout.
#[derive(Default)]
pub struct Seat {
    pub name: String,
    /// `None` for a person or a tape.
    pub player: Option<Box<dyn Player>>,
    /// Why the side forfeited.
    pub fault: Option<Error>,
    thinking: Duration,
    /// Decisions made in each plot.
    plots: Vec<(String, u64)>,
    /// Its decision was interrupted, which the game took for a forfeit.
    was_cut_short: bool,
}

impl MatchRunner {
    /// The caller has checked that a fight has room for this many sides.
    pub fn new(config: &MatchConfig, seed: u64, contestants: &[&dyn Contestant]) -> Self {
        let is_race = config.rules.set.contest() == Contest::Race;
        let side = |(index, contestant): (usize, &&dyn Contestant)| {
            let player = contestant.player(seed, if is_race { 0 } else { index });
            let control = if player.is_some() { Control::Agent } else { Control::Keys };
            (control, Seat { name: contestant.name().to_owned(), player, ..Seat::default() })
        };
        Self::start(config, seed, contestants.iter().enumerate().map(side).unzip())
    }

    /// Plays a stored game again, without running a script.
    pub fn replay(config: &MatchConfig, seed: u64, sides: &[Side]) -> Self {
        Self::start(&MatchConfig { record: false, ..config.clone() }, seed, sides.iter().map(from_tape).unzip())
    }

    /// The same, with a player in one seat: it watches that seat's tape, or, if `takes_over`, plays in its place.
    pub fn replay_with(
        config: &MatchConfig,
        record: &Record,
        seat: usize,
        player: Box<dyn Player>,
        takes_over: bool,
    ) -> Self {
        let (mut controls, mut seats): (Vec<Control>, Vec<Seat>) = record.sides.iter().map(from_tape).unzip();
        seats[seat].player = Some(player);
        if takes_over {
            controls[seat] = Control::Agent;
        }
        Self::start(&MatchConfig { record: false, ..config.clone() }, record.seed, (controls, seats))
    }

    fn start(config: &MatchConfig, seed: u64, (controls, seats): (Vec<Control>, Vec<Seat>)) -> Self {
        let MatchConfig { ref rules, max_moves, record } = *config;
        let (contest, start) = (rules.set.contest(), |seats| rules.set.start(Setup { seed, seats, max_moves, record }));
        let matches = match contest {
            Contest::Race => controls.into_iter().map(|control| start(vec![control])).collect(),
            Contest::Fight { .. } => vec![start(controls)],
        };
        Self { matches, seats, contest }
    }

    /// Plays one tick or turn of every side.
    pub fn advance(&mut self) {
        for (game, seats) in lanes(&mut self.matches, &mut self.seats).filter(|(game, _)| !game.is_over()) {
            game.advance(&mut Table { seats, is_timed: true, decisions: 0 });
        }
    }

    /// Plays to the end, unless `go_on`, which is told of the decisions made since it was last
    /// asked, says to stop. Returns whether the end was reached.
    pub fn finish(&mut self, mut go_on: impl FnMut(u64) -> bool) -> bool {
        for (game, seats) in lanes(&mut self.matches, &mut self.seats) {
            // A fast strategy decides in little more time than it takes to read the clock twice.
            let (started, is_timed) = (Instant::now(), seats.len() > 1);
            let mut table = Table { seats, is_timed, decisions: 0 };
            while !game.is_over() && go_on(std::mem::take(&mut table.decisions)) {
                game.advance(&mut table);
            }
            if let [alone] = table.seats {
                alone.thinking += started.elapsed();
            }
        }
        self.is_over() && !self.was_cut_short()
    }

    fn was_cut_short(&self) -> bool {
        self.seats.iter().any(|seat| seat.was_cut_short)
    }

    pub fn is_over(&self) -> bool {
        self.matches.iter().all(|game| game.is_over())
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn panels(&self) -> Vec<Panel> {
        self.matches.iter().flat_map(|game| game.panels()).collect()
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = self.matches.iter().flat_map(|game| game.outcomes()).collect();
        if self.was_cut_short() {
            for outcome in &mut outcomes {
                outcome.end = End::Unfinished;
            }
        }
        outcomes
    }

    /// Hands a key to every side that a person plays.
    pub fn press(&mut self, key: Key) {
        for (game, seats) in lanes(&mut self.matches, &mut self.seats) {
            (0..seats.len()).for_each(|seat| game.press(seat, key));
        }
    }

    /// The moves that each side has made.
    pub fn moves(&self) -> Vec<u64> {
        self.matches.iter().flat_map(|game| game.outcomes()).map(|outcome| outcome.moves).collect()
    }

    /// Shows `visit` the decision that `side` faces now.
    pub fn with_turn<T>(&mut self, side: usize, mut visit: impl FnMut(&mut dyn Turn) -> T) -> Option<T> {
        let ((game, seat), mut answer) = (if self.contest == Contest::Race { (side, 0) } else { (0, side) }, None);
        self.matches[game].with_turn(seat, &mut |turn| answer = Some(visit(turn)));
        answer
    }

    /// Each side's result so far, with its place. `entrant` is the seat's number.
    pub fn sides(&mut self) -> Vec<Side> {
        let outcomes = self.outcomes();
        let side = |(entrant, (seat, outcome)): (usize, (&mut Seat, Outcome))| Side {
            entrant,
            name: seat.name.clone(),
            microseconds: seat.thinking.as_micros() as u64,
            nodes: seat.player.as_mut().and_then(|player| player.mind()).map_or(0, |mind| mind.searcher.nodes),
            plots: seat.plots.iter().cloned().collect(),
            fault: seat.fault.as_ref().map(Error::brief),
            ..Side::from(outcome)
        };
        let mut sides: Vec<Side> = self.seats.iter_mut().zip(outcomes).enumerate().map(side).collect();
        Side::rank(&mut sides, self.contest);
        sides
    }
}

fn from_tape(side: &Side) -> (Control, Seat) {
    (Control::Tape(side.tape.clone()), Seat { name: side.name.clone(), ..Seat::default() })
}

/// Each match with the seats that play in it.
fn lanes<'a>(
    matches: &'a mut [Box<dyn Match>],
    seats: &'a mut [Seat],
) -> impl Iterator<Item = (&'a mut Box<dyn Match>, &'a mut [Seat])> {
    let seats_in_each = (seats.len() / matches.len().max(1)).max(1);
    matches.iter_mut().zip(seats.chunks_mut(seats_in_each))
}

/// The seats of one match, as the game sees them.
struct Table<'a> {
    seats: &'a mut [Seat],
    is_timed: bool,
    decisions: u64,
}

impl Table<'_> {
    fn ask<T>(&mut self, seat: usize, question: impl FnOnce(&mut dyn Player) -> Result<T>) -> Option<T> {
        let (seat, started) = (&mut self.seats[seat], self.is_timed.then(Instant::now));
        let answer = question(seat.player.as_deref_mut()?);
        if let Some(started) = started {
            seat.thinking += started.elapsed();
        }
        match answer {
            Ok(answer) => return Some(answer),
            Err(_) if interrupt::is_requested() => seat.was_cut_short = true,
            Err(error) => seat.fault = Some(error),
        }
        None
    }
}

impl Agents for Table<'_> {
    fn decide(&mut self, seat: usize, turn: &mut dyn Turn) -> Option<Decision> {
        let decision = self.ask(seat, |player| player.decide(turn))?;
        self.decisions += 1;
        let Seat { player, plots, .. } = &mut self.seats[seat];
        let plot = player.as_ref()?.plot();
        if !plot.is_empty() {
            match plots.iter_mut().find(|(name, _)| name == plot) {
                Some((_, count)) => *count += 1,
                None => plots.push((plot.to_owned(), 1)),
            }
        }
        Some(decision)
    }

    fn witness(&mut self, seat: usize, turn: &mut dyn Turn, played: Option<Move>) {
        if let Some(player) = &mut self.seats[seat].player {
            player.witness(turn, played);
        }
    }

    fn attack(&mut self, seat: usize, turn: &mut dyn Turn) -> Option<Option<Vec<Attack>>> {
        self.ask(seat, |player| player.attack(turn))
    }
}
