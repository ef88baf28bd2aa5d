//! The state of each seat, and the loop that asks the seats' players for their moves.

use std::sync::Arc;
use std::time::{Duration, Instant};

use plotwright_core::{
    Appraisal, Choice, Error, Explanation, Match, Move, Player, Policy, Question, Reply, Result, Stats, Status, Trace,
    Turn, Wanted, cancel,
};

use super::record::PlotChange;

#[derive(Default)]
pub struct Seat {
    pub name: String,
    /// The program that plays this seat, or `None` for a human or a replayed tape.
    pub player: Option<Box<dyn Player>>,
    /// The policy that the player follows, if it has one.
    pub(super) policy: Option<Arc<dyn Policy>>,
    /// Whether that policy plays by a named plot.
    pub(super) has_fixed_plot: bool,
    /// The error that made the player forfeit.
    pub fault: Option<Error>,
    /// Set only while a front end is watching the game.
    pub observer: Option<Box<Observer>>,
    /// Collects a trace of each decision until the caller drains it. `None` turns tracing off.
    pub traced: Option<Vec<TracedDecision>>,
    pub thinking: Duration,
    pub nodes: u64,
    pub decisions: u64,
    pub overruns: u64,
    pub plots: Vec<PlotCount>,
    /// Each switch of plot, with indexes into `plots`. `None` if the game is not being recorded.
    pub plot_changes: Option<Vec<PlotChange>>,
    pub stats: Stats,
    /// The error from the player's `finish` hook, which does not affect the game's result.
    pub stats_fault: Option<Error>,
}

pub struct PlotCount {
    pub plot: String,
    pub decisions: u64,
}

/// Captures a seat's latest decision for a front end. It never changes what is played.
#[derive(Default)]
pub struct Observer {
    pub wants_explanation: bool,
    /// Whether the player has been asked for a move since this flag was last cleared.
    pub was_asked: bool,
    pub played: Option<Move>,
    pub explanation: Option<Box<Result<Explanation>>>,
    pub appraisal: Option<Box<Appraisal>>,
}

pub struct TracedDecision {
    pub move_number: u64,
    pub plot: String,
    pub move_name: String,
    pub score_before: i64,
    pub trace: Trace,
}

/// Where `play_to_pause` has stopped.
pub enum Pause {
    /// The match waits for the move of the seat with this index.
    Decision(usize),
    StepEnded,
}

impl Seat {
    pub(super) fn new(name: &str, player: Option<Box<dyn Player>>) -> Self {
        let policy = player.as_ref().and_then(|player| player.policy());
        let has_fixed_plot = policy.is_some() && player.as_ref().is_some_and(|player| !player.plot().is_empty());
        Self { name: name.to_owned(), player, policy, has_fixed_plot, ..Self::default() }
    }

