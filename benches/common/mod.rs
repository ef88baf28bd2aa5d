//! Runs `plotwright play` for a benchmark.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub const TURNS: usize = 7;

pub struct Played {
    pub json: Value,
    pub moves: f64,
    pub seconds: f64,
}

/// One game at a time. A script that runs interpreted by mistake would spoil the figures, so that is an error.
pub fn play(strategy: &str, options: &str) -> Result<Played> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plotwright"));
    command.args(["play", strategy, "--json", "--threads", "1", "--seed", "1"]).args(options.split_whitespace());
    let output = command.output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success() && !said.contains("interpreted"), "{said}");
    let json: Value = serde_json::from_slice(&output.stdout)?;
    let games = json["games"].as_array().context("no games")?;
    let moves = games.iter().filter_map(|game| game["moves"].as_f64()).sum();
    let seconds = json["seconds"].as_f64().context("no time")?;
    Ok(Played { json, moves, seconds })
}

/// Takes two rates in turns, since a machine's speed drifts, and prints their medians and their ratios.
pub fn compare(name: &str, ours: impl Fn() -> Result<f64>, theirs: impl Fn() -> Result<f64>) -> Result<()> {
    let mut our_rates = Vec::new();
    let mut their_rates = Vec::new();
    for _ in 0..TURNS {
        our_rates.push(ours()?);
        their_rates.push(theirs()?);
    }
    let mut ratios: Vec<f64> = our_rates.iter().zip(&their_rates).map(|(ours, theirs)| ours / theirs).collect();
    let [ours, theirs, ratio] = [&mut our_rates, &mut their_rates, &mut ratios].map(|values| median(values));
    let range = format!("{:.3} to {:.3}", ratios[0], ratios[TURNS - 1]);
    println!("{name}: {ours:.1} and {theirs:.1} a second, ratio {ratio:.3} ({range})");
    Ok(())
}

/// Sorts them.
pub fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn moves_a_second(strategy: &str, options: &str) -> Result<f64> {
    play(strategy, options).map(|played| played.moves / played.seconds)
}
