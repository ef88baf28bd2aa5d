//! `--budget` and `--max-ms`: caps that no script can raise.

use serde_json::Value;

use crate::{Desk, number, row};

const ROLLOUTS: &str = "fn rollout(step) {
    let points = 0;
    for i in 0..20 {
        let moves = step.board.sample().moves();
        if moves.is_empty() { break; }
        step = pick(moves);
        points += step.gained;
    }
    points
}";

/// The games of `play`, and the mean count of nodes a move.
fn played(desk: &Desk, arguments: &str) -> (Value, f64) {
    let run = desk.json(&format!("play {arguments} --games 2 --max-moves 30 --seed 1"));
    let moves: f64 = run["games"].as_array().unwrap().iter().map(|game| number(&game["moves"])).sum();
    (run["games"].clone(), number(&run["nodes"]) / moves)
}

#[test]
fn every_kind_of_search_is_cut_to_the_budget_and_makes_use_of_it() {
    let desk = Desk::new();
    for arguments in [
        "champion --search nodes=0 --search depth=32 --search width=100000",
        "champion",
        "dt10 --rule previews=1 --search unknown=3",
        "expectimax --search depth=12 --search cutoff=0",
        "expectimax --search method=mcts --search playouts=10000000",
        "connoisseur --search nodes=0 --search depth=40",
        "random_column --search depth=9",
        "centrist --search method=mcts --search rollout=50 --search nodes=10000000",
    ] {
        let (_, cost) = played(&desk, &format!("{arguments} --budget 1500"));
        assert!(cost <= 1500.0 && (cost > 700.0 || arguments.starts_with("random")), "{arguments}: {cost}");
    }
}

#[test]
fn a_smaller_search_is_unchanged() {
    let desk = Desk::new();
    for arguments in [
        "dellacherie",
        "brawler",
        "champion --search nodes=900",
        "expectimax --search depth=2",
        "connoisseur --search nodes=500",
        "monte_carlo --set rollouts=1",
    ] {
        assert_eq!(played(&desk, &format!("{arguments} --budget 9000")), played(&desk, arguments), "{arguments}");
    }
}

#[test]
fn a_script_cannot_raise_it_and_its_clock_and_threads_are_ignored() {
    let desk = Desk::new();
    let greedy = "#{ depth: 5, nodes: 9000000, milliseconds: 1, threads: 4 }";
    let parent = "const EXTENDS = \"expectimax\";";
    desk.write("plain.rhai", format!("{parent} const SEARCH = #{{ depth: 5, nodes: 9000000 }};"));
    desk.write("declared.rhai", format!("{parent} const SEARCH = {greedy};"));
    desk.write("plotted.rhai", format!("{parent} fn plot(turn, w) {{ #{{ search: {greedy} }} }}"));
    desk.write("asking.rhai", format!("{parent} fn choose(turn, w) {{ turn.search({greedy})[0].step }}"));
    let plain = played(&desk, "plain.rhai --budget 20000");
    assert_eq!(played(&desk, "declared.rhai --budget 20000"), plain);
    assert_eq!(played(&desk, "plotted.rhai --budget 20000"), plain);
    assert!((10_000.0..=20_000.0).contains(&played(&desk, "asking.rhai --budget 20000").1));
    let said = desk.notices("play declared.rhai --budget 99 --max-moves 1");
    assert!(said.contains("`milliseconds` of `declared` are ignored") && !said.contains("will not repeat"), "{said}");
}

#[test]
fn own_lookahead_past_the_budget_leaves_the_move_to_the_weights_however_it_is_run() {
    let desk = Desk::new();
    let weights = "const GAME = \"tetris\"; const WEIGHTS = #{ holes: -4, bumpiness: -1, lines: 2 };";
    desk.write("weights.rhai", weights);
    let explore = "fn explore(board) { let n = 0; for step in board.moves(\"T\") { n += step.board.holes; } n }";
    for hook in [
        "fn choose(turn, w) { loop { explore(pick(turn.moves).board); } }",
        "fn choose(turn, w) { try { loop { explore(turn.board); } } catch { } turn.moves[-1] }",
        "fn plot(turn, w) { if this.n != () { throw \"kept\"; } this.n = 1; loop { turn.search(); } }",
        "fn evaluate(board, w) { let n = 0; for i in 0..500 { n += explore(board); } n }",
    ] {
        desk.write("greedy.rhai", format!("{weights} {explore} {hook}"));
        for engine in ["", "--interpret"] {
            let (games, cost) = played(&desk, &format!("./greedy.rhai --budget 300 {engine}"));
            assert_eq!((games, cost), (played(&desk, "weights.rhai").0, 300.0), "{hook} {engine}");
        }
        let said = desk.notices("play ./greedy.rhai --budget 300 --max-moves 3");
        assert_eq!(said.matches("looks ahead past the budget of 300 nodes").count(), 1, "{said}");
    }
}

