//! Plays reversi for the corners, and for having the choice of moves.
const GAME = "reversi";
const WEIGHTS = #{ corners: 12, mobility: 1 };
const SEARCH = #{ depth: 3 };
