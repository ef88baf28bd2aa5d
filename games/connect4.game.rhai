//! Connect Four: drop discs into columns, and be the first to have four in a line.
//!
//! A set of cells has a bit for each: up the first column, then up the next. Above each column lies a bit that is never
//! set, so that no line wraps round. Shifting a set moves all its cells a step at once. The usual board fits in one
//! integer. A larger one takes several, called words, each of which holds some whole columns.
const SEATS = 2;
const GOAL = "win";
const OPTIONS = #{
    columns: 7, // From 1 to 12.
    rows: 6, // From 1 to 12.
    in_a_row: 4, // How many discs in a line win, from 2 to 12.
};
const PRIMITIVES = #{
    my_turn: "Whether you are to move",
    discs: "How many discs have been dropped",
    centre: "Your discs in the middle column, less the rival's",
    open_twos: "Lines of four cells that hold two of your discs and none of the rival's, less the rival's such lines",
    threats: "Empty cells that would give you four in a line",
    rival_threats: "Empty cells that would give the rival four in a line",
    good_threats: "Your threats in the rows that fall to you as the board fills: odd ones for seat 0, even for seat 1",
    rival_good_threats: "The rival's threats in the rows that fall to it as the board fills",
    wins_at_hand: "Your threats that a disc can be dropped into now",
    rival_wins_at_hand: "The rival's threats that a disc can be dropped into now",
    cells: "Each cell, up the columns from the left: 0 if it is empty, 1 if it is yours, 2 if the rival's",
    threat_cells: "Each cell, as in `cells`: 1 if it is your threat, 2 if the rival's, 3 if both, or else 0",
};

const COLUMNS = OPTIONS.columns;
const ROWS = OPTIONS.rows;
const LINE = OPTIONS.in_a_row;
if COLUMNS !in 1..=12 || ROWS < 1 || (ROWS > 12 && ROWS >= 62 / COLUMNS) {
    throw "`columns` and `rows` must be from 1 to 12, though a board that fits in one integer may be taller";
}
if LINE !in 2..=12 { throw "`in_a_row` must be from 2 to 12"; }

// The board may be mirrored, which gives `train` twice the positions to learn from.
const MIRRORED_CELLS = (0..COLUMNS * ROWS).map(|cell| (COLUMNS - 1 - cell / ROWS) * ROWS + cell % ROWS);
const SYMMETRIES = [#{
    moves: [0] + (0..COLUMNS).map(|column| COLUMNS - column),
    cells: MIRRORED_CELLS,
    threat_cells: MIRRORED_CELLS,
}];

const NOBODY = -1;
// How many bits lie between a cell and the next: upwards, to the right, and along the two diagonals.
const UP = 1;
const RIGHT = ROWS + 1;
const STEPS = [UP, RIGHT, RIGHT + UP, RIGHT - UP];

const WORD_COLUMNS = min(COLUMNS, 62 / RIGHT);
const WORD_BITS = WORD_COLUMNS * RIGHT;
const WORDS = (COLUMNS + WORD_COLUMNS - 1) / WORD_COLUMNS;
const FIRST_COLUMN = (1 << ROWS) - 1;
const BOTTOM_ROW = ((1 << WORD_BITS) - 1) / ((1 << RIGHT) - 1);
const ODD_ROWS = BOTTOM_ROW * (FIRST_COLUMN & 0x1555_5555_5555_5555);
const FULL_WORD = BOTTOM_ROW * FIRST_COLUMN;
const LAST_WORD = FULL_WORD >> ((WORDS * WORD_COLUMNS - COLUMNS) * RIGHT);

// ---- The rules

