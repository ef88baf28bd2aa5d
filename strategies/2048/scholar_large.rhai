//! Large tables, for you to train first.
//!
//! The model, of 268 MB, is not built in. An hour makes a good one; for a copy of this script, give the copy's name:
//!   plotwright train scholar_large --minutes 60
//!
//! The tuples are those of Yeh and others (2017).
const GAME = "2048";
const MODEL = #{
    file: "scholar_large.safetensors",
    tuples: [[0, 1, 2, 3, 4, 5], [4, 5, 6, 7, 8, 9], [0, 1, 2, 4, 5, 6], [4, 5, 6, 8, 9, 10]],
};
const WEIGHTS = #{ gained: 1 };
const SEARCH = #{ depth: 3 };
