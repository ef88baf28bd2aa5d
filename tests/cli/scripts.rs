//! What scripts add: their own numbers going out, positions and data coming in, and the strategies that look ahead.

use serde_json::{Value, json};

use crate::{Desk, number, row};

const COUNTING: &str = r#"const EXTENDS = "dellacherie";
    fn plot(turn, w) { this.seen = (this.seen ?? 0) + 1; }
    fn finish(turn, w) { #{ seen: this.seen, "=half": turn.score / 2.0 } }"#;

fn rows(text: &str) -> Vec<std::collections::BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn games(played: &Value) -> &[Value] {
    played["games"].as_array().unwrap()
}

#[test]
fn stats_reach_the_summary_the_journal_the_csv_and_the_report() {
    let desk = Desk::new();
    let played = desk.write("mine.rhai", COUNTING).json("play mine.rhai --rule height=5 --games 6 --seed 1");
    for game in games(&played) {
        assert_eq!(game["stats"], json!({ "=half": number(&game["score"]) / 2.0, "seen": game["moves"] }));
    }
    assert_eq!(played["summary"]["stats"]["seen"], played["summary"]["moves"]["mean"]);
    assert!(desk.run("play mine.rhai --max-moves 9 --seed 1").contains("seen 9"));

    let report = desk.json("tournament mine.rhai dt10 bcts --rule height=5 --games 6 --seed 1 --out cup");
    assert_eq!(row(&report, "mine")["stats"], played["summary"]["stats"]);
    assert_eq!(row(&report, "dt10")["stats"], json!({}));
    assert!(desk.run("report cup --csv games.csv").contains("mean stats"));
    assert!(desk.read("cup/report.html").contains("=half"));
    let mut own_games = 0;
    for game in rows(&desk.read("games.csv")) {
        for seat in [1, 2] {
            let is_mine = game[&format!("name_{seat}")] == "mine";
            assert_eq!(game[&format!("stats.seen_{seat}")], if is_mine { &game[&format!("moves_{seat}")] } else { "" });
            own_games += usize::from(is_mine);
        }
    }
    assert_eq!(own_games, 12);
}

#[test]
fn a_failing_finish_stops_play_and_costs_no_game_in_a_tournament() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const EXTENDS = \"dt10\";\nfn finish(turn, w) { #{ a: 1 / (turn.score - turn.score) } }");
    desk.fails(1, "play mine.rhai --rule height=5", "mine.rhai:2:");
    desk.fails(1, "check mine.rhai", "at the end of game 1");
    let report = desk.json("tournament mine.rhai dt10 --rule height=5 --games 4 --seed 1");
    assert_eq!((&row(&report, "mine")["draws"], &row(&report, "mine")["forfeits"]), (&json!(4), &json!(0)));
    assert!(report["notices"].to_string().contains("`finish` failed, first in game 1"), "{report}");
}

#[test]
fn a_trace_has_a_row_a_decision_in_order_on_any_number_of_threads() {
    let desk = Desk::new();
    let script = r#"const GAME = "tetris"; const PRIMITIVES = #{ lean: "" }; fn lean(board) { board.height(0) }
        const WEIGHTS = #{ holes: -4, landing_height: -1, lean: 0.25 }; const PLOTS = #{ "=go": #{} };
        fn plot(turn, w) { if turn.board.max_height >= 0 { "=go" } }"#;
    let play = "play mine.rhai --games 5 --max-moves 1500 --seed 3";
    let played = desk.write("mine.rhai", script).json(&format!("{play} --threads 1 --trace one.csv"));
    desk.run(&format!("{play} --threads 4 --trace four.csv"));
    assert!(desk.read("one.csv") == desk.read("four.csv"));
    assert_eq!(played["games"], desk.json(play)["games"]);

    let trace = desk.read("one.csv");
    assert_eq!(
        trace.lines().next(),
        Some("game,move_number,plot,move,value,score,holes,max_height,landing_height,lean")
    );
    let rows = rows(&trace);
    for (game, number_of_game) in games(&played).iter().zip(1..) {
        let own: Vec<_> = rows.iter().filter(|row| row["game"] == number_of_game.to_string()).collect();
        assert!(own.iter().zip(1..).all(|(row, index)| row["move_number"] == index.to_string()));
        assert_eq!(
            (json!(own.len()), &own[own.len() - 1]["score"]),
            (game["moves"].clone(), &game["score"].to_string())
        );
    }
    let cell = |name: &str| rows[20][name].parse::<f64>().unwrap();
    assert_eq!(cell("value"), -4.0 * cell("holes") - cell("landing_height") + 0.25 * cell("lean"));
    assert_eq!(rows[0]["plot"], "'=go");
    desk.fails(1, "play mine.rhai --trace nowhere/moves.csv", "nowhere/moves.csv");
}

