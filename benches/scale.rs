//! Latency and memory: loading, reloading, long games and long journals. Memory is read on Linux only.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use plotwright::{Event, LiveStrategy, Playthrough, Rules, Strategy};

const BINARY: &str = env!("CARGO_BIN_EXE_plotwright");

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    loading()?;
    reloading(&folder.path().join("fighter.rhai"), "brawler", "battle")?;
    reloading(&folder.path().join("solver.rhai"), "perfectionist", "guideline")?;
    for line in [
        "play dt20 --max-moves 10000000 --seed 1",
        "play greedy --rule size=2 --games 100000 --seed 1",
        "play greedy --rule size=2 --games 1000000 --seed 1",
        "tournament greedy corner --rule size=2 --games 100000 --seed 1 --out small",
        "tournament greedy corner --rule size=2 --games 1000000 --seed 1 --out large",
        "report large --html report.html",
    ] {
        command(line, folder.path())?;
    }
    println!("report.html of a million games: {} kB", folder.path().join("report.html").metadata()?.len() / 1000);
    Ok(())
}

/// A field of a process's status, in megabytes.
fn megabytes(process: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 =
        status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

fn loading() -> Result<()> {
    let listed: serde_json::Value =
        serde_json::from_slice(&Command::new(BINARY).args(["list", "--json"]).output()?.stdout)?;
    for strategy in listed["strategies"].as_array().context("no strategies")? {
        let name = strategy["name"].as_str().context("no name")?;
        let rules = Rules::load(strategy["rules"].as_str().context("no rules")?)?;
        let started = Instant::now();
        match Strategy::load(name, &rules) {
            Ok(_) => println!("load {name}: {:.1?}", started.elapsed()),
            // A strategy whose model has not been trained fails to load.
            Err(error) => println!("load {name}: {}", error.message()),
        }
    }
    Ok(())
}

/// Each save changes the code, so each is compiled afresh.
fn reloading(path: &Path, parent: &str, rules: &str) -> Result<()> {
    let save = |version: u32| {
        std::fs::write(
            path,
            format!("const EXTENDS = \"{parent}\"; fn reward(step, w) {{ parent::reward(step, w) + {version} }}"),
        )
    };
    let (sender, events) = mpsc::channel();
    save(0)?;
    let live = LiveStrategy::follow(path, &Rules::load(rules)?, move |event| drop(sender.send(event)))?;
    let mut game = Playthrough::following(&live, 1);
    let mut delays = Vec::new();
    for version in 1..=1_000 {
        let started = Instant::now();
        save(version)?;
        ensure!(matches!(events.recv()?, Event::Reloaded { .. }), "a save was rejected");
        game.advance(1)?;
        delays.push(started.elapsed());
        if game.is_over() {
            game = Playthrough::following(&live, version.into());
        }
        if version == 100 || version == 1_000 {
            println!("after {version} reloads: {:.1} MB", megabytes(std::process::id(), "VmRSS:").unwrap_or(f64::NAN));
        }
    }
    delays.sort();
    println!(
        "{parent}, from a save to a move made by it: median {:.1?}, slowest {:.1?}",
        delays[delays.len() / 2],
        delays[delays.len() - 1]
    );
    Ok(())
}

fn command(line: &str, folder: &Path) -> Result<()> {
    let started = Instant::now();
    let mut child = Command::new(BINARY)
        .args(line.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut peaks = Vec::new();
    while child.try_wait()?.is_none() {
        peaks.extend(megabytes(child.id(), "VmHWM:"));
        std::thread::sleep(Duration::from_millis(10));
    }
    ensure!(child.wait()?.success(), "`{line}` failed");
    let [early, last] = [peaks.get(peaks.len() / 3), peaks.last()].map(|peak| peak.copied().unwrap_or(f64::NAN));
    println!("{line}: {:.1?}, peak {early:.1} MB a third of the way and {last:.1} MB at the end", started.elapsed());
    Ok(())
}
