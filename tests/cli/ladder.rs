//! `tournament --live`.

use serde_json::Value;

use crate::{Desk, number, row};

#[test]
fn a_live_ladder_rates_each_save_apart_and_resumes() {
    let desk = Desk::new();
    let ladder = "tournament bots corner --live --rule size=3 --games 60 --out ladder --json";
    let mut running = desk.write("bots/mine.rhai", "const EXTENDS = \"random_slide\";").spawn(ladder);
    running.wait_for("mine@1 is playing");
    desk.write("bots/mine.rhai", "const EXTENDS = \"greedy\"; fn choose(turn, w) { throw \"oops\"; }");
    running.wait_for("mine@1 plays on");
    desk.write("bots/mine.rhai", "const EXTENDS = \"expectimax\"; const SEARCH = #{ depth: 2 };");
    running.wait_for("mine@2 is better than mine@1");
    desk.write("bots/late.rhai", "const EXTENDS = \"greedy\";");
    running.wait_for("late@1 is playing");
    let report: serde_json::Value = serde_json::from_str(&running.interrupt()).unwrap();
    assert!(number(&row(&report, "mine@2")["elo"]) > number(&row(&report, "mine@1")["elo"]));
    assert!(report["games"] == desk.games("ladder").len() && report["standings"].as_array().unwrap().len() == 4);
    drop(running);
    desk.spawn(ladder).wait_for("mine@2 is playing");
}

/// Runs a ladder until every pairing has had its games.
fn run_to_rest(desk: &Desk, entrants: &str, folder: &str) -> Value {
    let mut running = desk.spawn(&format!("tournament {entrants} --live --games 6 --seed 1 --out {folder} --json"));
    running.wait_for("every pairing has had its games");
    serde_json::from_str(&running.interrupt()).unwrap()
}

#[test]
fn a_broken_off_ladder_ends_as_an_unbroken_one_and_counts_each_solo_game_once() {
    let desk = Desk::new();
    let entrants = "greedy corner random_slide";
    let whole = run_to_rest(&desk, entrants, "ladder");
    let journal = desk.read("ladder/games.jsonl");
    let is_lost = |line: &&str| line.contains("\"number\":1,") || line.contains("\"number\":5,");
    desk.write("ladder/games.jsonl", journal.lines().filter(|line| !is_lost(line)).collect::<Vec<_>>().join("\n"));
    let resumed = run_to_rest(&desk, entrants, "ladder");
    let round_robin = desk.json(&format!("tournament {entrants} --games 6 --seed 1"));
    for field in ["games", "elo", "elo_error", "mean_score", "score_stderr"] {
        let [whole, resumed, expected] =
            [&whole, &resumed, &round_robin].map(|report| number(&row(report, "greedy")[field]));
        assert!((whole - expected).abs() < 1e-6 && (resumed - expected).abs() < 1e-6, "{field}");
    }
}

#[test]
fn each_file_keeps_its_line_in_any_order_of_folders() {
    let desk = Desk::new();
    desk.write("a/mine.rhai", "const EXTENDS = \"greedy\";").write("b/mine.rhai", "const EXTENDS = \"corner\";");
    run_to_rest(&desk, "a b", "ladder");
    desk.write("a/mine.rhai", "const EXTENDS = \"random_slide\";");
    run_to_rest(&desk, "b a", "ladder");
    let manifest: Value = serde_json::from_str(&desk.read("ladder/manifest.json")).unwrap();
    let names: Vec<&Value> = manifest["entrants"].as_array().unwrap().iter().map(|entrant| &entrant["name"]).collect();
    assert_eq!(names, ["mine@1", "mine#2@1", "mine@2"]);
}

#[test]
fn a_version_plays_on_with_the_model_that_it_had() {
    let desk = Desk::new();
    desk.write("mine.rhai", r#"const GAME = "2048"; const MODEL = #{ file: "m", tuples: [[0, 1, 2]] };"#);
    let train = |games: u32| desk.run(&format!("train mine.rhai --games {games} --seed 1 --threads 1 --test-games 0"));
    train(1);
    let young = run_to_rest(&desk, "mine.rhai greedy", "ladder");
    train(200);
    let both = run_to_rest(&desk, "mine.rhai greedy", "ladder");
    let score = |report: &Value, name: &str| number(&row(report, name)["mean_score"]);
    assert_eq!(score(&both, "mine@1"), score(&young, "mine@1"));
    assert!(score(&both, "mine@2") > 2.0 * score(&both, "mine@1"), "{both}");
    assert_eq!(row(&both, "mine@1")["forfeits"], 0);
}

#[test]
fn a_ladder_of_a_scripted_game_writes_its_report_after_ctrl_c() {
    let desk = Desk::new();
    run_to_rest(&desk, "centrist random_column", "ladder");
    assert!(desk.path("ladder/report.html").exists());
}
