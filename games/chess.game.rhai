//! Chess, by FIDE's laws. A draw by threefold repetition or by the fifty-move rule is claimed at once.
//!
//! Squares are numbered a1 = 0, b1 = 1, and so on up to h8 = 63. A set of squares is one integer with a bit for each, a
//! bitboard. A move is `from + 64 * to`, plus 4,096 times the kind of piece that a pawn becomes.
const SEATS = 2;
const SEAT_NAMES = ["White", "Black"];
const GOAL = "win";
const REPETITIONS = 3;
const ACTIONS = 6 * 4096;
const PRIMITIVES = #{
    material: "Your pieces less the rival's, in pawns: 3 for a knight or a bishop, 5 for a rook, 9 for a queen",
    pawns: "Your pawns, less the rival's",
    knights: "Your knights, less the rival's",
    bishops: "Your bishops, less the rival's",
    rooks: "Your rooks, less the rival's",
    queens: "Your queens, less the rival's",
    my_turn: "Whether you are to move",
    pieces: "How many pieces are on the board, kings and pawns included",
    phase: "How far off the ending is: 1 for each knight or bishop on the board, 2 for a rook, 4 for a queen",
    mobility: "The squares that your knights, bishops, rooks and queens could go to, less the rival's",
    king_attack: "Your pieces' attacks around the rival's king, up to 8, squared if you have a queen; less the rival's",
    pawn_threats: "The rival's pieces that your pawns attack, less yours that theirs do",
    centre: "Your pawns, knights and bishops on the 16 middle squares, the inner four counting twice, less the rival's",
    central_knights: "The files and ranks between each of your knights and the nearest edges, less the rival's",
    central_king: "The files and ranks between your king and the nearest edges, less the rival's",
    undeveloped: "Your knights and bishops on your back rank, less the rival's",
    pawn_steps: "The ranks that your pawns have gone, less the rival's",
    passed_pawns: "For each of your pawns that no pawn can stop, the square of the ranks it has gone, less the rival's",
    weak_pawns: "Your doubled and isolated pawns, less the rival's",
    open_rooks: "Your rooks on files that have none of your pawns, less the rival's",
    deep_rooks: "Your rooks on the rank where the rival's pawns start, less the rival's",
    bishop_pair: "1 if only you have two bishops, and -1 if only the rival has",
    king_shelter: "Your pawns next to your king, less the rival's next to theirs",
    king_exposure: "The ranks that your king has gone, plus 1 if it is on the d, e or f file, less the rival's",
    king_hunt: "If the rival has a bare king, how near yours is to it, from 0 to 12; minus that if you have",
    in_check: "Whether the side to move is in check",
    cells: "Each square, from your own back rank: 0 if empty, 1 to 6 for your pawn to king, 7 to 12 for the rival's",
};

const WHITE = 0;
const BLACK = 1;
const PAWN = 1;
const KNIGHT = 2;
const BISHOP = 3;
const ROOK = 4;
const QUEEN = 5;
const KING = 6;
const NONE = -1;
// In `state.squares` a white piece is its kind, and a black one is minus that. This has their letters, from -6 to 6.
const LETTERS = "kqrbnp.PNBRQK";
const FIGURES = "♚♛♜♝♞♟ ♙♘♗♖♕♔";
const FIRST_POSITION = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

const FILE_A = 0x0101_0101_0101_0101;
const FILE_H = FILE_A << 7;
// Where a step of -2 to 2 files would land, if it left the board and came in at the other side.
const WRAPPED = [FILE_H | (FILE_A << 6), FILE_H, 0, FILE_A, FILE_A | (FILE_A << 1)];
const BACK_RANKS = 0xFF | (0xFF << 56);
const LIGHT_SQUARES = 0x55AA_55AA_55AA_55AA;
// `state.castling` is the set of rooks that may still castle. These are their squares, in the order of "KQkq".
const CORNERS = [7, 0, 63, 56];

// Each is [files, ranks]. The first four lead to higher squares, and they are straight and diagonal by turns.
const DIRECTIONS = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
const STRAIGHT = 0;
const DIAGONAL = 1;
const JUMPS = [[1, 2], [2, 1], [2, -1], [1, -2], [-1, -2], [-2, -1], [-2, 1], [-1, 2]];
// For each square, the squares that are in line with it on an empty board, or a step away.
const RAYS = DIRECTIONS.map(|direction| (0..64).map(|square| slid(1 << square, direction, -1)));
const LINES = [STRAIGHT, DIAGONAL].map(|first| (0..64).map(|square| slides(square, first, 0)));
const KING_REACH = (0..64).map(|square| stepped_each_way(1 << square, DIRECTIONS));
const KNIGHT_REACH = (0..64).map(|square| stepped_each_way(1 << square, JUMPS));

