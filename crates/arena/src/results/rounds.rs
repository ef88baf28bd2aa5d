//! Reconstructs the rounds of a Swiss or a knockout from its stored games.

use plotwright_core::Result;

use super::reader::Results;
use crate::tournaments::pairer::Pairer;
use crate::tournaments::schedule::{Format, Round, Schedule};

#[derive(Clone, Debug, PartialEq)]
pub struct Meeting {
    /// The two sides, or just one for a bye.
    pub sides: Vec<MeetingSide>,
    /// The entrant that advanced, in a knockout.
    pub winner: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeetingSide {
    pub entrant: usize,
    pub half_points: u64,
    /// The total score over the meeting's games.
    pub score: f64,
}

impl Results {
    /// The meetings of each round of a Swiss or a knockout, up to and including the first incomplete round.
    pub fn rounds(&self) -> Result<Vec<Vec<Meeting>>> {
        let schedule = &self.manifest.schedule;
        let entrants = self.manifest.entrants.len();
        if !schedule.format.has_rounds() {
            return Ok(Vec::new());
        }
        let mut rounds = Vec::new();
        let mut pairer = Pairer::new(schedule, entrants, self.config.rules.properties().contest);
        let mut next = pairer.next_round();
        while let Some(round) = next.take() {
            let games = round.games(schedule);
            let mut found = 0;
            self.scan(|record| {
                if games.contains(&record.game) {
                    pairer.count(record);
                    found += 1;
                }
            })?;
            let side = |entrant: usize| MeetingSide {
                entrant,
                half_points: pairer.half_points(entrant),
                score: pairer.score(entrant) as f64,
            };
            let sides: Vec<MeetingSide> = (0..entrants).map(side).collect();
            let mut meetings = if schedule.format == Format::Knockout {
                pairer.bracket.chunks(2).map(|pair| Meeting::of(pair.iter().flatten(), &sides)).collect()
            } else {
                swiss_meetings(&round, schedule, sides)
            };
            if found == games.end - games.start {
                next = pairer.next_round();
                if schedule.format == Format::Knockout {
                    for (meeting, &winner) in meetings.iter_mut().zip(&pairer.bracket) {
                        meeting.winner = winner;
                    }
                }
            }
            rounds.push(meetings);
        }
        Ok(rounds)
    }
}

fn swiss_meetings(round: &Round, schedule: &Schedule, mut sides: Vec<MeetingSide>) -> Vec<Meeting> {
    let mut meetings: Vec<Meeting> =
        round.pairings.iter().map(|pairing| Meeting::of(pairing.entrants.iter(), &sides)).collect();
    let is_paired = |entrant: &usize| round.pairings.iter().any(|pairing| pairing.entrants.contains(entrant));
    if let Some(resting) = (0..sides.len()).find(|entrant| !is_paired(entrant)) {
        sides[resting].half_points = 2 * schedule.games;
        meetings.push(Meeting::of([resting].iter(), &sides));
    }
    meetings
}

impl Meeting {
    fn of<'a>(entrants: impl Iterator<Item = &'a usize>, sides: &[MeetingSide]) -> Self {
        Self { sides: entrants.map(|&entrant| sides[entrant]).collect(), winner: None }
    }
}
