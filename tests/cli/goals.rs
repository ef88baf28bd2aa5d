//! Who is called the winner, in games of every kind.

use serde_json::Value;

use crate::{Desk, number, row};

/// The prisoner's dilemma, ten times over. Seat 1 does not see what seat 0 has just chosen.
const DILEMMA: &str = "const SEATS = 2;
fn start() { #{ made: 0, first: 0, last: [0, 0], points: [0, 0] } }
fn to_move(s) { s.made % 2 }
fn moves(s) { if s.made == 20 { [] } else { [0, 1] } }
fn play(s, m) {
    if s.made % 2 == 0 { s.first = m; } else {
        s.last = [s.first, m];
        s.points[0] += [[3, 0], [5, 1]][s.first][m];
        s.points[1] += [[3, 0], [5, 1]][m][s.first];
    }
    s.made += 1;
    s
}
fn payoff(s, seat) { s.points[seat] }
fn view(s, seat) { s.first = 0; s }";

/// Each of four seats adds 0, 1 or 2 to its pair's heap, and a die may add 1 more.
const PAIRS: &str = "const SEATS = 4; const UNIT = \"tricks\";
fn start() { #{ made: 0, heaps: [0, 0] } }
fn to_move(s) { if s.made == 4 { CHANCE } else { s.made % 4 } }
fn moves(s) { 0..[3, 3, 3, 3, 2, 0][s.made] }
fn play(s, m) { if s.made == 4 { s.heaps[m] += 1; } else { s.heaps[s.made % 2] += m; } s.made += 1; s }
fn payoff(s, seat) { s.heaps[seat % 2] }";

fn dilemma() -> Desk {
    let desk = Desk::new();
    desk.write("pd.game.rhai", DILEMMA);
    let mirrored = "turn.board.state.last[1 - turn.seat]";
    let late = format!("if turn.move_number == 10 {{ 1 }} else {{ {mirrored} }}");
    for (name, choice) in [("mirror", mirrored), ("twin", mirrored), ("hawk", "1"), ("late", &late)] {
        desk.write(
            &format!("{name}.rhai"),
            format!("const GAME = \"pd\"; fn choose(turn, w) {{ turn.moves[{choice}] }}"),
        );
    }
    desk
}

fn order(report: &Value) -> Vec<&str> {
    report["standings"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
}

#[test]
fn a_game_for_score_is_won_by_the_highest_scorer_unless_wins_are_asked_for() {
    let desk = dilemma();
    let line = "tournament mirror.rhai twin.rhai hawk.rhai late.rhai --games 2";
    let report = desk.json(&format!("{line} --out cup"));
    assert_eq!(order(&report), ["late", "mirror", "twin", "hawk"]);
    assert!(report["rank"] == "score" && number(&row(&report, "hawk")["mean_score"]) == 14.0);
    assert_eq!(row(&report, "late")["against"]["mirror"]["mean_score"], 32.0);
    assert_eq!(order(&desk.json("report cup --rank wins"))[0], "hawk");
    desk.run(&format!("{line} --rank wins --out by_wins"));
    assert_eq!(desk.json(&format!("{line} --out by_wins"))["rank"], "wins");

    assert!(desk.notices(line).contains("const GOAL = \"score\";"));
    desk.write("pd.game.rhai", format!("const GOAL = \"score\";\n{DILEMMA}"));
    let resumed = desk.notices(&format!("{line} --out cup"));
    assert!(resumed.contains("resuming") && !resumed.contains("GOAL"), "{resumed}");
    desk.write("pd.game.rhai", format!("const GOAL = \"win\";\n{DILEMMA}"));
    assert_eq!(order(&desk.json(line))[0], "hawk");
    desk.fails(1, &format!("{line} --out cup"), "another goal");
}

#[test]
fn poker_is_ranked_by_chips_and_calls_them_so() {
    let desk = Desk::new();
    let table = desk.run("tournament prudent raiser random_bet random_bet random_bet --games 10 --seed 1");
    assert!(table.contains("raiser wins.") && table.contains("mean chips (95%)"), "{table}");
    let compared = desk.json("compare raiser random_bet --seed 1");
    assert!(compared["rank"] == "score" && compared["verdict"] == "h1", "{compared}");
}

#[test]
fn an_entrant_takes_a_whole_team_and_the_team_wins_together() {
    let desk = Desk::new();
    desk.write("pairs.game.rhai", PAIRS);
    for (name, choice) in [("most", 2), ("some", 1), ("none", 0), ("nil", 0)] {
        desk.write(
            &format!("{name}.rhai"),
            format!("const GAME = \"pairs\"; fn choose(turn, w) {{ turn.moves[{choice}] }}"),
        );
    }
    let report = desk.json("tournament most.rhai some.rhai --games 10");
    assert!(row(&report, "most")["wins"] == 10 && number(&row(&report, "most")["mean_score"]) == 4.5, "{report}");
    let melee = desk.json("tournament most.rhai some.rhai none.rhai nil.rhai --format melee --games 48 --seed 1");
    assert!(number(&row(&melee, "most")["wins"]) > 24.0 && order(&melee)[0] == "most", "{melee}");
}

#[test]
fn a_melee_says_who_finished_ahead_and_shows_places() {
    let table =
        Desk::new().run("tournament brawler tactician dellacherie --rules battle --format melee --games 6 --seed 1");
    assert!(
        table.contains(" finished ahead of ") && table.contains("place 3") && !table.contains("Between the two"),
        "{table}"
    );
}

#[test]
fn two_entrants_that_always_forfeit_have_lost_every_game_by_every_count() {
    let desk = Desk::new();
    desk.write("broken.rhai", "const GAME = \"tetris\"; const RULES = \"battle\"; fn plot(turn, w) { throw 1; }");
    let line = "tournament brawler broken.rhai broken.rhai --games 4 --out cup";
    let report = desk.json(line);
    let broken = row(&report, "broken");
    assert!(
        broken["losses"] == 8 && broken["against"]["broken#2"]["losses"] == 4 && broken["ms_per_move"] == 0.0,
        "{broken}"
    );
    assert!(desk.run(line).lines().any(|line| line.contains(" broken ") && line.contains(" 0.0% ")));
}

#[test]
fn an_entrant_that_loses_a_dozen_games_of_a_dozen_is_ruled_out() {
    let line = "tournament centrist connoisseur random_column --games 6 --opening 4 --budget 3000 --seed 1";
    let report = Desk::new().json(line);
    assert!(row(&report, "random_column")["losses"] == 12 && !report["verdict"].to_string().contains("random_column"));
}

#[test]
fn a_game_that_its_players_do_not_end_is_capped() {
    let desk = Desk::new();
    let game = "const SEATS = 2; fn start() { #{ left: 3, seat: 0 } } fn to_move(s) { s.seat }
        fn moves(s) { if s.left == 0 { [] } else { [0, 1] } } fn play(s, m) { s.left -= m; s.seat = 1 - s.seat; s }
        fn payoff(s, seat) { if s.left == 0 && seat != s.seat { 1 } else { 0 } }";
    desk.write("walk.game.rhai", game).write("idle.rhai", "const GAME = \"walk\"; const SEARCH = #{ depth: 1 };");
    desk.write("idle.rhai", desk.read("idle.rhai") + "fn evaluate(board, w) { board.state.left }");
    assert_eq!(row(&desk.json("tournament idle.rhai idle.rhai --games 1"), "idle")["draws"], 1);
    assert_eq!(desk.json("play idle.rhai")["games"][0]["end"], "capped");
}

#[test]
fn a_lost_game_is_shown_as_that_and_not_as_a_vast_number() {
    let shown =
        Desk::new().run("explain greedy --search depth=2 --board [2,4,8,16,32,64,128,256,2,4,8,16,32,64,128,0]");
    assert!(shown.contains("lost") && !shown.contains("e14") && !shown.contains("e15"), "{shown}");
}

/// Take 1, or a one-in-four chance of 20.
const BET: &str = "const SEATS = 1; const PRIMITIVES = #{ has_bet: \"\" };
fn start() { #{ at: 0 } } fn to_move(s) { if s.at == 2 { CHANCE } else { 0 } }
fn moves(s) { [[1, 2], [], [3, 4], [], []][s.at] } fn play(s, m) { s.at = m; s }
fn payoff(s, seat) { [0, 1, 0, 20, 0][s.at] } fn has_bet(s, seat) { s.at == 2 } fn odds(s, m) { 2 * m - 5 }";

#[test]
fn a_rare_large_payoff_counts_in_full_in_the_plainest_search_in_training_and_in_a_race() {
    let desk = Desk::new();
    desk.write("bet.game.rhai", BET);
    desk.write("plain.rhai", "const GAME = \"bet\";");
    assert_eq!(desk.json("explain plain.rhai")["moves"][0]["value"], 5.0);
    desk.write("net.rhai", "const GAME = \"bet\"; const MODEL = #{ file: \"net\", inputs: [\"has_bet\"] };");
    desk.run("train net.rhai --games 20000 --seed 1 --threads 1 --test-games 0");
    let learned = number(&desk.json("explain net.rhai")["moves"][0]["value"]);
    assert!((learned - 5.0).abs() < 1.0, "{learned}");
    desk.write("safe.rhai", "const GAME = \"bet\"; fn choose(turn, w) { turn.moves[0] }");
    let race = "tournament safe.rhai plain.rhai --games 200 --seed 1";
    assert!(desk.notices(race).contains("plain has the higher mean score"));
    assert_eq!(order(&desk.json(&format!("{race} --rank score")))[0], "plain");
}

#[test]
fn a_melee_without_luck_is_rated_on_every_order_of_the_seats() {
    let desk = Desk::new();
    // Whoever sits just before the seat that names the highest number wins.
    let game = "const SEATS = 3; fn start() { #{ said: [] } } fn to_move(s) { s.said.len() % 3 }
        fn moves(s) { if s.said.len() == 3 { [] } else { [0, 1] } } fn play(s, m) { s.said.push(m); s }
        fn payoff(s, seat) { if s.said.len() == 3 && s.said.index_of(1) == (seat + 1) % 3 { 1 } else { 0 } }";
    desk.write("ring.game.rhai", game);
    for (name, choice) in [("low", 0), ("twin", 0), ("high", 1)] {
        desk.write(
            &format!("{name}.rhai"),
            format!("const GAME = \"ring\"; fn choose(turn, w) {{ turn.moves[{choice}] }}"),
        );
    }
    let report = desk.json("tournament low.rhai twin.rhai high.rhai --format melee --games 60 --seed 1");
    assert!((number(&row(&report, "low")["elo"]) - number(&row(&report, "twin")["elo"])).abs() < 1e-3, "{report}");
}

#[test]
fn a_cooperative_game_says_so_and_has_no_knockout() {
    let desk = Desk::new();
    desk.write("pd.game.rhai", DILEMMA.replace("s.points[seat]", "s.points[0] + s.points[1]"));
    desk.write("a.rhai", "const GAME = \"pd\";");
    assert!(desk.notices("tournament a.rhai a.rhai --games 2").contains("so they cooperate"));
    desk.fails(1, "tournament a.rhai a.rhai --format knockout", "every match of a knockout is level");
}
