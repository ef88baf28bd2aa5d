//! `duelist` before it was tuned: where each number starts, and the range to look in.
const EXTENDS = "duelist";

const WEIGHTS = #{
    frames: -0.05, attack: 2, perfect_clear: 2, wasted_t: -1.9,
    holes: -1, sealed_holes: -0.6, covered_cells: -0.08, buried: -0.5,
    row_transitions: -0.67, column_transitions: -0.6, stack_bumpiness: -0.05, stack_bumpiness_squared: -0.057,
    total_height: -0.01, middle_height: -0.1, over_safe: -0.1,
    back_to_back: 2.2, combo: 0.6, ready_rows: 0.8, well_depth: 0.17, t_notches: 0.45, slot_lines: 2,
};

const PARAMS = #{
    clear: [-1.5, -2, -1.5, 2], spin: [-0.3, 0.8, 0], haste: 0.04, well: [-0.5, -0.7, 0.5, 0.4, 0.5],
    t_slot: 3.2, t_far: -0.2, held_i: 0.4, fade: 0.7, safe_height: 8, dig_above: 11,
};

const PLOTS = #{ dig: #{ lines: 0.4, buried: -0.8, back_to_back: 1.5, wasted_t: -1.2, t_slot: 2.5 } };

// `attack` stays as it is, and is the unit of the rest.
const TUNE = #{
    frames: [-0.12, 0], perfect_clear: [-6, 12], wasted_t: [-4, 1],
    holes: [-2.5, 0.5], sealed_holes: [-2.5, 1], covered_cells: [-0.35, 0.1], buried: [-1.8, 0.2],
    row_transitions: [-1.4, 0], column_transitions: [-1.6, 0.4],
    stack_bumpiness: [-0.5, 0.3], stack_bumpiness_squared: [-0.14, 0],
    total_height: [-0.1, 0.08], middle_height: [-0.7, 0.3], over_safe: [-0.25, 0],
    back_to_back: [0, 6], combo: [-0.5, 2], ready_rows: [-0.2, 1.8], well_depth: [-0.3, 0.7],
    t_notches: [-0.5, 2], slot_lines: [0.5, 4],
    clear: [-4.5, 4.5], spin: [-4, 4], haste: [-0.1, 0.2], well: [-2, 2],
    t_slot: [0, 7], t_far: [-0.7, 0.2], held_i: [-1, 2], fade: [0, 2.5], safe_height: [3, 13], dig_above: [6, 16],
    "dig.lines": [-1, 2],
};
