//! The frames that a placement takes in timed play.

use super::fields::{FRAMES_A_SECOND, TetrisRules, entry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// Each from the frame at which the piece came into play.
    pub lock: u32,
    pub cleared: u32,
    pub next_piece: u32,
}

impl Timing {
    /// Of a placement that clears nothing. `route` is the frames of its inputs and soft drops.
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

    /// For a player who idles on the way.
    pub fn later_by(self, rules: &TetrisRules, frames: u32) -> Self {
        Self::with_lock(rules, self.lock + frames, self.cleared - self.lock)
    }

    #[inline]
    fn with_lock(rules: &TetrisRules, lock: u32, clear_delay: u32) -> Self {
        let cleared = lock + clear_delay;
        let mut next_piece = cleared + rules.entry_delay;
        next_piece = next_piece.max(rules.fewest_frames_a_piece());
        Self { lock, cleared, next_piece }
    }
}

impl TetrisRules {
    /// As `max_pps` has it.
    pub fn fewest_frames_a_piece(&self) -> u32 {
        if self.max_pps > 0.0 { (f64::from(FRAMES_A_SECOND) / self.max_pps).ceil() as u32 } else { 0 }
    }
}
