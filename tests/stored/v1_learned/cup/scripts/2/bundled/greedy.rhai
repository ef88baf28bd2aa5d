//! Takes the move that leaves the tidiest board: a table of weights, and no looking ahead.
const GAME = "2048";

const WEIGHTS = #{
    empty: 3,         // room to play
    merges: 1,        // pairs ready for the next move
    monotonicity: 1,  // rows and columns in order
    smoothness: 0.2,  // like next to like
    max_in_corner: 2,
};
