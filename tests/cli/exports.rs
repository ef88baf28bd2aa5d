//! Every move of a game, as JSON and as CSV.

use serde_json::Value;

use crate::Desk;

fn of_kind<'a>(replay: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    replay["moves"].as_array().unwrap().iter().filter(move |played| played["kind"] == kind)
}

#[test]
fn a_replay_lists_as_many_moves_as_each_side_made_under_every_kind_of_rules() {
    let desk = Desk::new();
    let lineups = [
        ("brawler tactician", "battle"),
        ("brawler tactician", "guideline"),
        ("brawler tactician", "tetrio"),
        ("dt10 bcts", "classic"),
        ("greedy corner", "classroom"),
        ("shark prudent", "holdem"),
    ];
    for (entrants, rules) in lineups {
        desk.run(&format!("tournament {entrants} --rules {rules} --games 2 --seed 1 --max-moves 80 --out {rules}"));
        let replay = desk.json(&format!("replay {rules} 2"));
        for (seat, side) in replay["sides"].as_array().unwrap().iter().enumerate() {
            let own: Vec<&Value> = of_kind(&replay, "move").filter(|played| played["seat"] == seat).collect();
            assert_eq!(side["moves"], own.len(), "{rules}");
            assert!(own.iter().all(|played| played["entrant"] == side["name"]), "{rules}");
        }
        assert!(of_kind(&replay, "chance").count() >= 4, "{rules}");
        assert!(of_kind(&replay, "chance").all(|played| played["seat"].is_null()), "{rules}");
        assert_eq!(of_kind(&replay, "chance").any(|played| played["dealt_to"] == 1), rules != "holdem");
    }
    let battle = desk.json("replay battle 2");
    let lines = |attack: &Value| attack["move"].as_str().unwrap().split(' ').next().unwrap().parse::<usize>().unwrap();
    let garbage =
        of_kind(&battle, "chance").filter(|played| played["move"].as_str().unwrap().starts_with("garbage, hole"));
    assert!((1..=garbage.count()).contains(&of_kind(&battle, "attack").map(lines).sum()));
}

#[test]
fn the_listed_moves_lead_to_the_stored_result_with_an_opening_too() {
    let desk = Desk::new();
    desk.run("tournament centrist random_column --games 4 --opening 3 --seed 1 --out cup");
    desk.run("report cup --moves moves.csv");
    let replay = desk.json("replay cup 3");
    assert_eq!(of_kind(&replay, "opening").count(), 3);

    let text = desk.read("moves.csv");
    assert!(text.starts_with("game,ply,kind,seat,entrant,move,action,plot,dealt_to\n1,1,opening,0,"));
    let rows = text.lines().filter(|row| row.starts_with("3,"));
    let names: Vec<&str> = rows.map(|row| row.split(',').nth(5).unwrap()).collect();
    let ending = desk.json(&format!("explain centrist --moves '{}'", names.join(" ")));
    assert_eq!(ending["payoffs"], Value::from_iter([0, 1].map(|seat| replay["sides"][seat]["score"].clone())));
    desk.fails(1, "report cup --moves cup/games.jsonl", "never overwritten");
}

#[test]
fn play_writes_a_row_for_each_game_with_a_column_for_every_stat() {
    let desk = Desk::new();
    let finish = r#"fn finish(turn, w) { if turn.score % 2 == 0 { #{ "=even": 1 } } }"#;
    desk.write("mine.rhai", format!(r#"const EXTENDS = "dt10"; {finish}"#));
    let played = desk.json("play mine.rhai --games 6 --seed 1 --rule height=5 --csv games.csv");
    let text = desk.read("games.csv");
    let rows: Vec<Vec<&str>> = text.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!(rows[0].join(" "), "game seed moves score end clears.1 clears.2 clears.3 clears.4 stats.=even");
    assert_eq!(rows.len(), 7);
    for (row, game) in rows[1..].iter().zip(played["games"].as_array().unwrap()) {
        assert_eq!(row[3], game["score"].to_string());
        assert_eq!(row[9].is_empty(), game["stats"].is_null());
    }
    desk.write("mine.py", "keep").fails(1, "play greedy --csv mine.py", "mine.py");
    assert_eq!(desk.read("mine.py"), "keep");
}
