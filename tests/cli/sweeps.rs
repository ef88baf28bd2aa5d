//! `tournament --vary` enters a script once for each value.

use serde_json::{Value, json};

use crate::{Desk, number, row};

fn column(sweep: &Value, field: &str) -> Vec<Value> {
    sweep["points"].as_array().unwrap().iter().map(|point| point[field].clone()).collect()
}

#[test]
fn a_sweep_plays_as_the_same_entrants_written_out() {
    let desk = Desk::new();
    let terms = "--rule height=6 --rule previews=1 --search depth=2 --search width=9 --games 10 --seed 1";
    let swept = desk.json(&format!("tournament dt10 --vary width=4,1,2 {terms} --out swept"));
    let sweep = &swept["sweeps"][0];
    assert_eq!([&sweep["script"], &sweep["key"]], ["dt10", "width"]);
    assert_eq!(column(sweep, "value"), [1.0, 2.0, 4.0]);
    assert!(column(sweep, "nodes_per_move").is_sorted_by(|a, b| number(a) < number(b)));
    assert_eq!(sweep["points"][1]["elo"], row(&swept, "dt10@width=2")["elo"]);
    assert!(desk.run("report swept").contains("dt10, by width:"));

    let alone = desk.json(&format!("play dt10 {}", terms.replace("width=9", "width=2")));
    assert_eq!(row(&swept, "dt10@width=2")["mean_score"], alone["summary"]["score"]["mean"]);
    desk.write("cup.ron", "(entrants: [(script: \"dt10\", vary: (width: [4, 1, 2]))])");
    desk.run(&format!("tournament cup.ron {terms} --out written"));
    assert_eq!(desk.games("written"), desk.games("swept"));
    assert_eq!(desk.json("explain dt10 --from swept --game 1 --seat 1 --move 3")["moves"][0]["played"], true);
}

#[test]
fn weights_words_and_grids_are_varied() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const EXTENDS = \"greedy\"; const PARAMS = #{ depth: 1 };");
    let grid = "--vary empty=-1,0.5 --vary method=beam,expectimax";
    let cup = desk.json(&format!("tournament mine.rhai corner {grid} --games 2 --max-moves 30 --seed 1"));
    assert_eq!(cup["standings"].as_array().unwrap().len(), 5);
    let sweeps = cup["sweeps"].as_array().unwrap();
    assert_eq!((sweeps.len(), &sweeps[0]["fixed"]), (4, &json!({ "method": "beam" })));
    assert_eq!(column(&sweeps[0], "name"), ["mine@empty=-1,method=beam", "mine@empty=0.5,method=beam"]);

    let nodes = |key: &str| {
        let cup = desk.json(&format!("tournament mine.rhai --vary {key}=1,2 --games 2 --max-moves 30 --seed 1"));
        column(&cup["sweeps"][0], "nodes_per_move")
    };
    assert_eq!(nodes("depth")[0], nodes("depth")[1], "the script's own parameter is meant");
    assert_ne!(nodes("search.depth")[0], nodes("search.depth")[1]);
}

#[test]
fn a_sweep_that_cannot_be_played_is_refused_before_any_game() {
    let desk = Desk::new();
    let many = Vec::from_iter((1..=40).map(|value| value.to_string())).join(",");
    for (options, status, message) in [
        ("--vary widht=1,2", 1, "did you mean `width`?"),
        ("--vary holse=1,2", 1, "did you mean `holes`?"),
        ("--vary width=1,1.5", 1, "whole number"),
        ("--vary width=2", 1, "at least two values"),
        ("--vary width=2,2.0", 1, "the value 2 twice"),
        ("--vary width=1,2 --vary width=3,4", 1, "varied twice"),
        (&format!("--vary width={many} --vary holes={many}"), 1, "1,600 entrants"),
        ("--vary width=a,b", 2, "must be a number"),
        ("--vary width=1,2 --live", 2, "cannot vary"),
    ] {
        desk.fails(status, &format!("tournament dt10 {options} --out cup"), message);
        assert!(!desk.path("cup/games.jsonl").exists());
    }
}

#[test]
fn a_sweep_of_a_key_that_does_nothing_says_so() {
    let sweep =
        |key: &str| Desk::new().run(&format!("tournament dt10 --vary {key}=1,2 --rule height=5 --games 4 --seed 1"));
    assert!(sweep("width").contains("`width` seems to have no effect") && !sweep("holes").contains("no effect"));
}
