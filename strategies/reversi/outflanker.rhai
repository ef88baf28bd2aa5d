//! Plays for mobility and safe edges, and counts discs only near the end, which it searches exactly.
const GAME = "reversi";
const WEIGHTS = #{
    corners: 40,
    mobility: 8,
    frontier: -5,
    x_squares: -35,
    c_squares: -12,
    stable: 14,
};
const PLOTS = #{
    middlegame: #{},
    ending: #{ discs: 4, frontier: -2, x_squares: -15, c_squares: -5 },
};
const DEFAULT_PLOT = "middlegame";
const SEARCH = #{ nodes: 200_000 };

fn plot(turn, w) { if turn.board.empties <= 20 { "ending" } else { "middlegame" } }
