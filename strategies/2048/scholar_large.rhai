//! Large tables, for you to train first.
//!
//! The model, of 1.1 GB, is not built in. For a copy of this script, give the copy's name:
//!   plotwright train scholar_large --minutes 40 --threads 1 --seed 1
//!
//! The tuples and stages are those of Yeh and others (2017).
const GAME = "2048";
const MODEL = #{
    file: "scholar_large.safetensors",
    tuples: [[0, 1, 2, 3, 4, 5], [4, 5, 6, 7, 8, 9], [0, 1, 2, 4, 5, 6], [4, 5, 6, 8, 9, 10]],
    stages: [16384, 16384 + 8192, 16384 + 8192 + 4096],
    downgrade: 32768,
};
const WEIGHTS = #{ gained: 1 };
const SEARCH = #{ depth: 3 };
