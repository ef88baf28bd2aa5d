//! The frames that a placement takes in timed play.

use super::fields::entry;
use super::{FRAMES_A_SECOND, TetrisRules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The frames from the piece's spawn until it locks. The other two fields also count from the spawn.
    pub lock: u32,
    pub cleared: u32,
    pub next_piece: u32,
}

impl Timing {
    /// The timing of a placement that clears no lines. `route` is the frames that its inputs and soft drops take.
    #[inline]
    pub fn of(rules: &TetrisRules, route: u32, held: bool) -> Self {
        let hold = if held { rules.hold_delay } else { 0 };
        Self::with_lock(rules, hold + route + rules.drop_delay, 0)
    }

    #[inline]
    pub fn clearing(self, rules: &TetrisRules, lines: u32, empties_board: bool) -> Self {
        if lines == 0 {
            return self;
        }
        let has_own_delay = empties_board && !rules.perfect_clear_delay.is_empty();
        let delays = if has_own_delay { &rules.perfect_clear_delay } else { &rules.clear_delay };
        Self::with_lock(rules, self.lock, entry(delays, lines - 1))
    }

    /// The timing if the player idles for this many frames before the piece locks.
    pub fn later_by(self, rules: &TetrisRules, frames: u32) -> Self {
        Self::with_lock(rules, self.lock + frames, self.cleared - self.lock)
    }

    #[inline]
    fn with_lock(rules: &TetrisRules, lock: u32, clear_delay: u32) -> Self {
        let cleared = lock + clear_delay;
        Self { lock, cleared, next_piece: (cleared + rules.entry_delay).max(rules.fewest_frames_a_piece()) }
    }
}

impl TetrisRules {
    /// The fewest frames that one piece may take under `max_pps`, or 0 if there is no limit.
    pub fn fewest_frames_a_piece(&self) -> u32 {
        if self.max_pps > 0.0 { (f64::from(FRAMES_A_SECOND) / self.max_pps).ceil() as u32 } else { 0 }
    }
}
