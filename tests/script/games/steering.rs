//! `prior`, `noisy` and `playout`, searches on several threads, and the tree that MCTS keeps.

use plotwright_core::{Position, Rules, Turn, Wanted, threads};
use plotwright_script::{ScriptAgent, Strategy};
use plotwright_testing::rules;

use super::{DICE, WHIST, after, bundled, decide, explain, game, set_up, strategy};

const ITALIAN: &str = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d4";

/// The move's name, its value, and the nodes that it took.
fn found(player: &Strategy, position: &dyn Position) -> (String, f64, u64) {
    let decision = decide(&mut ScriptAgent::new(player.clone(), 1, 0), position, Wanted::MoveAndTrace);
    (position.move_name(decision.choice.mv).unwrap(), decision.trace.unwrap().value.unwrap(), decision.cost.nodes)
}

fn searching(rules: &Rules, weights: &str, search: &str, hooks: &str) -> Strategy {
    strategy(rules, &format!("const WEIGHTS = #{{ {weights} }}; const SEARCH = #{{ {search} }}; {hooks}"))
}

#[test]
fn noisy_moves_are_followed_past_the_depth_and_the_mover_may_stand_pat() {
    let chess = rules("chess");
    let noisy = "fn noisy(step, w) { step.board.pieces < step.before.pieces }";
    let guarded = set_up(&chess, Some("4k3/8/2p5/3p4/8/8/8/3QK3 w"), "").unwrap();
    let (name, value, _) = found(&searching(&chess, "material: 1", "depth: 1", ""), &*guarded);
    assert_eq!((&*name, value), ("d1d5", 8.0));
    let ranked = explain(&searching(&chess, "material: 1", "depth: 1", noisy), &*guarded).moves;
    let taking = ranked.iter().find(|candidate| candidate.label == "d1d5").unwrap();
    assert_eq!((ranked[0].value, taking.value, &taking.line[..]), (7.0, -1.0, &["c6d5".to_owned()][..]));
    assert_eq!(taking.shares.iter().map(|share| share.amount).sum::<f64>(), -1.0);

    let everything = searching(&chess, "material: 1", "nodes: 2000", "fn noisy(step, w) { true }");
    assert!(found(&everything, &*after(&chess, ITALIAN)).2 < 2_100);
}

#[test]
fn a_prior_changes_the_work_of_alpha_beta_and_not_its_result() {
    let chess = rules("chess");
    let position = after(&chess, ITALIAN);
    let [good, bad] = ["", "-"].map(|sign| {
        let prior = format!("fn prior(step, w) {{ {sign}9 * (step.board.material - step.before.material) }}");
        found(&searching(&chess, "material: 100, mobility: 1", "depth: 4", &prior), &*position)
    });
    assert_eq!((&good.0, good.1), (&bad.0, bad.1));
    assert!(good.2 < bad.2 / 2, "{good:?} {bad:?}");
}

#[test]
fn reducing_late_moves_saves_most_of_a_deep_search_and_still_finds_a_mate() {
    let chess = rules("chess");
    let position = after(&chess, ITALIAN);
    let searching = |after: u32| {
        bundled(&chess, "strategist", &format!("const SEARCH = #{{ nodes: 0, depth: 6, reduce_after: {after} }};"))
    };
    assert!(found(&searching(4), &*position).2 < found(&searching(0), &*position).2 / 2);
    let ranked = explain(&searching(4), &*position).moves;
    assert!(ranked.is_sorted_by(|a, b| a.value >= b.value));
    assert!(ranked.iter().all(|it| (it.shares.iter().map(|share| share.amount).sum::<f64>() - it.value).abs() < 1e-6));
    let smothered = set_up(&chess, Some("5r1k/6pp/7N/3Q4/8/8/8/7K w"), "").unwrap();
    assert_eq!(found(&searching(4), &*smothered).0, "d5g8");
}

