//! The reference battle AI: keeps a surface that suits every piece, and fights by one of three plots.
//!
//! It keeps the best four placements, tries the next piece on each, and adds the two evaluations.
//! That is why everything is in `reward`, which is summed along a line, and nothing in `evaluate`.
const GAME = "tetris";
const RULES = "battle";
const SEARCH = #{ depth: 2, width: 4 };

const PARAMS = #{
    // The stack.
    hole: -2132,
    no_flat: -1347,
    no_step_down: -152,
    no_double_step: -55,
    many_double_steps: -254, double_steps_allowed: 2,
    extra_cliffs: -567,      cliffs_allowed: 1,
    spread: -100,            spread_allowed: 4,
    tower: -94,              height_allowed: 10,
    edge_pit: -367,          edge_drop_allowed: 4, edge_pit_from_height: 12,

    // Clearing lines. Each plot sets the ones that it uses.
    any_clear: 0,   // times lines squared
    multi_clear: 0, // times (lines - 1) squared
    single: 0,
    big_clear: 0,   // times (lines - 2)(lines - 1)

    // Attack a rival whom the bank would leave with fewer free rows than this.
    strike_below: 8,
};

const PLOTS = #{
    defend: #{ any_clear: 1289, search: #{ pause: 1 } },
    harass: #{ multi_clear: 944, search: #{ pause: 2 } },
    hoard: #{ single: -632, big_clear: 984, search: #{ pause: 3 } },
};
const DEFAULT_PLOT = "hoard";

fn reward(step, w) {
    shape(step.board, w) + clearing(step.lines, w)
}

fn shape(board, w) {
    let value = w.hole * board.holes;

    // A surface needs a place for every piece.
    if board.flats == 0 { value += w.no_flat; }
    if board.steps_down == 0 { value += w.no_step_down; }
    if board.double_steps == 0 { value += w.no_double_step; }
    if board.double_steps > w.double_steps_allowed { value += w.many_double_steps; }

    value += w.extra_cliffs * excess(board.cliffs, w.cliffs_allowed);
    value += w.spread * excess(board.max_height - board.min_height, w.spread_allowed);
    value += w.tower * excess(board.max_height, w.height_allowed);

    // High up, a piece can no longer be steered into a pit at the edge.
    if board.max_height >= w.edge_pit_from_height {
        value += w.edge_pit * excess(board.edge_drop, w.edge_drop_allowed);
    }
    value
}

fn clearing(lines, w) {
    if lines == 0 { return 0; }
    let hoarded = if lines == 1 { w.single } else { w.big_clear * (lines - 2) * (lines - 1) };
    w.any_clear * lines * lines + w.multi_clear * (lines - 1) * (lines - 1) + hoarded
}

// The square of how far `amount` is over what is allowed.
fn excess(amount, allowed) {
    let over = max(amount - allowed, 0);
    over * over
}

fn attack(turn, w) {
    for rival in turn.rivals {
        if w.plot == "defend" || rival.board.free_rows - turn.bank < w.strike_below {
            return #{ target: rival.seat };
        }
    }
}
