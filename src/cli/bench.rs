use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::console;
use crate::Rules;
use crate::arena::{self, MatchConfig, MatchRunner};
use crate::game::mix;
use crate::script::{LoadOptions, ScriptSource, StrategySpec};
use crate::text::{Source, grouped};
use crate::view::{self, figure};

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
    /// Games are played until this many decisions are made.
    decisions: u64,
}

const WORKLOADS: [Workload; 5] = [
    Workload {
        name: "dellacherie, 10x10",
        script: "dellacherie",
        rules: "classic",
        rule: Some(("height", "10")),
        sides: 1,
        decisions: 2_000_000,
    },
    Workload {
        name: "the same as hooks",
        script: AS_HOOKS,
        rules: "classic",
        rule: Some(("height", "10")),
        sides: 1,
        decisions: 2_000_000,
    },
    Workload { name: "brawler, battles", script: "brawler", rules: "battle", rule: None, sides: 2, decisions: 100_000 },
    Workload {
        name: "expectimax, depth 3",
        script: "expectimax",
        rules: "standard",
        rule: None,
        sides: 1,
        decisions: 40_000,
    },
    Workload { name: "champion, duels", script: "champion", rules: "guideline", rule: None, sides: 2, decisions: 200 },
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

impl Bench {
    pub fn run(self) -> Result<()> {
        let (mut signature, mut rows, mut objects) = (0, Vec::new(), Vec::new());
        for workload in &WORKLOADS {
            let (decisions, nodes, seconds) = self.measure(workload, &mut signature)?;
            let (decision_rate, node_rate) = (decisions as f64 / seconds, nodes as f64 / seconds);
            rows.push(vec![workload.name.to_owned(), grouped(decisions), figure(decision_rate), figure(node_rate)]);
            objects.push(json!({ "name": workload.name, "decisions": decisions, "nodes": nodes, "seconds": seconds, "decisions_per_second": decision_rate, "nodes_per_second": node_rate }));
        }
        if self.json {
            return console::print_json(&json!({ "workloads": objects, "signature": format!("{signature:016x}") }));
        }
        console::print(format!(
            "{}\nsignature {signature:016x}\n",
            view::table(&["workload", "decisions", "a second", "nodes a second"], rows, &[0])
        ))
    }

    /// Decisions, nodes and seconds.
    fn measure(&self, workload: &Workload, signature: &mut u64) -> Result<(u64, u64, f64)> {
        let rules = workload
            .rule
            .iter()
            .try_fold(Rules::load(workload.rules)?, |rules, (field, value)| rules.with(field, value))?;
        let origin = if workload.script.contains('\n') {
            ScriptSource::Text(Source::new("hooks", workload.script))
        } else {
            ScriptSource::Bundled(workload.script)
        };
        let strategy =
            StrategySpec::new(origin, LoadOptions { interpret: self.interpret, ..LoadOptions::under(&rules) })
                .load()?;
        let (contestant, config) =
            (arena::fixed(strategy, Arc::new(drop)), MatchConfig { rules, max_moves: None, record: true });
        let (wanted, started, mut decisions, mut nodes) =
            (workload.decisions / if self.quick { 100 } else { 1 }, Instant::now(), 0, 0);
        for game in 0.. {
            let mut runner = MatchRunner::new(&config, arena::game_seed(1, game), &vec![&*contestant; workload.sides]);
            let is_over = runner.finish(|made| {
                decisions += made;
                decisions < wanted
            });
            arena::trial::failure(&runner, 1, game).map_or(Ok(()), Err)?;
            for side in runner.sides() {
                nodes += side.nodes;
                *signature = side.tape.bytes().fold(mix(*signature, side.nodes), |hash, byte| mix(hash, byte.into()));
            }
            if !is_over {
                break;
            }
        }
        Ok((decisions, nodes, started.elapsed().as_secs_f64()))
    }
}
