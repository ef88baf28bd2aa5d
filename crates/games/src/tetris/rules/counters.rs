//! The counters of versus play (combo, back-to-back, garbage), and the attack that a placement earns.

use super::fields::{PerfectClear, entry};
use super::{FRAMES_A_SECOND, Mode, Spin, TetrisRules};

/// A cap on the lines of one attack, far above what any well could survive.
const LARGEST_ATTACK: f64 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// The number of consecutive pieces that have cleared lines.
    pub combo: u16,
    /// The number of consecutive difficult clears (tetrises and spins). Any other clear resets it.
    pub b2b_chain: u16,
    /// The attack lines that are saved up to be sent later, in `battle`.
    pub bank: u16,
    pub incoming: u16,
    /// The pieces placed during the opener phase (see the rule `opener_pieces`). `opener_sent` is the lines sent in it.
    pub opener_pieces: u8,
    pub opener_sent: u8,
    /// How many frames the attack multiplier has been growing for. A search does not advance it.
    pub growth_frames: u32,
}

/// What a placement did to the stack.
#[derive(Clone, Copy, Debug)]
pub struct Clear {
    pub lines: u32,
    pub spin: Spin,
    pub empties_board: bool,
    pub takes_garbage: bool,
}

/// The result of one placement: the new counters, the attack made and the garbage received.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    pub counters: Counters,
    pub attack: u32,
    /// The number of incoming garbage lines that the attack cancelled.
    pub cancelled: u32,
    /// In timed play, the attacks that are left to send after cancelling.
    pub sent: Attacks,
    /// The number of garbage rows that rise after the placement.
    pub garbage: u32,
    pub perfect_clear: bool,
    /// A mask of the rows cleared. Only `WellState::lock` fills it in.
    pub cleared_rows: u32,
}

/// The separate attacks of one placement, each with its own hole: three for a surge, the clear, and a perfect clear.
pub type Attacks = [u16; 5];

impl Clear {
    pub const NONE: Self = Self { lines: 0, spin: Spin::None, empties_board: false, takes_garbage: false };

    fn is_tetris_or_spin(self) -> bool {
        self.lines == 4 || self.spin != Spin::None
    }

    fn is_difficult(self, rules: &TetrisRules) -> bool {
        self.is_tetris_or_spin() || (self.empties_board && rules.perfect_clear_chains)
    }
}

impl Counters {
    #[inline]
    pub fn back_to_back(self) -> bool {
        self.b2b_chain > 0
    }

    #[inline(always)]
    pub fn after(self, rules: &TetrisRules, clear: Clear) -> Effect {
        let mut effect = Effect { counters: self, perfect_clear: clear.empties_board, ..Effect::default() };
        match rules.mode {
            Mode::Turns if clear.lines == 0 => {
                effect.counters.combo = 0;
                effect.let_garbage_rise(rules);
            }
            Mode::Turns => {
                let is_replaced = clear.empties_board && rules.perfect_clear_attack > 0;
                effect.attack = if is_replaced { rules.perfect_clear_attack } else { self.base_attack(rules, clear) };
                effect.cancelled = if rules.cancelling { effect.attack.min(self.incoming.into()) } else { 0 };
                effect.counters.incoming -= effect.cancelled as u16;
                effect.counters.count_clear(rules, clear);
            }
            Mode::Timed => effect.play_timed(rules, clear),
            Mode::Ticks if clear.lines > 0 => {
                effect.attack = entry(&rules.line_attack, clear.lines - 1);
                effect.counters.bank = self.bank.saturating_add(effect.attack as u16);
            }
            Mode::Ticks | Mode::Drops => {}
        }
        effect
    }

    fn count_clear(&mut self, rules: &TetrisRules, clear: Clear) {
        self.combo = self.combo.saturating_add(1);
        self.b2b_chain = if clear.is_difficult(rules) { self.b2b_chain.saturating_add(1) } else { 0 };
    }

    fn base_attack(self, rules: &TetrisRules, clear: Clear) -> u32 {
        let table = match clear.spin {
            Spin::None => &rules.line_attack,
            Spin::Mini => &rules.mini_attack,
            Spin::Full => &rules.spin_attack,
        };
        let streak = if clear.is_difficult(rules) && self.back_to_back() { rules.back_to_back_attack } else { 0 };
        entry(table, clear.lines - 1) + streak + entry(&rules.combo_attack, self.combo.into())
    }

    fn timed_attacks(self, rules: &TetrisRules, clear: Clear) -> Attacks {
        let growth = 1.0 + rules.attack_growth * f64::from(self.growth_frames) / f64::from(FRAMES_A_SECOND);
        let grown = |lines: f64| (lines * growth).min(LARGEST_ATTACK) as u16;

        let combo = f64::from(self.combo);
        let mut lines = f64::from(self.base_attack(rules, clear)) * (1.0 + rules.combo_multiplier * combo);
        if self.combo >= 2 && rules.combo_floor > 0.0 {
            lines = lines.max(libm::log1p(rules.combo_floor * combo));
        }
        let mut own = grown(lines);
        if clear.takes_garbage && clear.is_tetris_or_spin() {
            own += rules.garbage_clear_attack as u16;
        }

        let mut perfect = 0;
        if clear.empties_board && rules.perfect_clear_attack > 0 {
            perfect = grown(rules.perfect_clear_attack.into());
            match rules.perfect_clear {
                PerfectClear::Adds => {}
                PerfectClear::Replaces => own = 0,
                PerfectClear::KeepsCombo => own = grown(entry(&rules.combo_attack, self.combo.into()).into()),
            }
        }

        // The first clear of a chain is not back-to-back, so it does not charge the surge.
        let charge = u32::from(self.b2b_chain.saturating_sub(1));
        let surges = rules.surge_from > 0 && charge >= rules.surge_from && !clear.is_difficult(rules);
        let surge = if surges { grown(charge.into()) } else { 0 };
        let third = (surge + 1) / 3;
        [third, third, surge - 2 * third, own, perfect]
    }
}

impl Effect {
    fn play_timed(&mut self, rules: &TetrisRules, clear: Clear) {
        let is_opener = u32::from(self.counters.opener_pieces) < rules.opener_pieces;
        if clear.lines > 0 {
            self.sent = self.counters.timed_attacks(rules, clear);
            self.attack = self.sent.iter().copied().map(u32::from).sum();
            self.counters.count_clear(rules, clear);
            if rules.cancelling {
                self.cancel(is_opener);
            }
        } else {
            self.counters.combo = 0;
        }
        if clear.lines == 0 || !rules.garbage_blocking {
            self.let_garbage_rise(rules);
        }
        self.counters.opener_pieces += u8::from(is_opener);
    }

    /// Cancels incoming garbage with each attack in turn, until one has lines left. Those count in `opener_sent`.
    fn cancel(&mut self, is_opener: bool) {
        let counters = &mut self.counters;
        for lines in &mut self.sent {
            let doubles = is_opener && counters.incoming >= counters.opener_sent.into();
            let cancelled = counters.incoming.min(if doubles { 2 * *lines } else { *lines });
            counters.incoming -= cancelled;
            self.cancelled += u32::from(cancelled);
            *lines = lines.saturating_sub(cancelled);
            if *lines > 0 {
                if is_opener {
                    counters.opener_sent = counters.opener_sent.saturating_add(u8::try_from(*lines).unwrap_or(u8::MAX));
                }
                return;
            }
        }
    }

    #[inline]
    fn let_garbage_rise(&mut self, rules: &TetrisRules) {
        self.garbage = rules.garbage_cap.min(self.counters.incoming.into());
        self.counters.incoming -= self.garbage as u16;
    }
}
