//! The moves of a game so far, kept only so that a mistake can be told with the moves that led to it.

use std::sync::Arc;

/// Copies share their past.
#[derive(Clone, Default)]
pub struct Trail(Option<Arc<Link>>);

struct Link {
    mv: i64,
    length: u64,
    earlier: Trail,
}

impl Trail {
    pub fn push(&mut self, mv: i64) {
        let length = self.length() + 1;
        self.0 = Some(Arc::new(Link { mv, length, earlier: std::mem::take(self) }));
    }

    pub fn length(&self) -> u64 {
        self.0.as_ref().map_or(0, |link| link.length)
    }

    /// From the first.
    pub fn moves(&self) -> Vec<i64> {
        let links = std::iter::successors(self.0.as_deref(), |link| link.earlier.0.as_deref());
        let mut moves: Vec<i64> = links.map(|link| link.mv).collect();
        moves.reverse();
        moves
    }
}

/// Left to itself, a long trail would be dropped by a recursion as deep.
impl Drop for Trail {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.earlier.0.take();
        }
    }
}
