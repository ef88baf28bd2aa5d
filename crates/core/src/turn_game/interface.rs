//! The public trait for a game of your own.

use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::fields::RuleFields;
use super::primitives::PrimitiveTable;
use crate::{Goal, Rng};

/// A game in which any number of seats, and chance, take turns. Add it with
/// `Registry::with_game`, and every command can play it.
///
/// The value holds the rules; a [`TurnGame::State`] holds everything that changes in play. In each state,
/// chance acts if it has [`chances`](TurnGame::chances); if not, the [seat to move](TurnGame::seat_to_move)
/// plays one of the [`moves`](TurnGame::moves); and if there are none, the game is over.
pub trait TurnGame: Send + Sync + Sized + 'static {
    /// A position, shown to people as it displays. Search takes two with the same hash for the same one.
    type State: Clone + Hash + Display + Send + Sync + 'static;
    /// A move. A script's `choose` may name one as it displays.
    type Move: Clone + Display + Send + Sync + 'static;

    /// What scripts write as their `GAME`, and the name of the game's rule set.
    fn name(&self) -> &str;

    /// How many may play. With one seat, the default, sides race each other on the same luck. With more they
    /// share a game.
    fn seats(&self) -> RangeInclusive<usize> {
        1..=1
    }

    /// What the seats play for. By default that is inferred from the payoffs with which the game can end: [`Goal::Win`]
    /// if they only ever say won, drawn or lost, and otherwise [`Goal::Score`].
    fn goal(&self) -> Option<Goal> {
        None
    }

    /// Seats that win together, as in `[[0, 2], [1, 3]]`, in a game with a fixed number of seats. By default, seats
    /// that are always paid alike are a team.
    fn teams(&self) -> Option<Vec<Vec<usize>>> {
        None
    }

    /// What screens call the score, such as `"chips"`.
    fn unit(&self) -> &str {
        "score"
    }

    /// The first state.
    fn start(&self, seats: usize, rng: &mut Rng) -> Self::State;

    /// What chance may make of a state, each with its probability; they add up to 1. Empty, the default, where it
    /// does not act.
    fn chances(&self, _state: &Self::State) -> Vec<(f64, Self::State)> {
        Vec::new()
    }

    /// Whose move it is, from 0. It must be one of the seats that [`TurnGame::start`] was given.
    fn seat_to_move(&self, _state: &Self::State) -> usize {
        0
    }

    /// The legal moves, always in the same order: ties go to the first.
    fn moves(&self, state: &Self::State) -> Vec<Self::Move>;

    /// The name of every move that a seat can ever make, as it displays. A move's place here is its
    /// [`Action`](crate::Action). By default, the moves that a few random games come across, in order of name.
    fn move_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// The state after a move.
    fn play(&self, state: &Self::State, mv: &Self::Move) -> Self::State;

    /// What the game is worth to a seat if it ends here. Higher is better.
    fn payoff(&self, state: &Self::State, seat: usize) -> i64;

    /// The state with all that `seat` may not know blanked out; by default, nothing is. Scripts and people get
    /// only this, so the seat to move must have the same moves in its view, and be able to play them there.
    fn view(&self, state: &Self::State, _seat: usize) -> Self::State {
        state.clone()
    }

    /// What scripts can read and weigh.
    fn primitives(&self) -> PrimitiveTable<Self::State, Self::Move>;

    /// What `--rule` and rule files can change; by default, nothing.
    fn fields(&self) -> RuleFields<Self> {
        RuleFields::new()
    }
}
