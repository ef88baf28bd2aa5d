//! `test` checks a script's moves in a suite of positions.

use serde_json::{Value, json};

use crate::Desk;

fn tested(desk: &Desk, line: &str) -> Value {
    let output = desk.output(&format!("test {line} --json"));
    let result: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(output.status.code(), Some(i32::from(result["failed"] != 0)));
    result
}

fn verdicts(result: &Value) -> Vec<bool> {
    result["cases"].as_array().unwrap().iter().map(|case| case["passed"].as_bool().unwrap()).collect()
}

#[test]
fn best_and_avoid_are_checked_and_a_failure_shows_its_reasons() {
    let desk = Desk::new();
    let threat = "moves: \"1 2 1 2 1\"";
    desk.write(
        "four.ron",
        format!(
            "(cases: [\n({threat}, best: [\"1\", \"6\"]),\n({threat}, best: 2, name: \"odd\"),\n\
             ({threat}, avoid: [1])])"
        ),
    );
    let result = tested(&desk, "centrist four.ron");
    assert_eq!(
        (verdicts(&result), &result["passed"], &result["failed"]),
        (vec![true, false, false], &json!(1), &json!(2))
    );
    assert_eq!(result["cases"][2]["reasons"], json!(["it plays `1`, which it should avoid"]));
    let text = String::from_utf8(desk.output("test centrist four.ron").stdout).unwrap();
    for part in ["FAILED case 2 (four.ron:3), odd", "should play `2`", "loses the game", "1 passed, 2 failed"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn plots_attacks_and_errors_are_checked_with_boards_beside_the_suite() {
    let desk = Desk::new();
    desk.write(
        "mine.rhai",
        r#"const EXTENDS = "dellacherie"; const PLOTS = #{ build: #{}, defend: #{} }; const DEFAULT_PLOT = "build";
        fn plot(turn, w) { if turn.level == 3 { throw "too fast"; } if turn.board.max_height > 1 { "defend" } }
        fn attack(turn, w) { if turn.rivals[0].bank > 4 { #{ target: 1 } } }"#,
    );
    desk.write("cases/tall.txt", "#.........\n#.........\n").write(
        "cases/all.ron",
        r##"(rules: "battle", cases: [
            (board: "tall.txt", plot: "defend"),
            (board: ["#........."], plot: "defend"),
            (previous_plot: "defend", plot: "defend"),
            (bank: 3, rivals: [(board: "tall.txt", bank: 5)], attack: 3),
            (bank: 3, rival_bank: 4, attack: true),
            (level: 3),
            (queue: "O", avoid: "o X4-5  y0"),
        ])"##,
    );
    let result = tested(&desk, "mine.rhai cases/all.ron");
    assert_eq!(verdicts(&result), [true, false, true, true, false, false, true]);
    let reason = |case: usize| result["cases"][case]["reasons"][0].as_str().unwrap();
    assert_eq!(reason(1), "it is in the plot `build`, and should be in the plot `defend`");
    assert_eq!(reason(4), "it waits, where the case has `attack: true`");
    assert!(reason(5).contains("too fast"));
}

#[test]
fn a_mixed_strategy_passes_or_fails_by_its_odds_on_any_seed() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const GAME = \"connect4\"; fn choose(turn, w) { #{ \"1\": 80, \"2\": 19, \"3\": 1 } }");
    desk.write("mine.suite.ron", "(cases: [(best: [1, 2]), (best: [1])])");
    for seed in 0..4 {
        let result = tested(&desk, &format!("mine.rhai --seed {seed}"));
        assert_eq!(verdicts(&result), [true, false]);
        assert_eq!(result["cases"][1]["reasons"][0], "it plays `2` 19% of the time, and should play `1`");
    }
}

#[test]
fn chess_suites_are_read_as_people_write_them() {
    let desk = Desk::new();
    let mate = "6k1/5ppp/8/8/8/8/8/R3K2R w KQ -";
    let lines = [
        format!("# Mates\r\n{mate} bm Ra8#; id \"back; rank\";"),
        format!("{mate} 0 31 am Ra8+ O-O; c0 \"bm e4\""),
        format!("\t{mate} bm Rh2, a1a8; hmvc 3; fmvn 40;\n\x1a"),
    ];
    desk.write("mates.EPD", format!("\u{feff}{}", lines.join("\r\n\r\n")));
    let result = tested(&desk, "woodpusher mates.EPD --search nodes=2000");
    assert_eq!(verdicts(&result), [true, false, true]);
    assert_eq!(
        [&result["cases"][0]["name"], &result["cases"][1]["avoid"]],
        [&json!("back; rank"), &json!(["a1a8", "e1g1"])]
    );

    for (line, message) in [
        (format!("{mate} bm Qh5;"), "bad.epd:2:36"),
        (format!("{mate} id \"none\";"), "neither `bm` nor `am`"),
        (format!("{mate} bm Ra8; id \"open;"), "not closed"),
        ("6k1/5ppp w - - bm Ra8;".to_owned(), "bad.epd:2:1"),
    ] {
        desk.write("bad.epd", format!("\n{line}")).fails(1, "test woodpusher bad.epd", message);
    }
}

