//! A game from outside the crate, through the ordinary commands.

use std::path::Path;

use super::{BINARY, Desk, number, row};

fn pig() -> Desk {
    let program = Path::new(BINARY).with_file_name(format!("examples/pig{}", std::env::consts::EXE_SUFFIX));
    assert!(program.exists(), "`cargo test` builds the example; with `--test cli`, first `cargo build --example pig`");
    Desk::with_program(program)
}

#[test]
fn it_plays_a_tournament_under_a_changed_rule_and_the_folder_opens_again() {
    let desk = pig();
    let cup = "tournament steady timid --rule goal=40 --seed 1 --out cup";
    let report = desk.json(&format!("{cup} --games 200"));
    assert_eq!(report["rules"], "pig (goal: 40)");
    assert!(number(&row(&report, "steady")["wins"]) > 140.0, "{report}");
    for game in desk.games("cup") {
        for side in game["sides"].as_array().unwrap() {
            assert_eq!(side["place"] == 1, number(&side["score"]) >= 40.0, "{game}");
        }
    }
    assert!(desk.notices(&format!("{cup} --games 210")).contains("resuming after 200 games"));
    assert_eq!(desk.json("report cup --csv cup.csv")["games"], 210);
    assert!(desk.read("cup/report.html").contains("210 games"));

    let first = &desk.games("cup")[0]["sides"][0];
    assert!(desk.run("replay cup 1").contains(&format!("seat 0 {:4}", number(&first["score"]))));
    let explained = desk.json("explain steady --from cup --game 1 --move 2");
    assert_eq!(explained["played"], explained["moves"][0]["label"]);

    let folder = desk.path("cup");
    Desk::new().fails(1, &format!("report '{}'", folder.display()), "there is no rule set named `pig`");
}

#[test]
fn three_share_a_table() {
    let desk = pig();
    let report = desk.json("tournament steady daring timid --format melee --games 90 --seed 2 --out cup");
    assert_eq!(report["standings"][2]["name"], "timid");
    assert!(desk.games("cup").iter().all(|game| game["sides"].as_array().unwrap().len() == 3));
    assert!(number(&row(&report, "daring")["plots"]["all_in"]) > 0.0);
}

#[test]
fn every_other_command_takes_it() {
    let desk = pig();
    assert!(desk.run("list").contains("Banks every roll."));
    assert!(desk.run("primitives pig").contains("board.rival_needs"));
    desk.write("short.ron", desk.run("rules pig --rule goal=30"));
    desk.run("new mine.rhai --from steady");
    assert_eq!(desk.json("check mine.rhai")["scripts"][0]["hooks"]["reward"], "compiled");
    assert_eq!(desk.json("play mine.rhai --rules short.ron --games 3 --seed 1")["rules"], "pig (goal: 30)");
    assert!(desk.run("watch mine.rhai timid --seed 1").contains("(won)"));
    assert_eq!(desk.json("compare steady timid --seed 1")["verdict"], "h1");
    assert_eq!(desk.json("explain steady")["moves"][0]["label"], "roll");
    // A roll, its six faces, and then two moves after five of them and one after the other.
    assert_eq!(desk.json("perft --rules pig --depth 3")["count"], 11);
    // Two tiles, each a 2 or a 4, on four cells.
    assert_eq!(desk.json("perft --rules standard --rule size=2 --depth 2")["count"], 8 * 6);
    desk.run("tune mine.rhai --against timid --generations 2 --games 10 --population 4 --seed 1");
    desk.run("check mine_tuned.rhai");

    desk.fails(1, "play steady --rule goal=0", "`goal` must be a whole number from 1 to 1");
    desk.fails(1, "play steady --rule gaol=5", "did you mean `goal`?");
    desk.fails(1, "explain steady --queue T", "pig has no `--queue`");
}

#[test]
fn a_network_learns_it_by_playing_itself() {
    let desk = pig();
    let model =
        r#"const GAME = "pig"; const MODEL = #{ file: "m", inputs: ["pot", "needed", "rival_needs", "rolls"] };"#;
    let trained = desk
        .write("mine.rhai", model)
        .json("train mine.rhai --rule goal=40 --games 3000 --seed 1 --threads 1 --test-games 0");
    assert_eq!(trained["goal"], "result");
    let report = desk.json("tournament mine.rhai timid --rule goal=40 --games 200 --seed 1");
    assert!(number(&row(&report, "mine")["wins"]) > 130.0, "{report}");
}
