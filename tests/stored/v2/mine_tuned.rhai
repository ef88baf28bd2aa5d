//! `mine`, tuned for mean score against mine under pairs.
//! CMA-ES, 2 generations of 8 candidates, seed 1.
//! In 100 games on unseen seeds: before 4.50 ± 0.0985, after 4.50 ± 0.0985 score (95% intervals).
//! Nothing was gained that these games can show (the difference is 0): keep the original.
const EXTENDS = "mine.rhai";

const WEIGHTS = #{
    heap: 1.5661,
};
