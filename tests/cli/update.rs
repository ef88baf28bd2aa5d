//! `--update`: new, changed and removed entrants.

use serde_json::{Value, json};

use crate::Desk;
use crate::cup::honest;
use crate::stored::desk_with;

fn class() -> Desk {
    let desk = Desk::new();
    for (name, holes) in [("bea", 1), ("cal", 2), ("dan", 3), ("eli", 4), ("fay", 5)] {
        desk.write(&format!("class/{name}/bot.rhai"), honest(holes));
    }
    desk
}

/// The first in order is new, so that every game's number changes.
fn resubmit(desk: &Desk) {
    desk.write("class/ada/bot.rhai", honest(6)).write("class/eli/bot.rhai", honest(7));
    std::fs::remove_dir_all(desk.path("class/bea")).unwrap();
}

fn without_times(mut report: Value) -> Value {
    for row in report["standings"].as_array_mut().unwrap() {
        row["ms_per_move"] = Value::Null;
    }
    report
}

#[test]
fn an_update_plays_only_what_it_needs_and_ends_equal_to_a_fresh_run() {
    for (options, played) in [
        ("--rules guideline", Some(7 * 4)),
        ("--rules classic --rule height=6", Some(2 * 4)),
        ("--rules battle --format gauntlet", Some(4 * 4)),
        ("--rules battle --format melee", Some(4)),
        ("--rules guideline --format swiss", None),
        ("--rules classic --rule height=6 --format knockout", None),
    ] {
        let desk = class();
        let cup = format!("tournament class {options} --games 4 --max-moves 25");
        desk.run(&format!("{cup} --seed 3 --title First --out cup"));
        let before = (desk.read("cup/games.jsonl"), desk.run("report cup"), desk.run("replay cup 1"));
        resubmit(&desk);
        desk.fails(1, &format!("{cup} --out cup"), "add `--update`");

        let update = desk.json(&format!("{cup} --out cup --update"))["update"].clone();
        assert_eq!(
            [&update["added"], &update["changed"], &update["removed"]],
            [&json!(["ada"]), &json!(["eli"]), &json!(["bea"])]
        );
        assert!(played.is_none_or(|played| update["played"] == played), "{options}: {update}");
        desk.run(&format!("{cup} --seed 3 --title First --out fresh"));
        assert_eq!(desk.games("cup"), desk.games("fresh"), "{options}");
        assert_eq!(desk.read("cup/manifest.json"), desk.read("fresh/manifest.json"));
        assert_eq!(without_times(desk.json("report cup")), without_times(desk.json("report fresh")));

        let kept = "cup/replaced/1";
        let aside = (
            desk.read(&format!("{kept}/games.jsonl")),
            desk.run(&format!("report {kept}")),
            desk.run(&format!("replay {kept} 1")),
        );
        assert!(aside == before && desk.read(&format!("{kept}/scripts/4/bot.rhai")) == honest(4));
    }
}

#[test]
fn no_change_a_new_order_or_a_return_to_an_old_version_plays_nothing() {
    let desk = class();
    let played = |entrants: &str| {
        let cup = format!("tournament {entrants} --rules guideline --games 2 --max-moves 15 --seed 1");
        desk.json(&format!("{cup} --out cup --update"))["update"]["played"].clone()
    };
    assert_eq!(played("class dt10"), 30);
    assert!(played("class dt10") == 0 && !desk.path("cup/replaced").exists());
    assert_eq!(played("dt10 class"), 0);
    desk.write("class/eli/bot.rhai", honest(7));
    assert_eq!(played("class dt10"), 10);
    desk.write("class/eli/bot.rhai", honest(4));
    assert!(played("class dt10") == 0 && desk.games("cup") == desk.games("cup/replaced/1"));
}

#[test]
fn an_update_that_was_killed_at_any_step_loses_nothing() {
    let cup = "tournament class --rules guideline --games 2 --max-moves 15 --seed 1";
    let steps = ["manifest.json", "games.jsonl", "report.html", "scripts"];
    for done in 0..=steps.len() {
        let desk = class();
        desk.run(&format!("{cup} --out cup"));
        let before = desk.games("cup");
        std::fs::create_dir_all(desk.path("cup/replaced/moving")).unwrap();
        for name in &steps[..done] {
            let [from, to] =
                [format!("cup/{name}"), format!("cup/replaced/moving/{name}")].map(|name| desk.path(&name));
            if *name == "manifest.json" { std::fs::copy(from, to).map(drop) } else { std::fs::rename(from, to) }
                .unwrap();
        }
        resubmit(&desk);
        assert_eq!(desk.json(&format!("{cup} --out cup --update"))["update"]["reused"], 6);
        let whole = desk.games("cup");
        assert_eq!(desk.games("cup/replaced/1"), before);

        // Killed later, among its games.
        desk.write("cup/games.jsonl", desk.read("cup/games.jsonl").lines().next().unwrap());
        assert_eq!(desk.json(&format!("{cup} --out cup --update"))["update"]["reused"], 6);
        assert_eq!(desk.games("cup"), whole);
    }
}

#[test]
fn what_cannot_be_updated_says_why_and_is_left_alone() {
    let desk = class();
    let cup = "tournament class --rules guideline --games 2 --max-moves 15 --update";
    desk.run(&format!("{cup} --seed 1 --out cup"));
    let before = desk.read("cup/manifest.json");
    resubmit(&desk);
    desk.fails(2, cup, "`--out DIR`");
    desk.fails(2, &format!("{cup} --live --out cup"), "a live ladder cannot be updated");
    for (option, cause) in [("--seed 2", "another seed"), ("--budget 9", "`budget`"), ("--format swiss", "format")] {
        desk.fails(1, &format!("{cup} {option} --out cup"), cause);
    }
    assert!(desk.read("cup/manifest.json") == before && !desk.path("cup/replaced").exists());
}

#[test]
fn a_version_1_folder_is_updated() {
    let desk = desk_with("v1");
    desk.write("cup.ron", desk.read("cup.ron").replace("entrants: [", "entrants: [\"bcts\","));
    let update = desk.json("tournament cup.ron --out classic --update")["update"].clone();
    assert!(update["played"] == 2 && update["reused"] == 6, "{update}");
    desk.run("tournament cup.ron --out afresh");
    assert_eq!(desk.games("classic"), desk.games("afresh"));
}
