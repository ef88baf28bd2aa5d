//! A sample of each version of each stored format. These must open in every later release, so never regenerate one.

use std::path::Path;

use crate::{Desk, ROOT, number, row};

pub fn desk_with(version: &str) -> Desk {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            let target = to.join(entry.file_name());
            if entry.path().is_dir() {
                copy(&entry.path(), &target);
            } else {
                std::fs::copy(entry.path(), target).unwrap();
            }
        }
    }
    let desk = Desk::new();
    copy(&Path::new(ROOT).join("tests/stored").join(version), &desk.path(""));
    desk
}

#[test]
fn version_1_results_report_and_replay() {
    assert_report_and_replay(&desk_with("v1"), &["battle", "guideline", "classic", "standard", "ladder"]);
}

#[test]
fn timed_results_report_and_replay() {
    assert_report_and_replay(&desk_with("v1_timed"), &["ppt", "jstris", "house"]);
}

fn assert_report_and_replay(desk: &Desk, folders: &[&str]) {
    for folder in folders {
        let games = desk.games(folder);
        let report = desk.json(&format!("report {folder} --html page.html --csv games.csv"));
        assert!(report["games"] == games.len() && !report["notices"].to_string().contains("damaged"), "{folder}");
        // The boards are played again from the seed and the moves; the score beside them is not the journal's.
        for game in &games {
            let shown = desk.run(&format!("replay {folder} {}", game["game"]));
            let score = &game["sides"][0]["score"];
            assert!(
                shown.lines().any(|line| ["lines", "attack", "score"]
                    .iter()
                    .any(|label| format!("{line} ").starts_with(&format!("{label} {score} ")))),
                "{shown}"
            );
        }
    }
}

#[test]
fn version_1_tournament_and_rule_files_resume_their_folder() {
    let desk = desk_with("v1");
    let before = desk.games("classic");
    assert_eq!(row(&desk.json("tournament cup.ron --out classic --games 3"), "wary")["games"], 6);
    desk.run("tournament cup.ron --out afresh");
    let mut afresh = desk.games("afresh");
    for game in &mut afresh {
        game.as_object_mut().unwrap().shift_remove("check");
    }
    assert!(desk.games("classic").starts_with(&before) && afresh == before);
}

#[test]
fn a_journal_with_checksums_still_matches_them() {
    let report = desk_with("v1_checked").json("report ladder");
    assert!(report["games"] == 6 && report["notices"].as_array().unwrap().is_empty(), "{report}");
}

#[test]
fn a_changed_tape_is_named_and_played_again_with_or_without_a_checksum() {
    let desk = desk_with("v1");
    desk.run("tournament cup.ron --out afresh");
    for folder in ["classic", "afresh"] {
        let path = format!("{folder}/games.jsonl");
        let replay = format!("replay {folder} 1");
        let whole = desk.run(&replay);
        let mut journal = desk.read(&path);
        let tape = journal.find("\"tape\":\"").unwrap() + 8;
        journal.replace_range(tape + 2..tape + 5, "CDE");
        desk.write(&path, journal);
        desk.fails(1, &replay, "damaged");
        assert!(desk.notices(&format!("report {folder}")).contains("games.jsonl:1: skipped 1 damaged line"));
        desk.run(&format!("tournament cup.ron --out {folder}"));
        assert_eq!(desk.run(&replay), whole);
    }
}

#[test]
fn a_version_1_checkpoint_resumes() {
    let desk = desk_with("v1");
    let output = desk.output("tune mine.rhai --rules low.ron --games 4 --generations 3");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("from generation 3"));
}

#[test]
fn a_rule_file_with_delays_and_kicks_plays_the_games_that_it_did() {
    let desk = desk_with("v1_timed");
    desk.run("tournament cup.ron --out afresh");
    assert_eq!(desk.games("afresh"), desk.games("house"));
}

#[test]
fn results_of_an_earlier_revision_of_play_open_but_are_not_mixed_with_later_games() {
    let desk = desk_with("v1_games");
    let before = desk.games("noughts");
    desk.write("noughts.game.rhai", format!("const GOAL = \"win\";\n{}", desk.read("noughts.game.rhai")));
    desk.fails(1, "tournament cup.ron --games 6 --out noughts", "--update");
    assert_eq!(desk.json("tournament cup.ron --update --out noughts")["update"]["played"], 4);
    desk.run("tournament cup.ron --out afresh");
    assert!(desk.games("afresh") == desk.games("noughts") && desk.games("noughts/replaced/1") == before);
    std::fs::remove_file(desk.path("noughts.game.rhai")).unwrap();
    assert_report_and_replay(&desk, &["noughts/replaced/1", "holdem"]);
    assert!(desk.json("report holdem")["rank"] == "wins" && desk.json("report holdem --rank score")["rank"] == "score");
}

