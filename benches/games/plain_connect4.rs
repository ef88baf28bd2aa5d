//! Connect Four as one would write it by hand: bitboards, negamax with iterative deepening, a transposition table, and
//! the evaluation of `connoisseur`.

const ROWS: u32 = 6;
const RIGHT: u32 = ROWS + 1;
const STEPS: [u32; 4] = [1, RIGHT, RIGHT + 1, RIGHT - 1];
const BOTTOM_ROW: u64 = ((1 << (7 * RIGHT)) - 1) / ((1 << RIGHT) - 1);
const FIRST_COLUMN: u64 = (1 << ROWS) - 1;
const BOARD: u64 = BOTTOM_ROW * FIRST_COLUMN;
const ODD_ROWS: u64 = BOTTOM_ROW * 0b01_0101;
const CENTRE_FIRST: [u32; 7] = [3, 2, 4, 1, 5, 0, 6];
const WIN: i32 = 30_000;
const TABLE_BITS: u32 = 16;
const NODES_A_MOVE: u64 = 200_000;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    lower: i16,
    upper: i16,
    depth: u8,
    column: u8,
}

struct Search {
    table: Vec<Entry>,
    nodes: u64,
}

/// Plays one game against itself, and returns the nodes that it searched.
pub fn play_a_game() -> u64 {
    #[cfg(target_arch = "x86_64")]
    assert!(is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("bmi1"));
    let mut search = Search { table: vec![Entry::default(); 1 << TABLE_BITS], nodes: 0 };
    let [mut own, mut rival] = [0, 0];
    while !has_four(rival) && own | rival != BOARD {
        search.table.fill(Entry::default());
        let enough = search.nodes + NODES_A_MOVE;
        let mut column = 0;
        for depth in 1..=42 {
            // SAFETY: the processor has the instructions, as checked above.
            column = unsafe { search.negamax(own, rival, depth, -WIN, WIN) }.1;
            if search.nodes >= enough {
                break;
            }
        }
        [own, rival] = [rival, own | landing_cell(own | rival, column)];
    }
    search.nodes
}

impl Search {
    /// Returns the value to the seat that has the discs `own`, and its best column.
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "popcnt,bmi1"))]
    unsafe fn negamax(&mut self, own: u64, rival: u64, depth: u8, first_alpha: i32, beta: i32) -> (i32, u32) {
        let filled = own | rival;
        let key = own + filled + BOTTOM_ROW;
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TABLE_BITS)) as usize;
        let known = self.table[slot];
        let first_column = if known.key == key { known.column.into() } else { CENTRE_FIRST[0] };
        if known.key == key && known.depth == depth {
            let [lower, upper] = [known.lower, known.upper].map(i32::from);
            if lower >= beta || lower == upper {
                return (lower, first_column);
            } else if upper <= first_alpha {
                return (upper, first_column);
            }
        }
        let mut best = (-WIN, first_column);
        for (place, column) in [first_column].into_iter().chain(CENTRE_FIRST).enumerate() {
            let cell = landing_cell(filled, column);
            if cell == 0 || (place > 0 && column == first_column) {
                continue;
            }
            self.nodes += 1;
            let value = if has_four(own | cell) {
                WIN - 1 - filled.count_ones() as i32
            } else if filled | cell == BOARD {
                0
            } else if depth == 1 {
                evaluate(own | cell, rival)
            } else {
                // SAFETY: as for this call.
                -unsafe { self.negamax(rival, own | cell, depth - 1, -beta, -first_alpha.max(best.0)) }.0
            };
            if value > best.0 {
                best = (value, column);
            }
            if value >= beta {
                break;
            }
        }
        let lower = if best.0 > first_alpha { best.0 } else { -WIN } as i16;
        let upper = if best.0 < beta { best.0 } else { WIN } as i16;
        self.table[slot] = Entry { key, lower, upper, depth, column: best.1 as u8 };
        best
    }
}

#[inline(always)]
fn landing_cell(filled: u64, column: u32) -> u64 {
    (filled + BOTTOM_ROW) & (FIRST_COLUMN << (column * RIGHT))
}

#[inline(always)]
fn has_four(cells: u64) -> bool {
    let fours = STEPS.map(|step| {
        let pairs = cells & (cells >> step);
        pairs & (pairs >> (2 * step))
    });
    fours[0] | fours[1] | fours[2] | fours[3] != 0
}

/// For the seat that has just moved.
#[inline(always)]
fn evaluate(own: u64, rival: u64) -> i32 {
    let own_rows = if (own | rival).count_ones() % 2 == 1 { ODD_ROWS } else { BOARD ^ ODD_ROWS };
    worth(own, rival, own_rows) - worth(rival, own, BOARD ^ own_rows)
}

#[inline(always)]
fn worth(own: u64, rival: u64, good_rows: u64) -> i32 {
    let free = BOARD ^ rival;
    let mut twos = 0;
    let mut threats = 0;
    for step in STEPS {
        let [second, third, fourth] = [own >> step, own >> (2 * step), own >> (3 * step)];
        let open = free & (free >> step) & (free >> (2 * step)) & (free >> (3 * step));
        let one_in_each_half = (own ^ second) & (third ^ fourth);
        let both_in_one_half = ((own & second) ^ (third & fourth)) & ((own | second) ^ (third | fourth));
        twos += (open & (one_in_each_half | both_in_one_half)).count_ones();
        threats |= (own << step) & (own << (2 * step)) & ((own << (3 * step)) | second);
        threats |= second & third & (fourth | (own << step));
    }
    threats &= free ^ own;
    let centre = (own & (FIRST_COLUMN << (3 * RIGHT))).count_ones();
    (3 * centre + twos + 3 * threats.count_ones() + 8 * (threats & good_rows).count_ones()) as i32
}
