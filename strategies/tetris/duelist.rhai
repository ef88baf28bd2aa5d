//! Timed versus: earns the most attack for each frame, and keeps a way open into the garbage that it cannot see coming.
//!
//! It reads only what the Tetris Bot Protocol tells a bot. `examples/duelist/` has the recipe that tuned it.
const GAME = "tetris";
const RULES = "ppt";
const SEARCH = #{ nodes: 30000, unknown: 1 };

const PRIMITIVES = #{
    buried: "Cells piled over the holes of the garbage; a deeper hole counts for less",
    middle_height: "The highest of the four columns under the spawn",
    over_safe: "The square of the rows above `safe_height`",
    ready_rows: "Rows that an I would clear",
    slot_lines: "Lines that the best T-spin in sight would clear",
};

const WEIGHTS = #{
    // Time is spent, and attack is earned.
    frames: -0.0626,
    attack: 2,
    perfect_clear: 1.2,
    wasted_t: -1.75,

    // A clean stack.
    holes: -0.868,
    sealed_holes: -0.298,
    covered_cells: -0.067,
    buried: -0.487,
    row_transitions: -0.565,
    column_transitions: -1.14,
    stack_bumpiness: 0.0187,
    stack_bumpiness_squared: -0.047,

    // Room to spare.
    total_height: -0.0102,
    middle_height: -0.13,
    over_safe: -0.0461,

    // What it is ready for.
    back_to_back: 2.67,
    combo: 0.513,
    ready_rows: 1.2,
    well_depth: 0.317,
    t_notches: 0.519,
    slot_lines: 2.32,
};

const PARAMS = #{
    clear: [-1.3, -2.41, -2.32, 2.34], // for 1 to 4 lines without a spin
    spin: [-1.78, 0.885, -0.337], // for 1 to 3 with one
    haste: 0.0157, // attack now is worth more than attack later in the line
    well: [-0.236, -1.14, 0.857, 0.575, 0.962], // by its distance from a wall
    t_slot: 2.21,
    t_far: -0.244, // for each piece until a T can use the slot
    held_i: 0.777,
    fade: 0.313, // how quickly a hole counts for less with its depth
    safe_height: 9.34,
    dig_above: 11.6,
};

const PLOTS = #{
    build: #{},
    dig: #{ lines: 0.352, buried: -0.842, back_to_back: 2.33, wasted_t: -0.906, t_slot: 3.17 },
};

fn plot(turn, w) {
    if turn.board.max_height > w.dig_above { "dig" } else { "build" }
}

fn reward(step, w) {
    let value = step.weighted(w);
    if step.lines > 0 {
        value += if step.spin == "full" { w.spin[min(step.lines, 3) - 1] } else { w.clear[step.lines - 1] };
        value -= w.haste * step.depth * step.attack;
    }
    value
}

fn evaluate(board, w) {
    let value = board.weighted(w) + w.well[min(board.well_column, 9 - board.well_column)];
    if board.t_slots > 0 || board.t_twist_lines > 1 { value += w.t_slot + w.t_far * board.pieces_to_t; }
    if board.hold == "I" { value += w.held_i; }
    value
}

// A column's empty cells, as bits from the floor up.
fn gaps(board, x) { board.column(x) ^ -1 }

// The rows, from the floor up, that lack only one cell each.
fn garbage_height(board) {
    let lack_one = 0;
    let lack_two = 0;
    for x in 0..10 {
        lack_two |= lack_one & gaps(board, x);
        lack_one |= gaps(board, x);
    }
    lack_two.trailing_zeros()
}

fn buried(board, w) {
    let top = garbage_height(board);
    let total = 0.0;
    for x in 0..10 {
        let holes = gaps(board, x) & ((1 << top) - 1);
        let depth = top - (64 - holes.leading_zeros());
        if holes != 0 { total += max(board.height(x) - top, 0) / (1 + w.fade * depth); }
    }
    total
}

fn middle_height(board) {
    max(max(board.height(3), board.height(4)), max(board.height(5), board.height(6)))
}

fn over_safe(board, w) {
    let over = max(board.max_height - w.safe_height, 0);
    over * over
}

fn ready_rows(board) { min(board.well_depth, 4) }

fn slot_lines(board) { max(board.t_slot_lines, board.t_twist_lines) }
