//! The seats of a match, and how the game asks their players.

use std::time::{Duration, Instant};

use plotwright_core::{Agents, Choice, Error, Forfeit, Move, Question, Result, Turn, interrupt};
use plotwright_script::{Explanation, Stats, Trace, Wanted};

use super::record::PlotChange;
use crate::Player;

#[derive(Default)]
pub struct Seat {
    pub name: String,
    /// `None` for a person or a tape.
    pub player: Option<Box<dyn Player>>,
    /// Why it forfeited.
    pub fault: Option<Error>,
    /// `None` unless someone is watching.
    pub observer: Option<Box<Observer>>,
    /// The decisions since it was last emptied; `None` unless they are wanted.
    pub traced: Option<Vec<TracedDecision>>,
    pub thinking: Duration,
    pub nodes: u64,
    pub decisions: u64,
    pub overruns: u64,
    pub plots: Vec<PlotCount>,
    /// With places in `plots`. `None` unless the game is recorded.
    pub plot_changes: Option<Vec<PlotChange>>,
    /// Its decision was interrupted, which the game took for a forfeit.
    pub was_cut_short: bool,
    pub stats: Stats,
    /// Why it has no stats. The game's result stands.
    pub stats_fault: Option<Error>,
}

pub struct PlotCount {
    pub plot: String,
    pub decisions: u64,
}

/// Looks over a player's shoulder. It never changes what is played.
#[derive(Default)]
pub struct Observer {
    pub wants_explanation: bool,
    /// Since the observer last looked.
    pub was_asked: bool,
    pub played: Option<Move>,
    pub explanation: Option<Box<Result<Explanation>>>,
}

pub struct TracedDecision {
    pub move_number: u64,
    pub plot: String,
    pub move_name: String,
    pub score_before: i64,
    pub trace: Trace,
}

/// The seats of one match, as the game sees them.
pub struct SeatAgents<'a> {
    pub seats: &'a mut [Seat],
    /// Where in `seats` each of the match's own lies.
    pub places: &'a [usize],
    pub is_timed: bool,
    pub decisions: u64,
}

impl Seat {
    pub(super) fn ask_for_stats(&mut self, turn: Turn<'_>) {
        let Some(player) = &mut self.player else { return };
        match player.finish(turn) {
            Ok(stats) => self.stats = stats,
            Err(_) if interrupt::is_requested() => self.was_cut_short = true,
            Err(error) => self.stats_fault = Some(error),
        }
    }

    #[inline]
    fn wanted(&self) -> Wanted {
        if self.observer.as_ref().is_some_and(|observer| observer.wants_explanation) {
            Wanted::MoveAndExplanation
        } else if self.traced.is_some() {
            Wanted::MoveAndTrace
        } else {
            Wanted::Move
        }
    }

    fn add_trace(&mut self, turn: Turn<'_>, mv: Move, trace: Trace) {
        let decision = TracedDecision {
            move_number: turn.move_number(),
            plot: self.player.as_ref().map_or("", |player| player.plot()).to_owned(),
            move_name: turn.position.move_name(mv),
            score_before: turn.score(),
            trace,
        };
        self.traced.get_or_insert_default().push(decision);
    }

    #[inline]
    fn ask<T>(&mut self, is_timed: bool, question: impl FnOnce(&mut dyn Player) -> Result<T>) -> Result<T, Forfeit> {
        let started = is_timed.then(Instant::now);
        let answer = question(self.player.as_deref_mut().ok_or(Forfeit)?);
        if let Some(started) = started {
            self.thinking += started.elapsed();
        }
        match answer {
            Ok(answer) => return Ok(answer),
            Err(_) if interrupt::is_requested() => self.was_cut_short = true,
            Err(error) => self.fault = Some(error),
        }
        Err(Forfeit)
    }

    #[inline]
    fn count_plot(&mut self, turn: Turn<'_>) {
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

    /// As a `Side` holds them, where plots are in order of name.
    pub(super) fn stored_plot_changes(&self) -> Vec<PlotChange> {
        let changes = self.plot_changes.as_deref().unwrap_or_default();
        if let [PlotChange { move_number: 1, .. }] = changes {
            return Vec::new();
        }
        let by_name = |plot: usize| self.plots.iter().filter(|other| other.plot < self.plots[plot].plot).count();
        changes.iter().map(|&change| PlotChange { plot: change.plot.map(by_name), ..change }).collect()
    }
}

impl Agents for SeatAgents<'_> {
    fn decide(&mut self, turn: Turn<'_>) -> Result<Choice, Forfeit> {
        let seat = &mut self.seats[self.places[turn.seat]];
        let wanted = seat.wanted();
        if let Some(observer) = &mut seat.observer {
            observer.was_asked = true;
        }
        let decision = seat.ask(self.is_timed, |player| player.decide(turn, wanted))?;
        self.decisions += 1;
        seat.nodes += decision.cost.nodes;
        seat.decisions += 1;
        seat.overruns += u64::from(decision.cost.has_overrun);
        seat.count_plot(turn);
        if let Some(trace) = decision.trace {
            seat.add_trace(turn, decision.choice.mv, *trace);
        }
        if let Some(observer) = &mut seat.observer {
            observer.played = Some(decision.choice.mv);
            observer.explanation = decision.explanation;
        }
        Ok(decision.choice)
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question<'_>) -> Result<Option<Vec<Move>>, Forfeit> {
        self.seats[self.places[turn.seat]].ask(self.is_timed, |player| player.answer(turn, question))
    }

    fn witness(&mut self, turn: Turn<'_>, played: Option<Move>) {
        if let Some(player) = &mut self.seats[self.places[turn.seat]].player {
            player.witness(turn, played);
        }
    }

    fn thinks_ahead(&self, seat: usize) -> bool {
        self.seats[self.places[seat]].player.as_ref().is_some_and(|player| player.thinks_ahead())
    }

    fn foretell(&mut self, turn: Turn<'_>) {
        if let Some(player) = &mut self.seats[self.places[turn.seat]].player {
            player.foretell(turn);
        }
    }
}