// `discs` has both seats' first words, then their second words, and so on.
fn start() { #{ discs: (0..2 * WORDS).map(|index| 0), seat: 0, winner: NOBODY } }

fn to_move(state) { state.seat }

// A move is a column, counted from 1.
fn moves(state) {
    let open = [];
    if state.winner != NOBODY { return open; }
    let next = 0;
    for column in 0..COLUMNS {
        if first_bit(column) == 0 { next = landing_cells(state, word_of(column)); }
        if (next & column_cells(column)) != 0 { open.push(column + 1); }
    }
    open
}

fn play(state, move) {
    let seat = state.seat;
    let word = word_of(move - 1);
    state.discs[2 * word + seat] |= landing_cells(state, word) & column_cells(move - 1);
    if has_line(state, seat) { state.winner = seat; }
    state.seat = 1 - seat;
    state
}

fn payoff(state, seat) {
    if state.winner == NOBODY { 0 } else if state.winner == seat { 1 } else { -1 }
}

fn draw(state) {
    let rows = [];
    for row in range(ROWS - 1, -1, -1) {
        let text = "";
        for column in 0..COLUMNS { text += [" .", " X", " O"][owner(state, 0, column, row)]; }
        rows.push(text + " ");
    }
    let numbers = "";
    for column in 1..=COLUMNS { numbers += ` ${column % 10}`; }
    rows.push(numbers);
    rows
}

fn scene(view, seat) {
    let open = moves(view);
    let shapes = [#{ shape: "grid", size: [COLUMNS, ROWS], colour: "blue", columns: (0..COLUMNS).map(|x| x + 1) }];
    for column in 0..COLUMNS {
        // A click anywhere in the column plays it. The move is marked on the cell where the disc would land.
        let move = if column + 1 in open { column + 1 };
        shapes.push(#{ shape: "cell", at: [column, 0], size: [1, ROWS], move: move });
        for row in 0..ROWS {
            let disc = #{ shape: "disc", at: [column, ROWS - 1 - row] };
            let owner = owner(view, 0, column, row);
            if owner > 0 { disc.seat = owner - 1; } else { disc.move = move; move = (); }
            shapes.push(disc);
        }
    }
    if view.winner != NOBODY { shapes += winning_lines(view); }
    shapes
}

fn winning_lines(state) {
    let is_won = |x, y| x < COLUMNS && y in 0..ROWS && owner(state, state.winner, x, y) == 1;
    let lines = [];
    for cell in 0..COLUMNS * ROWS {
        let x = cell / ROWS;
        let y = cell % ROWS;
        for step in [[0, 1], [1, 0], [1, 1], [1, -1]] {
            let length = 0;
            while length < LINE && is_won.call(x + length * step[0], y + length * step[1]) { length += 1; }
            let end = [x + (LINE - 1) * step[0], ROWS - 1 - y - (LINE - 1) * step[1]];
            if length == LINE { lines.push(#{ shape: "line", at: [x, ROWS - 1 - y], to: end }); }
        }
    }
    lines
}

fn word_of(column) { if WORDS == 1 { 0 } else { column / WORD_COLUMNS } }

fn first_bit(column) { (column - word_of(column) * WORD_COLUMNS) * RIGHT }

fn column_cells(column) { FIRST_COLUMN << first_bit(column) }

fn board_cells(word) { if word == WORDS - 1 { LAST_WORD } else { FULL_WORD } }

fn discs_of(state, seat, word) { state.discs[2 * word + seat] }

fn filled_cells(state, word) { discs_of(state, 0, word) | discs_of(state, 1, word) }

// Adding the bottom row carries a bit up each column, to its first empty cell.
fn landing_cells(state, word) { (filled_cells(state, word) + BOTTOM_ROW) & board_cells(word) }

// Shifts the cells of the word `from` back by `bits`, and keeps those that land in the word `to`.
fn shifted(cells, from, to, bits) {
    let distance = bits + (to - from) * WORD_BITS;
    if distance >= 0 { cells >> min(distance, 63) } else { cells << min(-distance, 63) }
}

// The cells of a word that have one of the seat's discs `bits` further on. Bits off the board may be set too.
fn discs_beyond(state, seat, word, bits) {
    let found = 0;
    for other in 0..WORDS { found |= shifted(discs_of(state, seat, other), other, word, bits); }
    found
}

fn has_line(state, seat) {
    let found = 0;
    for word in 0..WORDS {
        for step in STEPS {
            let starts = discs_of(state, seat, word);
            for count in 1..LINE { starts &= discs_beyond(state, seat, word, count * step); }
            found |= starts;
        }
    }
    found != 0
}

// 0 for an empty cell, 1 for the seat's disc, and 2 for the rival's.
fn owner(state, seat, column, row) {
    let word = word_of(column);
    code(discs_of(state, seat, word), discs_of(state, 1 - seat, word), first_bit(column) + row)
}

fn code(ones, twos, bit) { ((ones >> bit) & 1) + 2 * ((twos >> bit) & 1) }

// ---- What strategies can read

fn my_turn(state, seat) { state.seat == seat }

fn discs(state, seat) { state.discs.reduce(|count, cells| count + cells.count_ones(), 0) }

fn centre(state, seat) {
    let middle = column_cells(COLUMNS / 2);
    let word = word_of(COLUMNS / 2);
    (discs_of(state, seat, word) & middle).count_ones() - (discs_of(state, 1 - seat, word) & middle).count_ones()
}

fn open_twos(state, seat) {
    let lead = 0;
    for word in 0..WORDS {
        for step in STEPS { lead += twos_along(state, seat, word, step) - twos_along(state, 1 - seat, word, step); }
    }
    lead
}

// Each line is counted at its first cell.
fn twos_along(state, seat, word, step) {
    let open = board_cells(word);
    let one_or_more = 0;
    let two_or_more = 0;
    let three_or_more = 0;
    for count in 0..LINE {
        let free = 0;
        for other in 0..WORDS {
            free |= shifted(board_cells(other) ^ discs_of(state, 1 - seat, other), other, word, count * step);
        }
        open &= free;
        let own = discs_beyond(state, seat, word, count * step);
        three_or_more |= two_or_more & own;
        two_or_more |= one_or_more & own;
        one_or_more |= own;
    }
    (open & (two_or_more ^ three_or_more)).count_ones()
}

fn threats(state, seat) { threats_among(state, seat, -1) }

fn rival_threats(state, seat) { threats(state, 1 - seat) }

fn good_threats(state, seat) { threats_among(state, seat, if seat == 0 { ODD_ROWS } else { FULL_WORD ^ ODD_ROWS }) }

fn rival_good_threats(state, seat) { good_threats(state, 1 - seat) }

fn threats_among(state, seat, cells) {
    let count = 0;
    for word in 0..WORDS { count += (winning_cells(state, seat, word) & cells).count_ones(); }
    count
}

fn wins_at_hand(state, seat) {
    let count = 0;
    for word in 0..WORDS { count += (winning_cells(state, seat, word) & landing_cells(state, word)).count_ones(); }
    count
}

fn rival_wins_at_hand(state, seat) { wins_at_hand(state, 1 - seat) }

fn cells(state, seat) {
    let each = [];
    for column in 0..COLUMNS {
        for row in 0..ROWS { each.push(owner(state, seat, column, row)); }
    }
    each
}

fn threat_cells(state, seat) {
    let each = [];
    for column in 0..COLUMNS {
        let own = winning_cells(state, seat, word_of(column));
        let rival = winning_cells(state, 1 - seat, word_of(column));
        for row in 0..ROWS { each.push(code(own, rival, first_bit(column) + row)); }
    }
    each
}

// The empty cells that would complete a line of the seat's discs.
fn winning_cells(state, seat, word) {
    let found = 0;
    for step in STEPS {
        for gap in 0..LINE {
            let others = -1;
            for count in 0..LINE {
                if count != gap { others &= discs_beyond(state, seat, word, (count - gap) * step); }
            }
            found |= others;
        }
    }
    found & (board_cells(word) ^ filled_cells(state, word))
}
