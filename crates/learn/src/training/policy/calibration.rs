//! Plays at random before training, to see what numbers the inputs hold, how large scores are and how long games last.

use plotwright_core::{Actor, Error, Result, Rng, cancel, limits};
use plotwright_model::{Code, PolicyNetwork, PolicyShape, Scales};
use plotwright_script::{SelfPlay, SelfPlayLimits};

use crate::Plan;

const POSITIONS: u64 = 20_000;
const LONGEST_GAME: u64 = 2_000;
/// A random opening may last this share of a random game, and at most this many moves.
const SHARE_TO_OPEN: f64 = 0.7;
const LONGEST_OPENING: f64 = 40.0;
/// A training game is cut off at this multiple of the longest random one, since two weak players may stall for ever.
const LENGTH_MARGIN: u64 = 4;
const FEWEST_MOVES_ALLOWED: u64 = 500;
/// An input with more columns than this is taken for a board, and may have at most `BOARD_LEVELS` levels.
const FEW_COLUMNS: usize = 8;
const BOARD_LEVELS: f32 = 64.0;
/// A board with at most this many levels holds kinds of things, so the size of its numbers means nothing.
const KINDS: f32 = 16.0;

/// The numbers other than 0 that an input has held.
#[derive(Clone, Copy)]
struct Seen {
    lowest: f32,
    highest: f32,
    are_whole: bool,
    squares: f64,
    count: f64,
}

pub struct RandomPlay {
    inputs: Vec<Seen>,
    positions: u64,
    games: u64,
    longest: u64,
    /// The sum, over the games, of the mean square of the seats' results.
    squares: f64,
}

impl RandomPlay {
    pub fn observe(plan: &Plan<'_>, shape: &PolicyShape, player: &mut SelfPlay, rng: &mut Rng) -> Result<Self> {
        let nothing = Seen { lowest: f32::MAX, highest: f32::MIN, are_whole: true, squares: 0.0, count: 0.0 };
        let mut play =
            Self { inputs: vec![nothing; shape.inputs.len()], positions: 0, games: 0, longest: 0, squares: 0.0 };
        let input_of = Vec::from_iter(shape.inputs.iter().enumerate().flat_map(|(at, input)| vec![at; input.columns]));
        let objective = &plan.strategy.rules().properties().objective;
        while play.positions.max(play.games) < POSITIONS {
            let (mut position, mut moves) = (player.start(rng)?, 0);
            while position.actor() != Actor::Nobody && moves < LONGEST_GAME {
                cancel::check()?;
                let Actor::Seat(seat) = position.actor() else {
                    position.sample(rng)?;
                    continue;
                };
                for (column, number) in player.read(&*position, seat)?.features {
                    play.inputs[input_of[column as usize]].add(number);
                }
                let legal = position.moves();
                position.play(legal[rng.below(legal.len() as u64) as usize])?;
                moves += 1;
            }
            let payoffs = Vec::from_iter((0..shape.seats).map(|seat| position.payoff(seat)));
            play.squares +=
                (0..shape.seats).map(|seat| objective.worth(&payoffs, seat).powi(2)).sum::<f64>() / shape.seats as f64;
            (play.positions, play.games, play.longest) =
                (play.positions + moves, play.games + 1, play.longest.max(moves));
        }
        Ok(play)
    }

    pub fn limits(&self, plan: &Plan<'_>) -> SelfPlayLimits {
        let usual_length = self.positions as f64 / self.games as f64;
        SelfPlayLimits {
            longest_opening: (SHARE_TO_OPEN * usual_length).min(LONGEST_OPENING) as u64,
            most_moves: plan.max_moves.unwrap_or(FEWEST_MOVES_ALLOWED.max(LENGTH_MARGIN * self.longest)),
        }
    }

    pub fn untrained(&self, declared: &PolicyShape, rng: &mut Rng) -> Result<PolicyNetwork> {
        let (mut shape, mut scales) = (declared.clone(), Vec::new());
        for (input, seen) in shape.inputs.iter_mut().zip(&self.inputs) {
            let scale;
            (input.code, scale) = seen.code_and_scale(input.columns > FEW_COLUMNS);
            scales.resize(scales.len() + input.columns, scale);
        }
        if shape.numbers() > limits::MODEL_NUMBERS {
            return Err(Error::input("the inputs take so many different values that the model would be too large")
                .help("name fewer `inputs`, or make the first of `hidden` smaller"));
        }
        let usual_score = (self.squares / self.games as f64).sqrt().max(1.0);
        let scales = Scales { inputs: &scales, output: if shape.is_bounded { 1.0 } else { usual_score as f32 } };
        let rows_selected = self.inputs.iter().map(|seen| seen.count).sum::<f64>() / self.positions.max(1) as f64;
        PolicyNetwork::untrained(&shape, scales, rows_selected, rng)
    }
}

impl Seen {
    fn add(&mut self, number: f32) {
        (self.lowest, self.highest) = (self.lowest.min(number), self.highest.max(number));
        self.are_whole &= number.fract() == 0.0;
        self.squares += f64::from(number).powi(2);
        self.count += 1.0;
    }

    /// How the input selects rows, and what its numbers are multiplied by. They are left out if that is 0.
    fn code_and_scale(&self, is_board: bool) -> (Code, f32) {
        if self.count == 0.0 {
            return (Code::None, 1.0);
        }
        let scale = (self.count / self.squares).sqrt() as f32;
        let levels = self.highest - self.lowest + 1.0;
        let is_exact = self.are_whole && self.highest.max(-self.lowest) < (1 << Code::MOST_DIGITS) as f32;
        if is_exact && levels <= if is_board { BOARD_LEVELS } else { Code::MOST_LEVELS as f32 } {
            let code = Code::Levels { lowest: self.lowest as i32, highest: self.highest as i32 };
            (code, if is_board && levels <= KINDS { 0.0 } else { scale })
        } else if is_exact && self.lowest > 0.0 {
            (Code::Binary { digits: (self.highest as u32).ilog2() + 1 }, scale)
        } else {
            (Code::None, scale)
        }
    }
}
