use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::{Lineup, MatchConfig, SeatedGame, game_seed};
use plotwright_core::mix;
use plotwright_core::text::{Source, grouped};
use plotwright_language::{LoadOptions, ScriptSource};
use plotwright_script::{Strategy, StrategySpec};
use plotwright_ui::format::{figure, table};
use serde::Serialize;
use serde_json::json;

use crate::cli::console;

/// Dellacherie's evaluation, written out as hooks.
const AS_HOOKS: &str = r#"
const EXTENDS = "dellacherie";
fn reward(step, w) { w.landing_height * step.landing_height + w.eroded_cells * step.eroded_cells }
fn evaluate(board, w) {
    w.holes * board.holes + w.row_transitions * board.row_transitions
        + w.column_transitions * board.column_transitions + w.wells * board.wells
}"#;

struct Workload {
    name: &'static str,
    /// A bundled name, or a script's text.
    script: &'static str,
    rules: &'static str,
    rule: Option<(&'static str, &'static str)>,
    sides: usize,
    games: u64,
    max_moves: u64,
}

const DELLACHERIE: Workload = Workload {
    name: "dellacherie, 10x10",
    script: "dellacherie",
    rules: "classic",
    rule: Some(("height", "10")),
    sides: 1,
    games: 1_000,
    max_moves: 2_500,
};

const WORKLOADS: [Workload; 5] = [
    DELLACHERIE,
    Workload { name: "the same as hooks", script: AS_HOOKS, ..DELLACHERIE },
    Workload {
        name: "brawler, battles",
        script: "brawler",
        rules: "battle",
        rule: None,
        sides: 2,
        games: 500,
        max_moves: 200,
    },
    Workload {
        name: "expectimax, depth 3",
        script: "expectimax",
        rules: "standard",
        rule: None,
        sides: 1,
        games: 20,
        max_moves: 2_000,
    },
    Workload {
        name: "champion, duels",
        script: "champion",
        rules: "guideline",
        rule: None,
        sides: 2,
        games: 1,
        max_moves: 100,
    },
];

/// Time fixed workloads on one core, and print a signature of their play
#[derive(Args)]
#[command(after_help = "The signature changes only if a game is played differently.

Example:
  plotwright bench")]
pub struct Bench {
    /// A hundredth of the work: enough for the signature, too little for rates
    #[arg(long)]
    quick: bool,
    /// Compile nothing; the signature stays the same
    #[arg(long)]
    interpret: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Measurement {
    name: &'static str,
    decisions: u64,
    nodes: u64,
    seconds: f64,
    decisions_per_second: f64,
    nodes_per_second: f64,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let mut signature = 0;
        let mut measurements = Vec::new();
        for workload in &WORKLOADS {
            measurements.push(self.measure(workload, &mut signature)?);
        }
        let signature = format!("{signature:016x}");
        if self.json {
            return console::print_json(&json!({ "workloads": measurements, "signature": signature }));
        }
        let header = ["workload", "decisions", "a second", "nodes a second"];
        let table = table(&header, measurements.iter().map(Measurement::row), &[0]);
        console::print(format!("{table}\nsignature {signature}\n"))
    }

    fn load(&self, workload: &Workload) -> Result<Strategy> {
        let mut rules = crate::Rules::load(workload.rules)?.0;
        if let Some((field, value)) = workload.rule {
            rules = rules.with(field, value)?;
        }
        let options = LoadOptions { interpret: self.interpret, ..LoadOptions::under(&rules) };
        let spec = if workload.script.contains('\n') {
            StrategySpec::new(ScriptSource::Text(Source::new("hooks", workload.script)), options)
        } else {
            StrategySpec::find(Path::new(workload.script), options)?
        };
        Ok(spec.load()?)
    }

    fn measure(&self, workload: &Workload, signature: &mut u64) -> Result<Measurement> {
        let strategy = self.load(workload)?;
        let share = if self.quick { 10 } else { 1 };
        let config = MatchConfig::new(strategy.rules().clone(), Some(workload.max_moves / share)).recorded();
        let lineup = Lineup { config, contestants: vec![plotwright_arena::silent(strategy)] };
        let seated = |game| SeatedGame { seed: game_seed(1, game), entrants: vec![0; workload.sides] };
        let games = Vec::from_iter((0..workload.games.div_ceil(share)).map(seated));
        let started = Instant::now();
        let played = lineup.play_all(&games)?;
        let seconds = started.elapsed().as_secs_f64();
        let mut decisions = 0;
        let mut nodes = 0;
        for side in played.iter().flatten() {
            if let Some(fault) = &side.fault {
                bail!("{} failed: {fault}", workload.name);
            }
            decisions += side.decisions.unwrap_or(side.moves);
            nodes += side.nodes;
            *signature = side.tape.bytes().fold(mix(*signature, side.nodes), |hash, byte| mix(hash, byte.into()));
        }
        let [decisions_per_second, nodes_per_second] = [decisions, nodes].map(|count| count as f64 / seconds);
        Ok(Measurement { name: workload.name, decisions, nodes, seconds, decisions_per_second, nodes_per_second })
    }
}

impl Measurement {
    fn row(&self) -> Vec<String> {
        let decision_rate = figure(self.decisions_per_second);
        vec![self.name.to_owned(), grouped(self.decisions), decision_rate, figure(self.nodes_per_second)]
    }
}
