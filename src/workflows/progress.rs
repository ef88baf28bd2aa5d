//! How far a workflow has come.

/// A report from a running workflow. One comes about twenty times a second.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is under way.
    pub stage: Stage,
    /// How much of the stage is done: a number of games, unless [`Stage`] says that it counts in percent.
    pub done: u64,
    /// How much there is to do in this stage, if that is known.
    pub total: Option<u64>,
    /// A few words for people, such as the rating so far. It may be empty.
    pub detail: String,
}

/// A part of a workflow, with a count of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The games of a play, a tournament, a comparison or a review.
    Playing,
    /// One generation of tuning, or the final test. It is counted in percent.
    Tuning,
    /// Training a model, or a reply that exploits a script. It is counted in percent.
    Training,
    /// The games that test a trained model.
    Testing,
    /// The cases of a suite.
    Checking,
}
