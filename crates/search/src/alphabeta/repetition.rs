//! Keeps endings by repetition from spoiling the transposition table.
//!
//! Such an ending depends on the line that led to it, so a value that rests on one may be wrong wherever another line
//! reaches the same position (the *graph history interaction* problem). Those values are not reused. Most repetitions
//! make no difference, though, and finding that out keeps the table useful.

use super::descent::{Descent, PathState};
use super::value::{Bound, Value, Window};
use crate::budget::Stop;

impl<V: Value> Descent<'_, '_, V> {
    /// The value of a game that has ended by repetition. That takes the line's positions from the move `since` on.
    #[cold]
    pub fn value_of_repetition(&mut self, since: u32, path: PathState, window: Window) -> Result<V, Stop> {
        let ended = self.leaf(path)?;
        let bound = window.bound_of(ended.own());
        if V::PRUNES && bound != Bound::Exact && self.max_tree_size.is_none() {
            let played_on = self.value_if_played_on(path, window)?;
            // If both fail on one side of the window, the looser bound holds whichever line led here.
            if window.bound_of(played_on.own()) == bound {
                let is_looser = (played_on.own() > ended.own()) == (bound == Bound::Upper);
                return Ok(if is_looser { played_on } else { ended });
            }
        }
        self.rests_on = self.rests_on.min(since);
        Ok(ended)
    }

    fn value_if_played_on(&mut self, path: PathState, window: Window) -> Result<V, Stop> {
        self.walker.line.count_repetitions(false)?;
        self.plays_on = true;
        let value = self.value(path, window);
        self.plays_on = false;
        self.walker.line.count_repetitions(true)?;
        value
    }
}