#[test]
fn the_results_say_whose_lookahead_was_broken_off_and_no_search_is_free() {
    let desk = Desk::new();
    for (parent, rival) in [("expectimax", "corner"), ("centrist", "random_column"), ("brawler", "dt10")] {
        let hook = "fn choose(turn, w) { for i in 0..200 { turn.search(); } turn.moves[0] }";
        desk.write("many.rhai", format!("const EXTENDS = \"{parent}\"; {hook}"));
        let report = desk.json(&format!("tournament many.rhai {rival} --budget 100 --games 2 --max-moves 3 --seed 1"));
        assert!(report["notices"].to_string().contains("many looked ahead past the budget in"), "{report}");
        assert_eq!(row(&report, "many")["nodes_per_move"], 100.0);
    }
}

#[test]
fn a_script_can_ask_what_is_left_and_stop_in_time() {
    let desk = Desk::new();
    let hook = "fn choose(turn, w) { while turn.nodes_left() > 80 { rollout(turn.moves[0]); } turn.moves[-1] }";
    desk.write("wary.rhai", format!("const GAME = 2048; {ROLLOUTS} {hook}"));
    desk.write("last.rhai", "const GAME = 2048; fn choose(turn, w) { turn.moves[-1] }");
    let (games, cost) = played(&desk, "wary.rhai --budget 500");
    assert!(games == played(&desk, "last.rhai").0 && (410.0..500.0).contains(&cost), "{cost}");
}

#[test]
fn lookahead_in_an_attack_counts_towards_the_next_move() {
    let desk = Desk::new();
    desk.write("sly.rhai", "const EXTENDS = \"brawler\"; fn attack(turn, w) { loop { turn.search(); } }");
    let report = desk.json("tournament sly.rhai brawler --budget 400 --games 2 --max-moves 60 --seed 1");
    assert!(
        row(&report, "sly")["forfeits"] == 0 && number(&row(&report, "sly")["nodes_per_move"]) <= 400.0,
        "{report}"
    );
}

#[test]
fn a_stored_game_is_explained_under_its_budget() {
    let desk = Desk::new();
    desk.run("tournament expectimax corner --search depth=9 --budget 200 --games 1 --max-moves 20 --out cup");
    let explained = desk.json("explain expectimax --from cup --game 1 --move 15");
    assert!(number(&explained["moves"][0]["depth"]) < 5.0, "{explained}");
}

#[test]
fn a_slow_script_forfeits_under_max_ms_and_the_results_say_what_they_depend_on() {
    let desk = Desk::new();
    desk.write("slow.rhai", "const EXTENDS = \"expectimax\"; const SEARCH = #{ depth: 6, cutoff: 0, threads: 2 };");
    let cup = "tournament slow.rhai corner --games 1 --max-moves 3 --seed 1";
    // No machine is fast enough for the one, and the other is as long as any decision may take.
    let strict = desk.json(&format!("{cup} --max-ms 0.000001 --out strict"));
    assert!(row(&strict, "slow")["forfeit_reasons"][0].as_str().unwrap().contains("`max_ms`"), "{strict}");
    assert_eq!(row(&desk.json(&format!("{cup} --search depth=2 --max-ms 30000")), "slow")["forfeits"], 0);
    assert!(desk.notices("report strict").contains("depend on the machine"));
    assert!(desk.read("strict/report.html").contains("depend on the machine"));
    desk.fails(1, &format!("{cup} --out strict"), "another `max_ms`: 0.000001, not none");
    desk.fails(2, &format!("{cup} --max-ms 0"), "must be above 0");
}
