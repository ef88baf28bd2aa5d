//! The types of the Tetris rule fields, and the properties that follow from them. `field_table.rs` lists the fields.

use super::{Spin, TetrisRules};

pub const MAX_HEIGHT: u32 = 24;
pub const MAX_PREVIEWS: u32 = 14;
/// The most pieces that can be known at once: the current piece and the previews.
pub const LONGEST_QUEUE: usize = MAX_PREVIEWS as usize + 1;
pub const FRAMES_A_SECOND: u32 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Solo play, in which pieces only drop straight down.
    #[default]
    Drops,
    /// Versus in real time, with gravity and banked attacks.
    Ticks,
    /// Versus in which all seats place one piece each turn, with spins and garbage cancelling.
    Turns,
    /// Versus with spins and cancelling, in which each seat plays at its own pace and every move costs frames.
    Timed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Randomizer {
    #[default]
    Uniform,
    Bag,
}

/// The kick that makes a mini T-spin a full one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FullSpinKick {
    #[default]
    Fifth,
    FallingFifth,
    None,
}

/// How the attack for a perfect clear combines with the attack for the line clear itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PerfectClear {
    #[default]
    Replaces,
    Adds,
    KeepsCombo,
}

/// The rules that move generation depends on: which rotations are allowed, and which spins are recognised.
#[derive(Clone, Copy, Debug)]
pub struct Moveset {
    pub half_turns: bool,
    pub t_spins: bool,
    /// The spin that a piece other than T earns by locking where it cannot move left, right or up (an all-spin).
    pub other_spins: Spin,
}

impl TetrisRules {
    #[inline]
    pub fn moveset(&self) -> Moveset {
        let other_spins = self.all_spins.unwrap_or(Spin::None);
        Moveset { half_turns: self.half_turns, t_spins: self.has_spins(), other_spins }
    }

    /// Whether the kicks and spin rules are plain SRS, which is all that the SIMD move generator supports.
    #[inline]
    pub fn turns_by_srs(&self) -> bool {
        self.kicks.is_srs() && !self.stuck_t_spins && self.full_spin_kick == FullSpinKick::Fifth
    }

    /// The row of a new piece's centre.
    #[inline]
    pub fn spawn_row(&self) -> u32 {
        self.height - 1 + self.spawn_above
    }

    /// How many frames the attack multiplier has been growing for, at this frame.
    pub fn growth_frames(&self, frame: u64) -> u32 {
        u32::try_from(frame.saturating_sub(self.attack_growth_start.into())).unwrap_or(u32::MAX)
    }

    pub fn score_name(&self) -> &'static str {
        if self.has_spins() { "attack" } else { "lines" }
    }

    /// Whether seats are kept from seeing their rivals, and the garbage on its way.
    pub fn hides_incoming(&self) -> bool {
        self.is_timed() && !self.show_incoming
    }

    pub fn is_versus(&self) -> bool {
        self.mode != Mode::Drops
    }

    pub fn has_ticks(&self) -> bool {
        self.mode == Mode::Ticks
    }

    /// Whether the mode has spins, and with them combos, back-to-back and garbage cancelling.
    #[inline]
    pub fn has_spins(&self) -> bool {
        matches!(self.mode, Mode::Turns | Mode::Timed)
    }

    #[inline]
    pub fn is_timed(&self) -> bool {
        self.mode == Mode::Timed
    }
}

/// Reads `table[index]`. An index past the end gives the last entry, and an empty table gives 0.
#[inline]
pub fn entry(table: &[u32], index: u32) -> u32 {
    table.get(index as usize).or(table.last()).copied().unwrap_or(0)
}
