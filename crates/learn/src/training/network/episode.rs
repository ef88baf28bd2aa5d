//! One game of training, under the game's own referee.

use std::sync::Arc;

use plotwright_arena::{Contestant, Side};
use plotwright_core::{Match, Player, Reply, Result, Rng, Rules, SeatControl, Setup, Status, Wanted};

use super::pupil::Pupil;
use super::student::Student;
use crate::Plan;
use crate::training::exam::{LONGEST_GAME, Measure, seats_in_a_game};

/// Each game draws its share of random moves from between these, evenly by their logarithms.
const RANDOMNESS: [f64; 2] = [0.02, 0.1];
const LONGEST_GAME_TO_LEARN_FROM: u64 = 10_000;
const LONGEST_GAME_TO_SIZE_UP: u64 = 200;
/// Every seed that a command deals lies below this.
pub const FIRST_SEED: u64 = 1 << 53;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Random play, to see what values the inputs take.
    SizingUp,
    Learning,
    /// Its best play, for the learning curve.
    Exam,
}

pub struct Episode {
    game: Box<dyn Match>,
    rules: Rules,
    seats: Vec<Seat>,
    /// It and its partners are never a rival's.
    own_seat: usize,
}

enum Seat {
    Learning(Pupil),
    Examined,
    Rival(Box<dyn Player>),
}

impl Episode {
    /// It takes each seat and each rival in turn, by its `number`. Without rivals, it takes every seat.
    pub fn start(
        plan: &Plan<'_>,
        purpose: Purpose,
        rivals: &[Arc<dyn Contestant>],
        number: u64,
        rng: &mut Rng,
    ) -> Result<Self> {
        let count = seats_in_a_game(plan);
        let own_seat = number as usize % count;
        let rival = rivals.iter().cycle().nth(number as usize / count % rivals.len().max(1));
        let seed = FIRST_SEED + rng.below(FIRST_SEED);
        let randomness = RANDOMNESS[0] * libm::pow(RANDOMNESS[1] / RANDOMNESS[0], rng.unit());
        let rules = plan.strategy.rules().clone();
        let mut seats = Vec::new();
        for seat in 0..count {
            let player = if rules.properties().objective.teams.are_partners(seat, own_seat) {
                None
            } else {
                rival.and_then(|rival| rival.player(seed, seat))
            };
            seats.push(match (player, purpose) {
                (Some(player), _) => Seat::Rival(player),
                (None, Purpose::Exam) => Seat::Examined,
                (None, Purpose::Learning) => Seat::Learning(Pupil::new(randomness)),
                (None, Purpose::SizingUp) => Seat::Learning(Pupil::new(1.0)),
            });
        }
        let max_moves = Some(match purpose {
            Purpose::SizingUp => LONGEST_GAME_TO_SIZE_UP,
            Purpose::Learning => plan.max_moves.unwrap_or(LONGEST_GAME_TO_LEARN_FROM),
            Purpose::Exam => plan.max_moves.unwrap_or(LONGEST_GAME),
        });
        // Every other game that it learns from has no opening, so that it learns the first moves too.
        let opening =
            if purpose == Purpose::Learning && plan.opening > 0 && rng.below(2) == 0 { 0 } else { plan.opening };
        let controls = vec![SeatControl::Agent; count];
        let setup = Setup { seed, seats: controls, max_moves, record: false, start: None, opening };
        Ok(Self { game: rules.set.start(&setup)?, rules, seats, own_seat })
    }

    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Plays to the end of the next step in which a seat decides.
    pub fn advance(&mut self, student: &mut Student) -> Result<()> {
        let mut has_decided = false;
        while !self.game.is_over() {
            let reply = match self.game.advance()? {
                Status::Decide(turn) => Reply::Move(match &mut self.seats[turn.seat] {
                    Seat::Learning(pupil) => student.decide(turn, Some(pupil))?.into(),
                    Seat::Examined => student.decide(turn, None)?.into(),
                    Seat::Rival(player) => player.decide(turn, Wanted::Move)?.choice,
                }),
                Status::Ask(turn, question) => Reply::Answer(match &mut self.seats[turn.seat] {
                    Seat::Rival(player) => player.answer(turn, &question)?,
                    _ => None,
                }),
                Status::StepEnded if has_decided => return Ok(()),
                _ => continue,
            };
            has_decided |= matches!(reply, Reply::Move(_));
            self.game.reply(reply);
        }
        Ok(())
    }

    /// Learns from how the game ended.
    pub fn finish(self, student: &mut Student) {
        let sides = self.sides();
        for (index, seat) in self.seats.into_iter().enumerate() {
            if let Seat::Learning(mut pupil) = seat {
                let last_worth = student.objective.last_worth(
                    &self.rules.properties().objective,
                    &sides,
                    index,
                    student.network.scale(),
                );
                pupil.conclude(last_worth, student.objective, &mut student.lessons);
            }
        }
    }

    pub fn figure(&self, measure: &Measure) -> i64 {
        measure.figure(&self.sides(), self.own_seat)
    }

    fn sides(&self) -> Vec<Side> {
        let mut sides: Vec<Side> = self.game.outcomes().into_iter().map(Side::from).collect();
        Side::rank(&mut sides, self.rules.properties().contest);
        sides
    }
}