#[test]
fn every_game_starts_from_the_given_position_and_then_has_its_own_luck() {
    let desk = Desk::new();
    desk.write("well.txt", "#########.\n".repeat(4)).write("tiles.txt", "64 64 . .\n. . . .\n. . . .\n. . . .\n");
    desk.write("echo.rhai", "const EXTENDS = \"dt10\"; fn plot(turn, w) { print(turn.piece); }");
    let said =
        desk.notices("play echo.rhai --queue TIOTTTTTTTTTTTTTTTTS --games 2 --max-moves 40 --seed 1 --threads 1");
    let pieces = said.replace("[echo] ", "").replace('\n', "");
    assert_eq!([&pieces[..20], &pieces[40..60]], ["TIOTTTTTTTTTTTTTTTTS"; 2]);
    assert_ne!(pieces[20..40], pieces[60..80]);

    let first_move = |options: &str| desk.json(&format!("play {options} --games 2 --max-moves 1"))["games"][1].take();
    assert_eq!(first_move("dt10 --board well.txt --queue I")["clears"], json!([0, 0, 0, 1]));
    assert_eq!(first_move("greedy --board tiles.txt")["score"], 128);
    desk.write("tall.txt", "#########.\n".repeat(5));
    let eager = "champion --set attack=100 --search depth=1 --board tall.txt --queue SO --hold I";
    let attack = |more: &str| number(&first_move(&format!("{eager} {more}"))["score"]);
    assert!(attack("") == 4.0 && attack("--back-to-back") == 5.0 && attack("--combo 5") > 5.0);
    assert_eq!(desk.run("watch dt10 bcts --board well.txt --queue I --max-moves 1").matches("lines 4").count(), 2);

    let readings = desk.json("explain champion --queue T --incoming 3")["moves"][0]["primitives"].take();
    assert_eq!(number(&readings["incoming"]) + number(&readings["garbage"]), 3.0);
    desk.fails(1, "play greedy --queue T", "2048 has no `--queue`");
    desk.fails(1, "play dt10 --combo 2", "no use for `--combo`");
    desk.fails(1, "play champion --incoming many", "a whole number");
}

#[test]
fn a_versus_summary_counts_spins_clears_combos_and_attack() {
    let played = Desk::new().json("play champion --search nodes=2000 --games 3 --max-moves 60 --seed 1");
    let each = |name: &'static str| games(&played).iter().map(move |game| number(&game[name]));
    let summary = &played["summary"];
    assert!(number(&summary["spins"]) > 1.0 && number(&summary["spins"]) == each("spins").sum::<f64>() / 3.0);
    assert_eq!(number(&summary["perfect_clears"]), each("perfect_clears").sum::<f64>() / 3.0);
    assert_eq!(number(&summary["longest_combo"]), each("longest_combo").fold(0.0, f64::max));
    assert_eq!(number(&summary["attack_per_move"]), each("score").sum::<f64>() / 180.0);
}

#[test]
fn a_timed_summary_gives_attack_a_minute() {
    let pace = "--rule max_pps=1 --rule entry_delay=0 --rule input_delay=0 --rule soft_drop_delay=0";
    let played = Desk::new().json(&format!("play duelist {pace} --search nodes=1000 --max-moves 61 --seed 1"));
    let attack = number(&games(&played)[0]["score"]);
    // The last piece locks a minute and a frame after the first spawns.
    assert!(attack > 10.0 && number(&played["summary"]["attack_per_minute"]) == attack * 3600.0 / 3601.0, "{played}");
}