// ---- The rules

fn start() { from_text(FIRST_POSITION) }

fn to_move(state) { state.seat }

fn moves(state) {
    if state.quiet_moves >= 100 || is_dead(state) { return []; }
    legal_moves(state)
}

fn play(state, move) {
    let from = move % 64;
    let to = move / 64 % 64;
    let seat = state.seat;
    let kind = abs(state.squares[from]);
    state.quiet_moves = if kind == PAWN || state.squares[to] != 0 { 0 } else { state.quiet_moves + 1 };
    state.lift(from);
    state.lift(if kind == PAWN && to == state.en_passant { to - forward(seat) } else { to });
    state.put(to, seat, if move >= 4096 { move / 4096 } else { kind });
    if kind == KING && abs(to - from) == 2 {
        state.lift(if to > from { from + 3 } else { from - 4 });
        state.put((from + to) / 2, seat, ROOK);
    }
    let disturbed = (1 << from) | (1 << to) | if kind == KING { 0xFF << (56 * seat) } else { 0 };
    state.castling = without(state.castling, disturbed);
    state.move_number += seat;
    state.seat = 1 - seat;
    state.en_passant = NONE;
    if kind == PAWN && abs(to - from) == 16 { state.allow_en_passant((from + to) / 2); }
    state
}

fn payoff(state, seat) {
    if !in_check(state, seat) || !legal_moves(state).is_empty() { 0 } else if state.seat == seat { -1 } else { 1 }
}

