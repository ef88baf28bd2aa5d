//! Locks a piece, clears lines and raises garbage in every SIMD lane at once. The lanes of one vector may belong to
//! different parents, and place different pieces.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;
use plotwright_core::{MOST_POSITIONS_IN_A_BATCH, Move};

use super::blocks::{BLOCK_LANES, Block};
use super::parent::Parent;
use super::word::Word;
use crate::tetris::rules::{CEILING, FORMS, TetrisRules, WIDTH, rows_below};

/// What a lane needs of its parent: the columns, and then the entries that the next three constants index.
type Stack<T> = [T; WIDTH + 3];
/// The number of filled cells.
const CELLS: usize = WIDTH;
/// A mask of the rows that can clear.
const CLEARABLE: usize = WIDTH + 1;
/// `1 << n`, if n garbage rows rise after a move that clears no lines.
const LIFT: usize = WIDTH + 2;

/// The number of lanes whose owner is written at a time. It covers all the drops of one piece.
const OWNERS_AT_ONCE: usize = 64;

/// A look-up table with 16 bits for each rotation of each piece. A byte shuffle can index two pieces at a time.
type Footprints = [[u8; 16]; 4];

/// The `Form::nibbles` of each rotation.
static SHAPES: Footprints = footprints(true);
/// An offset for each rotation. Adding it to the low 16 bits of a move (the piece's centre) gives the piece's left
/// column in bits 0 to 3, its height minus one in bits 4 and 5, and its lowest row from bit 8 up.
static PLACES: Footprints = footprints(false);

const fn footprints(are_shapes: bool) -> Footprints {
    let mut table = [[0; 16]; 4];
    let mut index = 0;
    while index < 7 * 4 {
        let form = &FORMS[index / 4][index % 4];
        let place = form.corner.0 as i16 + (form.height as i16 - 1) * 16 + form.corner.1 as i16 * 256;
        let bytes = if are_shapes { form.nibbles.to_le_bytes() } else { place.to_le_bytes() };
        table[index / 8][index % 8 * 2] = bytes[0];
        table[index / 8][index % 8 * 2 + 1] = bytes[1];
        index += 1;
    }
    table
}

/// Moves to be played, and the positions that they are played from.
pub struct Plays<'a> {
    pub rules: &'a TetrisRules,
    pub parents: &'a [Parent],
    /// The moves, padded with `BLOCK_LANES` copies of the last so that a whole vector can always be loaded.
    pub moves: &'a [Move],
}

/// The boards after the moves of a batch, and the scratch memory for making them.
#[derive(Default)]
pub struct Locker<W> {
    pub blocks: Vec<Block<W>>,
    /// The stacks of the parents that have a move, transposed, so that one shuffle spreads an entry over their lanes.
    stacks: Vec<[W; MOST_POSITIONS_IN_A_BATCH + BLOCK_LANES]>,
    /// For each lane, the place of its parent in `stacks`.
    owners: Vec<u8>,
}

impl<W: Word> Locker<W> {
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, plays: &Plays<'_>) {
        let Plays { rules, parents, moves } = *plays;
        let lanes = moves.len() - BLOCK_LANES;
        let needed = lanes.div_ceil(BLOCK_LANES);
        if self.blocks.len() < needed {
            self.blocks.resize(needed, Block::default());
        }
        let only = if let [parent] = parents { Some(stack_of::<W>(rules, parent)) } else { None };
        if only.is_none() {
            self.transpose(plays);
        }
        let has_garbage = parents.iter().any(|parent| parent.state.counters.incoming > 0);
        let mut first = 0;
        while first < lanes {
            let mut stack = [W::splat(simd, 0); _];
            match &only {
                Some(only) => {
                    for (entries, &entry) in stack.iter_mut().zip(only) {
                        *entries = W::Lanes::splat(simd, entry);
                    }
                }
                None => self.spread(simd, first, &mut stack),
            }
            let vector = Vector { first: first % BLOCK_LANES, moves: &moves[first..], stack, has_garbage };
            vector.lock(simd, &mut self.blocks[first / BLOCK_LANES]);
            first += W::Lanes::<S>::LEN;
        }
    }

    #[inline(always)]
    fn transpose(&mut self, plays: &Plays<'_>) {
        if self.owners.len() < plays.moves.len() + OWNERS_AT_ONCE {
            self.owners.resize(plays.moves.len() + OWNERS_AT_ONCE, 0);
            self.stacks.resize(LIFT + 1, [W::default(); _]);
        }
        let stacks = &mut self.stacks[..=LIFT];
        let with_moves = plays.parents.iter().filter(|parent| !parent.lanes().is_empty());
        for (place, parent) in with_moves.enumerate() {
            for (entries, entry) in stacks.iter_mut().zip(stack_of::<W>(plays.rules, parent)) {
                entries[place] = entry;
            }
            // The padding after the last move gets an owner too. The next parent overwrites any other excess.
            let mut lane = parent.first_lane;
            self.owners[parent.end_lane..][..BLOCK_LANES].fill(place as u8);
            while lane < parent.end_lane {
                self.owners[lane..][..OWNERS_AT_ONCE].fill(place as u8);
                lane += OWNERS_AT_ONCE;
            }
        }
    }

    /// Gives each lane of the vector at `first` the stack of its own parent.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, first: usize, stack: &mut Stack<W::Lanes<S>>) {
        let len = W::Lanes::<S>::LEN;
        let owners = &self.owners[first..first + len];
        // A vector has no more parents than lanes, so one load from its first parent on holds them all.
        let lowest = owners[0];
        let places = W::Lanes::<S>::from_fn(simd, |lane| W::truncated(owners[lane].into()));
        let size = size_of::<W>() as u32;
        let first_bytes = (places - W::splat(simd, lowest.into())) * W::splat(simd, size.wrapping_mul(0x0101_0101));
        let bytes = (first_bytes + W::splat(simd, 0x0302_0100)).to_bytes();
        for (spread, entries) in stack.iter_mut().zip(&self.stacks[..=LIFT]) {
            *spread = W::Lanes::from_slice(simd, &entries[lowest.into()..][..len]).swizzle_dyn(bytes);
        }
    }
}