#[test]
fn tune_improves_a_picture_and_an_item_and_explain_shows_both() {
    let desk = Desk::new();
    let script = r##"const GAME = "tetris"; const PATTERNS = #{ roof: ["#", "."] };
        const WEIGHTS = #{ roof: 0, landing_height: -1 }; const PARAMS = #{ clear: [0, -6, 1, 1, 1] };
        const PLOTS = #{ only: #{ "clear[1]": -6 } }; const DEFAULT_PLOT = "only";
        const TUNE = #{ roof: [-8, 8], "clear[1]": [-8, 8] };
        fn reward(step, w) { step.weighted(w) + w.clear[step.lines] }"##;
    let report =
        desk.write("mine.rhai", script).json("tune mine.rhai --rule height=8 --games 20 --generations 15 --seed 1");
    let weights = &report["weights"];
    assert!(report["gained"] == true && number(&weights["roof"]) < -1.0, "{report}");
    assert!(number(&weights["only.clear[1]"]) > -3.0, "{report}");

    let explained = desk
        .write("board.txt", "#.........\n.#........\n######....\n")
        .json("explain mine_tuned.rhai --board board.txt --queue I");
    let shares: Vec<&Value> =
        explained["moves"].as_array().unwrap().iter().flat_map(|m| m["shares"].as_array().unwrap()).collect();
    let weight_of = |name: &str| number(&shares.iter().find(|share| share["name"] == name).unwrap()["weight"]);
    assert_eq!([weight_of("roof"), weight_of("clear[1]")], [&weights["roof"], &weights["only.clear[1]"]].map(number));
}

