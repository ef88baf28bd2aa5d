//! Lasts longest of the one-piece controllers: it weighs the same board differently as the top nears.
const GAME = "tetris";

const WEIGHTS = #{
    landing_height: -2.18,
    eroded_cells: 2.42,
    lines: 0,
    row_transitions: -2.17,
    column_transitions: -3.31,
    holes: 0.95,
    open_holes: 0,
    well_runs: -2.22,
    wells: 0,
    hole_depth: -0.81,
    covered_cells: 0,
    rows_with_holes: -9.65,
    pattern_diversity: 1.27,
    fitting_pieces: 1,
    bumpiness: 0,
    cliffs: 0,
    flats: 0,
    edge_drop: 0,
};

const PARAMS = #{
    // Added to the weights above, in proportion to the danger.
    pressed_landing: 0,
    pressed_lines: 0,
    pressed_holes: 0,
    pressed_wells: 0,
    pressed_fit: 0,
    // The board after the move.
    ceiling: -3,
    no_flat: -1,
    second_well: -0.3,
};

// 1 with the stack at the top, and fading to 0 as the free rows grow.
fn danger(board) {
    let closeness = max(8 - board.free_rows, 0) / 8.0;
    closeness * closeness
}

fn reward(step, w) {
    let board = step.board;
    let urgent = w.pressed_landing * step.landing_height
        + w.pressed_lines * step.lines
        + w.pressed_holes * board.rows_with_holes
        + w.pressed_wells * board.well_runs
        + w.pressed_fit * board.fitting_pieces;
    step.weighted(w) + danger(step.before) * urgent
}

fn evaluate(board, w) {
    let value = board.weighted(w) + w.ceiling * danger(board) * danger(board);
    if board.flats == 0 { value += w.no_flat; }
    value + w.second_well * board.cliffs * board.cliffs
}
