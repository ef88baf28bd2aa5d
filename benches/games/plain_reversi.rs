//! The algorithm of `examples/games/reversi.game.rhai`, in plain Rust.

const SIZE: i32 = 8;
const EMPTY: i8 = -1;
const PASS: i32 = -1;
const DIRECTIONS: [[i32; 2]; 8] = [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]];

#[derive(Clone, Copy)]
pub struct State {
    rows: [[i8; SIZE as usize]; SIZE as usize],
    seat: i8,
}

impl State {
    pub fn start() -> Self {
        let mut rows = [[EMPTY; 8]; 8];
        rows[3][3..5].copy_from_slice(&[1, 0]);
        rows[4][3..5].copy_from_slice(&[0, 1]);
        Self { rows, seat: 0 }
    }

    /// Counts the move sequences of exactly `depth` moves.
    pub fn perft(&self, depth: u32) -> u64 {
        let mut moves = [PASS; 64];
        let mut count = self.placements(self.seat, &mut moves);
        if count == 0 && self.placements(1 - self.seat, &mut [PASS; 64]) > 0 {
            count = 1;
        }
        if depth == 1 { count as u64 } else { moves[..count].iter().map(|&mv| self.after(mv).perft(depth - 1)).sum() }
    }

    fn after(mut self, mv: i32) -> Self {
        if mv != PASS {
            let [row, column] = [mv / SIZE, mv % SIZE];
            for direction @ [down, right] in DIRECTIONS {
                for step in 1..self.outflanked(self.seat, row, column, direction) + 1 {
                    self.rows[(row + step * down) as usize][(column + step * right) as usize] = self.seat;
                }
            }
            self.rows[row as usize][column as usize] = self.seat;
        }
        self.seat = 1 - self.seat;
        self
    }

    fn placements(&self, seat: i8, cells: &mut [i32; 64]) -> usize {
        let mut count = 0;
        for row in 0..SIZE {
            for column in 0..SIZE {
                let is_empty = self.rows[row as usize][column as usize] == EMPTY;
                if is_empty && DIRECTIONS.iter().any(|&direction| self.outflanked(seat, row, column, direction) > 0) {
                    cells[count] = row * SIZE + column;
                    count += 1;
                }
            }
        }
        count
    }

    #[inline(always)]
    fn outflanked(&self, seat: i8, mut row: i32, mut column: i32, [down, right]: [i32; 2]) -> i32 {
        let mut count = 0;
        loop {
            row += down;
            column += right;
            if !(0..SIZE).contains(&row) || !(0..SIZE).contains(&column) {
                return 0;
            }
            match self.rows[row as usize][column as usize] {
                EMPTY => return 0,
                owner if owner == seat => return count,
                _ => count += 1,
            }
        }
    }
}
