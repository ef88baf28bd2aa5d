//! Other people's scripts: each kind of bad one harms only itself.

use crate::{Desk, row};

/// Names, scripts, and what their errors say.
const FAIL_IN_PLAY: [(&str, &str, &str); 10] = [
    ("throws", "fn evaluate(board, w) { throw \"no\"; }", "threw: no"),
    ("loops", "fn evaluate(board, w) { loop {} }", "call"),
    ("recurses", "fn f(n) { f(n + 1) } fn reward(step, w) { f(0) }", "nested more deeply"),
    ("string", "fn plot(turn, w) { let s = \"x\"; loop { s += s; } }", "limit"),
    ("array", "fn plot(turn, w) { let a = [1]; loop { a += a; } }", "limit"),
    (
        "map",
        "fn plot(turn, w) { let m = #{}; let s = \"x\"; s.pad(100000, 'x'); for i in 0..99999 { m[s + i] = 1; } }",
        "limit",
    ),
    ("nests", "fn plot(turn, w) { for i in 0..60 { this.a = [this.a]; } }", "nested more deeply"),
    (
        "hoards",
        "fn plot(turn, w) { let s = \"x\"; s.pad(900000, 'x'); for i in 0..9 { this[s + turn.move_number + i] = 1; } }",
        "limit",
    ),
    ("cheats", "fn choose(turn, w) { \"sideways\" }", "not a legal move"),
    ("nan", "fn reward(step, w) { 0.0 / 0.0 }", "finite number"),
];

fn fail_at_load() -> [(&'static str, String, &'static str); 8] {
    [
        ("top_level", "loop {}".to_owned(), "call"),
        ("deep", format!("const X = {}1{};", "(".repeat(3000), ")".repeat(3000)), "nested too deeply"),
        ("long", format!("fn f(x) {{ x{} }}", ".a\n".repeat(20_000)), "too many terms"),
        ("huge", format!("// {}", "x".repeat(2 << 20)), "larger than the limit"),
        ("climbs", "import \"../outside\" as o;".to_owned(), "not a .rhai file under"),
        ("absolute", "import \"/etc/passwd\" as o;".to_owned(), "not a .rhai file under"),
        ("evals", "const X = eval(\"1\");".to_owned(), "eval"),
        ("sleeps", "sleep(1000);".to_owned(), "sleep"),
    ]
}

#[test]
fn a_class_with_every_kind_of_bad_script_gets_a_complete_table() {
    let desk = Desk::new();
    desk.write("outside.rhai", "fn f() { 1 }").write("class/helpers.rhai", "fn two() { 2 }");
    desk.write(
        "class/a_good.rhai",
        "const EXTENDS = \"greedy\"; import \"helpers\" as h; fn reward(step, w) { h::two() }",
    );
    desk.write("class/z_good.rhai", "const EXTENDS = \"random_slide\";");
    desk.write("class/floods.rhai", "const EXTENDS = \"corner\"; fn plot(turn, w) { for i in 0..1500 { print(i); } }");
    let at_load = fail_at_load();
    for (name, script, _) in
        FAIL_IN_PLAY.into_iter().chain(at_load.iter().map(|(name, script, error)| (*name, script.as_str(), *error)))
    {
        desk.write(&format!("class/{name}.rhai"), format!("const GAME = \"2048\";\n{script}"));
    }
    let options = "--games 2 --seed 1 --max-moves 30 --json";
    let output = desk.output(&format!("tournament class --skip-broken --out all {options}"));
    let report = serde_json::from_slice(&output.stdout).unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    for (name, _, error) in FAIL_IN_PLAY {
        assert!(
            row(&report, name)["forfeits"] == 24
                && row(&report, name)["forfeit_reasons"][0].as_str().unwrap().contains(error),
            "{}",
            row(&report, name)
        );
    }
    for (name, _, error) in at_load {
        assert!(
            said.split("error: ").any(|message| message.contains(&format!("{name}.rhai")) && message.contains(error)),
            "{name}\n{said:.5000}"
        );
    }
    assert!(said.lines().count() < 2_500 && !said.contains("helpers.rhai") && row(&report, "floods")["forfeits"] == 0);

    desk.run(&format!("tournament class/a_good.rhai class/z_good.rhai --out good {options}"));
    let among_the_good = |folder: &str| -> Vec<_> {
        let games = desk
            .games(folder)
            .into_iter()
            .filter(|game| game["sides"][0]["name"] == "a_good" && game["sides"][1]["name"] == "z_good");
        games
            .map(|game| {
                [0, 1].map(|seat| ["score", "moves", "place", "nodes"].map(|field| game["sides"][seat][field].clone()))
            })
            .collect()
    };
    assert!(among_the_good("good").len() == 2 && among_the_good("all") == among_the_good("good"));
    desk.fails(1, "tournament class/a_good.rhai class/z_good.rhai class/evals.rhai", "add `--skip-broken`");
    desk.run("check class/climbs.rhai --script-root .");
}

