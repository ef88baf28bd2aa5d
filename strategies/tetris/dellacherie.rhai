//! Pierre Dellacherie's six hand-tuned features: the classic one-piece controller.
//!
//! A strategy can be just a table of weights. Every placement is scored by the sum of weight
//! times primitive, and the best is played. `plotwright primitives tetris` lists the primitives.
const GAME = "tetris";

const WEIGHTS = #{
    landing_height: -1,     // keep low
    eroded_cells: 1,        // clear lines, and with the piece just placed
    row_transitions: -1,    // keep rows in one piece
    column_transitions: -1, // and columns too
    holes: -4,              // never cover an empty cell
    wells: -1,              // avoid gaps that only an I can fill
};
