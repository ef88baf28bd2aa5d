//! The compact state of one well that searches copy, and how a placement changes it. Real matches use the same code.

use super::{Board, CEILING, Clear, Counters, Effect, Location, Mode, Piece, Placement, TetrisRules, rows_below};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WellState {
    pub board: Board,
    /// The number of bottom rows that never clear. Garbage that rises in lookahead is solid, as its holes are unknown.
    pub solid: u8,
    /// The number of bottom rows that rose as garbage, including the solid ones.
    pub garbage_rows: u8,
    /// The index of the current piece in the queue.
    pub next: u8,
    pub hold: Option<Piece>,
    pub counters: Counters,
}

/// The well after a placement, as lookahead sees it: any garbage has risen as solid rows.
#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub state: WellState,
    pub is_lost: bool,
}

impl WellState {
    /// Locks a piece; garbage is left for the caller to raise.
    #[inline]
    pub fn lock(&mut self, rules: &TetrisRules, queue: &[Piece], placement: Placement) -> Effect {
        self.take_piece(queue, placement.held);
        let cleared_rows = self.board.lock(placement.location, self.solid.into());
        let garbage_cleared = (cleared_rows & rows_below(self.garbage_rows.into())).count_ones();
        self.garbage_rows -= garbage_cleared as u8;
        let clear = Clear {
            lines: cleared_rows.count_ones(),
            spin: placement.spin,
            empties_board: cleared_rows != 0 && self.board == Board::default(),
            takes_garbage: garbage_cleared > 0,
        };
        let effect = self.counters.after(rules, clear);
        self.counters = effect.counters;
        Effect { cleared_rows, ..effect }
    }

    /// The state that `predict` gives, without the cost of checking for a top-out.
    #[inline]
    pub fn after(mut self, rules: &TetrisRules, queue: &[Piece], placement: Placement) -> Self {
        self.lock_and_raise(rules, queue, placement);
        self
    }

    #[inline]
    pub fn predict(mut self, rules: &TetrisRules, queue: &[Piece], placement: Placement) -> Prediction {
        let stack_fits = self.lock_and_raise(rules, queue, placement);
        let is_lost = !stack_fits || locks_out(rules, placement.location) || self.is_blocked(rules, queue);
        Prediction { state: self, is_lost }
    }

    /// Locks a piece and raises garbage as solid rows. Returns false if that pushes the stack through the ceiling.
    #[inline]
    fn lock_and_raise(&mut self, rules: &TetrisRules, queue: &[Piece], placement: Placement) -> bool {
        let garbage = self.lock(rules, queue, placement).garbage;
        if garbage == 0 {
            return true;
        }
        self.solid = (u32::from(self.solid) + garbage).min(CEILING) as u8;
        self.garbage_rows = (u32::from(self.garbage_rows) + garbage).min(CEILING) as u8;
        self.board.raise(garbage)
    }

    /// Advances the queue past the piece that a move places, and swaps with the hold if `held`.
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
        let low = Location::spawn(piece, rules.spawn_row());
        if self.board.fits(low) {
            return Some(low);
        }
        let lift = match rules.mode {
            Mode::Drops | Mode::Ticks => 0,
            Mode::Turns => 1,
            Mode::Timed if rules.clutch && self.counters.combo > 0 => CEILING,
            Mode::Timed => rules.spawn_lift,
        };
        (1..=lift as i8).map(|rows| low.shifted(0, rows)).find(|&higher| self.board.fits(higher))
    }

    /// Whether the next piece cannot spawn (a block out). If that piece is unknown, all seven must be blocked.
    #[inline]
    pub fn is_blocked(&self, rules: &TetrisRules, queue: &[Piece]) -> bool {
        if rules.mode == Mode::Drops {
            return false;
        }
        let is_blocked = |piece: Piece| self.spawn(rules, piece).is_none();
        let Some(&current) = queue.get(usize::from(self.next)) else { return Piece::ALL.into_iter().all(is_blocked) };
        is_blocked(current) && (!rules.hold_saves || self.alternative(rules, queue).is_none_or(is_blocked))
    }
}

/// Whether locking a piece here is a lock out: it lies wholly above the well, and the rules make that a loss.
pub fn locks_out(rules: &TetrisRules, location: Location) -> bool {
    (rules.mode == Mode::Turns || rules.lock_out) && location.bottom() as u32 >= rules.height
}
