//! A seat's view as numbers.

/// What a seat knows, as numbers for a learning algorithm.
///
/// Every state of a game has the same [`parts`](Self::parts), under the same rules and with the same number of seats.
/// Two states that differ only in something that the seat may not know have equal observations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// The numbers of all the parts, end to end.
    pub values: Vec<f32>,
    /// What the numbers stand for, in order.
    pub parts: Vec<ObservationPart>,
}

/// A named block of an [`Observation`], such as the cells of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObservationPart {
    /// Such as `cells`, or the key of a scripted game's state.
    pub name: String,
    /// Its dimensions, outermost first, such as `[rows, columns]`. Empty for a single number.
    pub shape: Vec<usize>,
}

impl Observation {
    /// Adds a part. If `values` are too few for its shape, the rest are 0.
    #[doc(hidden)]
    pub fn add(&mut self, name: &str, shape: &[usize], values: impl IntoIterator<Item = f32>) {
        self.values.extend(values.into_iter().chain(std::iter::repeat(0.0)).take(shape.iter().product()));
        self.parts.push(ObservationPart { name: name.to_owned(), shape: shape.to_vec() });
    }
}