    pub(super) fn ask_for_stats(&mut self, turn: Turn<'_>) -> Result<()> {
        let Some(player) = &mut self.player else { return Ok(()) };
        match player.finish(turn) {
            Ok(stats) => self.stats = stats,
            Err(error) => self.stats_fault = Some(blame_player(error)?),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn wanted(&self) -> Wanted {
        if self.observer.as_ref().is_some_and(|observer| observer.wants_explanation) {
            Wanted::MoveAndExplanation
        } else if self.traced.is_some() {
            Wanted::MoveAndTrace
        } else {
            Wanted::Move
        }
    }

    #[inline(always)]
    pub(super) fn decide(&mut self, turn: Turn<'_>, is_timed: bool) -> Result<Option<Choice>> {
        let wanted = self.wanted();
        if let Some(observer) = &mut self.observer {
            observer.was_asked = true;
        }
        let Some(player) = &mut self.player else { return Ok(None) };
        let started = is_timed.then(Instant::now);
        let mut made = player.decide(turn, wanted);
        self.stop_clock(started);
        // The decision is read in place, since copying it would slow the fastest strategies by several percent.
        let decision = match &mut made {
            Ok(decision) => decision,
            Err(error) => return self.forfeit(error.clone()).map(|()| None),
        };
        self.nodes += decision.cost.nodes;
        self.decisions += 1;
        self.overruns += u64::from(decision.cost.has_overrun);
        self.count_plot(turn);
        if let Some(trace) = decision.trace.take() {
            self.traced.get_or_insert_default().push(TracedDecision {
                move_number: turn.move_number(),
                plot: self.player.as_ref().map_or("", |player| player.plot()).to_owned(),
                move_name: turn.position.move_name(decision.choice.mv)?,
                score_before: turn.score()?,
                trace: *trace,
            });
        }
        if let Some(observer) = &mut self.observer {
            observer.played = Some(decision.choice.mv);
            observer.explanation = decision.explanation.take();
            observer.appraisal = decision.appraisal.take();
        }
        Ok(Some(decision.choice))
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question, is_timed: bool) -> Result<Reply> {
        let Some(player) = &mut self.player else { return Ok(Reply::Forfeit) };
        let started = is_timed.then(Instant::now);
        let answer = player.answer(turn, question);
        self.stop_clock(started);
        answer.map(Reply::Answer).or_else(|error| self.forfeit(error).map(|()| Reply::Forfeit))
    }

    fn stop_clock(&mut self, started: Option<Instant>) {
        if let Some(started) = started {
            self.thinking += started.elapsed();
        }
    }

    /// Keeps a player's error as the reason for its forfeit. A fatal error is returned instead.
    fn forfeit(&mut self, error: Error) -> Result<()> {
        self.fault = Some(blame_player(error)?);
        Ok(())
    }

    #[inline]
    pub(super) fn count_plot(&mut self, turn: Turn<'_>) {
        let name = self.player.as_ref().map_or("", |player| player.plot());
        if name.is_empty() && self.plots.is_empty() {
            return;
        }
        let mut plot = self.plots.iter().position(|count| count.plot == name);
        if plot.is_none() && !name.is_empty() {
            plot = Some(self.plots.len());
            self.plots.push(PlotCount { plot: name.to_owned(), decisions: 0 });
        }
        if let Some(plot) = plot {
            self.plots[plot].decisions += 1;
        }
        if let Some(changes) = &mut self.plot_changes
            && changes.last().is_none_or(|last| last.plot != plot)
        {
            changes.push(PlotChange { move_number: turn.move_number(), plot });
        }
    }

    /// The plot changes as `Side` stores them, with the plots renumbered in order of name.
    pub(super) fn stored_plot_changes(&self) -> Vec<PlotChange> {
        let changes = self.plot_changes.as_deref().unwrap_or_default();
        if let [PlotChange { move_number: 1, .. }] = changes {
            return Vec::new();
        }
        let by_name = |plot: usize| self.plots.iter().filter(|other| other.plot < self.plots[plot].plot).count();
        changes.iter().map(|&change| PlotChange { plot: change.plot.map(by_name), ..change }).collect()
    }
}

/// Plays one turn or tick of a match, and returns the number of decisions made. `places` maps each of the match's own
/// seat numbers to an index into `seats`.
#[inline]
pub fn play_step(game: &mut dyn Match, seats: &mut [Seat], places: &[usize], is_timed: bool) -> Result<u64> {
    let mut decisions = 0;
    while let Pause::Decision(seat) = play_to_pause(game, seats, places, is_timed)? {
        let choice = seats[seat].decide(game.pending_turn(), is_timed)?;
        game.reply(choice.map_or(Reply::Forfeit, Reply::Move));
        decisions += 1;
    }
    Ok(decisions)
}

/// Plays until a seat must move or the step ends. The seats' players answer all other questions on the way.
#[inline(always)]
pub fn play_to_pause(game: &mut dyn Match, seats: &mut [Seat], places: &[usize], is_timed: bool) -> Result<Pause> {
    loop {
        match game.advance()? {
            Status::StepEnded => return Ok(Pause::StepEnded),
            Status::Decide(turn) => return Ok(Pause::Decision(places[turn.seat])),
            Status::Ask(turn, question) => {
                let reply = seats[places[turn.seat]].answer(turn, &question, is_timed)?;
                game.reply(reply);
            }
            Status::Replayed(..) => {}
            Status::Forecast(turn) => {
                seats[places[turn.seat]].player.iter_mut().for_each(|player| player.forecast(turn))
            }
        }
    }
}

/// Returns `Ok(error)` if the player should forfeit for the error, and `Err` if it is fatal or the run was cancelled.
#[cold]
fn blame_player(error: Error) -> Result<Error> {
    if error.is_fatal() { Err(error) } else { cancel::check().map(|()| error) }
}
