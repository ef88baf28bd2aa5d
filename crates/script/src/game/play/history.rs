//! The moves of a game so far, kept so that an error can be reported with the moves that led to it.

use std::sync::Arc;

/// A persistent linked list, so clones are cheap and share their earlier moves.
#[derive(Clone, Default)]
pub struct MoveHistory(Option<Arc<Link>>);

struct Link {
    mv: i64,
    length: u64,
    earlier: MoveHistory,
}

impl MoveHistory {
    pub fn push(&mut self, mv: i64) {
        let length = self.length() + 1;
        self.0 = Some(Arc::new(Link { mv, length, earlier: std::mem::take(self) }));
    }

    pub fn length(&self) -> u64 {
        self.0.as_ref().map_or(0, |link| link.length)
    }

    /// Returns the moves in the order in which they were played.
    pub fn moves(&self) -> Vec<i64> {
        let links = std::iter::successors(self.0.as_deref(), |link| link.earlier.0.as_deref());
        let mut moves: Vec<i64> = links.map(|link| link.mv).collect();
        moves.reverse();
        moves
    }
}

/// Drops the links in a loop, because the default recursive drop could overflow the stack in a long game.
impl Drop for MoveHistory {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.earlier.0.take();
        }
    }
}
