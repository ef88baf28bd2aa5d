//! What the literature and other programs call our primitives.

use plotwright_core::Synonym;

pub static SYNONYMS: &[Synonym] = &[
    Synonym { theirs: "aggregate_height", ours: "total_height" },
    Synonym { theirs: "agg_height", ours: "total_height" },
    Synonym { theirs: "cumulative_height", ours: "total_height" },
    Synonym { theirs: "sum_height", ours: "total_height" },
    Synonym { theirs: "sum_of_heights", ours: "total_height" },
    Synonym { theirs: "pile_height", ours: "max_height" },
    Synonym { theirs: "stack_height", ours: "max_height" },
    Synonym { theirs: "maximum_height", ours: "max_height" },
    Synonym { theirs: "complete_lines", ours: "lines" },
    Synonym { theirs: "completed_lines", ours: "lines" },
    Synonym { theirs: "cleared_lines", ours: "lines" },
    Synonym { theirs: "lines_cleared", ours: "lines" },
    Synonym { theirs: "removed_lines", ours: "lines" },
    Synonym { theirs: "rows_cleared", ours: "lines" },
    Synonym { theirs: "rows_eliminated", ours: "lines" },
    Synonym { theirs: "eroded_piece_cells", ours: "eroded_cells" },
    Synonym { theirs: "number_of_holes", ours: "holes" },
    Synonym { theirs: "num_holes", ours: "holes" },
    Synonym { theirs: "cumulative_wells", ours: "wells" },
    Synonym { theirs: "well_sums", ours: "wells" },
    Synonym { theirs: "col_transitions", ours: "column_transitions" },
    Synonym { theirs: "roughness", ours: "bumpiness" },
    Synonym { theirs: "blockades", ours: "hole_depth" },
    Synonym { theirs: "b2b", ours: "back_to_back" },
];
