//! What a game is played for: either declared by the game, or inferred from a survey of its endings.

pub mod endings;
pub mod goal;
pub mod survey;