#[test]
fn mcts_spends_its_playouts_as_the_prior_says_and_rolls_out_as_playout_says() {
    let hex = rules("hex size=5");
    let start = after(&hex, "");
    let corner = "fn prior(step, w) { if step.name == \"a1\" { 12 } else { 0 } }";
    let ranked = explain(&searching(&hex, "", "method: \"mcts\", playouts: 20", corner), &*start).moves;
    assert_eq!((&*ranked[0].label, &*ranked[0].shares[0].name), ("a1", "mean of 20 playouts"));

    // In these rollouts Black fills a column, and White keeps to the far side of the board.
    let keen = "fn playout(step, w) { if step.before.seat == 0 { step.move % 5 == 0 } else { step.move % 5 > 2 } }";
    let ranked = explain(&searching(&hex, "", "method: \"mcts\", playouts: 25", keen), &*start).moves;
    assert!(ranked.iter().all(|candidate| candidate.value > 0.99));

    let negative = searching(&hex, "", "method: \"mcts\"", "fn playout(step, w) { -2 }");
    let turn = Turn { position: &*start, seat: 0 };
    let error = threads::with_large_stack(|| ScriptAgent::new(negative, 1, 0).explain(turn)).unwrap_err();
    assert_eq!(error.message(), "`playout` returned -2, and a weight cannot be below 0");
}

#[test]
fn a_helper_with_the_name_of_a_steering_hook_stays_a_helper() {
    let own_search = "fn playout(step, w) { rand_float() } fn prior(a, b) { a } \
        fn choose(turn, w) { turn.moves[prior(playout(turn.moves[0], w), 0).to_int()] }";
    let connect4 = rules("connect4");
    assert_eq!(explain(&strategy(&connect4, own_search), &*after(&connect4, "")).moves[0].label, "1");
}

#[test]
fn alpha_beta_finds_the_same_on_any_threads() {
    for (rules, weights, depth, moves) in [
        (rules("connect4"), "centre: 3, threats: 2, open_twos: 1", 11, "4453"),
        (rules("reversi"), "mobility: 1, corners: 9", 7, "f5d6c3d3c4"),
        (rules("tron size=7"), "territory: 1", 5, ""),
        (game("dice", DICE), "lead: 1", 7, ""),
    ] {
        let position = after(&rules, moves);
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let search = format!("method: \"alphabeta\", depth: {depth}, cutoff: 0, threads: {threads}");
            let (name, value, _) = found(&searching(&rules, weights, &search, ""), &*position);
            (name, value)
        });
        assert!(one == two && one == five, "{rules}: {one:?} {two:?} {five:?}");
    }
}

#[test]
fn a_search_on_several_threads_repeats_exactly() {
    let (chess, hex, whist, tron) = (rules("chess"), rules("hex size=6"), game("whist", WHIST), rules("tron"));
    let dealt = whist.set.set_up(&plotwright_core::GivenPosition { seed: Some(1), ..Default::default() }).unwrap();
    for (player, position) in [
        (bundled(&chess, "strategist", "const SEARCH = #{ nodes: 40000, threads: 3 };"), after(&chess, ITALIAN)),
        (bundled(&hex, "bridger", "const SEARCH = #{ playouts: 1500, threads: 3 };"), after(&hex, "c3")),
        (searching(&whist, "", "nodes: 30000, threads: 2", ""), dealt),
        (searching(&tron, "", "playouts: 3000, threads: 2", ""), after(&tron, "")),
    ] {
        let first = found(&player, &*position);
        assert!((0..3).all(|_| found(&player, &*position) == first), "{first:?}");
    }
}

fn playouts_in(explained: &plotwright_core::Explanation) -> u64 {
    let count = |name: &str| name.split(' ').nth(2).unwrap().replace(',', "").parse::<u64>().unwrap();
    explained.moves.iter().map(|candidate| count(&candidate.shares[0].name)).sum()
}

#[test]
fn threads_share_the_playouts_and_the_tree_is_kept_for_the_next_move() {
    let connect4 = rules("connect4");
    for threads in [1, 2] {
        let player = searching(&connect4, "", &format!("method: \"mcts\", playouts: 4001, threads: {threads}"), "");
        let mut agent = ScriptAgent::new(player.clone(), 1, 0);
        let mut ask = |moves: &str| {
            decide(&mut agent, &*after(&connect4, moves), Wanted::MoveAndExplanation).into_explanation().unwrap()
        };
        let first = ask("");
        assert_eq!(playouts_in(&first), 4001);
        assert!(playouts_in(&ask(&format!("{} 4", first.moves[0].label))) > 4100);
        assert_eq!(playouts_in(&ask("1177")), 4001);
    }
}
