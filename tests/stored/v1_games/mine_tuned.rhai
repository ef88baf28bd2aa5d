//! `mine`, tuned against random_column under connect4.
//! CMA-ES, 2 generations of 8 candidates, seed 1.
//! In 100 games on unseen seeds: before 89.0 ± 6.16, after 89.0 ± 6.16 % of the points (95% intervals).
//! Nothing was gained that these games can show (the difference is 0 ± 2.79): keep the original.
const EXTENDS = "mine.rhai";

const WEIGHTS = #{
    centre: 3.7471,
    rival_threats: -0.797,
    threats: 2.3838,
};
