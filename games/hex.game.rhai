//! Hex: Black joins the top of the board to the bottom, and White the left to the right. There are no draws.
//!
//! Cells are numbered a1 = 0, b1 = 1, and so on, row by row. Each row lies half a cell to the right of the one above.
const SEATS = 2;
const SEAT_NAMES = ["Black", "White"];
const GOAL = "win";
const OPTIONS = #{
    size: 9, // From 2 to 19.
    swap: false, // Whether White may answer the first stone by taking it over, mirrored.
};
const PRIMITIVES = #{
    size: "The length of a side",
    stones: "How many stones are on the board",
    last: "The cell of the latest stone, or -1",
    distance: "The fewest stones that would join your two sides",
    rival_distance: "The fewest stones that would join the rival's two sides",
    bridges: "Pairs of your stones that share two empty neighbours, less the rival's such pairs",
    bridge_to_save: "If the latest stone has cut into a bridge of the seat to move, the cell that saves it; else -1",
    cells: "Each cell, along the rows from a1: 0 if it is empty, 1 if it is yours, 2 if the rival's",
};

const SIZE = OPTIONS.size;
if SIZE !in 2..=19 { throw "`size` must be from 2 to 19"; }

const CELLS = SIZE * SIZE;
const SWAP = CELLS;
const ACTIONS = CELLS + OPTIONS.swap.to_int();
const NONE = -1;
// A cell is EMPTY, or holds 1 + the seat of its stone. JOINED is added once a chain links it to the seat's first side.
const EMPTY = 0;
const JOINED = 4;

// The six neighbours of each cell, in order around it. One beyond Black's sides is -1, and beyond White's -2.
const AROUND = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
const NEIGHBOURS = (0..CELLS).map(|cell| AROUND.map(|step| cell_at(cell % SIZE + step[0], cell / SIZE + step[1])));

