//! Keeps its king safe while there are pieces about, brings it out for the ending, and follows exchanges to their end.
//!
//! Its evaluation is nothing but weights, which is the quickest kind: the host compiles the whole sum as one function.
const GAME = "chess";
// In hundredths of a pawn. Most were fitted to a stronger engine's scores of 60,000 quiet positions.
const WEIGHTS = #{
    pawns: 85,
    knights: 315,
    bishops: 345,
    rooks: 470,
    queens: 940,
    bishop_pair: 30,
    my_turn: 25,
    mobility: 4,
    king_attack: 4,
    pawn_threats: 45,
    centre: 11,
    central_knights: 4,
    undeveloped: -20,
    pawn_steps: 3,
    passed_pawns: 3,
    weak_pawns: -18,
    open_rooks: 26,
    deep_rooks: 28,
    king_shelter: 16,
    king_exposure: -40,
};
const ENDING = #{
    pawns: 105, knights: 260, bishops: 320, rooks: 540, queens: 1020, bishop_pair: 60, mobility: 3, king_attack: 0,
    centre: 0, central_knights: 16, undeveloped: 0, passed_pawns: 6, weak_pawns: -14, open_rooks: 15, deep_rooks: 8,
    king_shelter: 0, king_exposure: 0, central_king: 9, king_hunt: 8,
};
const PLOTS = #{
    middlegame: #{},
    simplified: #{
        pawns: 90, knights: 300, bishops: 330, king_attack: 3, centre: 6, central_knights: 7, undeveloped: -8,
        pawn_steps: 5, passed_pawns: 4, weak_pawns: -12, king_shelter: 20, king_exposure: -8,
    },
    ending: ENDING,
    // With only kings to move, a late move is as good as an early one, and a win may be thirty moves off.
    pawn_ending: ENDING + #{ search: #{ reduce_after: 0, nodes: 1_000_000 } },
};
const DEFAULT_PLOT = "middlegame";
const SEARCH = #{ nodes: 400_000, reduce_after: 4 };

// By kind, from pawn to king. These only guide the search.
const WORTH = [0, 100, 325, 335, 510, 975, 0];

fn plot(turn, w) {
    let phase = turn.board.phase;
    if phase > 15 { return "middlegame"; }
    if phase > 8 { "simplified" } else if phase > 0 { "ending" } else { "pawn_ending" }
}

// What a move takes or promotes to, in hundredths of a pawn.
fn gain(step) { WORTH[abs(step.before.state.squares[step.move / 64 % 64])] + WORTH[step.move / 4096] }

// Whether a pawn of the rival's guards the square that a move goes to.
fn is_guarded(step) {
    let state = step.before.state;
    let to = step.move / 64 % 64;
    let behind = to + 8 - 16 * state.seat;
    let pawn = 2 * state.seat - 1;
    if behind !in 0..64 { return false; }
    (to % 8 > 0 && state.squares[behind - 1] == pawn) || (to % 8 < 7 && state.squares[behind + 1] == pawn)
}

fn risk(step) { WORTH[abs(step.before.state.squares[step.move % 64])] }

// Captures and promotions, unless a pawn would at once take back more.
fn noisy(step, w) {
    let gain = gain(step);
    gain > 0 && (gain + 50 > risk(step) || !is_guarded(step))
}

// The most valuable victim first, taken by the least valuable attacker.
fn prior(step, w) {
    let gain = gain(step);
    if gain == 0 { return 0; }
    if gain + 50 < risk(step) && is_guarded(step) { -1 } else { gain - risk(step) / 20 }
}
