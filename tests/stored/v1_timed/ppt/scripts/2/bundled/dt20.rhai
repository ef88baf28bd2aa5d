//! DT-20, learnt on the 10x20 board by Scherrer, Ghavamzadeh, Gabillon, Lesner and Geist (2015).
const GAME = "tetris";

const WEIGHTS = #{
    landing_height: -2.68,
    eroded_cells: 1.38,
    row_transitions: -2.41,
    column_transitions: -6.32,
    holes: 2.03, // positive as published: the other features already charge for a hole
    well_runs: -2.71,
    hole_depth: -0.43,
    rows_with_holes: -9.48,
    pattern_diversity: 0.89,
};
