//! Modern versus: builds T-spins and tetrises back to back, spikes a rival in trouble, and digs under fire.
const GAME = "tetris";
const RULES = "guideline";
const SEARCH = #{ nodes: 60000 };

const WEIGHTS = #{
    // The stack.
    holes: -1.0,
    sealed_holes: -1.0,
    rows_with_holes: -1.5,
    covered_cells: -0.25,
    row_transitions: -0.3,
    column_transitions: -0.3,
    stack_bumpiness: -0.15,
    stack_bumpiness_squared: -0.04,
    total_height: -0.02,
    // What it is ready for.
    t_notches: 0.7,
    back_to_back: 2.0,
    // The move.
    attack: 2.0,
    lines: -1.0,
    wasted_t: -1.8,
};

const PARAMS = #{
    tower: -0.12, safe_height: 8,
    well: 0.4,
    t_slot: 2.2, t_slot_line: 1.3, t_twist_line: 1.5, t_far: -0.15,
    burn: -0.8,
    combo: 0.3,
    haste: 0.04,
    dig_above: 11, spike_above: 12,
};

const PLOTS = #{
    build: #{},
    spike: #{ attack: 2.4, haste: 0.08 },
    dig: #{ lines: -0.3, burn: -0.3, covered_cells: -0.4 },
};

fn plot(turn, w) {
    if turn.board.max_height + turn.incoming > w.dig_above { return "dig"; }
    for rival in turn.rivals {
        if rival.board.max_height + rival.incoming > w.spike_above { return "spike"; }
    }
    "build"
}

fn reward(step, w) {
    // Attack now is worth more than attack later, which garbage may yet spoil.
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
