//! The seats of a match, and how the game asks their players.

use std::time::{Duration, Instant};

use crate::arena::Player;
use crate::game::{Agents, Choice, Forfeit, Move, Panel, Question, Turn};
use crate::script::{Explanation, Wanted};
use crate::{Error, Result, interrupt};

#[derive(Default)]
pub struct Seat {
    pub name: String,
    /// `None` for a person or a tape.
    pub player: Option<Box<dyn Player>>,
    /// Why it forfeited.
    pub fault: Option<Error>,
    /// `None` unless someone is watching.
    pub observer: Option<Box<Observer>>,
    pub thinking: Duration,
    pub nodes: u64,
    pub plots: Vec<PlotCount>,
    /// Its decision was interrupted, which the game took for a forfeit.
    pub was_cut_short: bool,
}

pub struct PlotCount {
    pub plot: String,
    pub decisions: u64,
}

/// Looks over a player's shoulder. It never changes what is played.
#[derive(Default)]
pub struct Observer {
    pub wants_explanation: bool,
    /// The position of the last decision, with the move drawn in.
    pub plan: Option<Panel>,
    pub explanation: Option<Box<Result<Explanation>>>,
}

/// The seats of one match, as the game sees them.
pub struct SeatAgents<'a> {
    pub seats: &'a mut [Seat],
    pub is_timed: bool,
    pub decisions: u64,
}

impl Seat {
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
    fn count_plot(&mut self) {
        let plot = self.player.as_ref().map_or("", |player| player.plot());
        if plot.is_empty() {
            return;
        }
        match self.plots.iter_mut().find(|count| count.plot == plot) {
            Some(count) => count.decisions += 1,
            None => self.plots.push(PlotCount { plot: plot.to_owned(), decisions: 1 }),
        }
    }
}

impl Agents for SeatAgents<'_> {
    fn decide(&mut self, turn: Turn<'_>) -> Result<Choice, Forfeit> {
        let seat = &mut self.seats[turn.seat];
        let explains = seat.observer.as_ref().is_some_and(|observer| observer.wants_explanation);
        let wanted = if explains { Wanted::MoveAndExplanation } else { Wanted::Move };
        let decision = seat.ask(self.is_timed, |player| player.decide(turn, wanted))?;
        self.decisions += 1;
        seat.nodes += decision.cost.nodes;
        seat.count_plot();
        if let Some(observer) = &mut seat.observer {
            observer.plan = Some(turn.position.draw_plan(turn.seat, decision.choice.mv));
            observer.explanation = decision.explanation;
        }
        Ok(decision.choice)
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question<'_>) -> Result<Option<Vec<Move>>, Forfeit> {
        self.seats[turn.seat].ask(self.is_timed, |player| player.answer(turn, question))
    }

    fn witness(&mut self, turn: Turn<'_>, played: Option<Move>) {
        if let Some(player) = &mut self.seats[turn.seat].player {
            player.witness(turn, played);
        }
    }
}