// The two counts of moves are left out, or no position would ever come up twice.
fn key(state) { #{ kinds: state.kinds, sides: state.sides, rights: [state.seat, state.castling, state.en_passant] } }

fn put(square, seat, kind) {
    this.squares[square] = if seat == WHITE { kind } else { -kind };
    this.kinds[kind] |= 1 << square;
    this.sides[seat] |= 1 << square;
}

fn lift(square) {
    let piece = this.squares[square];
    if piece == 0 { return; }
    this.squares[square] = 0;
    this.kinds[abs(piece)] ^= 1 << square;
    this.sides[if piece > 0 { WHITE } else { BLACK }] ^= 1 << square;
}

// The square is noted only if the capture is legal, since positions that allow the same moves count as the same.
fn allow_en_passant(square) {
    let takers = pawn_attacks(1 << square, 1 - this.seat) & own(this, this.seat, PAWN);
    while takers != 0 {
        if is_safe(this, takers.trailing_zeros(), square, square - forward(this.seat)) { this.en_passant = square; }
        takers = without_first(takers);
    }
}

// Whether too few pieces are left for any checkmate.
fn is_dead(state) {
    let kinds = state.kinds;
    if (kinds[PAWN] | kinds[ROOK] | kinds[QUEEN]) != 0 { return false; }
    let light_bishops = kinds[BISHOP] & LIGHT_SQUARES;
    let is_one_colour = light_bishops == 0 || light_bishops == kinds[BISHOP];
    (kinds[KNIGHT] | kinds[BISHOP]).count_ones() <= 1 || (kinds[KNIGHT] == 0 && is_one_colour)
}

fn legal_moves(state) {
    let seat = state.seat;
    let king = king_of(state, seat);
    let checkers = attackers(state, king, seat, occupied(state));
    // Out of check, only a piece that may be pinned can expose the king. In check, any piece must take or block.
    let risky = if checkers == 0 { maybe_pinned(state, king) } else { -1 };
    let useful = if checkers == 0 { -1 } else { checkers | attacks(QUEEN, king, occupied(state)) };
    let list = [];
    for kind in KNIGHT..=QUEEN {
        let pieces = own(state, seat, kind);
        while pieces != 0 {
            let from = pieces.trailing_zeros();
            pieces = without_first(pieces);
            let targets = without(attacks(kind, from, occupied(state)), state.sides[seat]) & useful;
            while targets != 0 {
                let to = targets.trailing_zeros();
                targets = without_first(targets);
                if !risky[from] || is_safe(state, from, to, to) { list.push(from + 64 * to); }
            }
        }
    }

    let pawns = own(state, seat, PAWN);
    let ahead = advanced(pawns, seat);
    let one = without(ahead, occupied(state));
    let two = without(advanced(one, seat), occupied(state)) & (0xFF << (24 + 8 * seat));
    let prey = (state.sides[1 - seat] & useful) | if state.en_passant == NONE { 0 } else { 1 << state.en_passant };
    list.add_pawn_moves(state, stepped(ahead, [1, 0]) & prey, forward(seat) + 1, risky);
    list.add_pawn_moves(state, stepped(ahead, [-1, 0]) & prey, forward(seat) - 1, risky);
    list.add_pawn_moves(state, one & useful, forward(seat), risky);
    list.add_pawn_moves(state, two & useful, 2 * forward(seat), risky);

    let guarded = attacked_by(state, 1 - seat, without(occupied(state), 1 << king));
    let targets = without(KING_REACH[king], state.sides[seat] | guarded);
    if may_castle(state, 7, 0b0110_0000, guarded & (0b0111_0000 << (56 * seat))) { targets |= 1 << (king + 2); }
    if may_castle(state, 0, 0b0000_1110, guarded & (0b0001_1100 << (56 * seat))) { targets |= 1 << (king - 2); }
    while targets != 0 {
        list.push(king + 64 * targets.trailing_zeros());
        targets = without_first(targets);
    }
    list
}

// Adds a move to each of the targets, from the square that lies `step` before it.
fn add_pawn_moves(state, targets, step, risky) {
    while targets != 0 {
        let to = targets.trailing_zeros();
        targets = without_first(targets);
        let from = to - step;
        let taken = if to == state.en_passant { to - forward(state.seat) } else { to };
        if (risky[from] || taken != to) && !is_safe(state, from, to, taken) { continue; }
        if BACK_RANKS[to] {
            for kind in [QUEEN, ROOK, BISHOP, KNIGHT] { this.push(from + 64 * to + 4096 * kind); }
        } else {
            this.push(from + 64 * to);
        }
    }
}

// `between` has the files between the king and the rook, and `dangers` the attacked squares on the king's way.
fn may_castle(state, rook_file, between, dangers) {
    let rank = 56 * state.seat;
    state.castling[rank + rook_file] && (occupied(state) & (between << rank)) == 0 && dangers == 0
}

// Whether the mover's king is out of check after another piece moves, and captures whatever stands on `taken`.
fn is_safe(state, from, to, taken) {
    let blockers = without(occupied(state), (1 << from) | (1 << taken)) | (1 << to);
    without(attackers(state, king_of(state, state.seat), state.seat, blockers), 1 << taken) == 0
}

// The pieces next in line from the king, where a rival's piece that slides that way is somewhere on those lines.
fn maybe_pinned(state, king) {
    let found = 0;
    for first in [STRAIGHT, DIAGONAL] {
        if sliders_on_lines(state, king, 1 - state.seat, first) != 0 { found |= slides(king, first, occupied(state)); }
    }
    found
}

// The pieces of the seat's rival that attack a square.
fn attackers(state, square, seat, blockers) {
    let kinds = state.kinds;
    let rivals = state.sides[1 - seat];
    let found = (pawn_attacks(1 << square, seat) & kinds[PAWN])
        | (KNIGHT_REACH[square] & kinds[KNIGHT])
        | (KING_REACH[square] & kinds[KING]);
    for first in [STRAIGHT, DIAGONAL] {
        let in_line = sliders_on_lines(state, square, 1 - seat, first);
        if in_line != 0 { found |= slides(square, first, blockers) & in_line; }
    }
    found & rivals
}

// The seat's pieces that could slide to a square on an empty board, either STRAIGHT or DIAGONAL.
fn sliders_on_lines(state, square, seat, first) { LINES[first][square] & sliders(state, seat, first) }

fn sliders(state, seat, first) {
    own(state, seat, QUEEN) | own(state, seat, if first == STRAIGHT { ROOK } else { BISHOP })
}

// Every square that the seat attacks.
fn attacked_by(state, seat, blockers) {
    let found = pawn_attacks(own(state, seat, PAWN), seat) | KING_REACH[king_of(state, seat)];
    for (direction, index) in DIRECTIONS { found |= slid(sliders(state, seat, index % 2), direction, -1 ^ blockers); }
    found | stepped_each_way(own(state, seat, KNIGHT), JUMPS)
}

fn attacks(kind, square, blockers) {
    if kind == KNIGHT { return KNIGHT_REACH[square]; }
    let straight = if kind == BISHOP { 0 } else { slides(square, STRAIGHT, blockers) };
    straight | if kind == ROOK { 0 } else { slides(square, DIAGONAL, blockers) }
}

// The squares along every other direction from `first`, up to the nearest blocker. Adding a corner, from which no ray
// goes further, saves asking whether there is one.
fn slides(square, first, blockers) {
    let found = 0;
    for direction in [first, first + 2] {
        let up = RAYS[direction][square];
        let down = RAYS[direction + 4][square];
        found |= without(up, RAYS[direction][((up & blockers) | (1 << 63)).trailing_zeros()]);
        found |= without(down, RAYS[direction + 4][63 - ((down & blockers) | 1).leading_zeros()]);
    }
    found
}

// Slides all the pieces at once, over the open squares and one further. Each round goes twice as far as the last.
fn slid(pieces, direction, open) {
    let bits = direction[0] + 8 * direction[1];
    open = without(open, WRAPPED[2 + direction[0]]);
    for steps in [1, 2, 4] {
        pieces |= open & shifted(pieces, steps * bits);
        open &= shifted(open, steps * bits);
    }
    stepped(pieces, direction)
}

fn stepped_each_way(squares, steps) {
    let found = 0;
    for step in steps { found |= stepped(squares, step); }
    found
}

fn stepped(squares, step) { without(shifted(squares, step[0] + 8 * step[1]), WRAPPED[2 + step[0]]) }

fn shifted(squares, bits) { if bits > 0 { squares << bits } else { squares.unsigned_shift_right(-bits) } }

fn pawn_attacks(pawns, seat) { beside(advanced(pawns, seat)) }

fn advanced(squares, seat) { if seat == WHITE { shifted(squares, 8) } else { shifted(squares, -8) } }

fn beside(squares) { stepped(squares, [1, 0]) | stepped(squares, [-1, 0]) }

fn forward(seat) { 8 - 16 * seat }

fn occupied(state) { state.sides[WHITE] | state.sides[BLACK] }

fn own(state, seat, kind) { state.kinds[kind] & state.sides[seat] }

fn king_of(state, seat) { own(state, seat, KING).trailing_zeros() }

fn without(squares, others) { squares ^ (squares & others) }

fn without_first(squares) { squares & squares.wrapping_sub(1) }

// ---- Notation

// As in UCI: e2e4, e1g1 for castling, and e7e8q.
fn move_name(state, move) {
    let promotion = if move >= 4096 { `${LETTERS[6 - move / 4096]}` } else { "" };
    square_name(move % 64) + square_name(move / 64 % 64) + promotion
}

// Algebraic notation, with and without the file and the rank that tell two like pieces apart: Nf3, Ngf3, exd5, e8=Q.
fn other_names(state, move) {
    let from = square_name(move % 64);
    let to = square_name(move / 64 % 64);
    let kind = abs(state.squares[move % 64]);
    if kind == KING && from[0] == 'e' && to[0] == 'g' { return ["O-O", "0-0"]; }
    if kind == KING && from[0] == 'e' && to[0] == 'c' { return ["O-O-O", "0-0-0"]; }
    if kind == PAWN {
        let name = if from[0] == to[0] { to } else { `${from[0]}x${to}` };
        let promotion = LETTERS[6 + move / 4096];
        return if move >= 4096 { [`${name}=${promotion}`, `${name}${promotion}`] } else { [name, `${from}-${to}`] };
    }
    let piece = LETTERS[6 + kind];
    let capture = if state.squares[move / 64 % 64] == 0 { "" } else { "x" };
    let names = ["", from[0], from[1], from].map(|origin| `${piece}${origin}${capture}${to}`);
    names + [piece + to, `${piece}${from}-${to}`]
}

fn square_name(square) { `${"abcdefgh"[square % 8]}${square / 8 + 1}` }

// Reads a FEN. Its two counts may be left out, as in EPD, and whatever follows is then ignored.
fn from_text(text) {
    let fields = text.split();
    if fields.len() < 2 { throw `a FEN has the pieces, and then who is to move, as in "${FIRST_POSITION}"`; }
    fields.pad(6, "-");
    let seat = ["w", "b"].index_of(fields[1].to_lower());
    if seat < 0 { throw `the side to move must be w or b, not "${fields[1]}"`; }
    let has_counts = is_count(fields[4]);
    let state = #{
        squares: (0..64).map(|square| 0),
        kinds: [0, 0, 0, 0, 0, 0, 0],
        sides: [0, 0],
        seat: seat,
        castling: 0,
        en_passant: NONE,
        quiet_moves: if has_counts { parse_int(fields[4]) } else { 0 },
        move_number: if has_counts && is_count(fields[5]) { max(1, parse_int(fields[5])) } else { 1 },
    };
    state.read_pieces(fields[0]);
    state.read_castling(fields[2]);
    state.read_en_passant(fields[3]);
    state
}

