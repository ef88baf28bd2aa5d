//! What a seat can see of a position, encoded as numbers.

/// What a seat knows, as numbers for a learning algorithm.
///
/// Every state of a game has the same [`parts`](Self::parts), under the same rules and with the same number of seats.
/// Two states that differ only in something that the seat may not know have equal observations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// The numbers of all the parts, concatenated in order.
    pub values: Vec<f32>,
    /// The name and shape of each block of `values`, in order.
    pub parts: Vec<ObservationPart>,
}

/// A named block of an [`Observation`], such as the cells of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObservationPart {
    /// The part's name, such as `cells`, or a key of a scripted game's state.
    pub name: String,
    /// The part's dimensions, outermost first, such as `[rows, columns]`. Empty for a single number.
    pub shape: Vec<usize>,
}

impl Observation {
    /// Appends a part. If there are too few `values` to fill `shape`, it is padded with zeros.
    #[doc(hidden)]
    pub fn add(&mut self, name: &str, shape: &[usize], values: impl IntoIterator<Item = f32>) {
        self.values.extend(values.into_iter().chain(std::iter::repeat(0.0)).take(shape.iter().product()));
        self.parts.push(ObservationPart { name: name.to_owned(), shape: shape.to_vec() });
    }
}