#[test]
fn a_forfeit_in_a_fight_costs_only_that_side() {
    let desk = Desk::new();
    desk.write(
        "late.rhai",
        "const EXTENDS = \"brawler\"; fn plot(turn, w) { if turn.move_number == 9 { throw \"late\"; } }",
    );
    let report = desk.json("tournament late.rhai brawler tactician --format melee --games 3 --seed 1");
    assert!(row(&report, "late")["forfeits"] == 3 && row(&report, "brawler")["against"]["late"]["wins"] == 3);
    assert!(crate::number(&row(&report, "brawler")["mean_moves"]) > 20.0);
    desk.fails(1, "play late.rhai --seed 5", "at move 9 of game 1 with `--seed 5`");
}

#[test]
fn one_operation_cannot_run_or_grow_without_bound() {
    let long = "let s = \"x\"; s.pad(500000, \"xy\");";
    let shared = format!("{long} let m = #{{}}; for i in 0..2000 {{ m[\"k\" + i] = s; }}");
    for (body, error) in [
        ("let s = \"ab\"; s.pad(9, \"\"); s.pad(5, \"cd\"); throw s;".to_owned(), "threw: abcdc"),
        (format!("{long} let m = #{{}}; m[s] = 1; let a = []; a.pad(99999, m);"), "grew past the limit"),
        (format!("{long} s.replace(\"x\", s);"), "grew past the limit"),
        (
            format!("{long} let a = [2, 1]; a.sort(|x, y| {{ let m = #{{}}; for i in 0..999 {{ m[s + i] = 1; }} }});"),
            "limit",
        ),
        (format!("{shared} m.to_json();"), "limit"),
        (format!("{shared} throw m;"), "threw"),
        (
            "let a = []; for i in 0..500 { a.push(i); } a.sort(|x, y| rand_int(-1, 1)); throw a.sum();".to_owned(),
            "124750",
        ),
        (format!("{} {{ 2 }}", "if turn.score == 1 { 1 } else\n".repeat(5000)), "too many terms"),
        ((0..6000).map(|n| format!("|| {n};\n")).collect(), "at most 5,000 functions"),
    ] {
        let output = Desk::new()
            .write("bad.rhai", format!("const GAME = 2048; fn plot(turn, w) {{ {body} }}"))
            .output("play bad.rhai");
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && said.contains(error) && !said.contains("panicked"),
            "{body:.200}\n{said}"
        );
    }
}

#[test]
fn a_compiled_scan_of_an_array_ends_as_the_interpreter_ends_it() {
    let script = "const EXTENDS = \"dellacherie\"; const A = { let a = []; a.pad(50000, 1); a };
        fn evaluate(board, w) { let t = 0; while !(t in A) { t -= 1; } t }";
    Desk::new().write("runaway.rhai", script).fails(1, "play runaway.rhai", "one call");
}

#[test]
fn one_scripts_prints_do_not_bury_the_check_of_a_folder() {
    let desk = Desk::new();
    desk.write(
        "class/loud.rhai",
        "const EXTENDS = \"greedy\"; for i in 0..500 { print(i); } fn plot(turn, w) { print(1); }",
    );
    desk.write("class/quiet.rhai", "const EXTENDS = \"corner\";");
    assert!(desk.notices("check class").lines().count() < 15);
    assert!(desk.notices("check class/loud.rhai").lines().count() > 500);
}

#[test]
fn an_operator_counts_as_one_operation() {
    let desk = Desk::new();
    desk.write(
        "busy.rhai",
        "const GAME = \"2048\"; fn plot(turn, w) { let x = 0; for i in 0..1900000 { x += i * 2; } }",
    );
    let said = desk.output("play busy.rhai --interpret --max-moves 1").stderr;
    assert!(!String::from_utf8_lossy(&said).contains("operations"));
}
