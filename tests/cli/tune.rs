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
