//! What a script's own code costs. Each pair is run in turns on one thread, since a machine's speed drifts.
//!
//! `ROLLOUTS=FILE` and `OPENER=FILE` time other scripts in place of `monte_carlo` and `bookworm`.

mod plain_2048;

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_plotwright");
const TURNS: usize = 7;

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

fn compare(name: &str, ours: impl Fn() -> Result<f64>, theirs: impl Fn() -> Result<f64>) -> Result<()> {
    let mut our_rates = Vec::new();
    let mut their_rates = Vec::new();
    for _ in 0..TURNS {
        our_rates.push(ours()?);
        their_rates.push(theirs()?);
    }
    let mut ratios: Vec<f64> = our_rates.iter().zip(&their_rates).map(|(ours, theirs)| ours / theirs).collect();
    let [ours, theirs, ratio] = [&mut our_rates, &mut their_rates, &mut ratios].map(|values| median(values));
    let range = format!("{:.2} to {:.2}", ratios[0], ratios[TURNS - 1]);
    println!("{name}: {ours:.0} and {theirs:.0} moves a second, ratio {ratio:.2} ({range})");
    Ok(())
}

/// Sorts them.
fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn moves_a_second(strategy: &str, options: &str) -> Result<f64> {
    let mut command = Command::new(BINARY);
    command.args(["play", strategy, "--json", "--threads", "1", "--seed", "1"]).args(options.split_whitespace());
    let output = command.output()?;
    ensure!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    let played: Value = serde_json::from_slice(&output.stdout)?;
    let games = played["games"].as_array().context("no games")?;
    let moves: f64 = games.iter().filter_map(|game| game["moves"].as_f64()).sum();
    Ok(moves / played["seconds"].as_f64().context("no time")?)
}

fn plain_rollouts() -> Result<f64> {
    let mut player = plain_2048::Player::new(1);
    let started = Instant::now();
    let decisions = player.play(50, 500) + player.play(50, 500);
    Ok(decisions as f64 / started.elapsed().as_secs_f64())
}
