//! `review` finds the moves that lost a game, and says how an entrant loses.

use serde_json::{Value, json};

use crate::{Desk, row};

/// Plays 200 games with a script that blunders at this move in about one of them. Returns that game's number.
fn plant(desk: &Desk, parent: &str, move_number: u64, blunder: [&str; 2], options: &str) -> u64 {
    let [hook, answer] = blunder;
    let due = format!("turn.move_number == {move_number} && rand_int(0, 199) == 0");
    let hooks = format!("fn {hook}(turn, w) {{ if {due} {{ this.hit = 1; {answer} }} }}");
    desk.write("mine.rhai", format!("const EXTENDS = \"{parent}\"; {hooks} fn finish(turn, w) {{ this }}"));
    desk.run(&format!("tournament mine.rhai {options} --games 200 --out cup"));
    let has_it = |game: &&Value| game["sides"].as_array().unwrap().iter().any(|side| side["stats"]["hit"] == 1);
    let games = desk.games("cup");
    let planted = Vec::from_iter(games.iter().filter(has_it));
    assert_eq!(planted.len(), 1, "this seed should give one blunder");
    planted[0]["game"].as_u64().unwrap()
}

const WORST_MOVE: [&str; 2] = ["choose", "turn.search().pop().step"];

#[track_caller]
fn assert_is_first(desk: &Desk, options: &str, game: u64, move_number: u64, kind: &str) {
    let first = desk.json(&format!("review cup --entrant mine {options}"))["mistakes"][0].take();
    assert_eq!([&first["game"], &first["move"], &first["kind"]], [&json!(game), &json!(move_number), &json!(kind)]);
    assert_ne!(first["played"], first["alternative"]);
    let explained = desk.json(first["command"].as_str().unwrap().strip_prefix("plotwright ").unwrap());
    assert_eq!([&explained["played"], &explained["position"]], [&first["played"], &first["position"]]);
}

#[test]
fn a_blunder_in_one_of_200_games_of_battle_comes_first() {
    let desk = Desk::new();
    let game = plant(&desk, "dt10", 12, WORST_MOVE, "dellacherie --rules battle --max-moves 25 --seed 1");
    assert_is_first(&desk, "", game, 12, "overruled");
    assert_is_first(&desk, "--judge dt10", game, 12, "judged");
}

#[test]
fn a_blunder_in_one_of_200_games_of_2048_comes_first() {
    let desk = Desk::new();
    let game = plant(&desk, "corner", 30, WORST_MOVE, "greedy --seed 3");
    assert_is_first(&desk, "", game, 30, "overruled");
    assert_is_first(&desk, "--judge corner", game, 30, "judged");
}

#[test]
fn a_blunder_in_one_of_200_games_of_connect_four_comes_first() {
    let desk = Desk::new();
    let game = plant(&desk, "centrist", 4, WORST_MOVE, "centrist --opening 4 --search depth=2 --seed 1");
    assert_is_first(&desk, "", game, 4, "overruled");
    assert_is_first(&desk, "--judge centrist --search depth=2", game, 4, "judged");
}

#[test]
fn a_blunder_that_comes_of_a_rare_plot_comes_first() {
    let desk = Desk::new();
    let backwards = ["plot", "#{ set: #{ holes: 4, landing_height: 1, row_transitions: 1 } }"];
    let game = plant(&desk, "dellacherie", 12, backwards, "dt10 --rule height=8 --max-moves 30 --seed 3");
    assert_is_first(&desk, "", game, 12, "plot");
    // These weights are so large that they find more fault with the sound move before.
    let desk = Desk::new();
    let game = plant(&desk, "dellacherie", 12, ["plot", "#{ set: #{ holes: 300 } }"], "dt10 --max-moves 30 --seed 3");
    assert_is_first(&desk, "", game, 12, "plot");
}

#[test]
fn a_fall_shows_the_position_with_the_rival_and_the_losses_add_up() {
    let desk = Desk::new();
    let cup = desk.json("tournament tactician brawler warlord --games 4 --seed 1 --out cup");
    let review = desk.json("review cup --entrant tactician --top 3");
    let losses = &review["losses"];
    assert_eq!((&review["games"], &losses["games"]), (&json!(8), &row(&cup, "tactician")["losses"]));
    assert_eq!(losses["against"]["warlord"]["losses"], row(&cup, "tactician")["against"]["warlord"]["losses"]);
    let in_plots: u64 = losses["plots"].as_object().unwrap().values().map(|it| it["losses"].as_u64().unwrap()).sum();
    assert_eq!(losses["games"], in_plots);

    let mistakes = review["mistakes"].as_array().unwrap();
    assert_eq!(mistakes.len(), 3);
    for mistake in mistakes {
        assert!(mistake["kind"] == "fall" && mistake["before"].as_f64() > mistake["after"].as_f64());
        desk.write("lost.txt", mistake["position"].as_str().unwrap());
        assert!(desk.read("lost.txt").contains("# rival: 1"));
        let again = desk.json("explain tactician --board lost.txt");
        assert_eq!([&again["moves"][0]["label"], &again["plot"]], [&mistake["played"], &mistake["plot"]]);
    }
    assert_eq!(review, desk.json("review cup --entrant tactician --top 3 --threads 1"));
    let text = desk.run("review cup --entrant tactician");
    assert!(text.contains("plotwright serve tactician --from cup --game") && text.contains("@"), "{text}");
}

