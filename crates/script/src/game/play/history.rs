//! How a game came to its position: for errors, for saving the position, and for `REPETITIONS`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// Its clones are cheap, and share their earlier moves.
#[derive(Clone, Default)]
pub struct MoveHistory {
    origin: Option<Arc<Origin>>,
    last: Links,
    /// How often each key has come up. It is empty in a game without `REPETITIONS`.
    times: Option<Arc<FxHashMap<u64, u32>>>,
    /// True if the position was rebuilt from a view, so that the moves before it are not known.
    pub is_partial: bool,
}

/// A board that a user gave, to play from in place of the game's start.
pub struct Origin {
    pub text: String,
    pub state: Vec<u64>,
}

#[derive(Clone, Default)]
struct Links(Option<Arc<Link>>);

struct Link {
    mv: i64,
    length: u64,
    earlier: Links,
}

impl MoveHistory {
    pub fn from_origin(origin: Option<Arc<Origin>>) -> Self {
        Self { origin, ..Self::default() }
    }

    pub fn origin(&self) -> Option<&Arc<Origin>> {
        self.origin.as_ref()
    }

    pub fn push(&mut self, mv: i64) {
        let length = self.length() + 1;
        self.last = Links(Some(Arc::new(Link { mv, length, earlier: std::mem::take(&mut self.last) })));
    }

    pub fn length(&self) -> u64 {
        self.last.0.as_ref().map_or(0, |link| link.length)
    }

    /// Returns the moves in the order in which they were played.
    pub fn moves(&self) -> Vec<i64> {
        let links = std::iter::successors(self.last.0.as_deref(), |link| link.earlier.0.as_deref());
        let mut moves: Vec<i64> = links.map(|link| link.mv).collect();
        moves.reverse();
        moves
    }

    #[inline]
    pub fn times_seen(&self, key: u64) -> usize {
        self.times.as_ref().and_then(|times| times.get(&key)).map_or(0, |&times| times as usize)
    }

    pub fn note_seen(&mut self, key: u64) {
        *Arc::make_mut(self.times.get_or_insert_default()).entry(key).or_default() += 1;
    }

    /// Which positions have come up would tell a seat what is hidden from it.
    pub fn forget_positions(&mut self) {
        self.times = None;
    }
}

/// Drops the links in a loop, because the default recursive drop could overflow the stack in a long game.
impl Drop for Links {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.earlier.0.take();
        }
    }
}