#[test]
fn an_earlier_revision_is_resumed_only_by_scripts_that_use_nothing_which_has_changed() {
    for (term, is_resumed) in
        [("board.empty ** 2", true), ("ln(board.empty + 1)", false), ("board.empty ** 0.5", false)]
    {
        let desk = Desk::new();
        desk.write("mine.rhai", format!("const GAME = \"2048\"; fn evaluate(board, w) {{ {term} }}"));
        let line = "tournament mine.rhai greedy --max-moves 5 --out cup --games";
        desk.run(&format!("{line} 1"));
        desk.write("cup/manifest.json", desk.read("cup/manifest.json").replace("\"revision\": 3", "\"revision\": 1"));
        assert_eq!(desk.output(&format!("{line} 2")).status.success(), is_resumed, "{term}");
    }
}

#[test]
fn a_stored_game_opens_though_it_has_what_is_now_a_mistake() {
    let desk = desk_with("v1_games");
    let manifest = desk.read("noughts/manifest.json");
    let with_a_slip = manifest.replace("const SEATS", "fn unused() { [1, 2, 3].length } const SEATS");
    assert_ne!(manifest, with_a_slip);
    assert_report_and_replay(desk.write("noughts/manifest.json", with_a_slip), &["noughts"]);
}

#[test]
fn version_2_results_and_checkpoints_keep_their_teams_ranking_and_luck() {
    let desk = desk_with("v2");
    assert_report_and_replay(&desk, &["cup"]);
    let report = desk.json("report cup");
    assert!(
        report["rank"] == "score"
            && report["notices"].as_array().unwrap().iter().all(|notice| !notice.to_string().contains("damaged"))
    );
    let before = desk.games("cup");
    desk.fails(1, "tournament cup.ron --games 6 --out cup", "revision 2 of play");
    desk.write("cup/manifest.json", desk.read("cup/manifest.json").replace("\"revision\": 2", "\"revision\": 3"));
    assert!(desk.notices("tournament cup.ron --games 6 --out cup").contains("resuming"));
    assert!(before.iter().all(|game| desk.games("cup").iter().any(|kept| kept["sides"] == game["sides"])));
    let tuned = desk.notices("tune mine.rhai --games 2 --population 8 --generations 3");
    assert!(tuned.contains("from generation 3"));
    desk.write("net.rhai", desk.read("net.rhai").replace("* 2", "* 3"));
    assert!(desk.notices("play net.rhai").contains("trained before a change to `twice`"));
}

#[test]
fn a_checkpoint_of_a_scripted_game_resumes() {
    let options = "--against random_column --games 2 --population 8 --generations 3";
    assert!(desk_with("v1_games").notices(&format!("tune mine.rhai {options}")).contains("from generation 3"));
}

#[test]
fn a_cup_keeps_its_terms_and_findings_and_its_file_plays_the_games_that_it_did() {
    let desk = desk_with("v1_cup");
    assert_report_and_replay(&desk, &["cup", "cup/replaced/1"]);
    let report = desk.json("report cup");
    assert!(report["title"] == "Sample cup" && report["budget"] == 150 && report["allow_bundled"] == false, "{report}");
    assert!(report["skipped"][0]["name"] == "dee" && report["copies"][0]["name"] == "cy", "{report}");
    assert_eq!(desk.json("tournament cup.ron --out cup")["update"]["played"], 0);
    desk.run("tournament cup.ron --out afresh");
    assert_eq!(desk.games("afresh"), desk.games("cup"));
}

#[test]
fn a_checkpoint_with_a_margin_resumes() {
    let options = "--against dt20 --margin 4 --max-moves 40 --games 2 --population 8 --generations 3";
    let output = desk_with("v1_timed").output(&format!("tune mine.rhai {options}"));
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("from generation 3"));
}

/// `values.json` has what each model made of its position: by NumPy for those that NumPy wrote.
#[test]
fn version_1_models_give_the_values_that_they_did() {
    let desk = desk_with("v1_learned");
    let known: serde_json::Value = serde_json::from_str(&desk.read("values.json")).unwrap();
    assert_eq!(known.as_object().unwrap().len(), 4);
    for (arguments, values) in known.as_object().unwrap() {
        let explained = desk.json(&format!("explain {arguments}"));
        let moves = explained["moves"].as_array().unwrap();
        assert_eq!(moves.len(), values.as_array().unwrap().len());
        for (mv, value) in moves.iter().zip(values.as_array().unwrap()) {
            assert!((number(&mv["primitives"]["learned"]) - number(value)).abs() < 1e-3, "{arguments}: {value} {mv}");
        }
    }
}

#[test]
fn version_1_models_train_on_and_their_results_open() {
    let desk = desk_with("v1_learned");
    assert_report_and_replay(&desk, &["cup"]);
    assert!(desk.notices("tournament tiles.rhai greedy --games 3 --out cup").contains("resuming"));
    for script in ["tiles.rhai", "blocks.rhai --rule height=6"] {
        assert_eq!(desk.json(&format!("train {script} --games 10 --test-games 0"))["games"], 310);
    }
}

