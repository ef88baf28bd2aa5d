//! `Game`, the short way to write a game for one player: a thin layer on `TurnGame`.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use super::primitives::{Entry, Measure, PrimitiveTable, Reading};
use super::turn_game::TurnGame;
use crate::game::rng::Rng;

/// A game for one player, with or without chance. Implement this, and scripts can play it with
/// compiled hooks, search, reloading and score races. For more seats or rule fields, see [`TurnGame`].
///
/// The value holds the rules; a [`Game::Board`] holds everything that changes in play.
pub trait Game: Send + Sync + Sized + 'static {
    /// A position. It is shown to people as it displays.
    type Board: Clone + Hash + Display + Send + Sync + 'static;
    /// A move. A script's `choose` may name one as it displays.
    type Move: Clone + Display + Send + Sync + 'static;

    /// What scripts write as their `GAME`.
    fn name(&self) -> &'static str;

    /// The first position, before chance acts on it.
    fn start(&self, rng: &mut Rng) -> Self::Board;

    /// The legal moves, always in the same order: ties go to the first. None means the game is over.
    fn moves(&self, board: &Self::Board) -> Vec<Self::Move>;

    /// The position after a move, before chance acts on it.
    fn play(&self, board: &Self::Board, mv: &Self::Move) -> Self::Board;

    /// What chance may make of a position before the next move, each with its probability. Empty,
    /// the default, if chance does not act there.
    fn chances(&self, _board: &Self::Board) -> Vec<(f64, Self::Board)> {
        Vec::new()
    }

    /// The score so far. In a tournament, the higher wins.
    fn score(&self, board: &Self::Board) -> i64;

    /// What scripts can read and weigh.
    fn primitives(&self) -> Primitives<Self>;
}

/// A [`Game`]'s primitives, each with its name, one line of help, and its code.
pub struct Primitives<G: Game>(PrimitiveTable<G::Board, G::Move>);

impl<G: Game> Default for Primitives<G> {
    fn default() -> Self {
        Self(PrimitiveTable::new())
    }
}

impl<G: Game> Primitives<G> {
    /// Adds `board.name`. Integers are exact up to 2<sup>53</sup>.
    #[must_use]
    pub fn board<T: Reading>(
        self,
        name: &'static str,
        help: &'static str,
        read: impl Fn(&G::Board) -> T + Send + Sync + 'static,
    ) -> Self {
        Self(self.0.board(name, help, move |board, _| read(board)))
    }

    /// Adds `step.name`, read from the board before, the move, and the board after.
    #[must_use]
    pub fn step<T: Reading>(
        self,
        name: &'static str,
        help: &'static str,
        read: impl Fn(&G::Board, &G::Move, &G::Board) -> T + Send + Sync + 'static,
    ) -> Self {
        Self(self.0.step(name, help, read))
    }
}

/// A [`Game`] as a [`TurnGame`], so that [`Registry::with_game`](crate::Registry::with_game) takes it.
#[derive(Clone, Debug)]
pub struct Solo<G>(pub G);

/// A board, and whether chance has yet to act on it.
#[derive(Clone)]
pub struct SoloState<B> {
    board: B,
    awaits_chance: bool,
}

impl<G: Game> TurnGame for Solo<G> {
    type State = SoloState<G::Board>;
    type Move = G::Move;

    fn name(&self) -> &str {
        self.0.name()
    }

    fn start(&self, _seats: usize, rng: &mut Rng) -> Self::State {
        SoloState { board: self.0.start(rng), awaits_chance: true }
    }

    fn chances(&self, state: &Self::State) -> Vec<(f64, Self::State)> {
        if !state.awaits_chance {
            return Vec::new();
        }
        let outcomes = self.0.chances(&state.board).into_iter();
        outcomes.map(|(probability, board)| (probability, SoloState { board, awaits_chance: false })).collect()
    }

    fn moves(&self, state: &Self::State) -> Vec<G::Move> {
        self.0.moves(&state.board)
    }

    fn play(&self, state: &Self::State, mv: &G::Move) -> Self::State {
        SoloState { board: self.0.play(&state.board, mv), awaits_chance: true }
    }

    fn payoff(&self, state: &Self::State, _seat: usize) -> i64 {
        self.0.score(&state.board)
    }

    fn primitives(&self) -> PrimitiveTable<Self::State, G::Move> {
        let entries = self.0.primitives().0.entries.into_iter();
        let on_states = |entry: Entry<G::Board, G::Move>| Entry {
            primitive: entry.primitive,
            measure: measure_of_states(entry.measure),
        };
        PrimitiveTable { entries: entries.map(on_states).collect() }
    }
}

fn measure_of_states<B: 'static, M: 'static>(measure: Measure<B, M>) -> Measure<SoloState<B>, M> {
    match measure {
        Measure::Board(read) => Measure::Board(Box::new(move |state, seat| read(&state.board, seat))),
        Measure::Step(read) => Measure::Step(Box::new(move |before, mv, after| read(&before.board, mv, &after.board))),
    }
}

/// Search only compares states just after a move, so the board tells them apart.
impl<B: Hash> Hash for SoloState<B> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.board.hash(hasher);
    }
}

impl<B: Display> Display for SoloState<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.fmt(f)
    }
}
