//! Plays a stored game again, and shows each decision of some seats as it was made.
//!
//! Most tapes hold moves, so a replay passes through every decision. A tape of `battle` holds key presses. There the
//! script that played must play again, since only it knows when it chose what. If that script is not at hand, or plays
//! otherwise this time, each decision is taken to be made as its piece appears.

use std::collections::VecDeque;
use std::sync::Arc;

use plotwright_core::{
    Action, Actor, Appraisal, AttackEvent, Match, Memory, Move, MoveKind, Question, Reply, Result, Status, Turn,
    Wanted, cancel,
};
use plotwright_language::without_prints;
use plotwright_script::{ScriptAgent, Strategy};

use super::record::Record;
use super::runner::{MatchConfig, MatchRunner};
use super::saved_game::SavedGame;

/// How often a script that plays again is checked against its tape, so that a game that has strayed soon stops.
const STEPS_BETWEEN_CHECKS: u64 = 4_096;

/// A seat whose decisions are wanted.
#[derive(Clone)]
pub struct FollowedSeat {
    pub seat: usize,
    /// The script that played there, if it is at hand. It is run through the game, and so keeps its plot and notes.
    pub script: Option<Strategy>,
    pub appraises: bool,
}

/// Something that a followed seat was asked.
pub enum Asked<'a> {
    Move(PastDecision<'a>),
    Question(Turn<'a>, &'a Question),
}

pub struct PastDecision<'a> {
    /// The seat's number in the record, which may differ from `turn.seat`.
    pub seat: usize,
    pub turn: Turn<'a>,
    /// `None` if the seat forfeited here, or if its move is not known.
    pub played: Option<Move>,
    pub appraisal: Option<Appraisal>,
}

pub struct Rerun<'a> {
    runner: MatchRunner,
    record: &'a Record,
    /// Indexed by seat.
    followers: Vec<Option<Follower>>,
    /// The seats whose scripts play again.
    live_seats: Vec<usize>,
    steps: u64,
    has_strayed: bool,
}

struct Follower {
    agent: Option<ScriptAgent>,
    appraises: bool,
    /// For a tape of key presses: the number and the action of each move that is still to come.
    keyed_moves: VecDeque<(u64, Option<Action>)>,
}

type Visitor<'v> = dyn FnMut(Asked<'_>) -> Result<()> + 'v;

impl<'a> Rerun<'a> {
    /// Lets `work` step through the game. If a script strays from its tape, `work` is called again, on the tape alone.
    pub fn run<T>(
        config: &MatchConfig,
        record: &'a Record,
        followed: &[FollowedSeat],
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let plays_again = |followed: &&FollowedSeat| config.tapes_keys() && followed.script.is_some();
        let live_seats = followed.iter().filter(plays_again).map(|followed| followed.seat).collect();
        let mut rerun = Self::new(config, record, followed, live_seats)?;
        let outcome = work(&mut rerun);
        if rerun.keeps_to_the_tapes() { outcome } else { work(&mut Self::new(config, record, followed, Vec::new())?) }
    }

    fn new(
        config: &MatchConfig,
        record: &'a Record,
        followed: &[FollowedSeat],
        live_seats: Vec<usize>,
    ) -> Result<Self> {
        let runner = MatchRunner::replay_except(config, record.seed, &record.sides, &live_seats)?;
        let mut followers = Vec::from_iter(runner.seats.iter().map(|_| None));
        for FollowedSeat { seat, script, appraises } in followed.iter().cloned() {
            let assigned = runner.seating.assignments[seat];
            let mut agent = script.map(|script| ScriptAgent::new(script, record.seed_of(assigned.side), assigned.seat));
            agent.iter_mut().for_each(|agent| agent.set_appraising(appraises));
            let is_keyed = config.tapes_keys() && !live_seats.contains(&seat);
            let keyed_moves = if is_keyed { keyed_moves(config, record, assigned.seat)? } else { VecDeque::new() };
            followers[seat] = Some(Follower { agent, appraises, keyed_moves });
        }
        Ok(Self { runner, record, followers, live_seats, steps: 0, has_strayed: false })
    }

