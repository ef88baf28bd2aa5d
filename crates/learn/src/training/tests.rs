//! Small models, trained for a moment, must play far better than untrained ones.

use plotwright_arena::Pool;
use plotwright_core::Rules;
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource};
use plotwright_script::StrategySpec;
use plotwright_testing::load_rules;

use super::exam::Exam;
use super::learner::Plan;
use super::lineage::goal_of;
use super::output::ModelOutput;
use super::progress::Budget;
use super::run::train;

const TABLES: &str = r#"const GAME = "2048"; const MODEL = #{ file: "m", tuples: [[0, 1, 2], [0, 1, 3, 4]] };"#;
const NETWORK: &str = r#"const GAME = "tetris";
    const MODEL = #{ file: "m", inputs: ["heights", "holes", "row_transitions"], hidden: [16] };"#;
const GAINED: &str = "const WEIGHTS = #{ gained: 1 };";

/// Its mean figure before training, and after each run of so many games.
fn figures(script: &str, rules: Rules, against: Option<&str>, runs: &[u64]) -> Vec<f64> {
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
    let examine = |trained| {
        let exam = Exam { plan: &plan, trained: &trained, games: Some(100), time: Default::default() };
        exam.run(&pool, drop).unwrap().figures.mean()
    };
    let mut figures = vec![examine(strategy.clone())];
    for &games in runs {
        train(&plan, Budget::Games(games), &pool, &mut ModelOutput::claim(&strategy).unwrap(), |_| true).unwrap();
        figures.push(examine(load(ModelChoice::Declared)));
    }
    figures
}

fn rules(name: &str, field: &str, value: &str) -> Rules {
    load_rules(name).unwrap().with(field, value).unwrap()
}

#[test]
fn tables_learn_rewards_or_survival_and_a_short_run_more_unlearns_little() {
    for script in [format!("{TABLES}{GAINED}"), TABLES.to_owned()] {
        let figures = figures(&script, rules("standard", "size", "3"), None, &[5000, 20]);
        assert!(figures[1] > 4.0 * figures[0] && figures[2] > 0.85 * figures[1], "{figures:?}");
    }
}

#[test]
fn a_network_learns_to_survive_whether_or_not_the_next_piece_is_known() {
    for previews in ["0", "1"] {
        let rules = rules("classic", "height", "6").with("previews", previews).unwrap();
        let figures = figures(NETWORK, rules, None, &[5000]);
        assert!(figures[0] < 1.0 && figures[1] > 10.0, "{figures:?}");
    }
}

#[test]
fn a_network_learns_rewards_from_cells() {
    let script = format!(r#"const GAME = "2048"; const MODEL = #{{ file: "m", inputs: ["rank", "empty"] }};{GAINED}"#);
    let figures = figures(&script, rules("standard", "size", "3"), None, &[4000]);
    assert!(figures[1] > 1.5 * figures[0], "{figures:?}");
}

#[test]
fn a_network_learns_to_beat_a_rival() {
    let rival = r#"const GAME = "tetris"; const WEIGHTS = #{ landing_height: -1 };"#;
    let figures = figures(NETWORK, load_rules("guideline").unwrap(), Some(rival), &[4000]);
    assert!(figures[0] < 20.0 && figures[1] > 80.0, "{figures:?}");
}
