//! One seat's live game: its position, its luck, and its record.

use std::sync::Arc;

use fearless_simd::Level;

use super::batch::Batch;
use super::board::{CEILING, WIDTH};
use super::piece::{Location, Piece, Placement};
use super::position::{Effect, WellState};
use super::rules::{Mode, Randomizer, Rules};
use crate::game::{Cell, End, Fact, Facts, Grid, Outcome, Panel, Rng, Stream, Tape};

/// The letter in each cell, bottom row first; 0 where it is empty.
pub type Colours = [[u8; WIDTH]; CEILING as usize];
pub const GARBAGE: u8 = b'#';

#[derive(Clone)]
pub struct Well {
    pub rules: Arc<Rules>,
    pub position: WellState,
    pub colours: Colours,
    /// The current piece, then the previews.
    pub queue: Vec<Piece>,
    /// What is left of the bag after the queue.
    pub bag: Vec<Piece>,
    pieces: Rng,
    holes: Rng,
    rise_holes: Rng,
    hole: usize,
    pub tape: Tape,
    pub moves: u64,
    score: u64,
    clears: [u64; 4],
    pub end: End,
    lasted: u64,
}

impl Well {
    pub fn new(rules: Arc<Rules>, seed: u64, seat: usize, record: bool) -> Self {
        let mut well = Self {
            rules,
            position: WellState::default(),
            colours: Colours::default(),
            queue: Vec::new(),
            bag: Vec::new(),
            pieces: Rng::new(seed, Stream::Pieces, seat),
            holes: Rng::new(seed, Stream::Garbage, seat),
            rise_holes: Rng::new(seed, Stream::Rise, seat),
            hole: 0,
            tape: Tape::new(record),
            moves: 0,
            score: 0,
            clears: [0; 4],
            end: End::Unfinished,
            lasted: u64::MAX,
        };
        well.deal();
        well
    }

    pub fn set_colours(&mut self, colours: Colours) {
        self.colours = colours;
        self.position.board = super::notation::board(&colours);
    }

    /// Takes over the count of moves and the score of a game that this well goes on from.
    pub fn go_on_from(&mut self, earlier: &Self) {
        self.moves = earlier.moves;
        self.score = earlier.score;
    }

    pub fn is_playing(&self) -> bool {
        self.end == End::Unfinished
    }

    pub fn go_out(&mut self, end: End, time: u64) {
        if self.is_playing() {
            // Whoever forfeits ranks below one who is topped out at the same time.
            (self.end, self.lasted) = (end, 2 * time + u64::from(end != End::Forfeit));
        }
    }

    /// Locks a piece and clears lines. The queue is not refilled.
    pub fn lock(&mut self, placement: Placement) -> Effect {
        let (cleared, effect) = self.position.lock(&self.rules, &self.queue, placement);
        let used = usize::from(std::mem::take(&mut self.position.next));
        self.queue.drain(..used.min(self.queue.len()));
        for (x, y) in placement.location.cells() {
            self.colours[y as usize][x as usize] = placement.location.piece.letter() as u8;
        }
        self.moves += 1;
        if cleared != 0 {
            for y in (cleared.trailing_zeros()..32 - cleared.leading_zeros()).rev().filter(|y| cleared >> y & 1 != 0) {
                self.colours.copy_within(y as usize + 1.., y as usize);
                self.colours[CEILING as usize - 1] = [0; WIDTH];
            }
            let lines = cleared.count_ones();
            self.clears[lines.min(4) as usize - 1] += 1;
            self.score += u64::from(if self.rules.mode == Mode::Turns { effect.attack } else { lines });
        }
        effect
    }

    /// Refills the queue.
    pub fn deal(&mut self) {
        while self.queue.len() <= self.rules.previews as usize {
            if self.rules.randomizer == Randomizer::Uniform {
                self.queue.push(Piece::ALL[self.pieces.below(7) as usize]);
                continue;
            }
            if self.bag.is_empty() {
                self.bag.extend(Piece::ALL);
            }
            self.queue.push(self.bag.remove(self.pieces.below(self.bag.len() as u64) as usize));
        }
    }

