//! What search needs of one well, and what a placement does to it. Live play shares this.

use super::board::{Board, CEILING};
use super::fields::{Mode, TetrisRules, entry};
use super::piece::{Location, Piece, Placement, Spin};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WellState {
    pub board: Board,
    /// Rows at the bottom that rose while looking ahead. Their holes are unknown, so they never clear.
    pub solid: u8,
    /// The current piece's place in the queue.
    pub next: u8,
    pub hold: Option<Piece>,
    pub tally: Tally,
}

/// The counters of versus play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Clears in a row so far.
    pub combo: u16,
    pub back_to_back: bool,
    pub bank: u16,
    pub incoming: u16,
}

/// What one placement earned and suffered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    pub tally: Tally,
    pub attack: u32,
    pub cancelled: u32,
    /// Rows of garbage that rise after it.
    pub garbage: u32,
    pub perfect_clear: bool,
    /// As bits. Only `WellState::lock` knows them.
    pub cleared_rows: u32,
}

/// The well after a placement, as far as can be foreseen.
#[derive(Clone, Copy, Debug)]
pub struct Foreseen {
    pub state: WellState,
    pub is_lost: bool,
}

impl Tally {
    #[inline]
    pub fn after(self, rules: &TetrisRules, lines: u32, spin: Spin, emptied: bool) -> Effect {
        let mut effect = Effect { tally: self, perfect_clear: emptied, ..Effect::default() };
        match rules.mode {
            Mode::Turns if lines == 0 => {
                effect.garbage = rules.garbage_cap.min(self.incoming.into());
                effect.tally.combo = 0;
                effect.tally.incoming -= effect.garbage as u16;
            }
            Mode::Turns => {
                let is_hard = lines == 4 || spin != Spin::None;
                effect.attack = self.guideline_attack(rules, lines, spin, is_hard, emptied);
                effect.cancelled = if rules.cancelling { effect.attack.min(self.incoming.into()) } else { 0 };
                effect.tally.incoming -= effect.cancelled as u16;
                effect.tally.combo = self.combo.saturating_add(1);
                effect.tally.back_to_back = is_hard;
            }
            Mode::Ticks if lines > 0 => {
                effect.attack = entry(&rules.line_attack, lines - 1);
                effect.tally.bank = self.bank.saturating_add(effect.attack as u16);
            }
            Mode::Ticks | Mode::Drops => {}
        }
        effect
    }

    fn guideline_attack(self, rules: &TetrisRules, lines: u32, spin: Spin, is_hard: bool, emptied: bool) -> u32 {
        if emptied && rules.perfect_clear_attack > 0 {
            return rules.perfect_clear_attack;
        }
        let base = match spin {
            Spin::None => entry(&rules.line_attack, lines - 1),
            Spin::Mini => entry(&rules.mini_attack, lines - 1),
            Spin::Full => entry(&rules.spin_attack, lines - 1),
        };
        let streak = if is_hard && self.back_to_back { rules.back_to_back_attack } else { 0 };
        base + streak + entry(&rules.combo_attack, self.combo.into())
    }
}

impl WellState {
    /// Locks a piece; garbage is left for the caller to raise.
    #[inline]
    pub fn lock(&mut self, rules: &TetrisRules, queue: &[Piece], placement: Placement) -> Effect {
        self.take_piece(queue, placement.held);
        let cleared_rows = self.board.lock(placement.location, self.solid.into());
        let emptied = cleared_rows != 0 && self.board == Board::default();
        let effect = self.tally.after(rules, cleared_rows.count_ones(), placement.spin, emptied);
        self.tally = effect.tally;
        Effect { cleared_rows, ..effect }
    }

    /// The state that `foresee` gives, without asking whether it is lost.
    #[inline]
    pub fn after(mut self, rules: &TetrisRules, queue: &[Piece], placement: Placement) -> Self {
        self.lock_and_raise(rules, queue, placement);
        self
    }

    #[inline]
    pub fn foresee(mut self, rules: &TetrisRules, queue: &[Piece], placement: Placement) -> Foreseen {
        let is_contained = self.lock_and_raise(rules, queue, placement);
        let is_lost = !is_contained || locks_out(rules, placement.location) || self.is_blocked(rules, queue);
        Foreseen { state: self, is_lost }
    }

    /// False if the garbage pushes the stack through the ceiling.
    #[inline]
    fn lock_and_raise(&mut self, rules: &TetrisRules, queue: &[Piece], placement: Placement) -> bool {
        let garbage = self.lock(rules, queue, placement).garbage;
        self.solid = (u32::from(self.solid) + garbage).min(CEILING) as u8;
        garbage == 0 || self.board.raise(garbage, None)
    }

    /// Moves on in the queue and swaps the hold, as a move does.
    #[inline]
    pub fn take_piece(&mut self, queue: &[Piece], held: bool) {
        if held {
            let current = queue.get(usize::from(self.next)).copied();
            self.next += u8::from(self.hold.is_none());
            self.hold = current;
        }
        self.next += 1;
    }

    /// The piece that holding would bring into play, if it is known and differs from the current one.
    #[inline]
    pub fn alternative(&self, rules: &TetrisRules, queue: &[Piece]) -> Option<Piece> {
        if !rules.hold {
            return None;
        }
        let next = usize::from(self.next);
        self.hold.or(queue.get(next + 1).copied()).filter(|piece| queue.get(next) != Some(piece))
    }

    #[inline]
    pub fn spawn(&self, rules: &TetrisRules, piece: Piece) -> Option<Location> {
        let low = Location::spawn(piece, rules.height - 1);
        if self.board.fits(low) {
            return Some(low);
        }
        let high = low.shifted(0, 1);
        (rules.mode == Mode::Turns && self.board.fits(high)).then_some(high)
    }

    /// Whether the next piece cannot spawn; if it is unknown, whether none can.
    #[inline]
    fn is_blocked(&self, rules: &TetrisRules, queue: &[Piece]) -> bool {
        if rules.mode == Mode::Drops {
            return false;
        }
        match queue.get(usize::from(self.next)) {
            Some(&piece) => self.spawn(rules, piece).is_none(),
            None => Piece::ALL.iter().all(|&piece| self.spawn(rules, piece).is_none()),
        }
    }
}

/// Whether a piece that rests here, wholly above the well, ends the game.
pub fn locks_out(rules: &TetrisRules, location: Location) -> bool {
    rules.mode == Mode::Turns && location.bottom() as u32 >= rules.height
}