#[inline(always)]
fn stack_of<W: Word>(rules: &TetrisRules, parent: &Parent) -> Stack<W> {
    let board = &parent.state.board;
    let mut stack = [W::default(); _];
    for (entry, column) in stack.iter_mut().zip(board.0) {
        *entry = W::truncated(column);
    }
    stack[CELLS] = W::truncated(board.cells());
    stack[CLEARABLE] = W::truncated(!rows_below(parent.state.solid.into()));
    stack[LIFT] = W::truncated(1 << parent.garbage_due(rules));
    stack
}

/// One vector of moves.
struct Vector<'a, S: Simd, W: Word> {
    /// The vector's first lane within its block.
    first: usize,
    moves: &'a [Move],
    stack: Stack<W::Lanes<S>>,
    has_garbage: bool,
}

impl<S: Simd, W: Word> Vector<'_, S, W> {
    /// Each lane's entries in `SHAPES` and `PLACES`, with the piece's centre added to the second.
    #[inline(always)]
    fn shape_and_place(&self, simd: S) -> [W::Lanes<S>; 2] {
        let [centre, rest] = W::halves(simd, &self.moves[..W::Lanes::<S>::LEN]);
        // The low three bits of `rest` are the piece, and the next two its rotation.
        let entry = ((rest >> 2u32) & W::splat(simd, 6)) | ((rest << 3u32) & W::splat(simd, 8));
        let bytes = entry * W::splat(simd, 0x0101) + W::splat(simd, 0x0100);
        let pair = rest & W::splat(simd, 6);
        let [mut shape, mut offset] = [W::splat(simd, 0); 2];
        for index in 0..4 {
            let is_here = pair.simd_eq(W::truncated(2 * index as u32));
            shape = is_here.select(W::look_up(simd, u8x16::simd_from(simd, SHAPES[index]), bytes), shape);
            offset = is_here.select(W::look_up(simd, u8x16::simd_from(simd, PLACES[index]), bytes), offset);
        }
        [shape, (centre + offset) & W::splat(simd, 0xffff)]
    }

    #[inline(always)]
    fn lock(&self, simd: S, block: &mut Block<W>) {
        let [shape, place] = self.shape_and_place(simd);
        let lanes = self.first..self.first + W::Lanes::<S>::LEN;
        let zero = W::splat(simd, 0);
        let one = W::splat(simd, 1);
        let nibble = W::splat(simd, 15);
        let left = place & nibble;
        let bottom = place >> 8u32;
        let bottom_row = W::bit(simd, bottom);
        (bottom + bottom + ((place >> 4u32) & nibble)).store_slice(&mut block.doubled_landing[lanes.clone()]);

        let mut columns = [zero; WIDTH];
        let mut full = self.stack[CLEARABLE];
        // The piece's nibbles for this column and those to its right.
        let mut rest = zero;
        for (x, column) in columns.iter_mut().enumerate() {
            rest = (rest >> 4u32) | left.simd_eq(W::truncated(x as u32)).select(shape, zero);
            *column = ((rest & nibble) * bottom_row) | self.stack[x];
            full &= *column;
        }

        let mut lines = zero;
        let mut eroded_cells = zero;
        if !full.simd_eq(zero).all_true() {
            lines = full.count_ones();
            let mut cleared_part = zero;
            for row in 0..4u32 {
                let is_kept = (full & (bottom_row << row)).simd_eq(zero);
                cleared_part |= is_kept.select(zero, W::splat(simd, 0x1111 << row));
            }
            eroded_cells = lines * (shape & cleared_part).count_ones();
            while !full.simd_eq(zero).all_true() {
                // In a lane with no full row left, `below` has every bit set, so nothing moves.
                let below = !full & (full - one);
                for column in &mut columns {
                    *column = (*column & below) | ((*column >> 1u32) & !below);
                }
                full = (full & (full - one)) >> 1u32;
            }
        }
        let mut cells = self.stack[CELLS] + W::splat(simd, 4) - lines * W::splat(simd, WIDTH as u32);
        if self.has_garbage {
            let lift = self.stack[LIFT];
            let is_quiet = lines.simd_eq(zero);
            cells = zero;
            for column in &mut columns {
                let raised = (*column * lift) | (lift - one);
                *column = is_quiet.select(raised & W::splat(simd, rows_below(CEILING)), *column);
                cells += column.count_ones();
            }
        }
        for (x, &column) in columns.iter().enumerate() {
            column.store_slice(&mut block.columns[x][lanes.clone()]);
            W::bit_length::<S>(column).store_slice(&mut block.heights[x][lanes.clone()]);
        }
        cells.store_slice(&mut block.cells[lanes.clone()]);
        lines.store_slice(&mut block.lines[lanes.clone()]);
        eroded_cells.store_slice(&mut block.eroded_cells[lanes]);
    }
}
