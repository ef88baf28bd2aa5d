//! Every command, on games that are scripts.

use serde_json::json;

use crate::{Desk, ROOT, number, row};

/// Whoever takes the last stick wins, so a multiple of 4 is lost for the seat to move.
const NIM: &str = r#"
const SEATS = 2;
const OPTIONS = #{
    sticks: 10, // How many there are at first.
};
const PRIMITIVES = #{ left: "The sticks that are left" };
fn start() { #{ sticks: OPTIONS.sticks, seat: 0 } }
fn to_move(state) { state.seat }
fn moves(state) { 1..=min(state.sticks, 3) }
fn play(state, move) { #{ sticks: state.sticks - move, seat: 1 - state.seat } }
fn payoff(state, seat) { if seat == state.seat { -1 } else { 1 } }
fn left(state, seat) { state.sticks }
"#;

fn with_nim() -> Desk {
    let desk = Desk::new();
    desk.write("bots/nim.game.rhai", NIM);
    desk.write("bots/deep.rhai", "const GAME = \"nim\"; const SEARCH = #{ depth: 20 };");
    desk.write("bots/wild.rhai", "const GAME = \"nim\"; fn choose(turn, w) { pick(turn.moves) }");
    desk
}

fn with_a_mistake_at(sticks: u32) -> String {
    NIM.replace(
        "fn play(state, move) {",
        &format!("fn play(state, move) {{ if state.sticks == {sticks} {{ return 1; }}"),
    )
}

#[test]
fn perft_and_explain_take_options_and_moves() {
    let desk = with_nim();
    desk.write("short.ron", "(extends: \"bots/nim.game.rhai\", sticks: 4)");
    for rules in ["bots/nim.game.rhai --rule sticks=4", "short.ron", "short.ron --interpret"] {
        assert_eq!(desk.json(&format!("perft --rules {rules} --depth 3"))["count"], 4);
    }
    assert!(desk.run("rules bots/nim.game.rhai").contains("How many there are at first."));
    assert_eq!(desk.json("explain bots/deep.rhai --moves '1 2'")["moves"][0]["label"], "3");
    assert_eq!(desk.json("explain bots/deep.rhai --moves '3 3 3 1'")["payoffs"], json!([-1, 1]));
    desk.fails(1, "explain bots/deep.rhai --moves '3 3 3 2'", "move 4, `2`, is not a legal move of seat 1");
    desk.fails(1, "play bots/deep.rhai --rule stick=4", "did you mean `sticks`?");
    assert_eq!(desk.json("play bots/deep.rhai --moves '1 1'")["games"][0]["score"], -1);
}

#[test]
fn a_file_beside_the_strategy_wins_over_a_bundled_game_and_rules_over_both() {
    let desk = Desk::new();
    let moves = |options: &str| desk.json(&format!("explain mine.rhai {options}"))["moves"].as_array().unwrap().len();
    desk.write("mine.rhai", "const GAME = \"connect4\";");
    assert_eq!(moves(""), 7);
    desk.run("new connect4.game.rhai");
    desk.write("connect4.game.rhai", desk.read("connect4.game.rhai").replace("columns: 7", "columns: 5"));
    assert_eq!(moves(""), 5);
    desk.write("other/connect4.game.rhai", NIM).write("other/theirs.rhai", "const GAME = \"connect4\";");
    assert_eq!(moves("--rules other/connect4.game.rhai"), 3);
    desk.fails(1, "tournament mine.rhai other/theirs.rhai", "differ, and all sides must play one game");
    desk.fails(1, "new connect4.game.rhai --from holdem", "exists");
}

#[test]
fn results_keep_their_game_and_never_mix_two() {
    let desk = with_nim();
    let cup = "tournament bots --games 20 --seed 1 --opening 1 --out cup";
    let report = desk.json(cup);
    assert!(report["standings"].as_array().unwrap().len() == 2 && number(&row(&report, "deep")["wins"]) > 15.0);
    assert_eq!(desk.read("cup/scripts/nim.game.rhai"), NIM);
    desk.fails(1, &cup.replace("--opening 1", ""), "another opening");
    desk.write("bots/nim.game.rhai", NIM.replace("sticks, 3", "sticks, 4"));
    desk.fails(1, cup, "another version of nim");
    desk.run(&cup.replace("cup", "later"));
    desk.fails(1, "report cup later", "another version of nim");

    std::fs::remove_file(desk.path("bots/nim.game.rhai")).unwrap();
    assert_eq!(desk.json("report cup --html page.html --csv games.csv")["standings"], report["standings"]);
    assert!(desk.run("replay cup 1").contains("sticks: 0"));
    assert!(desk.run("explain bots/deep.rhai --from cup --game 1 --move 2").contains("(played)"));
}

#[test]
fn one_game_played_again_and_again_is_told_and_an_opening_ends_that() {
    let desk = Desk::new();
    desk.write("shallow.rhai", "const EXTENDS = \"centrist\"; const SEARCH = #{ depth: 1 };");
    let repeated = desk.json("tournament centrist shallow.rhai --games 100 --seed 1");
    let varied = desk.json("tournament centrist shallow.rhai --games 100 --seed 1 --opening 4");
    assert!(repeated["notices"].to_string().contains("--opening") && varied["notices"] == json!([]));
    assert!(row(&repeated, "centrist")["elo_error"].as_f64().is_none_or(|error| error > 200.0), "{repeated}");
    assert_eq!(desk.json("compare centrist shallow.rhai --seed 1")["verdict"], "repeated");
    assert_eq!(desk.json("compare centrist shallow.rhai --seed 1 --opening 4 --elo1 100")["verdict"], "h1");
    desk.fails(1, "tournament centrist shallow.rhai --opening 50", "give a shorter opening");
}

#[test]
fn a_mistake_in_the_game_stops_the_run_and_costs_nobody_a_game() {
    let desk = with_nim();
    desk.write("bots/nim.game.rhai", with_a_mistake_at(2));
    desk.write("bots/timid.rhai", "const GAME = \"nim\"; fn choose(turn, w) { try { turn.board.moves(); } catch {} }");
    for command in [
        "check bots/nim.game.rhai",
        "perft --rules bots/nim.game.rhai --depth 9",
        "play bots/deep.rhai",
        "explain bots/deep.rhai",
        "compare bots/deep.rhai bots/wild.rhai",
        "tournament bots --seed 1 --out cup",
    ] {
        desk.fails(1, command, "`play` returned");
    }
    assert!(!desk.read("cup/games.jsonl").contains("forfeit"));
}

#[test]
fn both_games_of_a_pair_are_dealt_the_same_cards_however_they_are_bet() {
    let desk = Desk::new();
    let total_of_cards = "fn plot(turn, w) {
        if turn.board.round == 0 { this[`${turn.board.hands_played}`] = turn.board.state.cards[2 * turn.seat]; }
    }
    fn finish(turn, w) { this }";
    for parent in ["caller", "raiser"] {
        desk.write(&format!("{parent}_noting.rhai"), format!("const EXTENDS = \"{parent}\"; {total_of_cards}"));
    }
    desk.run("tournament caller_noting.rhai raiser_noting.rhai --games 4 --rule hands=6 --seed 1 --out cup");
    let games = desk.games("cup");
    let cards = |game: usize| [0, 1].map(|seat| games[game]["sides"][seat]["stats"].clone());
    assert!(cards(0) == cards(1) && cards(0) != cards(2) && cards(0)[0].as_object().unwrap().len() == 6);
}

#[test]
fn shark_wins_chips_from_each_simple_strategy() {
    for rival in ["caller", "raiser", "prudent", "random_bet"] {
        let compared = Desk::new().json(&format!("compare shark {rival} --seed 1 --elo1 50"));
        let lead = &compared["score_difference"];
        assert!(compared["verdict"] == "h1" && number(&lead["mean"]) > 3.0 * number(&lead["stderr"]), "{compared}");
    }
}

#[test]
fn tune_and_train_learn_a_game_that_is_a_script() {
    let desk = Desk::new();
    desk.write(
        "edge.rhai",
        "const GAME = \"connect4\"; const WEIGHTS = #{ centre: -0.1, threats: -0.1 };
        const TUNE = #{ centre: [-1, 1], threats: [-1, 1] };",
    );
    assert_eq!(desk.json("tune edge.rhai --generations 6 --games 40 --seed 1")["gained"], true);

    desk.write("net.rhai", std::fs::read(format!("{ROOT}/examples/games/connect4_network.rhai")).unwrap());
    desk.run("train net.rhai --games 1500 --threads 1 --seed 1 --test-games 0");
    desk.write("blank.rhai", "const GAME = \"connect4\";");
    let compared = desk.json("compare net.rhai blank.rhai --search depth=1 --opening 4 --elo1 100 --seed 1");
    assert_eq!(compared["verdict"], "h1");
}

#[test]
fn the_examples_pass_check_with_no_warning() {
    let examples = format!("{ROOT}/examples/games");
    let names = ["noughts.game", "reversi.game", "whist.game", "cornerer", "imaginer"];
    let paths = names.map(|name| format!("'{examples}/{name}.rhai'")).join(" ");
    let report = Desk::new().json(&format!("check {paths} connect4 holdem"));
    let scripts = report["scripts"].as_array().unwrap();
    assert!(scripts.len() == 7 && scripts.iter().all(|script| script["warnings"] == json!([])), "{report}");
}

#[test]
fn running_games_take_up_new_rules_and_outlive_a_bad_save() {
    let desk = with_nim();
    let mut playing = desk.spawn("play bots/wild.rhai --reload --games 1000000000 --threads 1");
    playing.wait_for("seed");
    desk.write("bots/nim.game.rhai", with_a_mistake_at(2));
    playing.wait_for("the last good nim.game.rhai plays on");
    desk.write("bots/nim.game.rhai", NIM.replace("sticks: 10", "sticks: 12"));
    playing.wait_for("nim.game.rhai has new rules");
}

#[cfg(unix)]
#[test]
fn a_ladder_starts_again_in_another_folder_under_new_rules() {
    let desk = with_nim();
    let mut running = desk.spawn("tournament bots --live --games 4 --opening 1 --out ladder --json");
    running.wait_for("every pairing has had its games");
    desk.write("bots/nim.game.rhai", NIM.replace("sticks: 10", "sticks: 12"));
    running.wait_for("results go to ladder-2");
    running.wait_for("every pairing has had its games");
    running.interrupt();
    for (folder, sticks) in [("ladder", "sticks: 10"), ("ladder-2", "sticks: 12")] {
        assert!(desk.games(folder).len() == 4 && desk.read(&format!("{folder}/manifest.json")).contains(sticks));
    }
}

#[test]
fn pairs_of_games_take_the_openings_in_turn_and_the_folder_keeps_them() {
    let desk = Desk::new();
    let mate_in_one = "6k1/5ppp/8/8/8/8/8/R3K3 w - - id \"back rank\";";
    desk.write("book.txt", format!("\u{feff}# Each is won at once.\r\n{mate_in_one}\r\n\r\n1. f3 e5 2. g4\r\n"));
    desk.write("twin.rhai", "const EXTENDS = \"woodpusher\";");
    let cup = "tournament woodpusher twin.rhai --games 6 --seed 1 --out cup";
    desk.run(&format!("{cup} --openings book.txt"));
    let white_scores = Vec::from_iter(desk.games("cup").iter().map(|game| game["sides"][0]["score"].clone()));
    assert_eq!(json!(white_scores), json!([1, 1, -1, -1, 1, 1]));
    desk.write("book.txt", "e4\ne4 e4\n");
    assert!(desk.run("replay cup 3 --json").contains("d8h4"));
    desk.fails(1, cup, "other `--openings`");
    desk.fails(1, "compare woodpusher twin.rhai --openings book.txt", "book.txt:2:1");
    desk.fails(1, "compare dt10 dt20 --openings book.txt", "no place for openings");
}

#[test]
fn a_board_is_a_file_or_the_text_itself() {
    let desk = Desk::new();
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
    desk.write("mate.fen", format!("{fen}\r\n"));
    for board in ["mate.fen", fen] {
        assert_eq!(desk.json(&format!("explain woodpusher --board '{board}'"))["moves"][0]["label"], "a1a8");
    }
    desk.fails(1, "explain woodpusher --board missing.fen", "missing.fen");
}

#[test]
fn a_game_may_import_and_its_results_need_none_of_its_files() {
    let desk = Desk::new();
    let game = "import \"parts/pile\" as pile;
        const SEATS = 2;
        fn start() { #{ left: pile::SIZE, seat: 0 } }
        fn to_move(state) { state.seat }
        fn moves(state) { pile::takes(state.left) }
        fn play(state, move) { #{ left: state.left - move, seat: 1 - state.seat } }
        fn payoff(state, seat) { if state.left > 0 { 0 } else if state.seat == seat { -1 } else { 1 } }";
    desk.write("bots/nim.game.rhai", game).write("bots/most.rhai", "export const MOST = 3;");
    let pile = "import \"../most\" as most; export const SIZE = 9; fn takes(left) { 1..=min(left, most::MOST) }";
    desk.write("bots/parts/pile.rhai", pile);
    desk.write("bots/deep.rhai", "const GAME = \"nim\"; const SEARCH = #{ depth: 9 };");
    desk.write("bots/one.rhai", "const GAME = \"nim\"; fn choose(turn, w) { \"1\" }");
    assert_eq!(desk.json("check bots/nim.game.rhai").to_string().matches("interpreted").count(), 0);
    let cup = "tournament bots --games 2 --seed 1 --out cup";
    desk.run(cup);
    desk.write("bots/most.rhai", "export const MOST = 2;");
    desk.fails(1, cup, "another version of nim");
    desk.write("bots/parts/pile.rhai", pile.replace("../most", "../../most"));
    desk.fails(1, "check bots/nim.game.rhai", "is not under the game's folder");
    std::fs::remove_dir_all(desk.path("bots")).unwrap();
    let explained = desk.json("explain cup/scripts/1/deep.rhai --from cup --game 1 --move 1");
    assert_eq!(explained["moves"].as_array().unwrap().len(), 3);
    desk.run("check cup/scripts/nim.game.rhai");
}

#[test]
fn explain_never_draws_a_guessed_card() {
    let explained = Desk::new().json("explain honest --moves 'K J bet'");
    for entry in explained["moves"].as_array().unwrap() {
        assert!(entry["board"].to_string().contains("seat 0  ?"), "{entry}");
    }
}
