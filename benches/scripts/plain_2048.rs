//! The loop of `monte_carlo` as one would write it in Rust: a board in 64 bits, and a table of rows.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const LOW_BITS: u64 = 0x1111_1111_1111_1111;

#[derive(Clone, Copy, Default)]
struct Step {
    board: u64,
    gained: u32,
}

#[derive(Clone, Copy, Default)]
struct RowSlide {
    row: u16,
    gained: u32,
}

#[derive(Default)]
struct Moves {
    steps: [Step; 4],
    count: usize,
}

pub struct Player {
    /// Towards the low end, and towards the high end.
    slides: [Box<[RowSlide; 1 << 16]>; 2],
    rng: Pcg64Mcg,
}

impl Player {
    pub fn new(seed: u64) -> Self {
        let table = |is_reversed: bool| {
            let mut table = Box::new([RowSlide::default(); 1 << 16]);
            for row in 0..=u16::MAX {
                table[usize::from(row)] = slide_row(row, is_reversed);
            }
            table
        };
        Self { slides: [false, true].map(table), rng: Pcg64Mcg::seed_from_u64(seed) }
    }

    /// Returns the decisions made.
    pub fn play(&mut self, rollouts: u32, most_decisions: u64) -> u64 {
        let mut board = self.with_new_tile(0);
        for decision in 0..most_decisions {
            board = self.with_new_tile(board);
            let moves = self.moves(board);
            let legal = moves.steps[..moves.count].iter();
            let best = legal.max_by_key(|step| (0..rollouts).map(|_| self.play_out(**step)).sum::<u64>());
            let Some(best) = best else { return decision };
            board = best.board;
        }
        most_decisions
    }

    fn play_out(&mut self, mut step: Step) -> u64 {
        let mut points = 0;
        loop {
            points += u64::from(step.gained);
            let board = self.with_new_tile(step.board);
            let moves = self.moves(board);
            if moves.count == 0 {
                return points;
            }
            step = moves.steps[self.rng.random_range(0..moves.count as u32) as usize];
        }
    }

    fn with_new_tile(&mut self, board: u64) -> u64 {
        let mut empty = !(board | board >> 1 | board >> 2 | board >> 3) & LOW_BITS;
        for _ in 0..self.rng.random_range(0..empty.count_ones()) {
            empty &= empty - 1;
        }
        let rank = if self.rng.random_range(0..10u32) == 0 { 2 } else { 1 };
        board | rank << empty.trailing_zeros()
    }

    fn moves(&self, board: u64) -> Moves {
        let mut moves = Moves::default();
        let columns = transposed(board);
        for table in &self.slides {
            let across = slide(board, table);
            let down = slide(columns, table);
            for step in [across, Step { board: transposed(down.board), ..down }] {
                moves.steps[moves.count] = step;
                moves.count += usize::from(step.board != board);
            }
        }
        moves
    }
}

fn slide(board: u64, table: &[RowSlide; 1 << 16]) -> Step {
    let mut step = Step::default();
    for shift in [0, 16, 32, 48] {
        let slid = table[usize::from((board >> shift) as u16)];
        step.board |= u64::from(slid.row) << shift;
        step.gained += slid.gained;
    }
    step
}

fn transposed(board: u64) -> u64 {
    let swap = |bits: u64, mask: u64, distance: u32| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    };
    swap(swap(board, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

fn slide_row(row: u16, is_reversed: bool) -> RowSlide {
    let shifts = if is_reversed { [12, 8, 4, 0] } else { [0, 4, 8, 12] };
    let mut ranks = shifts.iter().map(|shift| row >> shift & 15).filter(|&rank| rank > 0).peekable();
    let mut slid = RowSlide::default();
    for shift in shifts {
        let Some(mut rank) = ranks.next() else { break };
        if rank < 15 && ranks.next_if_eq(&rank).is_some() {
            rank += 1;
            slid.gained += 1 << rank;
        }
        slid.row |= rank << shift;
    }
    slid
}
