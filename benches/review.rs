//! The time that `review` takes without a judge, beside the time that the same games took to play.

#[expect(dead_code, reason = "the other benchmarks read the rest")]
mod common;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

const GAMES: u32 = 1_000;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (entrant, rival) in [("tactician", "brawler"), ("warlord", "tactician"), ("dt20", "dellacherie")] {
        let play = || {
            let cup = folder.path().join("cup");
            if cup.exists() {
                std::fs::remove_dir_all(cup)?;
            }
            let terms = format!("--rules battle --games {GAMES} --seed 1 --out cup");
            games_a_second(&format!("tournament {entrant} {rival} {terms}"), folder.path())
        };
        let review = || games_a_second(&format!("review cup --entrant {entrant}"), folder.path());
        common::compare(&format!("games of {entrant} against {rival}, played and reviewed"), play, review)?;
    }
    Ok(())
}

fn games_a_second(line: &str, folder: &Path) -> Result<f64> {
    let started = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_plotwright")).args(line.split(' ')).current_dir(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(f64::from(GAMES) / started.elapsed().as_secs_f64())
}
