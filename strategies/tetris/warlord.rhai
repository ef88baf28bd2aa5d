//! The strongest battle AI here: banks big clears, and spends them when a rival cannot survive them.
//!
//! Tuned from rough guesses, and rounded to three digits:
//!   plotwright tune warlord.rhai --against brawler --search pause=0 --population 32 --games 40 --generations 30 --seed 1
const GAME = "tetris";
const RULES = "battle";
const SEARCH = #{ depth: 2, width: 8 };

const WEIGHTS = #{
    // A clean stack.
    row_transitions: -3.9,
    column_transitions: -5.67,
    holes: -2.02,
    open_holes: 2.52, // a slide can still fill these
    rows_with_holes: -12.9,
    hole_depth: -0.088,
    covered_cells: -0.529,

    // A surface that suits every piece, beside one deep well.
    fitting_pieces: 1.69,
    pattern_diversity: 0.379,
    stack_bumpiness: -0.0718,
    stack_bumpiness_squared: -0.023,
    well_depth: 0.854,
    well_runs: -0.387,

    // Lines are spent, and attack is earned.
    lines: -10.7,
    attack: 14.8,
    landing_height: -0.623,

    // The clock runs: every input is a tick.
    inputs: -0.696,
    tucked: -5.84,
};

const PARAMS = #{
    tower: -0.583, safe_height: 9.61,
    tetris: 10.2,
    dig_below: 7.7,     // free rows, less the largest rival bank
    strike_below: -1.1, // the free rows that the bank would leave a rival
};

const PLOTS = #{
    build: #{},
    dig: #{ lines: 1.26, attack: 5.53, landing_height: -1.88, well_depth: 1.05, well_runs: -1.25 },
    // One more clear would make the bank lethal.
    hunt: #{ lines: -4.67, attack: 7.41 },
};

fn plot(turn, w) {
    let threat = 0;
    let weakest = 99;
    for rival in turn.rivals {
        threat = max(threat, rival.bank);
        weakest = min(weakest, rival.board.free_rows);
    }
    if turn.board.free_rows - threat < w.dig_below {
        "dig"
    } else if weakest - turn.bank - 3 < w.strike_below {
        "hunt"
    } else {
        "build"
    }
}

fn reward(step, w) {
    step.weighted(w) + if step.lines == 4 { w.tetris } else { 0 }
}

fn evaluate(board, w) {
    let over = max(board.max_height - w.safe_height, 0);
    board.weighted(w) + w.tower * over * over
}

// Garbage that a rival survives is lines for it to send back, so the bank waits for a kill.
fn attack(turn, w) {
    for rival in turn.rivals {
        if rival.board.free_rows - turn.bank < w.strike_below {
            return #{ target: rival.seat };
        }
    }
}
