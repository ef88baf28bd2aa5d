//! Fills the timeline with a stored game, so that a viewer can go through it and play on from any decision.

use std::sync::Arc;

use plotwright_core::{Error, Result};
use plotwright_script::Strategy;

use super::messages::Score;
use super::timeline::{Moment, SeatActivity, Timeline};
use crate::matches::rerun::{Asked, FollowedSeat, Rerun};
use crate::matches::saved_game::SavedGame;
use crate::{MatchConfig, Record};

/// A long game is opened up to this many moments past the wanted one, unless the timeline has room for more.
const MOMENTS_AFTER: u64 = 200;

/// A stored game that takes the place of the first game of a series.
pub struct StoredGame {
    pub record: Record,
    /// The script that played each side, if it is at hand.
    pub scripts: Vec<Option<Strategy>>,
    /// The decision to show: whose it is, and its number from 1.
    pub seat: usize,
    pub move_number: u64,
}

pub struct OpenedGame {
    pub timeline: Timeline,
    /// The moment of the wanted decision.
    pub wanted: u64,
    /// The game after the last moment, and its steps so far.
    pub latest: SavedGame,
    pub steps: u64,
}

impl StoredGame {
    pub(super) fn open(&self, config: &MatchConfig, score: &Arc<Score>) -> Result<OpenedGame> {
        let mut followed = Vec::new();
        for (seat, assigned) in config.seating(self.record.sides.len()).assignments.iter().enumerate() {
            let script = self.scripts[assigned.side].clone();
            followed.push(FollowedSeat { seat, script, appraises: true });
        }
        Rerun::run(config, &self.record, &followed, |rerun| self.read(rerun, followed.len(), score))
    }

    fn read(&self, rerun: &mut Rerun<'_>, seats: usize, score: &Arc<Score>) -> Result<OpenedGame> {
        let mut timeline = Timeline::default();
        let mut wanted = None;
        let mut latest = rerun.save();
        let mut steps = 0;
        while wanted.is_none_or(|wanted| timeline.numbers().end < wanted + MOMENTS_AFTER || !timeline.is_half_full()) {
            let mut activities = Vec::from_iter((0..seats).map(|_| SeatActivity::default()));
            let has_played = rerun.step(&mut |asked| {
                let Asked::Move(decision) = asked else { return Ok(()) };
                let activity = &mut activities[decision.seat];
                activity.decides = true;
                activity.played = decision.played;
                activity.appraisal = decision.appraisal.map(Box::new);
                // The moves of a random opening are no decisions, so the first real one stands for them.
                let number = decision.turn.move_number();
                if decision.seat == self.seat
                    && (number == self.move_number || number > self.move_number && wanted.is_none())
                {
                    wanted = Some(timeline.numbers().end);
                }
                Ok(())
            })?;
            if !has_played {
                break;
            }
            let saved = std::mem::replace(&mut latest, rerun.save());
            if activities.iter().any(|activity| activity.decides) {
                for (seat, activity) in activities.iter_mut().enumerate() {
                    rerun.plot(seat).clone_into(&mut activity.plot);
                }
                let score = score.clone();
                timeline.push(Moment {
                    saved,
                    game: 0,
                    step: steps,
                    score,
                    seats: activities,
                    blows: Vec::new(),
                    sides: None,
                });
            }
            timeline.add_blows(rerun.blows());
            steps += 1;
        }
        let missing = || Error::input(format!("seat {} made no decision at move {}", self.seat, self.move_number));
        Ok(OpenedGame { timeline, wanted: wanted.ok_or_else(missing)?, latest, steps })
    }
}
