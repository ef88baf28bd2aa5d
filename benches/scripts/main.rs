//! What a script's own code costs. Each pair is run in turns on one thread, since a machine's speed drifts.
//!
//! `ROLLOUTS=FILE` and `OPENER=FILE` time other scripts in place of `monte_carlo` and `bookworm`.

#[path = "../common/mod.rs"]
#[expect(dead_code, reason = "the other benchmark reads the rest")]
mod common;
mod plain_2048;

use std::time::Instant;

use anyhow::Result;
use common::{compare, moves_a_second};

const WITH_PICTURES: &str = r###"
const EXTENDS = "dellacherie";
const PRIMITIVES = #{ dome: "How far the middle rises above the edges" };
const PATTERNS = #{
    roof: ["#?", ".#"],
    gully: #{ rows: ["#.?", "#.#", "#.#"], mirror: true, walls: true },
    t_slot: #{ rows: ["#..", "...", "#.#"], mirror: true },
};
const WEIGHTS = #{ dome: -0.05, roof: -0.5, gully: -0.1, t_slot: 0.1 };
fn dome(board) { max(board.height(4), board.height(5)) - min(board.height(0), board.height(9)) }
"###;

const OWN_CODE: &str = r###"
const EXTENDS = "dellacherie";
const SLOT = ["#..", "...", "#.#"];
fn matches_at(board, x, y) {
    for (row, down) in SLOT {
        for (mark, across) in row.chars() {
            if board.filled(x + across, y + 2 - down) != (mark == '#') { return false; }
        }
    }
    true
}
fn evaluate(board, w) {
    let lowest = ();
    for x in 0..8 {
        for y in 0..board.max_height {
            if matches_at(board, x, y) && (lowest == () || y < lowest) { lowest = y; }
        }
    }
    let tall = board.heights.filter(|height| height > 3).reduce(|sum, height| sum + height, 0);
    board.weighted(w) - 0.01 * tall + 0.1 * (lowest ?? 0) + 0.01 * board.row(0).count_ones()
}
"###;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let save = |name: &str, text: &str| -> Result<String> {
        std::fs::write(folder.path().join(name), text)?;
        Ok(folder.path().join(name).to_string_lossy().into_owned())
    };
    let pictures = save("pictures.rhai", WITH_PICTURES)?;
    let own_code = save("own_code.rhai", OWN_CODE)?;
    let rollouts = std::env::var("ROLLOUTS").unwrap_or("monte_carlo".to_owned());
    let opener = std::env::var("OPENER").unwrap_or("bookworm".to_owned());

    let scripted_rollouts = || moves_a_second(&rollouts, "--set rollouts=50 --games 2 --max-moves 500");
    compare("50 rollouts a move, beside plain Rust", scripted_rollouts, plain_rollouts)?;
    let opening = |name: &str| moves_a_second(name, "--games 30 --max-moves 7");
    compare("an opener's first 7 moves, beside champion", || opening(&opener), || opening("champion"))?;
    let classic = |name: &str| moves_a_second(name, "--max-moves 500000");
    compare("three pictures and a primitive, beside none", || classic(&pictures), || classic("dellacherie"))?;
    let compiled = || moves_a_second(&own_code, "--max-moves 20000");
    compare("own code, beside --interpret", compiled, || moves_a_second(&own_code, "--max-moves 200 --interpret"))?;
    let helpers = |engine: &str| moves_a_second(&rollouts, &format!("--set rollouts=50 --max-moves 10 {engine}"));
    compare("rollouts, beside --interpret", || helpers(""), || helpers("--interpret"))
}

fn plain_rollouts() -> Result<f64> {
    let mut player = plain_2048::Player::new(1);
    let started = Instant::now();
    let decisions = player.play(50, 500) + player.play(50, 500);
    Ok(decisions as f64 / started.elapsed().as_secs_f64())
}