// The board may be turned half way round, which gives `train` twice the positions to learn from.
const TURNED = (0..CELLS).map(|cell| CELLS - 1 - cell);
const SYMMETRIES = [#{ moves: TURNED, cells: TURNED }];

fn cell_at(column, row) { if row !in 0..SIZE { -1 } else if column !in 0..SIZE { -2 } else { row * SIZE + column } }

// ---- The rules

fn start() { #{ cells: (0..CELLS).map(|cell| EMPTY), seat: 0, placed: 0, last: NONE, winner: NONE } }

fn to_move(state) { state.seat }

fn moves(state) {
    if state.winner != NONE { return []; }
    let list = (0..CELLS).filter(|cell| state.cells[cell] == EMPTY);
    if may_swap(state) { list.push(SWAP); }
    list
}

fn play(state, move) {
    if move == SWAP {
        state.cells[state.last] = EMPTY;
        state.placed = 0;
        move = state.last % SIZE * SIZE + state.last / SIZE;
    }
    state.place(move, state.seat);
    state.last = move;
    state.seat = 1 - state.seat;
    state
}

fn payoff(state, seat) { if state.winner == NONE { 0 } else if state.winner == seat { 1 } else { -1 } }

fn key(state) { #{ cells: state.cells, seat: state.seat } }

fn may_swap(state) { OPTIONS.swap && state.placed == 1 && state.seat == 1 }

fn place(cell, seat) {
    let stone = 1 + seat;
    this.cells[cell] = stone;
    this.placed += 1;
    let is_joined = progress(cell, seat) == 0;
    for next in NEIGHBOURS[cell] { is_joined = is_joined || (next >= 0 && this.cells[next] == stone + JOINED); }
    if !is_joined { return; }
    let waiting = [cell];
    this.cells[cell] += JOINED;
    while !waiting.is_empty() {
        let reached = waiting.pop();
        if progress(reached, seat) == SIZE - 1 { this.winner = seat; }
        for next in NEIGHBOURS[reached] {
            if next >= 0 && this.cells[next] == stone {
                this.cells[next] += JOINED;
                waiting.push(next);
            }
        }
    }
}

// How many rows or columns lie between a cell and the seat's first side.
fn progress(cell, seat) { if seat == 0 { cell / SIZE } else { cell % SIZE } }

// The seat that holds a cell, or -1. Each seat holds all that lies beyond its own sides.
fn owner(state, cell) { if cell < 0 { -1 - cell } else { state.cells[cell] % JOINED - 1 } }

// ---- Notation

const LETTERS = "abcdefghijklmnopqrs";

fn move_name(state, move) { if move == SWAP { "swap" } else { `${LETTERS[move % SIZE]}${move / SIZE + 1}` } }

fn other_names(state, move) { if move == SWAP { ["swap-pieces"] } else { [] } }

// Reads the cells from a1 on: X is Black, O is White, and . is empty. One more mark may say who is to move.
fn from_text(text) {
    let marks = text.to_upper().to_chars().filter(|mark| mark !in " \t\n/");
    if marks.len() !in CELLS..=CELLS + 1 { throw `the board has ${CELLS} cells, and this has ${marks.len()}`; }
    let state = start();
    for (mark, cell) in marks {
        let seat = "XO".index_of(mark);
        if seat < 0 && (mark != '.' || cell == CELLS) { throw `"${mark}" is neither X, for Black, nor O, for White`; }
        if cell == CELLS {
            state.seat = seat;
        } else if seat >= 0 {
            state.place(cell, seat);
            state.last = cell;
            state.seat = state.placed % 2;
        }
    }
    if state.placed > 1 { state.last = NONE; }
    state
}

fn to_text(state) {
    let text = "";
    for (mark, cell) in cells(state, 0) { text += if cell > 0 && cell % SIZE == 0 { "/" } else { "" } + ".XO"[mark]; }
    text + [" X", " O"][state.seat]
}

fn draw(state) {
    let rows = [(0..SIZE).reduce(|text, column| `${text} ${LETTERS[column]}`, " ")];
    for row in 0..SIZE {
        let text = "";
        text.pad(row + (row < 9).to_int(), " ");
        text += row + 1;
        for column in 0..SIZE { text += [" .", " X", " O"][owner(state, row * SIZE + column) + 1]; }
        rows.push(text);
    }
    rows
}

fn scene(view, seat) {
    let far = SIZE - 0.15;
    let shapes = [
        #{ shape: "table", at: [-1.7, -0.8], size: [1.5 * SIZE + 2.8, 0.866 * SIZE + 2.4], colour: "brown" },
        #{ shape: "hexes", size: SIZE, columns: LETTERS, rows: (0..SIZE).map(|row| row + 1) },
        [-0.85, far].map(|y| #{ shape: "line", at: [x_of(y), y], to: [x_of(y) + SIZE - 1, y], seat: 0 }),
        [-0.85, far].map(|x| #{ shape: "line", at: [x, 0], to: [x, SIZE - 1], seat: 1 }),
    ];
    for (stone, cell) in view.cells {
        if stone != EMPTY { shapes.push(#{ shape: "disc", at: cell, seat: owner(view, cell), size: 1.05 }); }
    }
    shapes += moves(view).map(|move| if move != SWAP { #{ shape: "cell", at: move, move: move } });
    if view.winner != NONE { shapes += winning_chain(view); }
    shapes
}

// The bars of Black's sides lie straight above and below the board's first and last rows.
fn x_of(y) { if y < 0 { 0.425 } else { -0.425 } }

// The links of a shortest chain between the winner's sides, found by spreading out from the first side.
fn winning_chain(state) {
    let seat = state.winner;
    let reached = (0..CELLS).filter(|cell| owner(state, cell) == seat && progress(cell, seat) == 0);
    let sources = reached.map(|cell| NONE);
    let place = 0;
    while progress(reached[place], seat) < SIZE - 1 {
        for next in NEIGHBOURS[reached[place]] {
            if next >= 0 && owner(state, next) == seat && next !in reached { reached.push(next); sources.push(place); }
        }
        place += 1;
    }
    let links = [];
    while sources[place] != NONE {
        links.push(#{ shape: "line", at: reached[place], to: reached[sources[place]], colour: "red" });
        place = sources[place];
    }
    links
}

// ---- What strategies can read

fn size(state, seat) { SIZE }

fn stones(state, seat) { state.placed }

fn last(state, seat) { state.last }

// Spreads out from the seat's first side in waves. The seat's own stones are free, and each empty cell takes a wave.
fn distance(state, seat) {
    let is_seen = state.cells.map(|stone| stone % JOINED == 2 - seat);
    let wave = (0..SIZE).map(|along| if seat == 0 { along } else { along * SIZE });
    let needed = 0;
    while !wave.is_empty() {
        let empties = [];
        let is_one_short = false;
        while !wave.is_empty() {
            let cell = wave.pop();
            if cell < 0 || is_seen[cell] { continue; }
            is_seen[cell] = true;
            let is_last = progress(cell, seat) == SIZE - 1;
            if state.cells[cell] == EMPTY {
                is_one_short = is_one_short || is_last;
                empties.push(cell);
            } else if is_last {
                return needed;
            } else {
                wave += NEIGHBOURS[cell];
            }
        }
        needed += 1;
        if is_one_short { return needed; }
        for cell in empties { wave += NEIGHBOURS[cell]; }
    }
    CELLS
}

fn rival_distance(state, seat) { distance(state, 1 - seat) }

// A bridge lies across two empty cells that are neighbours. Three of a cell's six sides find each such pair once.
fn bridges(state, seat) {
    let lead = 0;
    for cell in 0..CELLS {
        if state.cells[cell] != EMPTY { continue; }
        for side in 0..3 {
            let holder = bridge_holder(state, cell, side);
            if holder != NONE { lead += if holder == seat { 1 } else { -1 }; }
        }
    }
    lead
}

fn bridge_to_save(state, seat) {
    if state.last == NONE { return NONE; }
    for side in 0..6 {
        if bridge_holder(state, state.last, side) == state.seat { return NEIGHBOURS[state.last][side]; }
    }
    NONE
}

// If the neighbour on this side of a cell is empty, the seat that holds both cells that the two have in common.
fn bridge_holder(state, cell, side) {
    if owner(state, NEIGHBOURS[cell][side]) != NONE { return NONE; }
    let holder = owner(state, NEIGHBOURS[cell][(side + 1) % 6]);
    if owner(state, NEIGHBOURS[cell][(side + 5) % 6]) == holder { holder } else { NONE }
}

fn cells(state, seat) {
    state.cells.map(|stone| if stone == EMPTY { 0 } else if stone % JOINED == 1 + seat { 1 } else { 2 })
}