    /// Raises one row of a rival's attack. False if the stack is pushed through the ceiling.
    pub fn take_garbage(&mut self, starts_batch: bool) -> bool {
        // Both are always drawn, so that the luck of later rows does not depend on the batches.
        let (roll, hole) = (self.holes.unit(), self.holes.below(WIDTH as u64) as usize);
        if starts_batch || roll < self.rules.hole_change {
            self.hole = hole;
        }
        self.raise(self.hole)
    }

    /// Raises one row of the garbage that ends long matches.
    pub fn take_late_rise(&mut self) -> bool {
        let hole = self.rise_holes.below(WIDTH as u64) as usize;
        self.raise(hole)
    }

    fn raise(&mut self, hole: usize) -> bool {
        self.colours.rotate_right(1);
        self.colours[0] = std::array::from_fn(|x| if x == hole { 0 } else { GARBAGE });
        self.position.board.raise(1, Some(hole))
    }

    pub fn outcome(&self) -> Outcome {
        let details = [("clears".to_owned(), self.clears.to_vec().into())].into_iter().collect();
        let (moves, score) = (self.moves, self.score as i64);
        Outcome { moves, score, end: self.end, lasted: self.lasted, details, tape: self.tape.text() }
    }

    /// What anyone can see. A rival's queue is not shown.
    pub fn public_facts(&self, seat: usize, queue: &[Piece]) -> Facts {
        let board = Batch::still(self.rules.clone(), Level::new(), self.position, queue);
        vec![
            ("seat", Fact::Int(seat as i64)),
            ("board", Fact::Board(Arc::new(board))),
            ("bank", Fact::Int(self.position.tally.bank.into())),
            ("incoming", Fact::Int(self.position.tally.incoming.into())),
            ("score", Fact::Int(self.score as i64)),
        ]
    }

    /// The well on screen, with the piece in play, its way down and where it should land.
    pub fn panel(&self, falling: Option<Location>, route: &[Location], landing: Option<Location>) -> Panel {
        let rows = self.rules.height as usize + if self.rules.mode == Mode::Drops { 0 } else { 2 };
        let cell = |&letter: &u8| if letter == 0 { Cell::Empty } else { Cell::Block(letter.into()) };
        let mut grid: Vec<Vec<Cell>> = self.colours[..rows].iter().map(|row| row.iter().map(cell).collect()).collect();
        let mut paint = |(x, y): (i8, i8), cell: Cell| {
            if let Some(row) = grid.get_mut(y as usize).filter(|_| self.is_playing()) {
                row[x as usize] = cell;
            }
        };
        route.iter().for_each(|step| paint((step.x, step.y), Cell::Route));
        for (location, cell) in [(landing, Cell::Landing as fn(char) -> Cell), (falling, Cell::Block)] {
            location.iter().for_each(|at| at.cells().into_iter().for_each(|xy| paint(xy, cell(at.piece.letter()))));
        }
        grid.reverse();
        Panel { grid: Grid(grid), facts: self.panel_facts() }
    }

    fn panel_facts(&self) -> Vec<(&'static str, String)> {
        let WellState { hold, tally, .. } = self.position;
        let mode = self.rules.mode;
        let shown = &self.queue[usize::from(mode == Mode::Ticks).min(self.queue.len())..];
        let facts = [
            (true, "next", shown.iter().map(|piece| piece.letter()).collect()),
            (self.rules.hold, "hold", hold.map_or("-", Piece::name).to_owned()),
            (true, if mode == Mode::Turns { "attack" } else { "lines" }, self.score.to_string()),
            (true, "pieces", self.moves.to_string()),
            (mode == Mode::Ticks, "bank", tally.bank.to_string()),
            (mode == Mode::Turns, "incoming", tally.incoming.to_string()),
            (mode == Mode::Turns, "combo", format!("{}{}", tally.combo, if tally.back_to_back { " B2B" } else { "" })),
        ];
        facts.into_iter().filter(|fact| fact.0).map(|(_, label, value)| (label, value)).collect()
    }
}
