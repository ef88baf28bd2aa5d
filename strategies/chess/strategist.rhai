//! Knows where each piece belongs in the middlegame and in the ending, and follows exchanges to their end.
const GAME = "chess";
// In hundredths of a pawn.
const WEIGHTS = #{
    mobility: 3,
    weak_pawns: -12,
    open_rooks: 18,
    bishop_pair: 35,
};
const PARAMS = #{
    shelter: 14, // For each pawn by the king, while the rival has all its pieces.
    passer: 2, // The weight of `passed_pawns` at the start.
    late_passer: 5, // The same with only pawns left.
    tempo: 10,
};
const SEARCH = #{ nodes: 300_000 };

const PAWN = 1;
const KNIGHT = 2;
const BISHOP = 3;
const ROOK = 4;
const QUEEN = 5;
const KING = 6;
const WORTH = [0, 100, 325, 335, 510, 975, 0];
const FULL_PHASE = 24;

// What each piece, from Black's king to White's, is worth to White on each square.
const EARLY = table(|kind, file, rank| early(kind, file, rank));
const LATE = table(|kind, file, rank| late(kind, file, rank));

fn table(bonus) {
    (-KING..=KING).map(|piece| (0..64).map(|square| {
        let rank = if piece > 0 { square / 8 } else { 7 - square / 8 };
        sign(piece) * (WORTH[abs(piece)] + bonus.call(abs(piece), square % 8, rank))
    }))
}

// From 0 at the edge to 3 in the middle.
fn inwards(line) { min(line, 7 - line) }

fn early(kind, file, rank) {
    let central = inwards(file) + inwards(rank);
    if kind == PAWN { return (rank - 1) * [0, 0, 3, 7][inwards(file)] + if rank > 1 && central > 4 { 8 } else { 0 }; }
    if kind == KNIGHT { return 8 * central + 3 * min(rank, 5) - 40; }
    if kind == BISHOP { return 3 * central - if rank == 0 { 22 } else { 8 }; }
    if kind == ROOK { return 3 * inwards(file) + if rank == 6 { 15 } else { 0 }; }
    if kind == QUEEN { return central - if rank > 2 { 12 } else { 0 }; }
    [20, 35, 15, -15, -5, -10, 35, 20][file] - 30 * min(rank, 3)
}

fn late(kind, file, rank) {
    let central = inwards(file) + inwards(rank);
    if kind == PAWN { 15 + 4 * rank } else { [0, 0, 7, 4, 0, 4, 12][kind] * (central - 3) }
}

fn evaluate(board, w) {
    let state = board.state;
    let early = 0;
    let late = 0;
    let pieces = state.sides[0] | state.sides[1];
    while pieces != 0 {
        let square = pieces.trailing_zeros();
        pieces &= pieces.wrapping_sub(1);
        early += EARLY[KING + state.squares[square]][square];
        late += LATE[KING + state.squares[square]][square];
    }
    if state.kinds[PAWN] == 0 { late = without_pawns(state, late); }

    let side = 1 - 2 * board.seat;
    let middlegame = side * early + w.shelter * board.king_shelter + w.passer * board.passed_pawns;
    let ending = side * late + w.late_passer * board.passed_pawns;
    let phase = min(board.phase, FULL_PHASE);
    let tempo = if state.seat == board.seat { w.tempo } else { -w.tempo };
    (phase * middlegame + (FULL_PHASE - phase) * ending) / FULL_PHASE + tempo + board.weighted(w)
}

// Without pawns, a lead of less than a rook seldom wins, and a larger one needs the king's help to give mate.
fn without_pawns(state, lead) {
    if abs(lead) < 420 { return lead / 8; }
    let white = (state.kinds[KING] & state.sides[0]).trailing_zeros();
    let black = (state.kinds[KING] & state.sides[1]).trailing_zeros();
    lead - 10 * sign(lead) * (abs(white % 8 - black % 8) + abs(white / 8 - black / 8))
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
