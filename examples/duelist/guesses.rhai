//! `duelist` before it was tuned: a guess at each number, and the range to look in.
const EXTENDS = "duelist";

const WEIGHTS = #{
    frames: -0.045, attack: 2, perfect_clear: 0, wasted_t: -1.4,
    holes: -0.7, sealed_holes: -1.15, rows_with_holes: -0.25, covered_cells: -0.2, hole_depth: 0,
    row_transitions: -0.7, column_transitions: -0.5,
    stack_bumpiness: -0.1, stack_bumpiness_squared: -0.06, fitting_pieces: 0.1,
    total_height: -0.02, middle_height: -0.05, over_safe: -0.1,
    back_to_back: 2, combo: 0.1, ready_rows: 0.8, well_depth: 0.1, t_notches: 0.3, slot_lines: 1.8,
};

const PARAMS = #{
    safe_height: 8,
    clear: [-1, -1, -0.8, 0], spin: [0, 0, 0], well: [0, -0.3, 0, 0.3, 0.3],
    t_slot: 3, t_twist: 0, t_far: -0.1, held_t: 0.3, held_i: 0.2, haste: 0.05,
};

// `attack` stays as it is, and is the unit of the rest.
const TUNE = #{
    frames: [-0.12, 0], perfect_clear: [-10, 10], wasted_t: [-4, 1],
    holes: [-2.5, 1], sealed_holes: [-3, 1], rows_with_holes: [-2, 1], covered_cells: [-0.5, 0.1], hole_depth: [-0.2, 0.1],
    row_transitions: [-1.5, 0.2], column_transitions: [-1.5, 0.5],
    stack_bumpiness: [-0.6, 0.3], stack_bumpiness_squared: [-0.15, 0], fitting_pieces: [-0.5, 0.8],
    total_height: [-0.1, 0.1], middle_height: [-0.6, 0.3], over_safe: [-0.3, 0],
    back_to_back: [0, 6], combo: [-1, 1.5], ready_rows: [-0.3, 2], well_depth: [-0.4, 0.8],
    t_notches: [-0.5, 2], slot_lines: [0, 4],
    safe_height: [3, 13], clear: [-4, 3], spin: [-4, 4], well: [-2, 2],
    t_slot: [0, 7], t_twist: [-4, 4], t_far: [-0.7, 0.2], held_t: [-1, 2], held_i: [-1, 2], haste: [-0.1, 0.2],
};
