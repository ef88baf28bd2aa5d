//! Light cycles: all riders move a cell at once, and leave a wall behind them.
//! One that meets a wall, the edge or another rider crashes. The last one riding wins; if the last ones crash together,
//! they draw.
//!
//! A set of cells is an array with an integer for each row, and in it a bit for each column.
const OPTIONS = #{
    riders: 2, // From 2 to 4.
    size: 13, // The length of a side, from 4 to 40.
};
const SEATS = OPTIONS.riders;
const GOAL = "win";
const ACTIONS = 4;
const PRIMITIVES = #{
    is_riding: "Whether you have not crashed",
    rivals_riding: "How many of your rivals have not",
    exits: "The free cells next to you",
    room: "The free cells that you could reach, if nobody else moved",
    territory: "The free cells that you can reach before any rival, less those that a rival can reach before you",
};

const SIZE = OPTIONS.size;
if SEATS !in 2..=4 { throw "`riders` must be from 2 to 4"; }
if SIZE !in 4..=40 { throw "`size` must be from 4 to 40"; }

const NAMES = ["up", "right", "down", "left"];
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const FULL_ROW = (1 << SIZE) - 1;
const NO_CELLS = (0..SIZE).map(|row| 0);
// Each is [column, row, heading]. They are a quarter turn apart, so that no rider starts better than another.
const NEAR = SIZE / 4;
const FAR = SIZE - 1 - NEAR;
const STARTS = [[NEAR, NEAR, 1], [FAR, FAR, 3], [FAR, NEAR, 2], [NEAR, FAR, 0]];

// ---- The rules

fn start() {
    let state = #{ riders: [], trails: [] };
    for first in STARTS[0..SEATS] {
        // `lasted` counts the turns that a rider has come through, and `crashed` stops it.
        state.riders.push(#{ x: first[0], y: first[1], heading: first[2], lasted: 0, crashed: false });
        state.trails.push((0..SIZE).map(|row| if row == first[1] { 1 << first[0] } else { 0 }));
    }
    state
}

fn to_move(state) { EVERYONE }

// A rider may go any way but back.
fn moves(state, seat) {
    let rider = state.riders[seat];
    if rider.crashed || rivals_riding(state, seat) == 0 { return []; }
    (0..4).filter(|heading| heading != (rider.heading + 2) % 4)
}

fn play_all(state, moves) {
    // Each rider's next cell, as one number. A rider that crashes, or has before, has -1.
    let targets = (0..SEATS).map(|seat| if moves[seat] == () { -1 } else { target(state, seat, moves[seat]) });
    for (cell, seat) in targets {
        if state.riders[seat].crashed { continue; }
        if cell < 0 || targets.filter(|other| other == cell).len() > 1 {
            state.riders[seat].crashed = true;
            continue;
        }
        let lasted = state.riders[seat].lasted + 1;
        state.riders[seat] = #{ x: cell % SIZE, y: cell / SIZE, heading: moves[seat], lasted: lasted, crashed: false };
        state.trails[seat][cell / SIZE] |= 1 << (cell % SIZE);
    }
    state
}

fn payoff(state, seat) {
    let rivals_lasted = (0..SEATS).filter(|rival| rival != seat).map(|rival| state.riders[rival].lasted);
    sign(state.riders[seat].lasted - rivals_lasted.max())
}

// The cell that a rider would move to, or -1 if that is a wall or off the board.
fn target(state, seat, heading) {
    let x = state.riders[seat].x + STEPS[heading][0];
    let y = state.riders[seat].y + STEPS[heading][1];
    if x in 0..SIZE && y in 0..SIZE && free_in_row(state, y)[x] { y * SIZE + x } else { -1 }
}

fn free_in_row(state, row) { state.trails.reduce(|free, trail| free ^ trail[row], FULL_ROW) }

// ---- Notation

fn move_name(state, move) { NAMES[move] }

fn draw(state) {
    (0..SIZE).map(|y| {
        let text = "";
        for x in 0..SIZE {
            let seat = state.trails.index_of(|trail| trail[y][x]);
            let is_head = seat >= 0 && state.riders[seat].x == x && state.riders[seat].y == y;
            text += ` ${if is_head { "ABCD"[seat] } else { ".abcd"[seat + 1] }}`;
        }
        text
    })
}

fn scene(view, seat) {
    let shapes = [
        #{ shape: "table", at: [-1, -1], size: SIZE + 2, colour: "#39425a" },
        #{ shape: "grid", size: SIZE, colour: "black" },
    ];
    for (trail, owner) in view.trails {
        for (row, y) in trail {
            while row != 0 {
                shapes.push(#{ shape: "cell", at: [row.trailing_zeros(), y], seat: owner });
                row &= row - 1;
            }
        }
    }
    for (rider, owner) in view.riders {
        let text = if rider.crashed { "×" } else { "↑→↓←"[rider.heading] };
        shapes.push(#{ shape: "disc", at: [rider.x, rider.y], size: 1.3, colour: "white", text: text });
        shapes.push(#{ shape: "mark", at: [rider.x, rider.y], size: 1.3, seat: owner });
        if rider.crashed { shapes.push(#{ shape: "caption", seat: owner, text: "crashed" }); }
    }
    let own = view.riders[seat];
    let ahead = STEPS.map(|step| [own.x + step[0], own.y + step[1]]);
    shapes + moves(view, seat).map(|heading| #{ shape: "cell", at: ahead[heading], move: heading })
}

// ---- What strategies can read

fn is_riding(state, seat) { !state.riders[seat].crashed }

fn rivals_riding(state, seat) { (0..SEATS).filter(|rival| rival != seat && is_riding(state, rival)).len() }

fn exits(state, seat) {
    if is_riding(state, seat) { (0..4).filter(|heading| target(state, seat, heading) >= 0).len() } else { 0 }
}

fn room(state, seat) { flood(state, seat, false) }

fn territory(state, seat) { flood(state, seat, true) }

// Spreads from the riders over the free cells, a step at a time. Returns how many more the seat gets to first.
fn flood(state, seat, with_rivals) {
    let free = (0..SIZE).map(|row| free_in_row(state, row));
    let own = NO_CELLS;
    let theirs = NO_CELLS;
    for (rider, other) in state.riders {
        if rider.crashed { continue; }
        if other == seat { own[rider.y] |= 1 << rider.x; } else if with_rivals { theirs[rider.y] |= 1 << rider.x; }
    }
    let lead = 0;
    loop {
        own = spread(own, free);
        theirs = spread(theirs, free);
        let reached = 0;
        for row in 0..SIZE {
            lead += own[row].count_ones() - theirs[row].count_ones();
            free[row] ^= own[row] | theirs[row];
            reached |= own[row] | theirs[row];
        }
        if reached == 0 { return lead; }
    }
}

// The free cells next to any of these.
fn spread(cells, free) {
    (0..SIZE).map(|row| {
        let above = if row > 0 { cells[row - 1] } else { 0 };
        let below = if row < SIZE - 1 { cells[row + 1] } else { 0 };
        ((cells[row] << 1) | (cells[row] >> 1) | above | below) & free[row]
    })
}
