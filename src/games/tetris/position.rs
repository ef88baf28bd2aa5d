//! One side's position, and what a placement does to it. Search and live play share this.

use super::board::Board;
use super::piece::{Location, Piece, Placement, Spin};
use super::rules::{Mode, Rules, entry};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WellState {
    pub board: Board,
    /// Rows at the bottom that rose during a search. Their holes are unknown, so they never clear.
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
}

impl Tally {
    #[inline]
    pub fn after(self, rules: &Rules, lines: u32, spin: Spin, emptied: bool) -> Effect {
        let mut effect = Effect { tally: self, perfect_clear: emptied, ..Effect::default() };
        let tally = &mut effect.tally;
        match rules.mode {
            Mode::Turns if lines == 0 => {
                effect.garbage = rules.garbage_cap.min(self.incoming.into());
                (tally.combo, tally.incoming) = (0, self.incoming - effect.garbage as u16);
            }
            Mode::Turns => {
                let is_hard = lines == 4 || spin != Spin::None;
                effect.attack = self.guideline_attack(rules, lines, spin, is_hard, emptied);
                effect.cancelled = if rules.cancelling { effect.attack.min(self.incoming.into()) } else { 0 };
                tally.incoming -= effect.cancelled as u16;
                (tally.combo, tally.back_to_back) = (self.combo.saturating_add(1), is_hard);
            }
            Mode::Ticks if lines > 0 => {
                effect.attack = entry(&rules.line_attack, lines - 1);
                tally.bank = self.bank.saturating_add(effect.attack as u16);
            }
            Mode::Ticks | Mode::Drops => {}
        }
        effect
    }

    fn guideline_attack(self, rules: &Rules, lines: u32, spin: Spin, is_hard: bool, emptied: bool) -> u32 {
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
    /// Locks a piece; garbage is left for the caller to raise. Returns the cleared rows as bits.
    #[inline]
    pub fn lock(&mut self, rules: &Rules, queue: &[Piece], placement: Placement) -> (u32, Effect) {
        (self.next, self.hold) = self.pieces_after(queue, placement.held);
        let cleared = self.board.lock(placement.location, self.solid.into());
        let emptied = cleared != 0 && self.board == Board::default();
        let effect = self.tally.after(rules, cleared.count_ones(), placement.spin, emptied);
        self.tally = effect.tally;
        (cleared, effect)
    }

    /// The position as a search foresees it, and whether the game is lost there.
    #[inline]
    pub fn foresee(mut self, rules: &Rules, queue: &[Piece], placement: Placement) -> (Self, bool) {
        let (_, effect) = self.lock(rules, queue, placement);
        let overflowed = effect.garbage > 0 && !self.board.raise(effect.garbage, None);
        self.solid = (u32::from(self.solid) + effect.garbage).min(super::board::CEILING) as u8;
        let blocked = || match queue.get(usize::from(self.next)) {
            Some(&piece) => self.spawn(rules, piece).is_none(),
            None => Piece::ALL.iter().all(|&piece| self.spawn(rules, piece).is_none()),
        };
        (self, overflowed || locks_out(rules, placement.location) || (rules.mode != Mode::Drops && blocked()))
    }

    /// The place in the queue and the held piece after a move.
    #[inline]
    pub fn pieces_after(&self, queue: &[Piece], held: bool) -> (u8, Option<Piece>) {
        match held {
            true => (self.next + 1 + u8::from(self.hold.is_none()), queue.get(usize::from(self.next)).copied()),
            false => (self.next + 1, self.hold),
        }
    }

    /// The piece that holding would bring into play, if it is known and differs from the current one.
    #[inline]
    pub fn alternative(&self, rules: &Rules, queue: &[Piece]) -> Option<Piece> {
        let next = usize::from(self.next);
        self.hold.or(queue.get(next + 1).copied()).filter(|piece| rules.hold && queue.get(next) != Some(piece))
    }

    #[inline]
    pub fn spawn(&self, rules: &Rules, piece: Piece) -> Option<Location> {
        let low = Location::spawn(piece, rules.height - 1);
        let high = (rules.mode == Mode::Turns).then(|| low.shifted(0, 1));
        Some(low).filter(|&low| self.board.fits(low)).or_else(|| high.filter(|&high| self.board.fits(high)))
    }
}

/// Whether a piece that rests here, wholly above the well, ends the game.
pub fn locks_out(rules: &Rules, location: Location) -> bool {
    rules.mode == Mode::Turns && location.bottom() as u32 >= rules.height
}
