//! Games defined outside this crate.

mod adapter;

use std::fmt::Display;
use std::hash::Hash;

pub use adapter::Adapter;

use super::{Primitive, Rng, Shape};

/// A game for one player, with or without chance. Implement this, and scripts can play it with
/// compiled hooks, search, reloading and score races.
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

type Reader<G> = Box<dyn Fn(&<G as Game>::Board, Option<&<G as Game>::Move>, &<G as Game>::Board) -> f64 + Send + Sync>;

/// A [`Game`]'s primitives, each with its name, one line of help, and its code.
pub struct Primitives<G: Game>(Vec<(Primitive, Reader<G>)>);

/// A type that a primitive can have: `i64`, `f64` or `bool`.
pub trait Reading: sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        const SHAPE: super::Shape;
        fn number(self) -> f64;
    }
}

macro_rules! reading {
    ($type:ty, $shape:ident, |$value:ident| $number:expr) => {
        impl Reading for $type {}

        impl sealed::Sealed for $type {
            const SHAPE: Shape = Shape::$shape;

            fn number(self) -> f64 {
                let $value = self;
                $number
            }
        }
    };
}
reading!(i64, Int, |value| value as f64);
reading!(f64, Float, |value| value);
reading!(bool, Bool, |value| u8::from(value).into());

impl<G: Game> Default for Primitives<G> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<G: Game> Primitives<G> {
    /// Adds `board.name`. Integers are exact up to 2<sup>53</sup>.
    #[must_use]
    pub fn board<T: Reading>(
        mut self,
        name: &'static str,
        help: &'static str,
        read: impl Fn(&G::Board) -> T + Send + Sync + 'static,
    ) -> Self {
        self.0.push((Primitive::board(name, T::SHAPE, help), Box::new(move |_, _, board| read(board).number())));
        self
    }

    /// Adds `step.name`, read from the board before, the move, and the board after.
    #[must_use]
    pub fn step<T: Reading>(
        mut self,
        name: &'static str,
        help: &'static str,
        read: impl Fn(&G::Board, &G::Move, &G::Board) -> T + Send + Sync + 'static,
    ) -> Self {
        let reader: Reader<G> =
            Box::new(move |before, mv, after| mv.map_or(0.0, |mv| read(before, mv, after).number()));
        self.0.push((Primitive::step(name, T::SHAPE, help), reader));
        self
    }
}
