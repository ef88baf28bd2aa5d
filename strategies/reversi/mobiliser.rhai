//! Takes corners, keeps its choices open, and looks four discs ahead. One to learn from.
//!
//! It gives no weight to discs: having few early on is what leaves the rival without good moves.
const GAME = "reversi";
const WEIGHTS = #{
    corners: 25,
    mobility: 3,
    x_squares: -10,
};
const SEARCH = #{ depth: 4 };
