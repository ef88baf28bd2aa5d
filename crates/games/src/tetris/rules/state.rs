//! What search needs of one well, and what a placement does to it. Live play shares this.

use super::board::{Board, CEILING, rows_below};
use super::fields::{Mode, TetrisRules};
use super::piece::{Location, Piece, Placement};
use super::tally::{Clear, Effect, Tally};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WellState {
    pub board: Board,
    /// Rows at the bottom that never clear. Those that rise while looking ahead are such, since their holes are unknown.
    pub solid: u8,
    /// Rows at the bottom that rose as garbage, the solid ones included.
    pub garbage_rows: u8,
    /// The current piece's place in the queue.
    pub next: u8,
    pub hold: Option<Piece>,
    pub tally: Tally,
}

/// The well after a placement, as far as can be foreseen.
#[derive(Clone, Copy, Debug)]
pub struct Foreseen {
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
        let effect = self.tally.after(rules, clear);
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
        if garbage == 0 {
            return true;
        }
        self.solid = (u32::from(self.solid) + garbage).min(CEILING) as u8;
        self.garbage_rows = (u32::from(self.garbage_rows) + garbage).min(CEILING) as u8;
        self.board.raise(garbage)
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
        let low = Location::spawn(piece, rules.spawn_row());
        if self.board.fits(low) {
            return Some(low);
        }
        let lift = match rules.mode {
            Mode::Drops | Mode::Ticks => 0,
            Mode::Turns => 1,
            Mode::Timed if rules.clutch && self.tally.combo > 0 => CEILING,
            Mode::Timed => rules.spawn_lift,
        };
        (1..=lift as i8).map(|rows| low.shifted(0, rows)).find(|&higher| self.board.fits(higher))
    }

    /// Whether no piece can come into play; if the next is unknown, whatever it is.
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

/// Whether a piece that rests here, wholly above the well, ends the game.
pub fn locks_out(rules: &TetrisRules, location: Location) -> bool {
    (rules.mode == Mode::Turns || rules.lock_out) && location.bottom() as u32 >= rules.height
}
