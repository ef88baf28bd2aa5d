//! One training game, played through the game's ordinary `Match`.

use plotwright_arena::Side;
use plotwright_core::{Contest, Match, Player, Reply, Result, Rng, SeatControl, Setup, Status, Wanted};

use super::actor::Actor;
use super::trajectory::Trajectory;
use crate::Plan;
use crate::training::evaluation::{MAX_EVALUATION_MOVES, Measure};

/// The range of ε, the probability of a random move. Each game draws its own ε log-uniformly from it.
const EPSILON_RANGE: [f64; 2] = [0.02, 0.1];
const MAX_TRAINING_MOVES: u64 = 10_000;
const MAX_CALIBRATION_MOVES: u64 = 200;
/// Training seeds start here, above every seed that other commands use, so evaluation games are always unseen.
pub const FIRST_SEED: u64 = 1 << 53;

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Random play, to measure the mean and standard deviation of the inputs.
    Calibration,
    Learning,
    /// Greedy play without learning, for the learning curve. It is against the measure's rivals.
    Evaluation(&'a Measure),
}

pub struct Episode {
    game: Box<dyn Match>,
    contest: Contest,
    seats: Vec<Seat>,
    /// The seat that the model is scored in. The model also plays this seat's partners.
    own_seat: usize,
}

enum Seat {
    Learning(Trajectory),
    Greedy,
    Rival(Box<dyn Player>),
}

impl Episode {
    /// Starts a game. `number` rotates the model through the seats and rivals. Without rivals, it plays every seat.
    pub fn start(plan: &Plan<'_>, purpose: Purpose<'_>, number: u64, rng: &mut Rng) -> Result<Self> {
        let (rivals, max_moves) = match purpose {
            Purpose::Calibration => (&[][..], MAX_CALIBRATION_MOVES),
            Purpose::Learning => (plan.rivals, plan.max_moves.unwrap_or(MAX_TRAINING_MOVES)),
            Purpose::Evaluation(measure) => (&measure.rivals[..], plan.max_moves.unwrap_or(MAX_EVALUATION_MOVES)),
        };
        let rules = plan.strategy.rules();
        let count = plan.sides().clamp(*rules.properties().seats.start(), *rules.properties().seats.end());
        let own_seat = number as usize % count;
        let rival = rivals.iter().cycle().nth(number as usize / count % rivals.len().max(1));
        let seed = FIRST_SEED + rng.below(FIRST_SEED);
        let epsilon = EPSILON_RANGE[0] * libm::pow(EPSILON_RANGE[1] / EPSILON_RANGE[0], rng.unit());

        let mut seats = Vec::new();
        for seat in 0..count {
            let is_own_team = rules.properties().objective.teams.are_partners(seat, own_seat);
            let player = rival.filter(|_| !is_own_team).and_then(|rival| rival.player(seed, seat));
            seats.push(match (player, purpose) {
                (Some(player), _) => Seat::Rival(player),
                (None, Purpose::Evaluation(_)) => Seat::Greedy,
                (None, Purpose::Learning) => Seat::Learning(Trajectory::new(epsilon)),
                (None, Purpose::Calibration) => Seat::Learning(Trajectory::new(1.0)),
            });
        }
        // Half of the training games skip the random opening, so that the model learns the first moves too.
        let skips_opening = matches!(purpose, Purpose::Learning) && plan.opening > 0 && rng.below(2) == 0;
        let opening = if skips_opening { 0 } else { plan.opening };
        let controls = vec![SeatControl::Agent; count];
        let setup = Setup { seed, seats: controls, max_moves: Some(max_moves), opening, ..Setup::default() };
        Ok(Self { game: rules.set.start(&setup)?, contest: rules.properties().contest, seats, own_seat })
    }

    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Plays until the end of the next game step in which some seat chooses a move.
    pub fn advance(&mut self, actor: &mut Actor) -> Result<()> {
        let mut has_decided = false;
        while !self.game.is_over() {
            let reply = match self.game.advance()? {
                Status::Decide(turn) => Reply::Move(match &mut self.seats[turn.seat] {
                    Seat::Learning(trajectory) => actor.decide(turn, Some(trajectory))?.into(),
                    Seat::Greedy => actor.decide(turn, None)?.into(),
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

    /// Turns each seat's pending boards into training samples, using the game's outcome.
    pub fn finish(self, actor: &mut Actor) {
        let sides = self.sides();
        for (index, seat) in self.seats.into_iter().enumerate() {
            if let Seat::Learning(mut trajectory) = seat {
                let final_return = actor.objective.final_return(&sides, index, actor.network.scale());
                trajectory.flush(final_return, &actor.objective, &mut actor.samples);
            }
        }
    }

    pub fn metric(&self, measure: &Measure) -> i64 {
        measure.metric(&self.sides(), self.own_seat)
    }

    fn sides(&self) -> Vec<Side> {
        let mut sides: Vec<Side> = self.game.outcomes().into_iter().map(Side::from).collect();
        Side::rank(&mut sides, self.contest);
        sides
    }
}
