//! Solo play against the published figures, and the small commands.

use serde_json::json;

use crate::{Desk, number};

#[track_caller]
fn assert_reaches(figure: &serde_json::Value, mean: f64, error: f64) {
    let ours = number(&figure["mean"]);
    let our_error = number(&figure["stderr"]);
    assert!((ours - mean).abs() < 3.0 * our_error.hypot(error), "{ours} ± {our_error}, not {mean} ± {error}");
}

/// The means are mdptetris's.
#[test]
fn the_classic_controllers_reach_their_reference_means_on_10x6() {
    for (name, mean, error) in
        [("dellacherie", 74.0, 0.4), ("bcts", 80.4, 0.4), ("dt10", 90.3, 0.7), ("dt20", 78.0, 0.5)]
    {
        assert_reaches(
            &Desk::new().json(&format!("play {name} --rule height=6 --games 1500 --seed 1"))["summary"]["score"],
            mean,
            error,
        );
    }
}

#[test]
fn the_2048_strategies_reach_their_reference_means() {
    let summary = |options: &str| Desk::new().json(&format!("play {options} --seed 1"))["summary"].take();
    for (name, moves, tile) in [("two_way", 59.64, 53.69), ("three_way", 52.98, 47.21), ("four_way", 59.57, 60.23)] {
        let summary = summary(&format!("{name} --games 1500"));
        assert_reaches(&summary["moves"], moves, 0.16);
        assert_reaches(&summary["score"], tile, 0.25);
    }
    assert_reaches(&summary("random_slide --games 500")["score"], 1093.0, 4.0);
    assert_reaches(&summary("expectimax --search depth=1 --games 500")["score"], 4622.0, 5.0);
    assert_reaches(&summary("expectimax --search depth=2 --games 40")["score"], 32175.0, 118.0);
}

#[test]
fn neither_threads_nor_the_interpreter_change_a_game() {
    let play = |options: &str| Desk::new().json(&format!("play brawler --games 3 --max-moves 40 --seed 7 {options}"));
    let compiled = play("--threads 1");
    let interpreted = play("--threads 3 --interpret");
    assert_eq!((&compiled["games"], &compiled["nodes"]), (&interpreted["games"], &interpreted["nodes"]));
    assert_eq!(
        (&compiled["hooks"]["reward"], &interpreted["hooks"]["reward"]),
        (&json!("compiled"), &json!("interpreted"))
    );
}

#[test]
fn brawler_clears_fewer_singles_the_more_it_hoards() {
    let singles = ["defend", "harass", "hoard"].map(|plot| {
        let played = Desk::new().json(&format!("play brawler --plot {plot} --games 12 --max-moves 500 --seed 1"));
        let count = |lines: usize| {
            played["games"].as_array().unwrap().iter().map(|game| number(&game["clears"][lines])).sum::<f64>()
        };
        count(0) / (0..4).map(count).sum::<f64>()
    });
    assert!(singles[0] > singles[1] && singles[1] > singles[2], "{singles:?}");
}

/// If play is meant to change, so is this signature.
#[test]
fn the_bench_signature_is_pinned() {
    assert_eq!(Desk::new().json("bench --quick")["signature"], "9bc4cdb2d114dd80");
}

#[test]
fn explain_ranks_moves_and_its_shares_add_up() {
    let desk = Desk::new();
    desk.write("well.txt", "####.#####\n####.#####\n").write("tiles.txt", "2 2 . .\n. . . .\n. . . .\n4, 0, 0, 4\n");
    let moves = desk.json("explain brawler --board well.txt --queue IO --plot defend")["moves"].take();
    assert_eq!(
        (&moves[0]["cells"], &moves[0]["primitives"]["lines"]),
        (&json!([[4, 0], [4, 1], [4, 2], [4, 3]]), &json!(2))
    );
    for candidate in moves.as_array().unwrap() {
        let sum: f64 = candidate["shares"].as_array().unwrap().iter().map(|share| number(&share["amount"])).sum();
        assert!((sum - number(&candidate["value"])).abs() < 1e-6);
    }
    let best = desk.json("explain corner --board tiles.txt")["moves"][0].take();
    assert_eq!(
        (&best["direction"], &best["board"][3], &best["primitives"]["gained"]),
        (&json!("left"), &json!([8, 0, 0, 0]), &json!(12))
    );
    insta::assert_snapshot!(desk.run("explain dellacherie --board well.txt --queue IT --search depth=2 --top 2"));
}

