//! A small network that has learned how to survive on a 10×10 board.
//!
//! The built-in model was made, with no file to go on from, by:
//!   plotwright train neural.rhai --rule height=10 --minutes 30 --threads 1 --seed 1
const GAME = "tetris";
const MODEL = #{
    file: "neural.safetensors",
    inputs: [
        "heights", "max_height", "flush_heights", "wells", "row_transitions", "column_transitions",
        "holes", "open_holes", "rows_with_holes", "hole_depth", "covered_cells",
    ],
    hidden: [64, 16],
};

// The network has never seen a stack of more than ten rows. Where a move could make one, `dellacherie`'s weights play.
const PLOTS = #{
    usual: #{},
    too_high: #{
        learned: 0,
        landing_height: -1, eroded_cells: 1, row_transitions: -1, column_transitions: -1, holes: -4, wells: -1,
    },
};

fn plot(turn, w) {
    let board = turn.board;
    let is_tall = board.max_height + board.free_rows > 10;
    if is_tall && board.max_height > 6 { "too_high" } else { "usual" }
}
