//! The strongest battle AI here: banks big clears, and spends them when a rival cannot survive them.
const GAME = "tetris";
const RULES = "battle";
const SEARCH = #{ depth: 2, width: 8 };

const WEIGHTS = #{
    landing_height: -2.0,
    row_transitions: -2.2,
    column_transitions: -3.3,
    holes: -1,
    open_holes: 1,
    well_runs: -0.3,
    hole_depth: -0.5,
    covered_cells: -0.5,
    rows_with_holes: -9,
    pattern_diversity: 1,
    fitting_pieces: 1.5,
    stack_bumpiness: -0.5,
    stack_bumpiness_squared: -0.2,
    well_depth: 2,
    lines: -5,
    attack: 12,
    tucked: -3,
    inputs: -0.3,
};

const PARAMS = #{
    tower: -0.5,
    safe_height: 9,
    tetris: 5,
    dig_below: 9,
    strike_below: 3,
    dump_below: 4,
};

const PLOTS = #{
    build: #{},
    dig: #{ lines: 2, attack: 4, well_depth: 0.5, well_runs: -1.5, landing_height: -2.5 },
    hunt: #{ lines: -5, attack: 14 },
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
    let prey = ();
    for rival in turn.rivals {
        if prey == () || rival.board.free_rows < prey.board.free_rows { prey = rival; }
    }
    let is_lethal = prey != () && prey.board.free_rows - turn.bank < w.strike_below;
    if is_lethal || (prey != () && turn.board.free_rows < w.dump_below) {
        return #{ target: prey.seat };
    }
}
