//! `tune`.

use crate::{Desk, number};

const ZEROS: &str = "const GAME = \"tetris\"; const WEIGHTS = #{ holes: 0, landing_height: 0, row_transitions: 0 };";
const TUNE: &str = "tune zeros.rhai --rule height=6 --games 10 --seed 1";

#[test]
fn tuning_from_zeros_gains_and_a_killed_run_ends_with_the_same_script() {
    let desk = Desk::new();
    let report = desk.write("zeros.rhai", ZEROS).json(&format!("{TUNE} --generations 12 --threads 1"));
    assert!(report["gained"] == true && number(&report["after"]["mean"]) > 15.0, "{report}");
    assert_eq!(desk.read("zeros.rhai"), ZEROS);
    assert!(
        number(&desk.json("play zeros_tuned.rhai --rule height=6 --games 100 --seed 2")["summary"]["score"]["mean"])
            > 15.0
    );

    desk.spawn(&format!("{TUNE} --generations 8 --out again.rhai")).wait_for("generation 3:");
    desk.run(&format!("{TUNE} --generations 8 --out again.rhai"));
    desk.run(&format!("{} --generations 12 --out again.rhai --threads 3", TUNE.replace(" --seed 1", "")));
    assert_eq!(desk.read("again.rhai"), desk.read("zeros_tuned.rhai"));
}

#[test]
fn no_one_s_script_is_overwritten() {
    let desk = Desk::new();
    desk.write("zeros.rhai", ZEROS).fails(1, &format!("{TUNE} --out zeros.rhai"), "exists");
    desk.run(&format!("{TUNE} --generations 1"));
    desk.fails(1, &format!("{TUNE} --generations 2 --rule height=7"), "other rules");
    desk.write("zeros_tuned.rhai", desk.read("zeros_tuned.rhai") + "// mine\n").fails(
        1,
        TUNE,
        "not as this tuning left it",
    );
}

#[test]
fn plots_bounds_and_rivals_are_honoured_wherever_the_script_goes() {
    let desk = Desk::new();
    let script = r#"const EXTENDS = "dellacherie"; const PARAMS = #{ "if": 1 };
        const PLOTS = #{ "go low": #{ holes: -9 } }; const DEFAULT_PLOT = "go low";
        const TUNE = #{ holes: [-10, -8], "if": [1, 1] }; fn reward(step, w) { w["if"] * step.weighted(w) }"#;
    let report = desk
        .write("a/mine.rhai", script)
        .json("tune a/mine.rhai --against dt10 --rule height=5 --games 4 --generations 2 --seed 1 --out b/tuned.rhai");
    let weights = report["weights"].as_object().unwrap();
    assert_eq!(weights.keys().collect::<Vec<_>>(), ["go low.holes", "holes", "if"]);
    assert!((-10.0..=-8.0).contains(&number(&weights["go low.holes"])) && weights["if"] == 1.0);
    let shares = desk.json("explain b/tuned.rhai")["moves"][0]["shares"].take();
    assert_eq!(
        shares.as_array().unwrap().iter().find(|share| share["name"] == "holes").unwrap()["weight"],
        weights["go low.holes"]
    );
}

#[test]
fn it_says_so_when_nothing_is_gained() {
    let desk = Desk::new();
    desk.write(
        "flat.rhai",
        "const EXTENDS = \"corner\"; const PARAMS = #{ idle: 5 }; \
        const TUNE = #{ idle: [0, 9] }; fn evaluate(board, w) { w.idle }",
    );
    assert!(desk.run("tune flat.rhai --games 2 --generations 1 --seed 1").contains("Nothing was gained"));
}

#[cfg(unix)]
#[test]
fn an_edit_or_a_second_run_during_a_tuning_loses_nothing() {
    use rustix::process::Signal;
    let desk = Desk::new();
    desk.write("zeros.rhai", ZEROS).run(&format!("{TUNE} --generations 1"));
    let mut running = desk.spawn(&format!("{TUNE} --generations 40"));
    running.wait_for("generation 2:");
    running.signal(Signal::STOP);
    desk.fails(1, &format!("{TUNE} --generations 3"), "in use by another run");
    desk.write("zeros_tuned.rhai", "// my edit");
    running.signal(Signal::CONT);
    assert!(running.finish().contains("Wrote zeros_tuned_2.rhai"));
    assert_eq!(desk.read("zeros_tuned.rhai"), "// my edit");
    desk.run("check zeros_tuned_2.rhai");
}

#[test]
fn an_edited_copy_of_the_original_is_kept() {
    let desk = Desk::new();
    desk.write("zeros.rhai", ZEROS).write("out/new_original/zeros.rhai", "// mine");
    desk.run(&format!("{TUNE} --generations 1 --out out/new.rhai"));
    assert_eq!(desk.read("out/new_original/zeros.rhai"), "// mine");
    desk.run("check out/new.rhai");
}

