//! Reversi: outflank the rival's discs to turn them over. A seat with no such move must pass.
const SEATS = 2;
const SEAT_NAMES = ["Black", "White"];
const GOAL = "win";
const OPTIONS = #{
    size: 8, // An even number, from 4 to 10.
};
const PRIMITIVES = #{
    discs: "Your discs, less the rival's",
    corners: "Your corners, less the rival's",
    mobility: "The cells that you could play, less those that the rival could",
};

const SIZE = OPTIONS.size;
if SIZE < 4 || SIZE > 10 || SIZE.is_odd { throw "`size` must be 4, 6, 8 or 10"; }

const EMPTY = -1;
const PASS = -1;
const DIRECTIONS = [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]];

fn start() {
    let row = [];
    row.pad(SIZE, EMPTY);
    let rows = [];
    rows.pad(SIZE, row);
    let half = SIZE / 2;
    rows[half - 1][half - 1] = 1;
    rows[half][half] = 1;
    rows[half - 1][half] = 0;
    rows[half][half - 1] = 0;
    #{ rows: rows, seat: 0 }
}

fn to_move(state) { state.seat }

// A move is `row * SIZE + column`, or a pass. The game ends when neither seat can place a disc.
fn moves(state) {
    let own = placements(state, state.seat);
    if own.is_empty() && !placements(state, 1 - state.seat).is_empty() { [PASS] } else { own }
}

fn play(state, move) {
    if move != PASS { state.place(move / SIZE, move % SIZE); }
    state.seat = 1 - state.seat;
    state
}

fn payoff(state, seat) { discs(state, seat) }

fn place(row, column) {
    for direction in DIRECTIONS {
        let count = outflanked(this, this.seat, row, column, direction);
        for step in 1..=count {
            this.rows[row + step * direction[0]][column + step * direction[1]] = this.seat;
        }
    }
    this.rows[row][column] = this.seat;
}

fn placements(state, seat) {
    let cells = [];
    for row in 0..SIZE {
        for column in 0..SIZE {
            let is_empty = state.rows[row][column] == EMPTY;
            if is_empty && DIRECTIONS.some(|direction| outflanked(state, seat, row, column, direction) > 0) {
                cells.push(row * SIZE + column);
            }
        }
    }
    cells
}

// How many of the rival's discs a disc of `seat` on this cell would turn, in one direction.
fn outflanked(state, seat, row, column, direction) {
    let count = 0;
    loop {
        row += direction[0];
        column += direction[1];
        if row < 0 || row >= SIZE || column < 0 || column >= SIZE { return 0; }
        let owner = state.rows[row][column];
        if owner == EMPTY { return 0; }
        if owner == seat { return count; }
        count += 1;
    }
}

fn worth(owner, seat) { if owner == seat { 1 } else if owner == EMPTY { 0 } else { -1 } }

fn discs(state, seat) {
    let lead = 0;
    for row in state.rows {
        for owner in row { lead += worth(owner, seat); }
    }
    lead
}

fn corners(state, seat) {
    let owners = [state.rows[0][0], state.rows[0][-1], state.rows[-1][0], state.rows[-1][-1]];
    owners.reduce(|lead, owner| lead + worth(owner, seat), 0)
}

fn mobility(state, seat) { placements(state, seat).len() - placements(state, 1 - seat).len() }

fn move_name(state, move) {
    if move == PASS { "pass" } else { `${"abcdefghij"[move % SIZE]}${move / SIZE + 1}` }
}

fn scene(view, seat) {
    let labels = (0..SIZE).map(|row| row + 1);
    let shapes = [#{ shape: "grid", size: SIZE, colour: "felt", columns: "abcdefghij", rows: labels }];
    for cell in 0..SIZE * SIZE {
        let owner = view.rows[cell / SIZE][cell % SIZE];
        if owner != EMPTY { shapes.push(#{ shape: "disc", at: cell, seat: owner }); }
    }
    shapes + moves(view).map(|move| if move != PASS { #{ shape: "cell", at: move, move: move } })
}

fn draw(state) {
    let rows = ["   a b c d e f g h i j".sub_string(0, 2 + 2 * SIZE)];
    for (row, index) in state.rows {
        let number = if index < 9 { ` ${index + 1}` } else { `${index + 1}` };
        rows.push(row.reduce(|text, owner| text + [" .", " X", " O"][owner + 1], number));
    }
    rows
}
