//! Solved models, mixed strategies and `exploit`.

use serde_json::{Value, json};

use crate::{Desk, number, row};

const LIARS_DICE: &str = include_str!("../data/liars_dice.game.rhai");
/// Rock, paper, scissors, in which a win with rock counts double.
const RPS: &str = r#"
    const SEATS = 2;
    const GOAL = "score";
    fn start() { #{ played: [-1, -1] } }
    fn moves(state, seat) { if state.played[0] < 0 { [0, 1, 2] } else { [] } }
    fn play_all(state, moves) { state.played = [moves[0], moves[1]]; state }
    fn payoff(state, seat) {
        if state.played[0] < 0 { return 0; }
        [[0, -1, 2], [1, 0, -1], [-2, 1, 0]][state.played[seat]][state.played[1 - seat]]
    }
    fn move_name(state, move) { ["rock", "paper", "scissors"][move] }
"#;

fn solver(game: &str, rest: &str) -> String {
    format!(r#"const GAME = "{game}"; const MODEL = #{{ file: "m", goal: "equilibrium" }}; {rest}"#)
}

fn solved(game: &str, rest: &str, options: &str) -> (Desk, Value) {
    let desk = Desk::new();
    desk.write("liars_dice.game.rhai", LIARS_DICE).write("rps.game.rhai", RPS).write("mine.rhai", solver(game, rest));
    let trained = desk.json(&format!("train mine.rhai --test-games 0 --seed 1 --threads 1 {options}"));
    (desk, trained)
}

fn probabilities(explained: &Value) -> Vec<(String, f64)> {
    let moves = explained["moves"].as_array().unwrap().iter();
    let mut all =
        Vec::from_iter(moves.map(|mv| (mv["label"].as_str().unwrap().to_owned(), number(&mv["probability"]))));
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

/// The figures are OpenSpiel's.
#[test]
fn uniform_play_is_as_exploitable_as_it_is_known_to_be() {
    let desk = Desk::new();
    for (script, known) in [("random_kuhn", 0.458_333_333_333), ("random_leduc", 2.373_611_111_111)] {
        let found = desk.json(&format!("exploit {script}"));
        assert!(found["exact"] == true && (number(&found["exploitability"]) - known).abs() < 1e-9, "{found}");
    }
    let worst = &desk.json("exploit random_kuhn")["situations"][0];
    assert_eq!((&worst["situation"], &worst["better"]), (&json!("seat 1, after \"J K bet\""), &json!("bet")));
    desk.fails(1, "exploit dellacherie", "is not a game between rivals");
}

#[test]
fn a_script_that_draws_its_own_numbers_is_sampled_and_says_so() {
    let desk = Desk::new();
    desk.write("picker.rhai", r#"const GAME = "kuhn"; fn choose(turn, w) { pick(turn.moves) }"#);
    let found = desk.json("exploit picker.rhai --games 6000");
    assert_eq!((&found["exact"], &found["method"]), (&json!(false), &json!("sampled")));
    assert!((number(&found["exploitability"]) - 11.0 / 24.0).abs() < 4.0 * number(&found["stderr"]), "{found}");
    assert!(number(&found["stderr"]) < 0.03);
    assert_eq!(found, desk.json("exploit picker.rhai --games 6000 --threads 1"));
    assert!(desk.run("exploit picker.rhai --games 50").contains("measured by sampling"));
}

#[test]
fn notes_are_followed_along_each_line_of_play() {
    let desk = Desk::new();
    let body = r#"if turn.board.turns == 2 { "bet" } else { "pass" }"#;
    desk.write("plain.rhai", format!(r#"const GAME = "kuhn"; fn choose(turn, w) {{ {body} }}"#));
    let noting = r#"if "has_moved" in this { return "bet"; } this.has_moved = true; "pass""#;
    desk.write("noting.rhai", format!(r#"const GAME = "kuhn"; fn choose(turn, w) {{ {noting} }}"#));
    assert_eq!(desk.json("exploit noting.rhai")["replies"], desk.json("exploit plain.rhai")["replies"]);
}

#[test]
fn kuhn_and_leduc_are_solved_to_their_known_values_and_training_resumes() {
    for (game, value) in [("kuhn", -1.0 / 18.0), ("leduc", -0.085_606)] {
        let (desk, first) = solved(game, "", "--games 200");
        let trained = desk.json("train mine.rhai --games 800 --test-games 0");
        let found = desk.json("exploit mine.rhai");
        let exploitability = number(&found["exploitability"]);
        assert!(found["exact"] == true && exploitability < 3e-4 && exploitability < number(&first["exploitability"]));
        assert!((exploitability - number(&trained["exploitability"])).abs() < 1e-6, "{trained} {found}");
        assert!((number(&found["replies"][0]) - value).abs() < 6e-4, "{found}");
    }
}

#[test]
fn moves_made_at_once_are_mixed() {
    let (desk, _) = solved("rps", "", "--games 3000");
    for moves in ["", "rock"] {
        let odds = probabilities(&desk.json(&format!("explain mine.rhai --moves '{moves}'")));
        for ((_, odds), known) in odds.iter().zip([0.5, 0.25, 0.25]) {
            assert!((odds - known).abs() < 0.01, "{odds}");
        }
    }
}

#[test]
fn a_state_that_forgets_is_solved_with_all_that_a_seat_has_seen() {
    let (desk, trained) = solved("liars_dice", "", "--games 100");
    // OpenSpiel counts as many information states.
    assert_eq!(trained["situations"], 24_576);
    assert!(number(&trained["exploitability"]) < 0.01, "{trained}");
    let played = desk.notices("play mine.rhai --games 200 --seed 1");
    assert!(!played.contains("never met"), "{played}");
}

#[cfg(unix)]
#[test]
fn a_bot_that_is_sent_only_views_recalls_its_earlier_turns() {
    let (desk, _) = solved("liars_dice", "", "--games 10");
    let bot = format!("'run:{} bot mine.rhai --protocol lines'", crate::BINARY);
    let said = desk.notices(&format!("tournament mine.rhai {bot} --games 40 --think 5000 --seed 1"));
    assert!(!said.contains("never met") && !said.contains("forfeit"), "{said}");
}

#[test]
fn more_seats_train_with_a_note() {
    let desk = Desk::new();
    desk.write("mine.rhai", solver("tron", ""));
    let said = desk.notices("train mine.rhai --rule riders=3 --max-moves 2 --games 5 --test-games 0");
    assert!(said.contains("nothing is guaranteed"), "{said}");
}

#[test]
fn a_game_that_is_too_large_says_how_large_and_what_to_write() {
    let desk = Desk::new();
    desk.write("mine.rhai", solver("holdem", ""));
    for message in ["holdem is too large to solve: it has about 10^", "fn situation(board)"] {
        desk.fails(1, "train mine.rhai --rule hands=1", message);
    }
    desk.write("mine.rhai", solver("holdem", "fn situation(board) { [board.round, board.round_betting] }"));
    desk.fails(1, "train mine.rhai", "`--rule hands=1`");
    assert!(!desk.path("m.safetensors").exists());
}

#[test]
fn mistakes_in_a_situation_are_named() {
    let desk = Desk::new();
    for (function, message) in [
        ("fn situation(board) { [board.rank] }", "gives [0] for positions that have different moves"),
        ("fn situation(board) { [board.rank] }", "after `Js Jh`, seat 0 has the moves call, raise"),
        ("fn situation(board) { [board.rank / 2.0] }", "which is no integer"),
        ("fn situation(board) { board.rank }", "must return an array of integers"),
        ("fn situation(board, w) { [1] }", "write `fn situation(board)`"),
        ("fn situaton(board) { [1] }", "did you mean `situation`?"),
        ("fn situation(board) { [board.rnak] }", "did you mean `rank`?"),
        ("fn situation(board) { [rand_int(0, 1)] }", "works only in hooks that are given `turn`"),
        ("fn situation(board) { [board.moves().len()] }", "cannot look ahead"),
    ] {
        desk.write("mine.rhai", solver("leduc", function)).fails(1, "train mine.rhai --games 1", message);
    }
    desk.write("mine.rhai", solver("tetris", "")).fails(1, "check mine.rhai", "is not a game between rivals");
    let (desk, _) = solved("kuhn", "fn situation(board) { [board.card, board.turns] }", "--games 1");
    desk.write("mine.rhai", solver("kuhn", "fn situation(board) { [board.turns, board.card] }"));
    desk.fails(1, "train mine.rhai", "solved before a change to `situation`");
    desk.write("mine.rhai", solver("kuhn", "")).fails(1, "play mine.rhai", "made for a script with a `situation`");
}

#[test]
fn a_situation_is_the_same_compiled_and_interpreted() {
    let situation = "fn situation(board) { [board.card, board.facing_bet] + board.state.history }";
    let [compiled, interpreted] =
        ["", "--interpret"].map(|how| solved("kuhn", situation, &format!("--games 500 {how}")));
    let bytes = |desk: &Desk| std::fs::read(desk.path("m.safetensors")).unwrap();
    assert!(bytes(&compiled.0) == bytes(&interpreted.0));
    assert!(number(&compiled.1["exploitability"]) < 1e-3);
    assert_eq!(compiled.0.json("exploit mine.rhai"), compiled.0.json("exploit mine.rhai --interpret"));
}

#[test]
fn a_large_game_is_solved_by_sampling_and_unmet_situations_are_counted() {
    let situation =
        "fn situation(board) { [board.round, board.round_betting, to_int(3.9 * board.strength), board.hands_played] }";
    let (desk, trained) = solved("holdem", situation, "--rule hands=1 --games 2000");
    assert!(trained["exploitability"].is_null() && trained["curve_unit"] == "chips of regret");
    let line = "tournament mine.rhai caller --games 10 --seed 1";
    assert!(desk.notices(line).contains("training never met"));
    let report = desk.json(&format!("{line} --out again"));
    assert!(number(&row(&report, "mine")["mean_score"]) > 20.0, "{report}");
    assert!(number(&desk.games("again")[0]["sides"][0]["stats"]["unmet_situations"]) > 100.0);
    let explained = desk.json("explain mine.rhai --moves 'fold AhAd'");
    assert_eq!(explained["situation"], json!({ "numbers": [0, 1, 3, 1], "fit": "nearest" }));
}

/// What `explain` says, without the whole record that it was given.
fn as_the_seat_sees(desk: &Desk, script: &str, record: &str) -> serde_json::Value {
    let mut explained = desk.json(&format!("explain {script} --moves '{record}'"));
    explained["position"].take();
    explained
}

#[test]
fn nothing_that_a_seat_may_not_know_reaches_a_situation_or_a_solved_model() {
    // This `situation` takes the whole state. If it were shown the rival's card, there would be 24 situations.
    let (desk, trained) =
        solved("kuhn", "fn situation(board) { board.state.cards + board.state.history }", "--games 50");
    let (without, plain) = solved("kuhn", "", "--games 50");
    assert_eq!((&trained["situations"], &plain["situations"]), (&json!(12), &json!(12)));
    for desk in [desk, without] {
        let at = |moves: &str| as_the_seat_sees(&desk, "mine.rhai", moves);
        assert_eq!(at("Q J pass bet"), at("Q K pass bet"));
        assert_ne!(at("Q J pass bet"), at("K J pass bet"));
    }
    // Sampling sees no more: the rival's cards and the turn are blank on the flop, in every situation.
    let peeking = "fn situation(board) { let cards = board.state.cards; \
                   if cards[2 - 2 * board.seat] >= 0 || (board.round < 2 && cards[7] >= 0) { throw \"seen\"; } \
                   [board.round, board.round_betting] }";
    solved("holdem", peeking, "--rule hands=1 --games 100");
    let stoic = |moves: &str| as_the_seat_sees(&Desk::new(), "stoic", &format!("{moves} raise call call"));
    assert_eq!(stoic("Ah Kh 7c 7d Qh Jh 2c 3d 9s"), stoic("Ah Kh As Ad Qh Jh 2c Th 2s"));
}

#[test]
fn choose_mixes_moves_and_leans_on_the_policy() {
    let (desk, _) = solved("kuhn", "", "--games 2000");
    let odds = |body: &str| {
        desk.write("child.rhai", format!(r#"const EXTENDS = "mine.rhai"; fn choose(turn, w) {{ {body} }}"#));
        Vec::from_iter(probabilities(&desk.json("explain child.rhai --moves 'K Q bet'")).into_iter().map(|it| it.1))
    };
    assert!((odds("()")[0] - 1.0 / 3.0).abs() < 0.01 && odds("turn.policy") == odds("()"));
    assert!((odds("let odds = turn.policy; odds.bet += 1; odds")[0] - 2.0 / 3.0).abs() < 0.01);
    assert_eq!(odds(r#"["pass"]"#), [0.0, 1.0]);
    assert_eq!(odds("#{ bet: 1, pass: 3, fold: 0 }"), [0.25, 0.75]);
    for (body, message) in [
        ("#{ call: 1 }", "it needs quotes"),
        ("#{ bett: 1 }", "did you mean `bet`?"),
        ("#{ bet: -0.5, pass: 1 }", "the probability -0.5"),
        ("#{ bet: 1 / 3, pass: 2 / 3 }", "add up to 0"),
        ("turn.policy", "whose `goal` is \"equilibrium\""),
    ] {
        desk.write("own.rhai", format!(r#"const GAME = "kuhn"; fn choose(turn, w) {{ {body} }}"#));
        desk.fails(1, "check own.rhai", message);
    }
}

#[test]
fn a_learned_reply_exploits_a_weak_script_and_not_the_solved_one() {
    let desk = Desk::new();
    let found = desk.json("exploit raiser --rule hands=1 --games 4000");
    assert_eq!((&found["exact"], &found["method"]), (&json!(false), &json!("learned")));
    assert!(number(&found["exploitability"]) > 1.5 && number(&found["stderr"]) < 0.5, "{found}");
    assert!(found["situations"][0]["plays"]["raise"].is_number(), "{found}");
    assert!(number(&desk.json("exploit stoic --rule hands=1 --games 2000")["exploitability"]) < 0.4);
    let by_search = desk.json("exploit random_column --games 8");
    assert!(by_search["method"] == "search" && number(&by_search["exploitability"]) > 0.8, "{by_search}");
}

#[test]
fn hustler_takes_more_from_weak_rivals_than_stoic_does() {
    let desk = Desk::new();
    for rival in ["caller", "raiser"] {
        let takes = |name: &str| {
            number(&row(&desk.json(&format!("tournament {name} {rival} --games 10 --seed 1")), name)["mean_score"])
        };
        assert!(takes("hustler") > takes("stoic") + 50.0, "{rival}");
    }
}

#[test]
fn holdem_reads_hands_as_people_write_them() {
    let desk = Desk::new();
    let seen = |record: &str| as_the_seat_sees(&desk, "stoic", record);
    let plain = seen("Ah Kh 7c 7d Qh Th 2c 3d 9s raise call call raise call call");
    for record in [
        "AhKh 7c7d raise call Qh10h2c check bet call 3d check",
        "ah kh: raises, calls. Flop [Q♥ T♥ 2♣] x b c / turn 3♦️ x",
        "AhKh ???? rc/QhTh2c/crc/3d/c",
        "MATCHSTATE:1:7:rc/crc/c:|AhKh/QhTh2c/3d",
    ] {
        assert_eq!(seen(record), plain, "{record}");
    }
    assert_eq!(seen("7c7d raise"), seen("Ah Kh 7c 7d Qh Th 2c 3d 9s raise"));
    // Two hands from a log of the Annual Computer Poker Competition. The big blind is 10; P1 won 80 and lost 30.
    let log = "# a comment\r\nSTATE:0:rrc/rc/rrc/cc:5d5c|9hQd/8dAs8s/4h/6d:80|-80:P1|P2\r\n\
               STATE:1:rrc/rf:6sKs|5dJd/2sTh2h:30|-30:P2|P1\r\n";
    desk.write("match.log", log);
    assert_eq!(desk.json("explain caller --rule hands=2 --board match.log")["payoffs"], json!([-10, 10]));
    for (record, message) in [
        ("AhKh 7c7d check", "`check`, is not a legal move of seat 0"),
        ("AhKh raise Qh", "Qh comes too early"),
        ("AhKh call check QhJh bet", "the flop has three cards"),
        ("AhKh limp", "\"limp\" is no card"),
        ("STATE:0:r200c:5d5c|9hQd", "the moves of limit hold'em are f, c and r"),
    ] {
        desk.fails(1, &format!("explain caller --moves '{record}'"), message);
    }
}

/// The true equities are from all 1,070,190 and 45,540 ways to deal the rest, by eval7.
#[test]
fn equity_is_near_the_true_chance() {
    let desk = Desk::new();
    for (record, known) in [("AhKh raise call Qh7h2c", 0.7268), ("5c4c raise call Kd9s2h check check Jd", 0.0903)] {
        desk.write("mine.rhai", r#"const GAME = "holdem"; fn choose(turn, w) { print(turn.board.equity); "call" }"#);
        let equity: f64 = desk.notices(&format!("explain mine.rhai --moves '{record}'")).trim().parse().unwrap();
        assert!((equity - known).abs() < 0.05, "{record}: {equity}");
    }
}