#[cfg(unix)]
#[test]
fn odd_file_names_load_and_stay_text() {
    for name in ["back\\slash", "clear\x1b[2J"] {
        let desk = Desk::new();
        desk.write(&format!("{name}.rhai"), ZEROS);
        let output = desk.output(&format!("tune '{name}.rhai' --rule height=6 --games 4 --generations 1"));
        assert!(output.status.success() && !output.stdout.contains(&0x1b) && !output.stderr.contains(&0x1b));
        desk.run(&format!("check '{name}_tuned.rhai'"));
    }
}

#[test]
fn a_margin_lets_capped_games_count_and_belongs_to_the_run() {
    let desk = Desk::new();
    desk.write("meek.rhai", "const EXTENDS = \"champion\"; const TUNE = #{ attack: [-8, 8] };");
    let tune = "tune meek.rhai --set attack=-2 --against dt10 --search nodes=300 --max-moves 30 --games 8 --seed 1";
    let said = desk.run(&format!("{tune} --generations 4 --margin 4"));
    assert!(said.contains("Its lead in attack changed by") && said.contains("`compare` the two"), "{said}");
    desk.fails(1, &format!("{tune} --generations 5 --margin 2"), "another `--margin`");
}

#[test]
fn steps_and_search_keys_are_tuned_and_written() {
    let desk = Desk::new();
    desk.write(
        "mine.rhai",
        r#"const EXTENDS = "dellacherie"; const PARAMS = #{ limit: 5 }; const SEARCH = #{ depth: 2, width: 1 };
        const PLOTS = #{ only: #{ search: #{ width: 1 } } }; const DEFAULT_PLOT = "only";
        const TUNE = #{ limit: [2, 10, 2], width: [1, 6], "search.cutoff": [0, 0.5] };
        fn plot(turn, w) { if w.limit % 2 != 0 { throw "between two steps"; } }"#,
    );
    let terms = "--rule height=6 --rule previews=1 --max-moves 100 --seed 1";
    let tuned = desk.json(&format!("tune mine.rhai {terms} --generations 4 --population 8 --games 8"));
    let [limit, width] = [&tuned["weights"]["limit"], &tuned["search"]["width"]].map(crate::number);
    assert!(limit % 2.0 == 0.0 && width.fract() == 0.0 && width > 1.0, "{tuned}");
    assert_eq!(tuned["gained"], true);
    let games = |script: &str| desk.json(&format!("play {script} {terms} --games 4"))["games"].take();
    assert_eq!(games("mine_tuned.rhai"), games(&format!("mine.rhai --set limit={limit} --search width={width}")));

    for (tune, message) in [
        ("width: [0, 6]", "whole number from 1"),
        ("width: [1, 6, 0.5]", "whole number from 1"),
        ("method: [1, 2]", "takes a word"),
        ("holes: [1, 2, 0]", "a step above 0"),
        ("holes: [1, 2, 5]", "fits between them"),
        ("holes: [2, 1]", "the lower comes first"),
        ("widht: [1, 2]", "did you mean `width`?"),
        ("\"search.widht\": [1, 2]", "did you mean `width`?"),
    ] {
        desk.write("bad.rhai", format!("const EXTENDS = \"dellacherie\"; const TUNE = #{{ {tune} }};"));
        desk.fails(1, "tune bad.rhai", message);
    }
}

#[test]
fn a_rival_that_always_wins_is_handicapped_or_there_is_advice_at_once() {
    let desk = Desk::new();
    desk.write(
        "mine.rhai",
        "const GAME = \"connect4\"; const SEARCH = #{ depth: 1 }; const WEIGHTS = #{ centre: -1, threats: -1 };",
    );
    let tune = |options: &str| format!("tune mine.rhai --against centrist --population 8 --games 8 --seed 1 {options}");
    let said = desk.notices(&tune("--generations 2"));
    assert!(said.contains("centrist moves at random") && !said.contains("2: median 0.0%"), "{said}");
    let resumed = desk.json(&tune("--generations 5"));
    let handicap = &resumed["handicap"];
    assert!(crate::number(&handicap["after"]["mean"]) > crate::number(&handicap["before"]["mean"]), "{resumed}");
    assert_eq!(desk.json(&tune("--generations 5 --threads 1 --out whole.rhai"))["weights"], resumed["weights"]);

    let said = desk.notices(&tune("--generations 1 --no-handicap --out plain.rhai"));
    assert!(said.contains("Try a weaker `--against`") && !said.contains("at random"), "{said}");
    desk.write("deaf.rhai", "const EXTENDS = \"greedy\"; const PARAMS = #{ idle: 1 }; const TUNE = #{ idle: [0, 2] };");
    assert!(desk.notices("tune deaf.rhai --generations 1 --games 4 --seed 1").contains("taught nothing"));
}