fn is_count(word) { word.len() < 10 && word.to_chars().all(|digit| digit in "0123456789") }

fn read_pieces(field) {
    let ranks = field.split("/");
    if ranks.len() != 8 { throw `a FEN has 8 ranks with / between them, and this has ${ranks.len()}`; }
    for (letters, index) in ranks {
        let file = 0;
        for letter in letters {
            let piece = LETTERS.index_of(letter) - 6;
            if letter in "12345678" {
                file += parse_int(letter.to_string());
            } else if piece < -6 || piece == 0 {
                throw `rank ${8 - index} has "${letter}", which is neither a piece nor a count of empty squares`;
            } else {
                if file < 8 { this.put(56 - 8 * index + file, if piece > 0 { WHITE } else { BLACK }, abs(piece)); }
                file += 1;
            }
        }
        if file != 8 { throw `rank ${8 - index}, "${letters}", has ${file} squares, not 8`; }
    }
    for seat in [WHITE, BLACK] {
        if own(this, seat, KING).count_ones() != 1 { throw `${SEAT_NAMES[seat]} must have exactly one king`; }
    }
    if (this.kinds[PAWN] & BACK_RANKS) != 0 { throw "a pawn cannot stand on the first or the last rank"; }
    let waiting = 1 - this.seat;
    if attackers(this, king_of(this, waiting), waiting, occupied(this)) != 0 {
        throw `${SEAT_NAMES[waiting]} is in check, and it is not ${SEAT_NAMES[waiting]}'s move`;
    }
}

