//! What a game costs as a script. Each pair is run in turns on one thread, since a machine's speed drifts.

#[expect(dead_code, reason = "the other benchmarks read the rest")]
#[path = "../common/mod.rs"]
mod common;
mod plain_connect4;
mod plain_reversi;

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use common::{TURNS, compare, median};
use plotwright_core::{GivenPosition, Rng, Rules, view_of};
use serde_json::Value;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/games");
const PLAYOUTS: f64 = 10_000.0;

fn main() -> Result<()> {
    let example = |name: &str| format!("{EXAMPLES}/{name}.game.rhai");
    for (name, rules) in [("connect4", "connect4".to_owned()), ("noughts", example("noughts"))] {
        let lines_a_second = |options: &[&str]| perft(&[&["--rules", &rules, "--depth", "7"], options].concat());
        let name = format!("perft of {name}, compiled and interpreted");
        compare(&name, || lines_a_second(&[]), || lines_a_second(&["--interpret"]))?;
    }
    // At any depth that the interpreter can finish, compiled Reversi takes less time to count than to compile.
    let as_a_script = || perft(&["--rules", &example("reversi"), "--depth", "9"]);
    let in_rust = || rate_of(|| black_box(plain_reversi::State::start()).perft(9));
    compare("perft of reversi, as a script and in Rust", as_a_script, in_rust)?;
    compare("nodes of connoisseur, and in Rust", nodes_of_alpha_beta, || rate_of(plain_connect4::play_a_game))?;
    for (name, playouts) in [("connect4".to_owned(), 2_000_000), (example("reversi"), 20_000)] {
        let rules = plotwright_testing::load_rules(&name)?;
        let mut rates: Vec<f64> = (0..TURNS).map(|_| random_playouts(&rules, playouts)).collect::<Result<_>>()?;
        println!("random playouts of {rules}: {:.1} a second", median(&mut rates));
    }
    let mcts = || per_move(&format!("--search method=mcts --search playouts={PLAYOUTS}"), PLAYOUTS);
    compare("playouts of connect4, and alpha-beta's nodes", mcts, nodes_of_alpha_beta)
}

fn rate_of(count: impl FnOnce() -> u64) -> Result<f64> {
    let started = Instant::now();
    Ok(count() as f64 / started.elapsed().as_secs_f64())
}

/// Whole games from the start, with their payoffs, and with no tree.
fn random_playouts(rules: &Rules, playouts: u64) -> Result<f64> {
    let start = rules.set_up(GivenPosition::default())?;
    let mut tree = view_of(&*start, 0)?.tree(0, None)?;
    let line = tree.line()?.context("a game that is a script has a line")?;
    let mut rng = Rng::seeded(1);
    let started = Instant::now();
    for _ in 0..playouts {
        line.restart(&mut rng)?;
        line.play_out(&mut rng, u64::MAX)?;
        black_box([line.payoff(0)?, line.payoff(1)?]);
    }
    Ok(playouts as f64 / started.elapsed().as_secs_f64())
}

fn perft(options: &[&str]) -> Result<f64> {
    let output = Command::new(env!("CARGO_BIN_EXE_plotwright")).args(["perft", "--json"]).args(options).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let json: Value = serde_json::from_slice(&output.stdout)?;
    Ok(json["count"].as_f64().context("no count")? / json["seconds"].as_f64().context("no time")?)
}

/// Over each seat's first move. Later searches may prove their result, and stop before their playouts are spent.
fn per_move(options: &str, playouts: f64) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let script = folder.path().join("blank.rhai");
    std::fs::write(&script, "const GAME = \"connect4\";")?;
    let played = common::play(&script.to_string_lossy(), &format!("{options} --games 20 --max-moves 1"))?;
    Ok(2.0 * played.moves * playouts / played.seconds)
}

fn nodes_of_alpha_beta() -> Result<f64> {
    let played = common::play("connoisseur", "--games 1")?;
    // The nodes are those of one seat, and the time that of both.
    Ok(2.0 * played.json["nodes"].as_f64().context("no nodes")? / played.seconds)
}