#[test]
fn a_mistake_in_a_suite_is_named_at_its_place() {
    let desk = Desk::new();
    for (case, message, column) in [
        ("(moves: \"4 4 9\", best: 3)", "move 3, `9`, is not a legal move", 14),
        ("(moves: \"4\", best: [\"3\", \"8\"])", "`8` is not a legal move in this position", 26),
        ("(moves: \"4\" best: 3)", "Expected comma", 13),
        ("(move: \"4\", best: 3)", "did you mean `moves`?", 2),
        ("(moves: \"1 2 1 2 1 2 1\", best: 3)", "the game is over", 1),
        ("(best: 3, avoid: [3])", "both a best move and one to avoid", 1),
        ("(avoid: [1, 2, 3, 4, 5, 6, 7])", "avoids every legal move", 1),
        ("(best: [])", "at least one move", 8),
        ("(board: \"gone.txt\", best: 3)", "cannot read gone.txt", 9),
    ] {
        desk.write("bad.ron", format!("(cases: [\n{case}\n])"));
        desk.fails(1, "test centrist bad.ron", message);
        desk.fails(1, "test centrist bad.ron", &format!("bad.ron:2:{column}"));
    }
    desk.write("bad.ron", "(cases: [])").fails(1, "test centrist bad.ron", "has no cases");
    desk.write("bad.ron", "(version: 2, more: 1)").fails(1, "test centrist bad.ron", "install a newer Plotwright");
    desk.write("bad.ron", "(cases: [(attack: true)])").fails(1, "test brawler bad.ron", "does not ask `attack`");
    desk.write("bad.ron", "(cases: [(board: [\n\"..........\",\n\"##?#######\"])])");
    desk.fails(1, "test brawler bad.ron", "bad.ron:3:4");
    desk.fails(1, "test centrist", "there is no suite centrist.suite.ron");
}

#[test]
fn adding_a_case_keeps_every_byte_of_the_suite() {
    let desk = Desk::new();
    let starts = [
        "// My suite\n(cases: [\n  (best: 4), // é, and a comma\n  // ] the end\n]) /* ] */",
        "(cases: [(best: 4) /* no comma, */ ], // after\n version: 1)\n",
        "(\r\n  cases: [\r\n    (best: 4) // no comma,\r\n  ],\r\n)\r\n",
    ];
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for before in starts.into_iter().flat_map(|text| [text.as_bytes().to_vec(), utf16(text)]) {
        desk.write("mine.ron", &before);
        assert!(desk.notices("explain centrist --moves '1 2 1 2 1' --add-to mine.ron").contains("added case 2"));
        let after = std::fs::read(desk.path("mine.ron")).unwrap();
        let mut rest = after.iter();
        assert!(before.iter().all(|byte| rest.any(|kept| kept == byte)), "{}", String::from_utf8_lossy(&after));
        assert_eq!(verdicts(&tested(&desk, "centrist mine.ron")), [true, false]);
        assert!(desk.notices("explain centrist --moves '1 2 1 2 1' --add-to mine.ron").contains("has this already"));
    }
    desk.write("mine.ron", "(cases: [ // unfinished").fails(1, "explain centrist --add-to mine.ron", "mine.ron:1");
    assert_eq!(desk.read("mine.ron"), "(cases: [ // unfinished");
}

#[test]
fn an_added_case_is_the_decision_that_was_made_under_its_rules() {
    let desk = Desk::new();
    for (script, rest) in [
        ("tactician", "brawler --rule height=14"),
        ("champion", "dt10 --rules tetrio --search nodes=300"),
        ("greedy", "corner --rule size=5"),
        ("woodpusher", "random_piece --search nodes=300"),
        ("prudent", "caller"),
    ] {
        desk.run(&format!("tournament {script} {rest} --games 1 --max-moves 12 --seed 1 --out {script}"));
        desk.write("notes.ron", "// Only a comment so far");
        desk.run(&format!("explain {script} --from {script} --game 1 --move 9 --add-to notes.ron"));
        assert!(desk.read("notes.ron").starts_with("// Only a comment so far\n"));
        let search = if rest.contains("nodes") { "--search nodes=300" } else { "" };
        let case = tested(&desk, &format!("{script} notes.ron {search}"))["cases"][0].take();
        assert_eq!(case["avoid"], json!([case["played"]]), "{script}");
    }
    desk.write("other.ron", "(rules: \"classic\", cases: [])");
    desk.fails(1, "explain brawler --add-to other.ron", "other.ron is for `classic`");
}

#[cfg(unix)]
#[test]
fn reload_runs_the_suite_at_each_save_of_either_file() {
    let desk = Desk::new();
    let script = |column: &str| format!("const GAME = \"connect4\"; fn choose(turn, w) {{ \"{column}\" }}");
    desk.write("mine.rhai", script("1")).write("mine.suite.ron", "(cases: [(best: 2)])");
    let mut running = desk.spawn("test mine.rhai --reload --json");
    running.wait_for("waiting for a save");
    desk.write("mine.rhai", "const GAME = ");
    running.wait_for("error");
    running.wait_for("waiting for a save");
    desk.write("mine.rhai", script("2"));
    running.wait_for("waiting for a save");
    desk.write("mine.suite.ron", "(cases: [(best: 2), (avoid: 3)])");
    running.wait_for("waiting for a save");
    let passed = |line: &str| serde_json::from_str::<Value>(line).unwrap()["passed"].take();
    assert_eq!(Vec::from_iter(running.interrupt().lines().map(passed)), [0, 1, 2]);
}

#[test]
fn a_comment_as_in_python_and_an_empty_file_are_explained() {
    let desk = Desk::new();
    for text in ["# mine\n(cases: [])", "(cases: [ # mine\n])", "(cases: [(moves: \"4\", best: [\"4\"]), # mine\n])"] {
        desk.write("suite.ron", text).fails(1, "test centrist suite.ron", "a comment starts with `//`");
    }
    desk.write("suite.ron", "\n").fails(1, "test centrist suite.ron", "this is empty");
}
