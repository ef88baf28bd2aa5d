//! The fields of a Tetris rule set.

use super::kicks::KickTable;
use super::piece::Spin;

pub const MAX_HEIGHT: u32 = 24;
pub const MAX_PREVIEWS: u32 = 14;
/// The current piece, and the previews.
pub const LONGEST_QUEUE: usize = MAX_PREVIEWS as usize + 1;
pub const FRAMES_A_SECOND: u32 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Straight drops, alone.
    #[default]
    Drops,
    /// A clock, gravity and banked attacks.
    Ticks,
    /// A piece each at once, with spins and cancelling.
    Turns,
    /// The same, but each at its own pace, by a clock of frames.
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

/// What a perfect clear's attack does to that of the clear itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PerfectClear {
    #[default]
    Replaces,
    Adds,
    KeepsCombo,
}

/// What the rules allow and reward.
#[derive(Clone, Copy, Debug)]
pub struct Moveset {
    pub half_turns: bool,
    pub t_spins: bool,
    /// What another piece earns by resting where it cannot move left, right or up.
    pub other_spins: Spin,
}

/// Plain data; the named rule sets in `rules/` give the values. A field that the mode lacks has its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TetrisRules {
    pub mode: Mode,
    pub height: u32,
    pub randomizer: Randomizer,
    pub previews: u32,
    pub hold: bool,

    pub half_turns: bool,
    pub kicks: KickTable,
    pub all_spins: Option<Spin>,
    pub stuck_t_spins: bool,
    pub full_spin_kick: FullSpinKick,

    pub line_attack: Vec<u32>,
    pub spin_attack: Vec<u32>,
    pub mini_attack: Vec<u32>,
    pub combo_attack: Vec<u32>,
    pub combo_multiplier: f64,
    pub combo_floor: f64,
    pub back_to_back_attack: u32,
    pub surge_from: u32,
    pub perfect_clear_attack: u32,
    pub perfect_clear: PerfectClear,
    pub perfect_clear_chains: bool,
    pub garbage_clear_attack: u32,
    pub attack_growth: f64,
    pub attack_growth_start: u32,

    pub cancelling: bool,
    pub opener_pieces: u32,
    pub garbage_blocking: bool,
    pub garbage_cap: u32,
    pub hole_change: f64,
    pub hole_always_moves: bool,
    pub show_incoming: bool,

    pub start_delay: u32,
    pub entry_delay: u32,
    pub input_delay: u32,
    pub soft_drop_delay: u32,
    pub hold_delay: u32,
    pub drop_delay: u32,
    pub clear_delay: Vec<u32>,
    pub perfect_clear_delay: Vec<u32>,
    pub garbage_delay: u32,
    pub max_pps: f64,

    pub spawn_above: u32,
    pub spawn_lift: u32,
    pub clutch: bool,
    pub hold_saves: bool,
    pub lock_out: bool,

    pub level_ticks: u32,
    pub max_level: u32,
    pub gravity_ticks: u32,
    pub gravity_step: u32,

    pub rise_start: u32,
    pub rise_interval: u32,
    pub solid_rise: bool,
}

impl TetrisRules {
    #[inline]
    pub fn moveset(&self) -> Moveset {
        let other_spins = self.all_spins.unwrap_or(Spin::None);
        Moveset { half_turns: self.half_turns, t_spins: self.has_spins(), other_spins }
    }

    /// Whether pieces turn and spin as the vector move generator has it.
    #[inline]
    pub fn turns_by_srs(&self) -> bool {
        self.kicks.is_srs() && !self.stuck_t_spins && self.full_spin_kick == FullSpinKick::Fifth
    }

    /// Of a new piece's centre.
    #[inline]
    pub fn spawn_row(&self) -> u32 {
        self.height - 1 + self.spawn_above
    }

    /// For how long attack has been growing at this frame.
    pub fn late_frames(&self, frame: u64) -> u32 {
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

    /// And with them combos, back-to-back and cancelling.
    #[inline]
    pub fn has_spins(&self) -> bool {
        matches!(self.mode, Mode::Turns | Mode::Timed)
    }

    #[inline]
    pub fn is_timed(&self) -> bool {
        self.mode == Mode::Timed
    }
}

/// A table's last entry stands for all beyond it.
#[inline]
pub fn entry(table: &[u32], index: u32) -> u32 {
    table.get(index as usize).or(table.last()).copied().unwrap_or(0)
}