#[test]
fn new_makes_a_script_that_plays_like_its_original_and_never_overwrites() {
    let desk = Desk::new();
    desk.run("new 'my bots/é.rhai' --from Tactician");
    let games = |name: &str| desk.json(&format!("play {name} --max-moves 50 --seed 1"))["games"].take();
    assert_eq!(games("'my bots/é.rhai'"), games("tactician"));
    desk.write("mine.rhai", "precious").fails(1, "new mine.rhai --from brawler", "exists already");
    assert_eq!(desk.read("mine.rhai"), "precious");
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let desk = Desk::new();
    desk.write("slip.rhai", "const GAME = \"tetris\"; const WEIGHTS = #{ holse: 1 };");
    for command in ["play", "check", "watch", "explain", "tune", "bot", "tournament brawler", "compare brawler"] {
        desk.fails(1, &format!("{command} slip.rhai"), "did you mean `holes`?");
    }
    desk.fails(1, "play brawler --rules standard", "this strategy plays tetris");
    desk.fails(1, "play brawler --set hoel=1", "did you mean `hole`?");
    desk.fails(1, "play brawler --rule height=99", "from 4 to 24");
    desk.fails(1, "play brawler --search depth=1000", "from 1 to 32");
    desk.fails(2, "play brawler --games 0", "--games");
    desk.fails(2, "play brawler --set hole", "WEIGHT=VALUE");
    desk.fails(2, "tournament brawler tactician --shard 1/2", "needs a `--seed`");
    desk.fails(2, "tournament brawler tactician --shard 0/2 --seed 1", "K from 1");
}

#[cfg(unix)]
#[test]
fn play_follows_a_save_and_ctrl_c_gives_the_summary_so_far() {
    let desk = Desk::new();
    let script = |word: &str| {
        format!(
            "const EXTENDS = \"dt20\"; fn plot(turn, w) {{ if this.said != \"{word}\" {{ this.said = \"{word}\"; \
                print(this.said); }} }}"
        )
    };
    let mut running =
        desk.write("mine.rhai", script("first")).spawn("play mine.rhai --reload --seed 1 --rule height=24 --json");
    running.wait_for("[mine] first");
    desk.write("mine.rhai", script("second"));
    running.wait_for("[mine] second");
    let played: serde_json::Value = serde_json::from_str(&running.interrupt()).unwrap();
    assert!(played["games"][0]["end"] == "unfinished" && number(&played["games"][0]["moves"]) >= 2.0);
}

#[test]
fn looking_one_piece_past_the_known_clears_far_more_lines() {
    let lines = |search: &str| {
        let played = Desk::new().json(&format!("play dt10 --rule height=6 --games 300 --seed 1 {search}"));
        played["summary"]["score"]["mean"].as_f64().unwrap()
    };
    assert!(lines("--search unknown=1") > 1.6 * lines(""));
}

#[test]
fn a_search_by_the_clock_says_once_that_its_seed_will_not_repeat_it() {
    let desk = Desk::new();
    let times_said = |line: &str| {
        desk.notices(&format!("{line} --games 3 --max-moves 3 --seed 1")).matches("will not repeat").count()
    };
    desk.write("plot.rhai", "const EXTENDS = \"dt10\"; fn plot(turn, w) { #{ search: #{ milliseconds: 1 } } }");
    desk.write("own.rhai", "const EXTENDS = \"dt10\"; fn choose(turn, w) { turn.search(#{ milliseconds: 1 }); () }");
    assert_eq!(times_said("play dt10 --search milliseconds=1"), 1);
    assert_eq!(times_said("play plot.rhai"), 1);
    assert_eq!(times_said("play own.rhai"), 1);
    assert_eq!(times_said("play plot.rhai --search milliseconds=0"), 0);
}

#[test]
fn a_depth_that_stops_short_of_unknown_gets_a_warning() {
    let said = |depth: u32| {
        let line =
            format!("play dt10 --rule previews=1 --search unknown=1 --search depth={depth} --max-moves 1 --seed 1");
        Desk::new().notices(&line)
    };
    assert!(said(1).contains("`unknown` has no effect"));
    assert_eq!([said(2), said(3)], ["", ""]);
    assert!(said(4).contains("searches only 3 deep"));
}

#[test]
fn a_search_key_that_will_not_do_what_it_says_gets_a_warning() {
    let desk = Desk::new();
    desk.write("loud.rhai", "const EXTENDS = \"dt10\"; fn finish(turn, w) { print(1); }");
    for (line, warning) in [
        ("champion --search milliseconds=1", "stops at 30000 nodes, even with time left"),
        ("expectimax --search milliseconds=1", "add `--search depth=32`"),
        ("greedy --search unknown=1", "`unknown` has no effect under `standard`"),
        ("loud.rhai --search threads=2", "searches on one thread"),
    ] {
        let said = desk.notices(&format!("play {line} --max-moves 2"));
        assert!(said.contains(warning), "{said}");
    }
    let said = desk.notices("play champion --search milliseconds=1 --search nodes=0 --max-moves 2");
    assert!(!said.contains("time left"), "{said}");
    let explained = desk.run("explain dt10 --queue T --search unknown=1 --search width=1");
    assert!(explained.contains("looked 2 moves deep") && explained.contains("followed 1 of 2"), "{explained}");
}