/// As above, with each move's prior too.
#[test]
fn version_2_models_give_the_values_that_they_did_and_train_on() {
    let desk = desk_with("v2_learned");
    let known: serde_json::Value = serde_json::from_str(&desk.read("values.json")).unwrap();
    assert_eq!(known.as_object().unwrap().len(), 4);
    for (arguments, by_move) in known.as_object().unwrap() {
        let explained = desk.json(&format!("explain {arguments}"));
        let moves = explained["moves"].as_array().unwrap();
        assert_eq!(moves.len(), by_move.as_object().unwrap().len());
        for mv in moves {
            let known = &by_move[mv["label"].as_str().unwrap()];
            let prior_of = |entry: &serde_json::Value| entry.get("prior").map_or(-1.0, number);
            assert!(
                (number(&mv["primitives"]["learned"]) - number(&known["learned"])).abs() < 1e-4,
                "{arguments}: {mv}"
            );
            assert!((prior_of(mv) - prior_of(known)).abs() < 1e-4, "{arguments}: {mv}");
        }
    }
    for script in ["policy.rhai", "stages.rhai"] {
        assert_eq!(desk.json(&format!("train {script} --games 10 --test-games 0"))["games"], 310);
    }
}

/// OpenSpiel gives these models the same exploitability.
#[test]
fn solved_models_of_version_2_play_as_they_did_and_train_on() {
    let desk = desk_with("v2_solved");
    for (script, known) in [("kuhn.rhai", 0.003_198_001), ("leduc.rhai", 0.022_921_837)] {
        let found = desk.json(&format!("exploit {script}"));
        assert!((number(&found["exploitability"]) - known).abs() < 1e-6, "{found}");
        assert_eq!(desk.json(&format!("train {script} --games 10 --test-games 0"))["games"], 60);
    }
}

#[test]
fn a_newer_format_is_refused_plainly() {
    let desk = desk_with("v1");
    desk.write("battle/manifest.json", "{\"version\": 3}").fails(1, "report battle", "install a newer Plotwright");
    desk.write("mine_tuned.checkpoint.json", "{\"version\": 3}").fails(
        1,
        "tune mine.rhai",
        "install a newer Plotwright",
    );
}

#[test]
fn saved_positions_of_version_1_give_the_moves_that_were_made_there() {
    let desk = desk_with("v1_positions");
    let best = |line: &str| desk.json(&format!("explain {line}"))["moves"][0].clone();
    assert_eq!(best("champion --board guideline.txt --rules guideline")["label"], "I flat x4-7 y0");
    assert_eq!(best("centrist --board connect4.txt")["label"], "4");
    assert_eq!(best("corner --board standard.txt"), best("corner --board [64,32,16,8,32,16,8,4,32,8,2,0,4,2,4,0]"));
    assert_eq!(best("champion --board guideline.txt --queue O --hold O")["piece"], "O");
    let retyped = desk.read("guideline.txt").replace(' ', "\u{a0}").replace("#\u{a0}hold:", "#hold :");
    desk.write("retyped.txt", format!("# My own note\r\n{retyped}"));
    assert_eq!(best("champion --board retyped.txt"), best("champion --board guideline.txt"));
    desk.run("play champion --board guideline.txt --max-moves 3");

    assert!(desk.notices("explain duelist --board guideline.txt").contains("saved under `guideline`"));
    desk.fails(1, "explain corner --board connect4.txt", "a position of 2048 has no `moves`");
    desk.write("later.txt", desk.read("standard.txt").replace("version 1", "version 3"));
    desk.fails(1, "explain corner --board later.txt", "install a newer Plotwright");
}

#[test]
fn saved_positions_of_version_2_and_suites_of_version_1_are_the_positions_that_were_saved() {
    let desk = desk_with("v2_positions");
    for (script, rules) in [("tactician", "battle"), ("champion", "tetrio"), ("corner", "standard")] {
        let explained = desk.json(&format!("explain {script} --rules {rules} --board {rules}.txt --search nodes=100"));
        assert_eq!(explained["position"], desk.read(&format!("{rules}.txt")));
    }
    let tested: serde_json::Value =
        serde_json::from_slice(&desk.output("test tactician suite.ron --json").stdout).unwrap();
    assert_eq!([&tested["passed"], &tested["failed"]], [1, 1]);
    assert_eq!(tested["cases"][0]["played"], desk.json("explain tactician --board battle.txt")["moves"][0]["label"]);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_damaged_folder_is_read_or_refused(
        folder in "battle|guideline|classic|standard",
        file in "games[.]jsonl|games[.]jsonl|manifest[.]json",
        edits in proptest::collection::vec((0.0..1.0f64, "[0-9A-Za-z_\"]|9{19}"), 1..6),
    ) {
        let desk = desk_with("v1");
        let path = format!("{folder}/{file}");
        let mut text = desk.read(&path);
        for (at, insert) in edits {
            let at = (at * text.len() as f64) as usize;
            text.replace_range(at..=at, &insert);
        }
        desk.write(&path, text);
        for command in [format!("report {folder} --html page.html"), format!("replay {folder} 1")] {
            assert!(matches!(desk.output(&command).status.code(), Some(0 | 1)), "{command}");
        }
    }
}
