//! Expectimax with Robert Xiao's heuristic, which scores each row and column on its own.
//!
//! `line` is worked out for every possible line ahead of play, so it costs one look-up in search.
//! Try `--search depth=4`, or `--search depth=8 --search nodes=200000`.
const GAME = "2048";
const SEARCH = #{ depth: 3, cutoff: 0.0001, loss: 0, floor: 0 };

const PARAMS = #{
    alive: 200000, // keeps any living board above a lost one, which is worth 0
    empty_cell: 270,
    merge: 700,
    disorder: -47,
    disorder_power: 4,
    bulk: -11,
    bulk_power: 3.5,
};

fn line(ranks, w) {
    let value = w.alive;
    for rank in ranks {
        value += if rank == 0 { w.empty_cell } else { w.bulk * rank ** w.bulk_power };
    }
    value + w.merge * tiles_in_runs(ranks) + w.disorder * disorder(ranks, w.disorder_power)
}

// How many tiles stand in runs of two or more equals, once the empty cells are dropped.
fn tiles_in_runs(ranks) {
    let count = 0;
    let previous = 0;
    let run = 0;
    for rank in ranks {
        if rank == 0 { continue; }
        run = if rank == previous { run + 1 } else { 1 };
        previous = rank;
        count += switch run { 1 => 0, 2 => 2, _ => 1 };
    }
    count
}

// How far the line is from being in order, in whichever direction is nearer.
fn disorder(ranks, power) {
    let falls = 0;
    let rises = 0;
    for i in 1..ranks.len() {
        let change = ranks[i] ** power - ranks[i - 1] ** power;
        if change < 0 { falls -= change; } else { rises += change; }
    }
    min(falls, rises)
}
