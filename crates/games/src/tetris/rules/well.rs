//! One seat's playfield, queue, hold and score. It holds nothing that the seat cannot know, such as future pieces.

use std::sync::Arc;

use plotwright_core::End;

use super::drops::can_drop;
use super::{
    Bag, CEILING, Colours, Effect, GARBAGE, Location, Mode, Piece, Placement, Spin, TetrisRules, Timing, WIDTH,
    WellState, board_of, with_routes,
};

#[derive(Clone, Default)]
pub struct Well {
    pub rules: Arc<TetrisRules>,
    pub state: WellState,
    pub colours: Colours,
    /// The current piece, then the previews.
    pub queue: Vec<Piece>,
    /// The pieces that may be dealt after the queue.
    pub bag: Bag,
    pub moves: u64,
    pub score: u64,
    /// How often one, two, three and four lines were cleared.
    pub clears: [u64; 4],
    pub stats: VersusStats,
    pub end: End,
}

/// The statistics of versus play that are reported with a game's result.
#[derive(Clone, Copy, Default)]
pub struct VersusStats {
    pub attack: u64,
    /// The number of spins that cleared lines, including minis.
    pub spins: u64,
    pub perfect_clears: u64,
    /// The most pieces in a row that cleared lines.
    pub longest_combo: u64,
    combo: u64,
}

impl VersusStats {
    fn count_clear(&mut self, placement: Placement, effect: &Effect) {
        self.attack += u64::from(effect.attack);
        self.spins += u64::from(placement.spin != Spin::None);
        self.perfect_clears += u64::from(effect.perfect_clear);
        self.combo += 1;
        self.longest_combo = self.longest_combo.max(self.combo);
    }
}

impl Well {
    /// An empty well, with no piece dealt yet.
    pub fn new(rules: Arc<TetrisRules>) -> Self {
        Self { rules, ..Self::default() }
    }

    pub fn set_colours(&mut self, colours: Colours) {
        self.colours = colours;
        self.state.board = board_of(&colours);
        self.state.garbage_rows = colours.iter().take_while(|row| row.contains(&GARBAGE)).count() as u8;
    }

    pub fn is_playing(&self) -> bool {
        self.end == End::Unfinished
    }

    /// Whether the current piece, or the one that holding brings, has anywhere to go.
    #[inline]
    pub fn has_move(&self) -> bool {
        let Some(&current) = self.queue.first() else { return false };
        if self.rules.mode != Mode::Drops {
            return !self.state.is_blocked(&self.rules, &self.queue);
        }
        // Every piece can lie within two rows.
        if self.state.board.max_height() + 2 <= self.rules.height {
            return true;
        }
        let pieces = [Some(current), self.state.alternative(&self.rules, &self.queue)];
        pieces.into_iter().flatten().any(|piece| can_drop(&self.state.board, piece, self.rules.height))
    }

    /// Adds a piece to the queue.
    #[inline]
    pub fn receive(&mut self, piece: Piece) {
        self.bag.deal(piece, self.rules.randomizer);
        self.queue.push(piece);
    }

    /// Replaces the queue, and resets the bag as if these were the first pieces of a game.
    pub fn set_queue(&mut self, pieces: &[Piece]) {
        self.queue.clear();
        self.bag = Bag::default();
        for &piece in pieces {
            self.receive(piece);
        }
    }

    /// The current piece at this place, or `None` if it has no room there.
    pub fn piece_at(&self, x: i8, y: i8, rotation: u8) -> Option<Location> {
        let is_near = (0..WIDTH as i8).contains(&x) && (0..CEILING as i8).contains(&y) && rotation < 4;
        let location = Location { piece: *self.queue.first()?, rotation, x, y };
        (is_near && self.state.board.fits(location)).then_some(location)
    }

    pub fn set_combo(&mut self, combo: u16) {
        self.state.counters.combo = combo;
        self.stats.combo = combo.into();
    }

    /// The timing of the fastest route to a placement, or `None` if it cannot be reached.
    pub fn timing(&self, placement: Placement) -> Option<Timing> {
        let Placement { location, spin, held } = placement;
        let start = self.state.spawn(&self.rules, location.piece)?;
        let route = with_routes(&self.rules, &self.state.board, start, |routes| routes.frames_to(location, spin))?;
        let effect = self.state.clone().lock(&self.rules, &self.queue, placement);
        let lines = effect.cleared_rows.count_ones();
        Some(Timing::of(&self.rules, route, held).clearing(&self.rules, lines, effect.perfect_clear))
    }

    /// Locks a piece and clears lines. The queue is not refilled, and no garbage rises.
    pub fn lock(&mut self, placement: Placement) -> Effect {
        let effect = self.state.lock(&self.rules, &self.queue, placement);
        let used = usize::from(std::mem::take(&mut self.state.next));
        self.queue.drain(..used.min(self.queue.len()));
        let letter = placement.location.piece.letter() as u8;
        for (x, y) in placement.location.cells() {
            self.colours[y as usize][x as usize] = letter;
        }
        self.moves += 1;
        if effect.cleared_rows != 0 {
            self.remove_coloured_rows(effect.cleared_rows);
            let lines = effect.cleared_rows.count_ones();
            self.clears[lines.min(4) as usize - 1] += 1;
            self.score += u64::from(if self.rules.has_spins() { effect.attack } else { lines });
            self.stats.count_clear(placement, &effect);
        } else {
            self.stats.combo = 0;
        }
        effect
    }

    /// Inserts a garbage row above any solid rows. Returns false if cells were pushed through the ceiling.
    pub fn raise(&mut self, hole: Option<usize>) -> bool {
        self.colours.rotate_right(1);
        self.colours[0] = [GARBAGE; WIDTH];
        self.state.garbage_rows = (self.state.garbage_rows + 1).min(CEILING as u8);
        let stack_fits = self.state.board.raise(1);
        let y = usize::from(self.state.solid);
        if let Some(x) = hole
            && let Some(row) = self.colours.get_mut(y)
        {
            row[x] = 0;
            self.state.board.0[x] &= !(1 << y);
        }
        stack_fits
    }

    fn remove_coloured_rows(&mut self, mut rows: u32) {
        while rows != 0 {
            let highest = rows.ilog2() as usize;
            self.colours.copy_within(highest + 1.., highest);
            self.colours[CEILING as usize - 1] = [0; WIDTH];
            rows ^= 1 << highest;
        }
    }
}
