//! The table in which a `TurnGame` declares its primitives.

pub(crate) use super::primitives::sealed::Number;
use crate::{Primitive, PrimitiveKind, ValueType};

/// A [`TurnGame`](crate::TurnGame)'s primitives, each with its name, one line of help, and its code.
/// `S` is the game's state, and `M` its move.
pub struct PrimitiveTable<S, M> {
    pub(crate) entries: Vec<MeasuredPrimitive<S, M>>,
}

pub(crate) struct MeasuredPrimitive<S, M> {
    pub primitive: Primitive,
    pub measure: Measure<S, M>,
}

pub(crate) type OfBoard<S> = Box<dyn Fn(&S, usize) -> Number + Send + Sync>;
pub(crate) type OfStep<S, M> = Box<dyn Fn(&S, &M, &S) -> Number + Send + Sync>;

pub(crate) enum Measure<S, M> {
    Board(OfBoard<S>),
    Step(OfStep<S, M>),
}

/// A type that a primitive can have: `i64`, `f64` or `bool`.
pub trait Reading: sealed::Sealed {}

impl Reading for i64 {}
impl Reading for f64 {}
impl Reading for bool {}

mod sealed {
    use super::ValueType;

    #[derive(Clone, Copy)]
    pub enum Number {
        Whole(i64),
        Float(f64),
    }

    impl Number {
        pub fn to_float(self) -> f64 {
            match self {
                Self::Whole(whole) => whole as f64,
                Self::Float(float) => float,
            }
        }
    }

    pub trait Sealed {
        const VALUE_TYPE: ValueType;
        fn number(self) -> Number;
    }

    impl Sealed for i64 {
        const VALUE_TYPE: ValueType = ValueType::Int;

        fn number(self) -> Number {
            Number::Whole(self)
        }
    }

    impl Sealed for f64 {
        const VALUE_TYPE: ValueType = ValueType::Float;

        fn number(self) -> Number {
            Number::Float(self)
        }
    }

    impl Sealed for bool {
        const VALUE_TYPE: ValueType = ValueType::Bool;

        fn number(self) -> Number {
            Number::Whole(self.into())
        }
    }
}

impl<S, M> Default for PrimitiveTable<S, M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, M> PrimitiveTable<S, M> {
    /// Makes an empty table.
    pub fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// Adds `board.name`, read from a state for the seat that is deciding.
    #[must_use]
    pub fn board<T: Reading>(
        self,
        name: &str,
        help: &str,
        read: impl Fn(&S, usize) -> T + Send + Sync + 'static,
    ) -> Self {
        self.with(name, help, T::VALUE_TYPE, Measure::Board(Box::new(move |state, seat| read(state, seat).number())))
    }

    /// Adds `step.name`, read from the state before, the move, and the state after.
    #[must_use]
    pub fn step<T: Reading>(
        self,
        name: &str,
        help: &str,
        read: impl Fn(&S, &M, &S) -> T + Send + Sync + 'static,
    ) -> Self {
        let measure = Measure::Step(Box::new(move |before, mv, after| read(before, mv, after).number()));
        self.with(name, help, T::VALUE_TYPE, measure)
    }

    fn with(mut self, name: &str, help: &str, value_type: ValueType, measure: Measure<S, M>) -> Self {
        let kind = match measure {
            Measure::Board(_) => PrimitiveKind::Board,
            Measure::Step(_) => PrimitiveKind::Step,
        };
        let primitive = Primitive { name: name.to_owned().into(), kind, value_type, help: help.to_owned().into() };
        self.entries.push(MeasuredPrimitive { primitive, measure });
        self
    }
}
