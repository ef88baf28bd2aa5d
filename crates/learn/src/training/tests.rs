//! Small models, trained for a moment, must play far better than untrained ones.

use plotwright_arena::Pool;
use plotwright_core::Rules;
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource};
use plotwright_script::StrategySpec;
use plotwright_testing::load_rules;

use super::Plan;
use super::output::ModelOutput;
use super::progress::Budget;
use super::resume::goal_of;
use super::run::train;

const TABLES: &str = r#"const GAME = "2048"; const MODEL = #{ file: "m", tuples: [[0, 1, 2], [0, 1, 3, 4]] };"#;
const NETWORK: &str = r#"const GAME = "tetris";
    const MODEL = #{ file: "m", inputs: ["heights", "holes", "row_transitions"], hidden: [16] };"#;
const GAINED: &str = "const WEIGHTS = #{ gained: 1 };";

/// Returns the model's mean evaluation result before training, and after each run. `runs` gives their games.
fn metrics(script: &str, rules: Rules, against: Option<&str>, runs: &[u64]) -> Vec<f64> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.rhai");
    std::fs::write(&path, script).unwrap();
    let spec_with = |model| {
        StrategySpec::new(ScriptSource::File(path.clone()), LoadOptions { model, ..LoadOptions::under(&rules) })
    };
    let load = |model| spec_with(model).load().unwrap();
    let strategy = load(ModelChoice::Unread);
    let rivals = Vec::from_iter(against.map(|script| {
        std::fs::write(folder.path().join("rival.rhai"), script).unwrap();
        plotwright_arena::silent(plotwright_script::Strategy::load(folder.path().join("rival.rhai"), &rules).unwrap())
    }));
    let plan = Plan {
        strategy: &strategy,
        spec: &spec_with(ModelChoice::Unread),
        ranking: rules.properties().objective.ranking,
        goal: goal_of(&strategy).unwrap(),
        rivals: &rivals,
        seed: 1,
        max_moves: Some(500),
        opening: 0,
    };
    let pool = Pool::new(Some(1));
    let evaluate =
        |trained| plan.evaluate(&trained, Some(100), Default::default(), &pool, drop).unwrap().metrics.mean();
    let mut metrics = vec![evaluate(strategy.clone())];
    for &games in runs {
        train(&plan, Budget::Games(games), &pool, &mut ModelOutput::claim(&strategy).unwrap(), |_| true).unwrap();
        metrics.push(evaluate(load(ModelChoice::Declared)));
    }
    metrics
}

fn rules(name: &str, field: &str, value: &str) -> Rules {
    load_rules(name).unwrap().with(field, value).unwrap()
}

#[test]
fn tables_learn_rewards_or_survival_and_a_short_run_more_unlearns_little() {
    for script in [format!("{TABLES}{GAINED}"), TABLES.to_owned()] {
        let metrics = metrics(&script, rules("standard", "size", "3"), None, &[5000, 20]);
        assert!(metrics[1] > 4.0 * metrics[0] && metrics[2] > 0.85 * metrics[1], "{metrics:?}");
    }
}

#[test]
fn a_network_learns_to_survive_whether_or_not_the_next_piece_is_known() {
    for previews in ["0", "1"] {
        let rules = rules("classic", "height", "6").with("previews", previews).unwrap();
        let metrics = metrics(NETWORK, rules, None, &[5000]);
        assert!(metrics[0] < 1.0 && metrics[1] > 10.0, "{metrics:?}");
    }
}

#[test]
fn a_network_learns_rewards_from_cells() {
    let script = format!(r#"const GAME = "2048"; const MODEL = #{{ file: "m", inputs: ["rank", "empty"] }};{GAINED}"#);
    let metrics = metrics(&script, rules("standard", "size", "3"), None, &[4000]);
    assert!(metrics[1] > 1.5 * metrics[0], "{metrics:?}");
}

#[test]
fn a_network_learns_to_beat_a_rival() {
    let rival = r#"const GAME = "tetris"; const WEIGHTS = #{ landing_height: -1 };"#;
    let metrics = metrics(NETWORK, load_rules("guideline").unwrap(), Some(rival), &[4000]);
    assert!(metrics[0] < 20.0 && metrics[1] > 80.0, "{metrics:?}");
}
