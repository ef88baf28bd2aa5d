//! Reversi, as Othello is played: outflank the rival's discs to turn them over. A seat with no such move must pass.
//!
//! Cells are numbered a1 = 0, b1 = 1, and so on down to h8 = 63. A set of cells is one integer with a bit for each.
const SEATS = 2;
const SEAT_NAMES = ["Black", "White"];
const GOAL = "win";
const UNIT = "discs";
const ACTIONS = 65;
const PRIMITIVES = #{
    discs: "Your discs, less the rival's",
    empties: "How many cells are empty",
    corners: "Your corners, less the rival's",
    mobility: "The cells that you could play, less those that the rival could",
    frontier: "Your discs that touch an empty cell, less the rival's",
    x_squares: "Your discs diagonally next to an empty corner, less the rival's",
    c_squares: "Your discs on an edge next to an empty corner, less the rival's",
    stable: "Your discs that a run of your own along an edge joins to a corner, less the rival's",
    cells: "Each cell, along the rows from a1: 0 if it is empty, 1 if it is yours, 2 if the rival's",
};

const PASS = 64;
const COLUMN_A = 0x0101_0101_0101_0101;
const COLUMN_H = COLUMN_A << 7;
const EDGES = COLUMN_A | COLUMN_H | 0xFF | (0xFF << 56);
const CORNERS = 0x81 | (0x81 << 56);
// Each is [columns, rows].
const STRAIGHT = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const DIRECTIONS = STRAIGHT + [[1, 1], [1, -1], [-1, 1], [-1, -1]];

// The board may be turned and mirrored, which gives `train` eight times the positions to learn from.
const SYMMETRIES = (1..8).map(|way| {
    let places = (0..64).map(|cell| (if way < 4 { cell } else { cell % 8 * 8 + cell / 8 }) ^ [0, 7, 56, 63][way % 4]);
    #{ moves: places, cells: places, "view.discs": places }
});

// ---- The rules

fn start() { #{ discs: [(1 << 28) | (1 << 35), (1 << 27) | (1 << 36)], seat: 0 } }

fn to_move(state) { state.seat }

// The game ends when neither seat can place a disc.
fn moves(state) {
    let list = [];
    let cells = placements(state, state.seat);
    if cells == 0 && placements(state, 1 - state.seat) != 0 { list.push(PASS); }
    while cells != 0 {
        list.push(cells.trailing_zeros());
        cells &= cells.wrapping_sub(1);
    }
    list
}

fn play(state, move) {
    let seat = state.seat;
    state.seat = 1 - seat;
    if move == PASS { return state; }
    let turned = 0;
    for direction in DIRECTIONS {
        let run = run_from(1 << move, state.discs[1 - seat], direction);
        if (shifted(run, direction) & state.discs[seat]) != 0 { turned |= run; }
    }
    state.discs[seat] |= turned | (1 << move);
    state.discs[1 - seat] ^= turned;
    state
}

fn payoff(state, seat) { discs(state, seat) }

fn placements(state, seat) {
    let found = 0;
    for direction in DIRECTIONS {
        found |= shifted(run_from(state.discs[seat], state.discs[1 - seat], direction), direction);
    }
    found & empty_cells(state)
}

// The discs of `among` that follow any of the `starts` in an unbroken line.
fn run_from(starts, among, direction) {
    let run = shifted(starts, direction) & among;
    for more in 0..5 { run |= shifted(run, direction) & among; }
    run
}

// Moves every cell one step, and drops those that leave the board.
fn shifted(cells, direction) {
    let bits = direction[0] + 8 * direction[1];
    let moved = if bits > 0 { cells << bits } else { cells.unsigned_shift_right(-bits) };
    let wrapped = if direction[0] > 0 { COLUMN_A } else if direction[0] < 0 { COLUMN_H } else { 0 };
    moved & (-1 ^ wrapped)
}

fn empty_cells(state) { -1 ^ (state.discs[0] | state.discs[1]) }

// ---- Notation

fn move_name(state, move) { if move == PASS { "pass" } else { `${"abcdefgh"[move % 8]}${move / 8 + 1}` } }

fn other_names(state, move) { if move == PASS { ["pa", "ps", "--"] } else { [] } }

// Reads 64 cells from a1 on, and then the side to move: X or * is Black, O is White, and - or . is empty.
fn from_text(text) {
    let marks = text.to_upper().to_chars().filter(|mark| mark !in " \t\n/;");
    if marks.len() != 65 { throw `a board has 64 cells and then the side to move, and this has ${marks.len()} marks`; }
    let state = #{ discs: [0, 0], seat: seat_of(marks.pop()) };
    for (mark, cell) in marks {
        if mark !in "-." { state.discs[seat_of(mark)] |= 1 << cell; }
    }
    state
}

fn seat_of(mark) {
    if mark !in "X*O" { throw `"${mark}" is neither X, for Black, nor O, for White`; }
    if mark == 'O' { 1 } else { 0 }
}

fn to_text(state) { cells(state, 0).reduce(|text, owner| text + "-XO"[owner], "") + [" X", " O"][state.seat] }

fn draw(state) {
    let owners = cells(state, 0);
    let rows = ["  a b c d e f g h"];
    for row in 0..8 {
        rows.push(owners[8 * row..8 * row + 8].reduce(|text, owner| text + [" .", " X", " O"][owner], `${row + 1}`));
    }
    rows
}

fn scene(view, seat) {
    let legal = moves(view);
    let counts = view.discs.map(|discs| discs.count_ones());
    [
        #{ shape: "grid", size: 8, colour: "felt", columns: "abcdefgh", rows: "12345678" },
        cells(view, 0).map(|owner, cell| if owner > 0 { #{ shape: "disc", at: cell, seat: owner - 1 } }),
        legal.map(|move| if move != PASS { #{ shape: "cell", at: move, move: move } }),
        #{ shape: "caption", text: `${if legal.is_empty() { "final: " }}Black ${counts[0]}, White ${counts[1]}` },
    ]
}

// ---- What strategies can read

// How many more of these cells hold the seat's discs than the rival's.
fn lead(state, seat, cells) { (cells & state.discs[seat]).count_ones() - (cells & state.discs[1 - seat]).count_ones() }

fn around(cells) { DIRECTIONS.reduce(|found, direction| found | shifted(cells, direction), 0) }

fn discs(state, seat) { lead(state, seat, -1) }

fn empties(state, seat) { empty_cells(state).count_ones() }

fn corners(state, seat) { lead(state, seat, CORNERS) }

fn mobility(state, seat) { placements(state, seat).count_ones() - placements(state, 1 - seat).count_ones() }

fn frontier(state, seat) { lead(state, seat, around(empty_cells(state))) }

fn x_squares(state, seat) { lead(state, seat, around(empty_cells(state) & CORNERS) & (-1 ^ EDGES)) }

fn c_squares(state, seat) { lead(state, seat, around(empty_cells(state) & CORNERS) & EDGES) }

fn stable(state, seat) {
    let found = CORNERS;
    for own in state.discs {
        for direction in STRAIGHT { found |= run_from(own & CORNERS, own, direction); }
    }
    lead(state, seat, found)
}

fn cells(state, seat) {
    (0..64).map(|cell| if state.discs[seat][cell] { 1 } else if state.discs[1 - seat][cell] { 2 } else { 0 })
}
