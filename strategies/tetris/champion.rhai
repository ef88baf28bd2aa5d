//! Modern versus: builds T-spins back to back, spikes a rival in trouble, and digs under fire.
//!
//! Tuned against its own first guesses, with a `TUNE` range around each, and rounded to three digits:
//!   plotwright tune champion.rhai --against guesses.rhai --search nodes=1500 --rule rise_start=100 \
//!       --population 24 --games 16 --generations 20 --seed 1
const GAME = "tetris";
const RULES = "guideline";
const SEARCH = #{ nodes: 30000 };

const WEIGHTS = #{
    // A clean stack.
    holes: -0.743,
    sealed_holes: -1.15,
    rows_with_holes: -0.243,
    covered_cells: -0.226,
    row_transitions: -0.85,
    column_transitions: -0.592,
    stack_bumpiness: -0.0451,
    stack_bumpiness_squared: -0.0649,
    total_height: -0.0298,

    // What it is ready for.
    t_notches: 0.267,
    back_to_back: 2.56,

    // Lines are spent, and attack is earned.
    attack: 2.1,
    lines: -0.937,
    wasted_t: -1.42,
};

const PARAMS = #{
    tower: -0.214, safe_height: 6.39,
    well: 0.954, // for each row that an I would clear

    t_slot: 3.29, t_slot_line: 1.96, t_twist_line: 2.12,
    t_far: -0.0356, // for each piece until a T can use the slot

    burn: 0.438, // for a clear that ends back-to-back
    combo: 0.456,
    haste: -0.0584,

    // Heights, with incoming garbage counted: its own, and a rival's.
    dig_above: 13, spike_above: 9.24,
};

const PLOTS = #{
    build: #{},
    spike: #{ attack: 2.5, haste: 0.172 },
    dig: #{ lines: 0.0447, burn: -0.565, covered_cells: -0.154 },
};

fn plot(turn, w) {
    if turn.board.max_height + turn.incoming > w.dig_above { return "dig"; }
    for rival in turn.rivals {
        if rival.board.max_height + rival.incoming > w.spike_above { return "spike"; }
    }
    "build"
}

fn reward(step, w) {
    // With `haste` above 0, attack now is worth more than attack later in the line.
    let value = step.weighted(w) - w.haste * step.depth * step.attack;
    if step.lines > 0 {
        if !step.board.back_to_back { value += w.burn; }
        value += w.combo * step.before.combo;
    }
    value
}

fn evaluate(board, w) {
    let over = max(board.max_height + board.incoming - w.safe_height, 0);
    let value = board.weighted(w) + w.tower * over * over + w.well * min(board.well_depth, 4);
    if board.t_slots > 0 || board.t_twist_lines > 1 {
        value += w.t_slot + w.t_far * board.pieces_to_t;
        value += max(w.t_slot_line * board.t_slot_lines, w.t_twist_line * board.t_twist_lines);
    }
    value
}
