//! Connect Four: drop discs into columns, and be the first to have four in a line.
//!
//! A set of cells is one integer, with a bit for each: up the first column, then up the next. Above each column lies a
//! bit that is never set, so that no line wraps round. Shifting a set moves all its cells a step at once.
const SEATS = 2;
const GOAL = "win";
const OPTIONS = #{
    columns: 7, // Columns times one more than the rows may be at most 62.
    rows: 6, // At least 4.
};
const PRIMITIVES = #{
    my_turn: "Whether you are to move",
    discs: "How many discs have been dropped",
    centre: "Your discs in the middle column, less the rival's",
    open_twos: "Lines of four cells that hold two of your discs and none of the rival's, less the rival's such lines",
    threats: "Empty cells that would give you four in a line",
    rival_threats: "The same for the rival",
    good_threats: "Your threats in the rows that fall to you as the board fills: odd ones for seat 0, even for seat 1",
    rival_good_threats: "The same for the rival",
    wins_at_hand: "Your threats that a disc can be dropped into now",
    rival_wins_at_hand: "The same for the rival",
    cells: "Each cell, up the columns from the left: 0 if it is empty, 1 if it is yours, 2 if the rival's",
    threat_cells: "Each cell in that order: 1 if it is your threat, 2 if the rival's, 3 if both, or else 0",
};

if OPTIONS.columns < 1 || OPTIONS.rows < 4 || OPTIONS.rows > 61 || OPTIONS.columns > 62 / (OPTIONS.rows + 1) {
    throw "the board needs at least 4 rows, and `columns` times one more than `rows` may be at most 62";
}

const NOBODY = -1;
// How many bits lie between a cell and the next: upwards, to the right, and along the two diagonals.
const UP = 1;
const RIGHT = OPTIONS.rows + 1;
const RISING = RIGHT + UP;
const FALLING = RIGHT - UP;

const FIRST_COLUMN = (1 << OPTIONS.rows) - 1;
const BOTTOM_ROW = ((1 << (OPTIONS.columns * RIGHT)) - 1) / ((1 << RIGHT) - 1);
const BOARD = BOTTOM_ROW * FIRST_COLUMN;
const ODD_ROWS = BOTTOM_ROW * (FIRST_COLUMN & 0x1555_5555_5555_5555);

// ---- The rules

fn start() { #{ discs: [0, 0], seat: 0, winner: NOBODY } }

fn to_move(state) { state.seat }

// A move is a column, counted from 1.
fn moves(state) {
    let open = [];
    if state.winner != NOBODY { return open; }
    let next = landing_cells(state);
    for column in 0..OPTIONS.columns {
        if (next & column_cells(column)) != 0 { open.push(column + 1); }
    }
    open
}

fn play(state, move) {
    let own = state.discs[state.seat] | (landing_cells(state) & column_cells(move - 1));
    state.discs[state.seat] = own;
    if has_four(own, UP) || has_four(own, RIGHT) || has_four(own, RISING) || has_four(own, FALLING) {
        state.winner = state.seat;
    }
    state.seat = 1 - state.seat;
    state
}

fn payoff(state, seat) {
    if state.winner == NOBODY { 0 } else if state.winner == seat { 1 } else { -1 }
}

fn draw(state) {
    let rows = [];
    for row in range(OPTIONS.rows - 1, -1, -1) {
        let text = "";
        for column in 0..OPTIONS.columns {
            let bit = column * RIGHT + row;
            text += if state.discs[0][bit] { " X" } else if state.discs[1][bit] { " O" } else { " ." };
        }
        rows.push(text + " ");
    }
    let numbers = "";
    for column in 1..=OPTIONS.columns { numbers += ` ${column % 10}`; }
    rows.push(numbers);
    rows
}

fn column_cells(column) { FIRST_COLUMN << (column * RIGHT) }

fn filled_cells(state) { state.discs[0] | state.discs[1] }

// Adding the bottom row carries a bit up each column, to its first empty cell.
fn landing_cells(state) { (filled_cells(state) + BOTTOM_ROW) & BOARD }

fn has_four(cells, step) {
    let pairs = cells & (cells >> step);
    (pairs & back(pairs, 2 * step)) != 0
}

// A shift that is too long for an integer leaves no cell.
fn back(cells, bits) { if bits < 64 { cells >> bits } else { 0 } }

fn forth(cells, bits) { if bits < 64 { cells << bits } else { 0 } }

// ---- What strategies can read

fn my_turn(state, seat) { state.seat == seat }

fn discs(state, seat) { filled_cells(state).count_ones() }

fn centre(state, seat) {
    let middle = column_cells(OPTIONS.columns / 2);
    (state.discs[seat] & middle).count_ones() - (state.discs[1 - seat] & middle).count_ones()
}

fn open_twos(state, seat) {
    let lead = 0;
    for step in [UP, RIGHT, RISING, FALLING] {
        lead += twos_along(state.discs[seat], state.discs[1 - seat], step);
        lead -= twos_along(state.discs[1 - seat], state.discs[seat], step);
    }
    lead
}

fn twos_along(own, rival, step) {
    let free = BOARD ^ rival;
    let open = free & back(free, step) & back(free, 2 * step) & back(free, 3 * step);
    let second = back(own, step);
    let third = back(own, 2 * step);
    let fourth = back(own, 3 * step);
    let one_in_each_half = (own ^ second) & (third ^ fourth);
    let both_in_one_half = ((own & second) ^ (third & fourth)) & ((own | second) ^ (third | fourth));
    (open & (one_in_each_half | both_in_one_half)).count_ones()
}

fn threats(state, seat) { winning_cells(state, seat).count_ones() }

fn rival_threats(state, seat) { threats(state, 1 - seat) }

fn good_threats(state, seat) {
    let rows = if seat == 0 { ODD_ROWS } else { BOARD ^ ODD_ROWS };
    (winning_cells(state, seat) & rows).count_ones()
}

fn rival_good_threats(state, seat) { good_threats(state, 1 - seat) }

fn wins_at_hand(state, seat) { (winning_cells(state, seat) & landing_cells(state)).count_ones() }

fn rival_wins_at_hand(state, seat) { wins_at_hand(state, 1 - seat) }

fn cells(state, seat) { each_cell(state.discs[seat], state.discs[1 - seat]) }

fn threat_cells(state, seat) { each_cell(winning_cells(state, seat), winning_cells(state, 1 - seat)) }

// The empty cells with three of the seat's discs in line beside them.
fn winning_cells(state, seat) {
    let own = state.discs[seat];
    let found = 0;
    for step in [UP, RIGHT, RISING, FALLING] {
        let two_behind = forth(own, step) & forth(own, 2 * step);
        let two_ahead = back(own, step) & back(own, 2 * step);
        found |= two_behind & (forth(own, 3 * step) | back(own, step));
        found |= two_ahead & (back(own, 3 * step) | forth(own, step));
    }
    found & (BOARD ^ filled_cells(state))
}

fn each_cell(ones, twos) {
    let each = [];
    for column in 0..OPTIONS.columns {
        for row in 0..OPTIONS.rows {
            let bit = column * RIGHT + row;
            each.push(((ones >> bit) & 1) + 2 * ((twos >> bit) & 1));
        }
    }
    each
}
