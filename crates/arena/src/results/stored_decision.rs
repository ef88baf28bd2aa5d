//! Explains a decision in a stored game. The script is first run through all its earlier decisions, so that it has the
//! same plot, notes and random state as it had in the game.

use plotwright_core::{Error, Explanation, Result, Turn};
use plotwright_language::{take_prints, without_prints};
use plotwright_script::{ScriptAgent, Strategy};

use super::reader::Results;
use crate::matches::rerun::{Asked, FollowedSeat, PastDecision, Rerun};
use crate::{Record, SeatView};

pub struct StoredDecision<'a> {
    pub results: &'a Results,
    pub record: &'a Record,
    pub seat: usize,
    /// The move to explain, from 1.
    pub move_number: u64,
    /// The seed for the script's random numbers. The default is the game's seed.
    pub seed: Option<u64>,
}

/// A position, and how a script ranks its moves.
pub struct ExplainedPosition {
    pub explanation: Explanation,
    pub view: SeatView,
    /// The plot that the script was in as the decision began, or an empty string.
    pub previous_plot: String,
}

impl ExplainedPosition {
    pub fn by(agent: &mut ScriptAgent, turn: Turn<'_>) -> Result<Self> {
        let previous_plot = agent.plot_name().to_owned();
        Ok(Self { explanation: agent.explain(turn)?, view: SeatView::of(turn), previous_plot })
    }
}

impl StoredDecision<'_> {
    /// Explains the decision with `strategy`, which need not be the one that played. Its prints in this decision are
    /// left for `take_prints`.
    pub fn explain(&self, strategy: &Strategy) -> Result<ExplainedPosition> {
        let needs_original = self.results.config.tapes_keys();
        let entrant = self.record.sides[self.seat].entrant;
        let script = needs_original.then(|| self.results.strategy_or(entrant, Some(strategy))).flatten();
        self.explain_after(script, strategy)
    }

    /// Like `explain`, for a caller that has already loaded the `original` script, if there is one.
    pub(crate) fn explain_after(&self, original: Option<Strategy>, strategy: &Strategy) -> Result<ExplainedPosition> {
        let followed = [FollowedSeat { seat: self.seat, script: original, appraises: false }];
        Rerun::run(&self.results.config, self.record, &followed, |rerun| self.explain_in(rerun, strategy))
    }

    fn explain_in(&self, rerun: &mut Rerun<'_>, strategy: &Strategy) -> Result<ExplainedPosition> {
        let nothing = Error::input("there is no decision to explain");
        let first = rerun.moves_made(self.seat) + 1;
        if self.move_number < first {
            let help = format!("that move was part of the random opening; the seat's own begin at `--move {first}`");
            return Err(nothing.help(help));
        }
        take_prints();
        let seat_in_match = self.results.config.assignment(self.record.sides.len(), self.seat).seat;
        let seed = self.seed.unwrap_or(self.record.seed_of(self.seat));
        let mut agent = ScriptAgent::new(strategy.clone(), seed, seat_in_match);
        let mut found = None;
        let mut is_past = false;
        // In a real-time game a move can be decided more than once, and the last decision is the one played.
        while !is_past {
            let has_played = rerun.step(&mut |asked| {
                let (Asked::Move(PastDecision { turn, .. }) | Asked::Question(turn, _)) = asked;
                let caught_up = match asked {
                    _ if turn.move_number() > self.move_number => {
                        is_past = true;
                        Ok(())
                    }
                    Asked::Move(PastDecision { played, .. }) if turn.move_number() == self.move_number => {
                        found.insert(ExplainedPosition::by(&mut agent, turn)?).explanation.played = played;
                        Ok(())
                    }
                    Asked::Move(_) => without_prints(|| agent.catch_up(turn)),
                    Asked::Question(_, question) => without_prints(|| agent.answer(turn, question).map(drop)),
                };
                caught_up.map_err(|error| error.note(format!("at move {} of the stored game", turn.move_number())))
            })?;
            is_past |= !has_played;
        }
        found.ok_or(nothing)
    }
}
