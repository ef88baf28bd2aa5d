//! Timed versus: earns the most attack for each frame, and stays low enough for the garbage that it cannot see coming.
//!
//! It reads only what the Tetris Bot Protocol tells a bot. `examples/duelist/` has the recipe that tuned it.
const GAME = "tetris";
const RULES = "ppt";
const SEARCH = #{ nodes: 30000 };

const PRIMITIVES = #{
    middle_height: "The highest of the four columns under the spawn",
    over_safe: "The square of the rows above `safe_height`",
    ready_rows: "Rows that an I would clear",
    slot_lines: "Lines that the best T-spin in sight would clear",
};

const WEIGHTS = #{
    // Time is spent, and attack is earned.
    frames: -0.045,
    attack: 2.1,
    perfect_clear: 0,
    wasted_t: -1.4,

    // A clean stack.
    holes: -0.7,
    sealed_holes: -1.15,
    rows_with_holes: -0.25,
    covered_cells: -0.2,
    hole_depth: 0,
    row_transitions: -0.7,
    column_transitions: -0.5,
    stack_bumpiness: -0.1,
    stack_bumpiness_squared: -0.06,
    fitting_pieces: 0.1,

    // Room to spare.
    total_height: -0.02,
    middle_height: -0.05,
    over_safe: -0.1,

    // What it is ready for.
    back_to_back: 2,
    combo: 0.1,
    ready_rows: 0.8,
    well_depth: 0.1,
    t_notches: 0.3,
    slot_lines: 1.8,
};

const PARAMS = #{
    safe_height: 8,
    clear: [-1, -1, -0.8, 0], // for 1 to 4 lines without a spin
    spin: [0, 0, 0],          // and for 1 to 3 with one
    well: [0, -0.3, 0, 0.3, 0.3], // for its distance from a wall
    t_slot: 3, t_twist: 0,
    t_far: -0.1, // for each piece until a T can use the slot
    held_t: 0.3, held_i: 0.2,
    haste: 0.05, // attack now is worth more than attack later in the line
};

fn middle_height(board) {
    max(max(board.height(3), board.height(4)), max(board.height(5), board.height(6)))
}

fn over_safe(board, w) {
    let over = max(board.max_height - w.safe_height, 0);
    over * over
}

fn ready_rows(board) { min(board.well_depth, 4) }

fn slot_lines(board) { max(board.t_slot_lines, board.t_twist_lines) }

fn reward(step, w) {
    let value = step.weighted(w);
    if step.lines > 0 {
        value += if step.spin == "full" { w.spin[step.lines - 1] } else { w.clear[step.lines - 1] };
        value -= w.haste * step.depth * step.attack;
    }
    value
}

fn evaluate(board, w) {
    let value = board.weighted(w) + w.well[min(board.well_column, 9 - board.well_column)];
    if board.t_slots > 0 || board.t_twist_lines > 1 {
        value += w.t_slot + w.t_far * board.pieces_to_t;
        if board.t_slots == 0 { value += w.t_twist; }
    }
    if board.hold == "T" { value += w.held_t; }
    if board.hold == "I" { value += w.held_i; }
    value
}
