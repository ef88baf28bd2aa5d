//! What a game is played for, as it declares that or as a survey of its endings shows.

pub mod endings;
pub mod goal;
pub mod survey;
