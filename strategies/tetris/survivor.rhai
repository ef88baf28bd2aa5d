//! Lasts longest of the one-piece controllers: it keeps a low place for every piece, the more so near the top.
//!
//! Tuned from guesses near `dt10`'s weights, with a `TUNE` range around each, and rounded to three digits:
//!   plotwright tune survivor.rhai --rule height=8 --population 40 --games 100 --generations 26 --seed 1
const GAME = "tetris";

const WEIGHTS = #{
    // The move.
    landing_height: -2,
    eroded_cells: 0.337,

    // Holes, and the work of digging them out.
    rows_with_holes: -12.1,
    holes: -2.04,
    open_holes: 0.125,
    hole_depth: -0.554,
    covered_cells: -1.02,
    row_transitions: -2.07,
    column_transitions: -3.61,

    // Whatever comes next should fit, and fit low down.
    flush_heights: -0.51,
    fitting_pieces: 1.49,
    pattern_diversity: -0.308,
    flats: -0.941,

    // The outline.
    wells: -0.505,
    well_runs: -2.47,
    well_depth: 0.251,
    bumpiness: -0.904,
    stack_bumpiness_squared: -0.122,
    edge_drop: -0.658,
    max_height: 0.232,
};

const PARAMS = #{
    // Added to the weights above, in proportion to the danger before the move.
    pressed_landing: -2.95,
    pressed_lines: 0.249,
    pressed_holes: -1.61,
    pressed_wells: -1.2,
    pressed_fit: -0.124,
    // For the danger after it.
    ceiling: 1.14,
};

// 1 with the stack at the top, fading to 0 at seven free rows.
fn danger(board) {
    let closeness = max(7 - board.free_rows, 0) / 7.0;
    closeness * closeness
}

fn reward(step, w) {
    let board = step.board;
    let urgent = w.pressed_landing * step.landing_height
        + w.pressed_lines * step.lines
        + w.pressed_holes * board.rows_with_holes
        + w.pressed_wells * board.well_runs
        + w.pressed_fit * board.flush_heights;
    step.weighted(w) + danger(step.before) * urgent
}

fn evaluate(board, w) {
    board.weighted(w) + w.ceiling * danger(board) * danger(board)
}
