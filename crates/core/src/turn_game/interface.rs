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
    /// A position. People see its `Display` text, and search treats states with equal hashes as the same position.
    type State: Clone + Hash + Display + Send + Sync + 'static;
    /// A move. Its `Display` text is its name, which a script's `choose` hook may return to play it.
    type Move: Clone + Display + Send + Sync + 'static;

    /// The game's name, which scripts give as their `GAME`. It is also the name of the game's rule set.
    fn name(&self) -> &str;

    /// The allowed numbers of players. With one seat, the default, entrants play separately on the same seeds and
    /// compare scores. With more, they play each other.
    fn seats(&self) -> RangeInclusive<usize> {
        1..=1
    }

    /// What the seats play for. By default this is inferred from the game's final payoffs: [`Goal::Win`] if they encode
    /// only win, draw and loss, and otherwise [`Goal::Score`].
    fn goal(&self) -> Option<Goal> {
        None
    }

    /// The seats of each team, as in `[[0, 2], [1, 3]]`, for a game with a fixed number of seats. By default, seats
    /// that always get equal payoffs are a team.
    fn teams(&self) -> Option<Vec<Vec<usize>>> {
        None
    }

    /// The name of the score on screen, such as `"chips"`.
    fn unit(&self) -> &str {
        "score"
    }

    /// The first state.
    fn start(&self, seats: usize, rng: &mut Rng) -> Self::State;

    /// At a chance node, the possible next states with their probabilities, which must add up to 1. At any other state
    /// this must be empty, which is the default.
    fn chances(&self, _state: &Self::State) -> Vec<(f64, Self::State)> {
        Vec::new()
    }

    /// Whose move it is, from 0. It must be one of the seats that [`TurnGame::start`] was given.
    fn seat_to_move(&self, _state: &Self::State) -> usize {
        0
    }

    /// The legal moves, always in the same order: ties go to the first.
    fn moves(&self, state: &Self::State) -> Vec<Self::Move>;

    /// The name of every move that a seat can ever make. A move's index in this list is its [`Action`](crate::Action).
    /// By default, the list is the moves seen in a few random games, sorted by name.
    fn move_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// The state after a move.
    fn play(&self, state: &Self::State, mv: &Self::Move) -> Self::State;

    /// The seat's payoff if the game ended in this state. Higher is better.
    fn payoff(&self, state: &Self::State, seat: usize) -> i64;

    /// The state with everything hidden from `seat` blanked out. By default nothing is hidden. Scripts and people see
    /// only views, so the seat to move must have the same moves in its view, and be able to play them there.
    fn view(&self, state: &Self::State, _seat: usize) -> Self::State {
        state.clone()
    }

    /// The features of boards and moves that scripts can read and give weights to.
    fn primitives(&self) -> PrimitiveTable<Self::State, Self::Move>;

    /// The fields that `--rule` and rule files can change. By default there are none.
    fn fields(&self) -> RuleFields<Self> {
        RuleFields::new()
    }
}
