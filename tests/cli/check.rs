//! `check` finds every mistake in one go.

use serde_json::{Value, json};

use super::Desk;

const MANY_MISTAKES: &str = r#"const GAME = "tetris";
const WEIGHTS = #{ holse: -4, bumpiness: "low" };
const SEARCH = #{ method: "baem" };
const PLOTS = #{ dig: #{} };
fn broken(x) { x + }
fn plot(turn, w) { if turn.bnak > 2 { "digg" } }
fn evaluate(board, w) { board.max_hieght + sqr(2) + broken(1) }
"#;

fn failed_report(desk: &Desk, script: &str) -> Value {
    let output = desk.output(&format!("check {script} --json"));
    assert_eq!(output.status.code(), Some(1));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["scripts"][0].clone()
}

#[test]
fn every_mistake_is_reported_once_from_the_top_down() {
    let desk = Desk::new();
    desk.write("mine.rhai", MANY_MISTAKES);
    let report = failed_report(&desk, "mine.rhai");
    let diagnostics = report["diagnostics"].as_array().unwrap();
    let lines: Vec<&Value> = diagnostics.iter().map(|found| &found["place"]["start"]["line"]).collect();
    assert_eq!(lines, [2, 2, 3, 5, 6, 6, 7, 7], "{report:#}");
    let range =
        json!({ "file": "mine.rhai", "start": { "line": 2, "column": 20 }, "end": { "line": 2, "column": 25 } });
    assert_eq!(diagnostics[0]["place"], range);
    assert_eq!(diagnostics[0]["help"], "did you mean `holes`?");
    insta::assert_snapshot!(String::from_utf8(desk.output("check mine.rhai").stderr).unwrap());
}

#[test]
fn mistakes_in_an_import_come_with_those_of_the_script() {
    let desk = Desk::new();
    desk.write("lib.rhai", "fn cost(board) { board.wels }\nfn other() { let = 1; }");
    desk.write(
        "mine.rhai",
        "const GAME = \"tetris\";\nimport \"lib\" as lib;\nfn evaluate(b, w) { lib::cost(b) + w.x }",
    );
    let report = failed_report(&desk, "mine.rhai");
    let files: Vec<&Value> =
        report["diagnostics"].as_array().unwrap().iter().map(|one| &one["place"]["file"]).collect();
    assert_eq!(files, ["lib.rhai", "lib.rhai", "mine.rhai"], "{report:#}");
}

#[test]
fn a_failure_in_play_and_the_symbols_are_listed_too() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const GAME = 2048;\nconst PARAMS = #{ a: 0 };\nfn evaluate(board, w) { 1.0 / w.a }");
    let report = failed_report(&desk, "mine.rhai");
    assert_eq!(report["diagnostics"][0]["place"]["start"]["line"], 3);
    let symbols: Vec<String> =
        report["symbols"].as_array().unwrap().iter().map(|one| format!("{} {}", one["kind"], one["name"])).collect();
    assert_eq!(symbols.join(", ").replace('"', ""), "constant GAME, constant PARAMS, parameter a, hook evaluate");
}

#[test]
fn one_mistake_hides_no_other_and_brings_none() {
    let desk = Desk::new();
    desk.write("lib.rhai", "const COST = 1; fn good(board) { 1 }");
    let import = "import \"lib\" as lib;\nconst GAME = 2048;\n";
    for (script, expected) in [
        (format!("{import}fn evaluate(b, w) {{ lib::god(b) + lib::COSTT + b.emty }}"), &["god", "COSTT", "emty"][..]),
        (format!("{import}const K = lib::CST;\nfn evaluate(b, w) {{ K + b.emty }}"), &["CST", "emty"]),
        (format!("{}fn evaluate(b, w) {{ lib::god(b) }}", import.replace(';', "")), &["';'", "';'", "god"]),
        (
            format!("{}fn evaluate(b, w) {{ lib::f(b) + b.emty }}", import.replacen("lib", "no", 1)),
            &["no.rhai", "emty"],
        ),
        (format!("{import}fn reward(s, w) {{ s.gained + }}\nfn evaluate(b, w) {{ b.gained }}"), &["'}'", "gained"]),
        (format!("{import}const PARAMS = #{{ a: 1 b: 2 }};\nfn evaluate(b, w) {{ w.a + b.emty }}"), &["','", "emty"]),
        (format!("{import}fn evaluate(b, w) {{ b.empty(1) }}"), &["not read like this"]),
    ] {
        let report = failed_report(desk.write("mine.rhai", &script), "mine.rhai");
        let found = report["diagnostics"].as_array().unwrap();
        assert_eq!(found.len(), expected.len(), "{script}\n{report:#}");
        for (diagnostic, word) in found.iter().zip(expected) {
            assert!(diagnostic["message"].as_str().unwrap().contains(word), "{script}\n{diagnostic}");
        }
    }
}