// A right is dropped if its king or rook has moved.
fn read_castling(field) {
    if field == "-" { return; }
    for letter in field {
        let right = "KQkq".index_of(letter);
        if right < 0 { throw `the rights to castle are some of KQkq, or -, and not "${field}"`; }
        let seat = right / 2;
        if king_of(this, seat) == 4 + 56 * seat { this.castling |= own(this, seat, ROOK) & (1 << CORNERS[right]); }
    }
}

fn read_en_passant(field) {
    if field == "-" { return; }
    let first = 40 - 24 * this.seat;
    let square = (first..first + 8).filter(|square| square_name(square) == field).pop();
    if square == () { throw `en passant needs a square on rank ${first / 8 + 1}, or -, and not "${field}"`; }
    let has_passed = own(this, 1 - this.seat, PAWN)[square - forward(this.seat)] && this.squares[square] == 0;
    if has_passed { this.allow_en_passant(square); }
}

fn to_text(state) {
    let pieces = "";
    for rank in range(7, -1, -1) {
        for file in 0..8 { pieces += LETTERS[6 + state.squares[8 * rank + file]]; }
        if rank > 0 { pieces += "/"; }
    }
    for count in range(8, 0, -1) { pieces.replace("........".sub_string(0, count), count.to_string()); }
    let rights = "";
    for (corner, right) in CORNERS {
        if state.castling[corner] { rights += "KQkq"[right]; }
    }
    if rights == "" { rights = "-"; }
    let en_passant = if state.en_passant == NONE { "-" } else { square_name(state.en_passant) };
    `${pieces} ${"wb"[state.seat]} ${rights} ${en_passant} ${state.quiet_moves} ${state.move_number}`
}

fn draw(state) {
    let rows = [];
    for rank in range(7, -1, -1) {
        let text = `${rank + 1}`;
        for file in 0..8 { text += ` ${LETTERS[6 + state.squares[8 * rank + file]]}`; }
        rows.push(text);
    }
    rows + ["  a b c d e f g h"]
}

