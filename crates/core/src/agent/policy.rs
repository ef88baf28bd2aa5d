//! Players whose moves depend on the position alone, so that one batch can decide for many games.

use std::sync::Arc;

use crate::{Choice, Turn};

/// A rule that picks a move from the position alone. Players that share one `Arc` of it are interchangeable.
pub trait Policy: Send + Sync {
    fn chooser(self: Arc<Self>) -> Box<dyn Chooser>;
}

/// A policy with the scratch memory of one thread.
pub trait Chooser: Send {
    /// Appends, for each of at most `MOST_POSITIONS_IN_A_BATCH` turns, what `Player::decide` would answer. `None`
    /// leaves that turn to the seat's own player, which handles rare cases, such as a losing move or an error.
    fn choose(&mut self, turns: &[Turn<'_>], picks: &mut Vec<Option<Pick>>);
}

/// A move that a `Chooser` picked, and the nodes that it cost.
#[derive(Clone, Copy)]
pub struct Pick {
    pub choice: Choice,
    pub nodes: u32,
}