#[test]
fn data_is_copied_into_a_results_folder_and_a_changed_file_is_another_entrant() {
    let desk = Desk::new();
    let script = r#"const EXTENDS = "dt10"; const DATA = load("data/w.json"); const WEIGHTS = #{ holes: DATA.holes };"#;
    let cup = "tournament mine.rhai bcts --rule height=5 --games 2 --seed 1 --out cup";
    desk.write("mine.rhai", script).write("data/w.json", r#"{ "holes": -9 }"#).run(cup);
    assert_eq!(desk.read("cup/scripts/1/data/w.json"), desk.read("data/w.json"));
    desk.write("data/w.json", r#"{ "holes": -8 }"#).fails(1, cup, "mine");
}

#[test]
fn the_strategies_that_look_ahead_run_compiled_and_play_as_interpreted() {
    for options in [
        "monte_carlo --set rollouts=3 --max-moves 15",
        "perfectionist --search nodes=100 --set pieces=3 --max-moves 25",
        "bookworm --search nodes=100 --max-moves 9",
    ] {
        let desk = Desk::new();
        let play = format!("play {options} --games 2 --seed 5");
        let [compiled, interpreted] = ["", "--interpret"].map(|engine| desk.json(&format!("{play} {engine}")));
        assert_eq!((&compiled["games"], &compiled["nodes"]), (&interpreted["games"], &interpreted["nodes"]));
        assert_eq!(desk.notices(&play), "", "{options}");
    }
}

#[test]
fn each_of_them_does_what_it_is_for() {
    let desk = Desk::new();
    let summary = |options: &str| desk.json(&format!("play {options} --seed 1"))["summary"].take();
    assert!(number(&summary("monte_carlo --set rollouts=5 --games 2")["score"]["mean"]) > 5000.0);

    desk.write("board.txt", "######....\n######....\n######....\n######....\n");
    let clears = |name: &str| {
        let options = "--board board.txt --queue TTLJO --search nodes=1 --max-moves 4";
        number(&summary(&format!("{name} {options}"))["perfect_clears"])
    };
    assert_eq!([clears("perfectionist"), clears("champion")], [1.0, 0.0]);

    let opened = desk.json("play bookworm --queue IOLSZJT --search nodes=1 --max-moves 7 --seed 1")["games"][0].take();
    assert_eq!((&opened["clears"], &opened["spins"]), (&json!([0, 1, 0, 0]), &json!(1)));
}

#[test]
fn a_user_s_own_file_wins_over_a_name_that_was_bundled_later() {
    let desk = Desk::new();
    desk.write("bookworm.rhai", "const GAME = \"2048\";").write("child.rhai", "const EXTENDS = \"bookworm\";");
    for name in ["bookworm", "child.rhai"] {
        assert_eq!(desk.json(&format!("play {name} --max-moves 1"))["rules"], "standard");
    }
    assert!(desk.run("list").contains("Opens with a T-spin double"));
}

#[test]
fn a_trace_or_a_page_never_replaces_a_script() {
    let desk = Desk::new();
    let script = r#"const EXTENDS = "dt10";"#;
    desk.write("mine.rhai", script).fails(1, "play mine.rhai --trace mine.rhai", "never overwritten");
    desk.fails(1, "play mine.rhai --html mine.rhai", "never overwritten");
    assert_eq!(desk.read("mine.rhai"), script);
}

#[test]
fn check_says_why_a_hook_is_interpreted() {
    let script = "const EXTENDS = \"dt10\";\nfn plot(turn, w) { this.seen = 1; }";
    let said = Desk::new().write("mine.rhai", script).run("check mine.rhai");
    assert!(said.contains("`plot` runs interpreted, because it uses `this`") && said.contains("mine.rhai:2"), "{said}");
}

#[test]
fn a_table_with_a_float_for_every_line_of_2048_loads() {
    let table: Vec<f64> = (0..65_536).map(|line| f64::from(line).sqrt()).collect();
    let script = r#"const GAME = "2048"; const TABLE = load("table.json"); fn finish(turn, w) { #{ x: TABLE[49] } }"#;
    let desk = Desk::new();
    desk.write("table.json", serde_json::to_string_pretty(&table).unwrap()).write("mine.rhai", script);
    assert_eq!(desk.json("play mine.rhai --seed 1")["games"][0]["stats"]["x"], 7.0);
}

#[test]
fn infinities_powers_and_large_integers_are_exact_in_both_engines() {
    let desk = Desk::new();
    let game = "const SEATS = 1; const PRIMITIVES = #{ mine: \"\" }; fn start() { #{ taken: 0 } }
        fn moves(s) { if s.taken == 0 { [(1 << 60) + 1] } else { [] } } fn play(s, m) { s.taken = m; s }
        fn payoff(s, seat) { 0 } fn mine(s, seat) { s.taken }";
    let script = "const GAME = \"bits\";
        fn tests(zero) { let low = -1.0 / zero; [0 > low, low < 2.5, low == low, low <= low, low != 1, 1e308 >= -low] }
        fn power(x) { x **= 0.3; x ** 1.7 }
        fn exact(step) { [step.move % 10, step.board.mine % 10] }
        fn plot(turn, w) { print(`${tests(0.0)} ${exact(turn.moves[0])} ${power(2.7) - pow(pow(2.7, 0.3), 1.7)}`); }";
    desk.write("bits.game.rhai", game).write("mine.rhai", script);
    for engine in ["", "--interpret"] {
        let said = desk.notices(&format!("play mine.rhai {engine}"));
        assert!(said.contains("[true, true, true, true, true, false] [7, 7] 0.0"), "{said}");
    }
}

#[test]
fn sampling_works_where_the_games_guess_is_interpreted() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const GAME = \"holdem\"; fn choose(turn, w) { turn.board.sample(); pick(turn.moves) }");
    desk.run("play mine.rhai --interpret --rule hands=1");
}

#[test]
fn a_rivals_pieces_to_t_counts_its_queue() {
    let desk = Desk::new();
    let script = "const EXTENDS = \"dt20\"; fn plot(turn, w) { for rival in turn.rivals {
        let place = ([rival.piece] + rival.queue).index_of(\"T\");
        let count = if rival.hold == \"T\" { 0 } else if place < 0 { 7 } else { place };
        if rival.board.pieces_to_t != count { throw count; }
    } }";
    let report =
        desk.write("mine.rhai", script).json("tournament mine.rhai dt20 --rules guideline --games 2 --max-moves 30");
    assert_eq!(crate::row(&report, "mine")["forfeits"], 0);
}

#[test]
fn a_python_file_needs_the_python_package() {
    Desk::new().write("s.py", "x = 1").fails(1, "play s.py", "install the Python package");
}
