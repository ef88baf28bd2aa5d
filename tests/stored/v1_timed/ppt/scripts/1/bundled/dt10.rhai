//! DT-10, learnt on the 10x10 board by Scherrer, Ghavamzadeh, Gabillon, Lesner and Geist (2015).
const GAME = "tetris";

const WEIGHTS = #{
    landing_height: -2.18,
    eroded_cells: 2.42,
    row_transitions: -2.17,
    column_transitions: -3.31,
    holes: 0.95, // positive as published: the other features already charge for a hole
    well_runs: -2.22,
    hole_depth: -0.81,
    rows_with_holes: -9.65,
    pattern_diversity: 1.27,
};
