//! `mine`, tuned for mean lines under classic (height: 6, previews: 1).
//! CMA-ES, 2 generations of 16 candidates, seed 1.
//! In 100 games on unseen seeds: before 33.2 ± 5.01, after 33.1 ± 5.81 lines (95% intervals).
//! Nothing was gained that these games can show (the difference is -0.130 ± 6.71): keep the original.
const EXTENDS = "mine.rhai";

const WEIGHTS = #{
    holes: -4.349,
    landing_height: -1.9394,
    row_transitions: -0.97974,
};

const PLOTS = #{
    wary: #{
        holes: -7.5211,
    },
};