#[test]
fn a_battle_is_reviewed_from_its_tape_if_the_script_is_gone_or_plays_otherwise() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const EXTENDS = \"dt10\";");
    desk.run("tournament mine.rhai dt20 --rules battle --games 1 --max-moves 20 --seed 1 --out cup");
    let moves = |desk: &Desk| {
        let explain = |number| desk.json(&format!("explain dt20 --from cup --game 1 --seat 0 --move {number}"));
        Vec::from_iter([1, 7, 15].map(|number| explain(number)["played"].clone()))
    };
    let played = moves(&desk);
    assert!(played.iter().all(Value::is_string));

    let mut manifest: Value = serde_json::from_str(&desk.read("cup/manifest.json")).unwrap();
    manifest["entrants"][0]["weights"] = json!({ "landing_height": 50.0 });
    desk.write("cup/manifest.json", manifest.to_string());
    assert_eq!(moves(&desk), played);
    let mistakes = desk.json("review cup")["mistakes"].take();
    assert!(mistakes.as_array().unwrap().iter().any(|mistake| mistake["kind"] == "overruled"), "{mistakes}");

    std::fs::remove_dir_all(desk.path("cup/scripts")).unwrap();
    assert_eq!(moves(&desk), played);
    assert!(desk.run("review cup").contains("`--judge STRATEGY` supplies them"));
    assert_eq!(desk.json("review cup --judge dt10")["mistakes"], json!([]));
    assert_ne!(desk.json("review cup --judge el_tetris")["mistakes"], json!([]));
}

#[test]
fn games_that_repeat_are_listed_once_and_a_forfeit_is_named() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const EXTENDS = \"centrist\"; const SEARCH = #{ depth: 1 };");
    desk.run("tournament mine.rhai centrist --games 6 --seed 1 --out cup");
    assert_eq!(desk.json("review cup")["mistakes"][0]["games"], 3);

    desk.write("bad.rhai", "const EXTENDS = \"centrist\"; fn choose(turn, w) { if turn.move_number == 3 { 1 / 0 } }");
    desk.run("tournament bad.rhai centrist --games 2 --seed 1 --out broken");
    let text = desk.run("review broken --entrant bad.rhai");
    assert!(text.contains("It forfeited 2 games") && text.contains("--game 1 --move 3 --seat 0"), "{text}");
}

#[test]
fn what_cannot_be_reviewed_is_refused() {
    let desk = Desk::new();
    desk.run("tournament centrist random_column connoisseur --search nodes=200 --games 2 --seed 1 --out cup");
    desk.fails(2, "review cup", "choose from: centrist, random_column, connoisseur");
    desk.fails(1, "review cup --entrant centrst", "did you mean `centrist`?");
    desk.fails(1, "review cup --entrant centrist --game 3", "`centrist` did not play in game 3");
    desk.fails(1, "review cup --entrant centrist --judge random_column", "cannot judge them");
    desk.fails(1, "review cup --entrant centrist --judge greedy", "2048");
    desk.fails(2, "review cup --entrant centrist --search depth=2", "only for a `--judge`");
    desk.fails(1, "review nowhere --entrant centrist", "not a results folder");
}

#[test]
fn printed_commands_have_the_settings_that_give_the_same_values() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const EXTENDS = \"dellacherie\"; const RULES = \"battle\";");
    desk.run("tournament mine.rhai --vary holes=-4,3 --games 1 --max-moves 30 --seed 1 --out cup");
    desk.fails(2, "review cup --entrant mine.rhai", "choose from: mine@holes=-4, mine@holes=3");

    let worst = desk.json("review cup --entrant mine@holes=3 --judge dt10 --set holes=-20")["mistakes"][0].take();
    let command = worst["command"].as_str().unwrap().strip_prefix("plotwright ").unwrap();
    let best = desk.json(command)["moves"][0].take();
    assert_eq!([&best["label"], &best["value"]], [&worst["alternative"], &worst["before"]]);

    let place = format!("--from cup --game 1 --move {} --seat {}", worst["move"], worst["seat"]);
    let said = desk.notices(&format!("explain mine.rhai {place} --add-to kept.ron"));
    let command = said.split("To run it: plotwright ").nth(1).unwrap().lines().next().unwrap();
    assert!(desk.output("test mine.rhai kept.ron").status.success() && !desk.output(command).status.success());
}

#[test]
fn a_child_takes_the_seat_of_its_parent() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const EXTENDS = \"brawler\";").write("child.rhai", "const EXTENDS = \"mine.rhai\";");
    desk.run("tournament dt10 mine.rhai --rules battle --games 2 --max-moves 9 --seed 1 --out cup");
    for game in [1, 2] {
        assert!(desk.notices(&format!("explain child.rhai --from cup --game {game}")).contains("played as `mine`"));
    }
    desk.fails(1, "review cup --entrant child.rhai", "has no entrant");
}
