//! Tables that have learned what each pattern of tiles is worth, small enough to be built in.
//!
//! The built-in model was made, with no file to go on from, by:
//!   plotwright train scholar.rhai --minutes 25 --threads 1 --seed 1
const GAME = "2048";
const MODEL = #{
    file: "scholar.safetensors",
    tuples: [
        [0, 1, 2, 3, 4], [4, 5, 6, 7, 8], [0, 1, 2, 4, 5],
        [1, 2, 5, 6], [5, 6, 9, 10], [0, 1, 5, 6], [4, 5, 6, 9],
    ],
    ranks: 15, // tiles above 16,384 count as that
    bits: 16,
};
const WEIGHTS = #{ gained: 1 };
const SEARCH = #{ depth: 3 };
