//! `mine`, tuned for mean lines under classic (height: 6, previews: 1).
//! CMA-ES, 2 generations of 16 candidates, seed 1.
//! In 100 games on unseen seeds: before 33.2 ± 5.01, after 33.8 ± 5.65 lines (95% intervals).
//! Nothing was gained that these games can show (the difference is 0.500 ± 6.56): keep the original.
const EXTENDS = "mine.rhai";

const WEIGHTS = #{
    holes: -4.4679,
    landing_height: -1.7655,
    row_transitions: -0.91173,
};

const PLOTS = #{
    wary: #{
        holes: -7.145,
    },
};