    /// Plays one turn or tick of each match that has a followed seat. Returns false if they were all over.
    pub fn step(&mut self, visit: &mut Visitor<'_>) -> Result<bool> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
            cancel::check()?;
            self.has_strayed |= !self.keeps_to_the_tapes();
        }
        let mut has_played = false;
        for (game, places) in self.runner.matches.iter_mut().zip(&self.runner.seating.by_match) {
            if !self.has_strayed && !game.is_over() && places.iter().any(|&seat| self.followers[seat].is_some()) {
                play_step(&mut **game, places, &mut self.followers, visit)?;
                has_played = true;
            }
        }
        Ok(has_played)
    }

    /// The plot that a seat's script is in, or an empty string.
    pub fn plot(&self, seat: usize) -> &str {
        self.agent(seat).map_or("", ScriptAgent::plot_name)
    }

    pub fn moves_made(&self, seat: usize) -> u64 {
        self.runner.moves_made(seat)
    }

    pub fn blows(&self) -> &[AttackEvent] {
        self.runner.blows()
    }

    /// A copy of the game from which players can go on, with what the scripts remembered here.
    pub(crate) fn save(&self) -> SavedGame {
        let mut saved = self.runner.save();
        saved.matches.iter_mut().for_each(|game| game.stop_replaying());
        for (seat, saved_seat) in saved.seats.iter_mut().enumerate() {
            saved_seat.memory = self.agent(seat).map(|agent| Arc::new(agent.memory()) as Memory);
            self.plot(seat).clone_into(&mut saved_seat.plot);
        }
        saved
    }

    fn agent(&self, seat: usize) -> Option<&ScriptAgent> {
        self.followers[seat].as_ref()?.agent.as_ref()
    }

    fn keeps_to_the_tapes(&self) -> bool {
        self.live_seats.iter().all(|&seat| {
            let [stored, written] = [&self.record.sides[seat].tape, &self.runner.outcomes()[seat].tape];
            if self.runner.is_over() { stored == written } else { stored.starts_with(written) }
        })
    }
}

/// The moves that a seat's key presses came to. The last has no action, since the game ended before it was made.
fn keyed_moves(config: &MatchConfig, record: &Record, seat: usize) -> Result<VecDeque<(u64, Option<Action>)>> {
    let config = MatchConfig { lists_moves: true, ..config.clone() };
    let mut runner = MatchRunner::replay(&config, record.seed, &record.sides)?;
    runner.finish(|_| true)?;
    let own = runner.listed_moves().flatten().filter(|mv| mv.kind == MoveKind::Move && mv.seat == Some(seat));
    Ok((1..).zip(own.map(|mv| mv.action).chain([None])).collect())
}

fn play_step(
    game: &mut dyn Match,
    places: &[usize],
    followers: &mut [Option<Follower>],
    visit: &mut Visitor<'_>,
) -> Result<()> {
    for (seat_in_match, &seat) in places.iter().enumerate() {
        let Some(follower) = &mut followers[seat] else { continue };
        let Some(&(move_number, action)) = follower.keyed_moves.front() else { continue };
        let view = game.view(seat_in_match)?;
        let turn = Turn { position: &*view, seat: seat_in_match };
        if turn.move_number() == move_number && view.actor() == Actor::Seat(seat_in_match) {
            follower.keyed_moves.pop_front();
            // If garbage rose while the piece fell, it came to rest where it could not have from here.
            let played = action.and_then(|action| view.legal_move(action).ok());
            visit(Asked::Move(PastDecision { seat, turn, played, appraisal: follower.observe(turn, played)? }))?;
        }
    }
    loop {
        let reply = match game.advance()? {
            Status::StepEnded => return Ok(()),
            Status::Forecast(_) => continue,
            Status::Replayed(turn, played) => {
                let seat = places[turn.seat];
                if let Some(follower) = &mut followers[seat] {
                    let appraisal = follower.observe(turn, played)?;
                    visit(Asked::Move(PastDecision { seat, turn, played, appraisal }))?;
                }
                continue;
            }
            Status::Decide(turn) => {
                let seat = places[turn.seat];
                let decision = ask(&mut followers[seat], |agent| agent.decide(turn, Wanted::Move))?;
                let choice = decision.as_ref().map(|decision| decision.choice);
                let appraisal = decision.and_then(|decision| Some(*decision.appraisal?));
                visit(Asked::Move(PastDecision { seat, turn, played: choice.map(|it| it.mv), appraisal }))?;
                choice.map_or(Reply::Forfeit, Reply::Move)
            }
            Status::Ask(turn, question) => {
                visit(Asked::Question(turn, &question))?;
                let answer = ask(&mut followers[places[turn.seat]], |agent| agent.answer(turn, &question))?;
                answer.map_or(Reply::Forfeit, Reply::Answer)
            }
        };
        game.reply(reply);
    }
}

fn ask<T>(follower: &mut Option<Follower>, question: impl FnOnce(&mut ScriptAgent) -> Result<T>) -> Result<Option<T>> {
    follower.as_mut().map_or(Ok(None), |follower| follower.ask(question))
}

impl Follower {
    /// Returns `None` if there is no script, or if it fails. It then failed in the stored game too.
    fn ask<T>(&mut self, question: impl FnOnce(&mut ScriptAgent) -> Result<T>) -> Result<Option<T>> {
        match self.agent.as_mut().map(|agent| without_prints(|| question(agent))) {
            Some(Err(error)) if error.is_fatal() => Err(error),
            answer => cancel::check().map(|()| answer.and_then(Result::ok)),
        }
    }

    /// Runs the script on a decision whose move the tape supplies.
    fn observe(&mut self, turn: Turn<'_>, played: Option<Move>) -> Result<Option<Appraisal>> {
        match played {
            Some(played) if self.appraises => Ok(self.ask(|agent| agent.appraise(turn, played))?.flatten()),
            _ => self.ask(|agent| agent.catch_up(turn)).map(|_| None),
        }
    }
}
