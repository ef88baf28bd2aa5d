//! `mine`, tuned against dt20 under ppt, margin 4.
//! CMA-ES, 2 generations of 8 candidates, seed 1.
//! In 100 games on unseen seeds: before 50.0, after 50.0 % of the points (95% intervals).
//! Its lead in attack changed by 8.64 ± 5.58 % of both scores.
//! Its points show no gain (the difference is 0): `compare` the two in whole games.
const EXTENDS = "mine.rhai";

const WEIGHTS = #{
    attack: 2.5539,
    column_transitions: -2.8437,
    eroded_cells: 1.9275,
    frames: -0.056558,
    hole_depth: -0.91547,
    holes: 0.63714,
    landing_height: -2.6314,
    pattern_diversity: 1.7533,
    row_transitions: -2.6958,
    rows_with_holes: -7.2532,
    well_runs: -2.1865,
};
