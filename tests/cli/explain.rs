//! `explain` shows the decision that was made, and only what went into it.

use serde_json::{Value, json};

use crate::{Desk, number};

fn share_names(candidate: &Value) -> Vec<&str> {
    candidate["shares"].as_array().unwrap().iter().map(|share| share["name"].as_str().unwrap()).collect()
}

fn amount(candidate: &Value, name: &str) -> f64 {
    number(&candidate["shares"].as_array().unwrap().iter().find(|share| share["name"] == name).unwrap()["amount"])
}

#[test]
fn a_stored_decision_comes_with_its_plot_notes_luck_and_settings() {
    let desk = Desk::new();
    let memory = r#"const PLOTS = #{ early: #{}, late: #{} }; const DEFAULT_PLOT = "early";
        fn plot(turn, w) { this.seen = (this.seen ?? 0) + 1; if this.seen == 3 { "late" } }
        fn choose(turn, w) { if rand_int(0, 2) == 0 { pick(turn.moves) } }"#;
    for (parent, rules) in [("greedy", "standard"), ("dt20", "guideline"), ("brawler", "battle")] {
        desk.write("mine.rhai", format!("const EXTENDS = \"{parent}\"; {memory}"));
        let options = format!("--rules {rules} --search depth=3 --games 1 --seed 1 --max-moves 12 --out {rules}");
        desk.run(&format!("tournament {parent} mine.rhai {options}"));
        for mv in 1..=10 {
            let explained = desk.json(&format!("explain mine.rhai --from {rules} --game 1 --move {mv}"));
            assert_eq!(explained["moves"][0]["played"], true, "{rules}, move {mv}");
            assert!(explained["chosen_by_hook"] == true || explained["moves"][0]["depth"] != 1);
            assert!(mv < 3 || explained["plot"] == "late");
        }
    }
    let other = desk.run("explain random_drop --from guideline --game 1 --move 5 --top 1");
    assert_eq!(other.matches("(played)").count(), 1);
}

#[test]
fn a_weight_has_a_share_only_as_far_as_a_hook_used_it() {
    let desk = Desk::new();
    desk.write("holey.txt", "##.#......\n#.##......\n");
    let best = |evaluate: &str| {
        let hooks = format!("fn reward(step, w) {{ 0 }} fn evaluate(board, w) {{ {evaluate} }}");
        desk.write("mine.rhai", format!("const EXTENDS = \"dellacherie\"; {hooks}"));
        desk.json("explain mine.rhai --board holey.txt --queue O")["moves"][0].take()
    };
    let unused = best("-board.max_height");
    assert_eq!(share_names(&unused), ["reward hook", "evaluate hook"]);
    assert_eq!(amount(&unused, "evaluate hook"), -2.0);
    let by_name = best("w.holes * board.holes + 7");
    assert_eq!(share_names(&by_name), ["reward hook", "holes", "evaluate hook"]);
    assert_eq!([amount(&by_name, "holes"), amount(&by_name, "evaluate hook")], [-4.0, 7.0]);
    let doubled = best("2 * board.weighted(w) + 7");
    assert_eq!([amount(&doubled, "holes"), amount(&doubled, "evaluate hook")], [-8.0, 7.0]);
    assert_eq!(share_names(&best("-(board.weighted(w) ** 2)")), ["reward hook", "evaluate hook"]);
}

#[test]
fn a_deep_value_is_split_over_its_own_line() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const GAME = \"tetris\"; const WEIGHTS = #{ total_height: -1, landing_height: -2 };");
    let best = desk.json("explain mine.rhai --queue II --search depth=2")["moves"][0].take();
    assert_eq!((share_names(&best), amount(&best, "total_height")), (vec!["landing_height", "total_height"], -8.0));
    assert_eq!(share_names(&desk.json("explain expectimax")["moves"][0]), ["looking ahead"]);
}

#[test]
fn a_quiz_and_a_pasted_board_are_taken_from_the_argument() {
    let desk = Desk::new();
    let quiz = "v115@9gI8AeI8AeI8AeI8KeAgWXAFLDmClcJSAVDEHBEooR?BJoAVBPtDCA";
    let best = desk.json(&format!("explain dellacherie --board {quiz} --search depth=4"))["moves"][0].take();
    let pieces: String = best["line"].as_array().unwrap().iter().map(|mv| &mv.as_str().unwrap()[..1]).collect();
    assert_eq!((&best["piece"], pieces.as_str()), (&json!("I"), "OSZ"));
    assert!(desk.notices("perft --queue T --board v115@HhB8HeN8AeE8JeAgH").contains("cleared 1 full row"));
    assert_eq!(
        desk.run("perft --queue TI --board 'https://example.org/view?d=v115%40RhC8EeG8AeD8JeAgH'"),
        desk.run("perft --queue TI --board v110@deC3kbG3gbD3pbA4G")
    );
    desk.run("explain greedy --board [4,2,0,0,8,0,0,0,32,4,0,2,128,16,2,0]");
}