// Each seat has its own pieces at the bottom.
fn scene(view, seat) {
    let turn = if seat == WHITE { 56 } else { 7 };
    let legal = moves(view);
    let ways = (0..64).map(|square| []);
    for move in legal { ways[move % 64].push(#{ move: move, to: (move / 64 % 64) ^ turn }); }
    let files = if seat == WHITE { "abcdefgh" } else { "hgfedcba" };
    let ranks = if seat == WHITE { "87654321" } else { "12345678" };
    let shapes = [#{ shape: "grid", size: 8, colour: ["#ead8b5", "#a9825c"], columns: files, rows: ranks }];
    let is_check = in_check(view, seat);
    if is_check { shapes.push(#{ shape: "cell", at: king_of(view, view.seat) ^ turn, colour: "red" }); }
    for (piece, square) in view.squares {
        if piece == 0 { continue; }
        let side = if piece > 0 { WHITE } else { BLACK };
        shapes.push(#{ shape: "piece", at: square ^ turn, seat: side, text: FIGURES[6 + piece], moves: ways[square] });
    }
    for move in legal.filter(|move| move >= 4096) {
        shapes.push(#{ shape: "button", move: move, text: `${move_name(view, move)} ${FIGURES[6 + move / 4096]}` });
    }
    shapes + [#{ shape: "caption", text: if legal.is_empty() { ending(view) } else if is_check { "check" } }]
}

fn ending(state) {
    if payoff(state, WHITE) != 0 { return "checkmate"; }
    if is_dead(state) { return "drawn: neither side can mate"; }
    if legal_moves(state).is_empty() { "stalemate" } else { "drawn by the fifty-move rule" }
}

// ---- What strategies can read

// How many more of these squares hold the seat's pieces than the rival's.
fn lead(state, seat, squares) {
    (squares & state.sides[seat]).count_ones() - (squares & state.sides[1 - seat]).count_ones()
}

fn material(state, seat) {
    pawns(state, seat) + 3 * (knights(state, seat) + bishops(state, seat))
        + 5 * rooks(state, seat) + 9 * queens(state, seat)
}

fn pawns(state, seat) { lead(state, seat, state.kinds[PAWN]) }

fn knights(state, seat) { lead(state, seat, state.kinds[KNIGHT]) }

fn bishops(state, seat) { lead(state, seat, state.kinds[BISHOP]) }

fn rooks(state, seat) { lead(state, seat, state.kinds[ROOK]) }

fn queens(state, seat) { lead(state, seat, state.kinds[QUEEN]) }

fn my_turn(state, seat) { state.seat == seat }

fn pieces(state, seat) { occupied(state).count_ones() }

fn phase(state, seat) {
    let kinds = state.kinds;
    (kinds[KNIGHT] | kinds[BISHOP]).count_ones() + 2 * kinds[ROOK].count_ones() + 4 * kinds[QUEEN].count_ones()
}

fn mobility(state, seat) { (1 - 2 * seat) * (reach(state, WHITE) - reach(state, BLACK)) }

fn reach(state, seat) { moves_into(state, seat, -1 ^ state.sides[seat]) }

// No two pieces reach one square from the same direction, so each is counted for all the pieces at once. A square that
// both knights reach counts once.
fn moves_into(state, seat, squares) {
    let count = (stepped_each_way(own(state, seat, KNIGHT), JUMPS) & squares).count_ones();
    for (direction, index) in DIRECTIONS {
        count += (slid(sliders(state, seat, index % 2), direction, -1 ^ occupied(state)) & squares).count_ones();
    }
    count
}

fn king_attack(state, seat) { (1 - 2 * seat) * (pressure(state, WHITE) - pressure(state, BLACK)) }

fn pressure(state, seat) {
    let attacks = moves_into(state, seat, KING_REACH[king_of(state, 1 - seat)]).min(8);
    if own(state, seat, QUEEN) == 0 { attacks } else { attacks * attacks }
}

fn pawn_threats(state, seat) { -lead(state, seat, hounded(state, WHITE) | hounded(state, BLACK)) }

fn hounded(state, seat) {
    without(state.sides[seat], state.kinds[PAWN]) & pawn_attacks(own(state, 1 - seat, PAWN), 1 - seat)
}

fn centre(state, seat) {
    let small = state.kinds[PAWN] | state.kinds[KNIGHT] | state.kinds[BISHOP];
    lead(state, seat, small & 0x3C3C_3C3C_0000) + lead(state, seat, small & 0x18_1800_0000)
}

fn central_knights(state, seat) { centrality(state, seat, state.kinds[KNIGHT]) }

fn central_king(state, seat) { centrality(state, seat, state.kinds[KING]) }

// Each of these is the squares that are 1, 2 or 3 files, or ranks, from the edge, or more.
const INNER = [0x7E * FILE_A, 0x3C * FILE_A, 0x18 * FILE_A, 0xFFFF_FFFF_FFFF << 8, 0xFFFF_FFFF << 16, 0xFFFF << 24];

fn centrality(state, seat, squares) { INNER.reduce(|total, inner| total + lead(state, seat, squares & inner), 0) }

// A rank, counted from the seat's own side.
fn rank_of(seat, rank) { 0xFF << ((8 * rank) ^ (56 * seat)) }

// These squares, where each side's pieces stand on one of its own ranks.
fn on_rank(state, squares, rank) {
    squares & ((state.sides[WHITE] & rank_of(WHITE, rank)) | (state.sides[BLACK] & rank_of(BLACK, rank)))
}

fn undeveloped(state, seat) { lead(state, seat, on_rank(state, state.kinds[KNIGHT] | state.kinds[BISHOP], 0)) }

fn pawn_steps(state, seat) {
    (1..=5).reduce(|total, gone| total + gone * lead(state, seat, on_rank(state, state.kinds[PAWN], 1 + gone)), 0)
}

fn passed_pawns(state, seat) {
    let passed = passers(state, WHITE) | passers(state, BLACK);
    (1..=5).reduce(|total, gone| total + gone * gone * lead(state, seat, on_rank(state, passed, 1 + gone)), 0)
}

fn passers(state, seat) {
    let watched = ahead(own(state, 1 - seat, PAWN), 1 - seat);
    without(own(state, seat, PAWN), watched | beside(watched))
}

// The squares in front of these, as the seat faces.
fn ahead(squares, seat) {
    let found = advanced(squares, seat);
    for bits in [8, 16, 32] { found |= shifted(found, bits * (1 - 2 * seat)); }
    found
}

fn files_of(squares) { squares | ahead(squares, WHITE) | ahead(squares, BLACK) }

fn weak_pawns(state, seat) { lead(state, seat, weak(own(state, WHITE, PAWN)) | weak(own(state, BLACK, PAWN))) }

fn weak(pawns) { (pawns & ahead(pawns, WHITE)) | without(pawns, beside(files_of(pawns))) }

fn open_rooks(state, seat) { lead(state, seat, unblocked_rooks(state, WHITE) | unblocked_rooks(state, BLACK)) }

fn unblocked_rooks(state, seat) { without(own(state, seat, ROOK), files_of(own(state, seat, PAWN))) }

fn deep_rooks(state, seat) { lead(state, seat, on_rank(state, state.kinds[ROOK], 6)) }

fn bishop_pair(state, seat) {
    own(state, seat, BISHOP).count_ones().min(2) / 2 - own(state, 1 - seat, BISHOP).count_ones().min(2) / 2
}

fn king_shelter(state, seat) { lead(state, seat, shelter(state, WHITE) | shelter(state, BLACK)) }

fn shelter(state, seat) { KING_REACH[king_of(state, seat)] & own(state, seat, PAWN) }

fn king_exposure(state, seat) {
    let ranks = (king_of(state, seat) ^ (56 * seat)) / 8 - (king_of(state, 1 - seat) ^ (56 - 56 * seat)) / 8;
    ranks + lead(state, seat, state.kinds[KING] & (0x38 * FILE_A))
}

fn king_hunt(state, seat) {
    let hunter = (state.sides[1 - seat].count_ones() == 1).to_int() - (state.sides[seat].count_ones() == 1).to_int();
    let white = king_of(state, WHITE);
    let black = king_of(state, BLACK);
    hunter * (14 - abs(white % 8 - black % 8) - abs(white / 8 - black / 8))
}

fn in_check(state, seat) { attackers(state, king_of(state, state.seat), state.seat, occupied(state)) != 0 }

fn cells(state, seat) {
    (0..64).map(|square| {
        let piece = state.squares[square ^ (56 * seat)] * (1 - 2 * seat);
        if piece < 0 { 6 - piece } else { piece }
    })
}
