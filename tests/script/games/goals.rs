//! Small games in which a search that guesses at the goal, or cuts a corner, makes the wrong move.

use plotwright_core::Rules;
use plotwright_testing::rules;

use super::{after, explain, game, strategy};

/// `next` lists the positions that each one leads to, and a move is the position that it makes.
fn graph(head: &str, next: &str, to_move: &str, payoff: &str) -> Rules {
    let rules = "fn start() { #{ at: 0 } } fn moves(s) { NEXT[s.at] } fn play(s, m) { s.at = m; s }";
    game(
        "graph",
        &format!("{head} const NEXT = {next}; {rules} fn to_move(s) {{ {to_move} }} fn payoff(s, seat) {{ {payoff} }}"),
    )
}

/// Each move's name and value, best first.
fn ranked(rules: &Rules, script: &str, moves: &str) -> Vec<(String, f64)> {
    let explained = explain(&strategy(rules, script), &*after(rules, moves));
    explained.moves.into_iter().map(|candidate| (candidate.label, candidate.value)).collect()
}

#[track_caller]
fn assert_best(rules: &Rules, script: &str, name: &str, value: f64) {
    let ranked = ranked(rules, script, "");
    assert!(ranked[0].0 == name && (ranked[0].1 - value).abs() < 1e-6, "{script}: {ranked:?}");
}

const SEARCHES: [&str; 3] = [
    "const SEARCH = #{ depth: 10 };",
    "const SEARCH = #{ method: \"expectimax\", depth: 10 };",
    "const SEARCH = #{ method: \"mcts\" };",
];

#[test]
fn a_value_that_was_cut_short_on_a_rare_line_is_not_used_on_a_sure_one() {
    let head = "const SEATS = 2; fn odds(s, m) { if m == 9 { 7775 } else { 1 } }";
    let next = "[[1, 3, 2], [4, 9], [4], [], [5], [6, 7], [8], [8], [], []]";
    let payoff = "if s.at == 8 { 1 - seat } else if s.at == 9 { seat } else { 0 }";
    let rules = graph(head, next, "if s.at in [1, 2, 5] { CHANCE } else { 0 }", payoff);
    for search in SEARCHES {
        assert_best(&rules, search, "2", 1.0);
        assert_best(&rules, &search.replace("#{", "#{ cutoff: 0.0001,"), "2", 1.0);
    }
}

#[test]
fn a_long_deal_hides_nothing_that_follows_it() {
    let rules = game(
        "deal",
        "const SEATS = 2;
        fn start() { #{ made: 0, cards: 0 } }
        fn to_move(s) { if s.made in 1..4 { CHANCE } else { 0 } }
        fn moves(s) { 0..[2, 52, 51, 50, 1, 0, 0][s.made] }
        fn play(s, m) { s.cards = 52 * s.cards + m; s.made = if s.made == 0 && m == 0 { 6 } else { s.made + 1 }; s }
        fn payoff(s, seat) { if s.made == 5 { 1 - seat } else { 0 } }",
    );
    SEARCHES.iter().for_each(|search| assert_best(&rules, search, "1", 1.0));
}

#[test]
fn a_slim_chance_of_winning_does_not_outweigh_a_likely_loss_that_is_not_played_out() {
    let head = "const SEATS = 2; const PRIMITIVES = #{ lead: \"\" };
        fn odds(s, m) { if m == 4 { 99 } else { 1 } }
        fn lead(s, seat) { [0, 0, 50, 0, -50, 50, -50, 0, 0][s.at] * (1 - 2 * seat) }";
    let next = "[[1, 2], [3, 4], [5], [], [6], [7], [8], [], []]";
    let payoff = "if s.at in [3, 7] { 1 - seat } else if s.at == 8 { seat } else { 0 }";
    let rules = graph(head, next, "if s.at == 1 { CHANCE } else { 0 }", payoff);
    let ranked = ranked(&rules, "const WEIGHTS = #{ lead: 1 }; const SEARCH = #{ depth: 2 };", "");
    assert!(ranked[0].0 == "2" && ranked.iter().all(|(_, value)| value.abs() <= 50.0), "{ranked:?}");
}

#[test]
fn for_score_a_gamble_is_worth_its_mean_and_a_large_win_more_than_a_small_one() {
    let payoff = "[0, 0, 0, 1, 1, -30][s.at] * (1 - 2 * seat)";
    let gamble =
        graph("const SEATS = 2;", "[[1, 2], [3, 4, 5], [], [], [], []]", "if s.at == 1 { CHANCE } else { 0 }", payoff);
    let margin = graph("const SEATS = 2;", "[[1, 2], [], [3], []]", "0", "[0, 1, 0, 100][s.at] * (1 - 2 * seat)");
    for search in SEARCHES {
        assert_best(&gamble, search, "2", 0.0);
        assert!((ranked(&gamble, search, "")[1].1 + 28.0 / 3.0).abs() < 1e-6);
        assert_best(&margin, search, "2", 100.0);
    }
}

#[test]
fn partners_win_together_and_trust_each_other() {
    let next = "[[1, 2], [], [3, 4], [], []]";
    let shared = graph("const SEATS = 2;", next, "s.at / 2 % 2", "[0, 1, 0, -5, 8][s.at]");
    let teams = graph("const SEATS = 4;", next, "s.at / 2 % 2 * 2", "[0, 0, 0, -1, 1][s.at] * (1 - seat % 2 * 2)");
    for search in SEARCHES.into_iter().chain(["const SEARCH = #{ method: \"alphabeta\", depth: 4 };"]) {
        assert_best(&shared, search, "2", 8.0);
        assert_best(&teams, search, "2", 1.0);
    }
}

#[test]
fn no_weight_outweighs_winning_now() {
    let head =
        "const SEATS = 3; const PRIMITIVES = #{ count: \"\" }; fn count(s, seat) { [0, 500, 0, 500, 0, 0][s.at] }";
    let rules =
        graph(head, "[[1, 2], [3], [], [4, 5], [], []]", "s.at % 3", "if s.at == [2, 4, 5][seat] { 1 } else { 0 }");
    for search in ["", "const SEARCH = #{ depth: 1 };"] {
        assert_eq!(ranked(&rules, &format!("const WEIGHTS = #{{ count: 1 }}; {search}"), "")[0].0, "2");
    }
}

#[test]
fn a_reward_is_that_of_each_guess_in_turn() {
    let river = "Kc Kd 8c 8s Qh Jh 2c 3d 9s call call call call call call raise";
    let calling = |script: &str| {
        let script = format!("const SEARCH = #{{ playouts: 3000, depth: 1 }}; {script}");
        ranked(&rules("holdem hands=2"), &script, river).into_iter().find(|(name, _)| name == "call").unwrap().1
    };
    let by_reward = calling("fn reward(step, w) { step.board.chips - step.before.chips }");
    assert!((by_reward - 4.3).abs() < 0.5, "{by_reward}");
}

#[test]
fn a_rival_in_the_search_does_not_learn_the_deciders_card() {
    let rules = game(
        "dare",
        "const SEATS = 2; const GOAL = \"score\";
        fn start() { #{ made: 0, card: -1, won: 0 } }
        fn to_move(s) { [CHANCE, 0, 1, 0][s.made] }
        fn moves(s) { 0..[4, 2, 4, 0][s.made] }
        fn play(s, m) {
            if s.made == 0 { s.card = m; } else if s.made == 2 { s.won = if m == s.card { -1 } else { 1 }; }
            s.made = if s.made == 1 && m == 0 { 3 } else { s.made + 1 };
            s
        }
        fn payoff(s, seat) { s.won * (1 - 2 * seat) }
        fn view(s, seat) { if seat == 1 { s.card = -1; } s }
        fn guess(s, seat) { if seat == 1 && s.made > 0 { s.card = rand_int(0, 3); } s }",
    );
    for card in ["0", "1", "2", "3"] {
        let ranked = ranked(&rules, "", card);
        assert!(ranked[0].0 == "1" && (ranked[0].1 - 0.5).abs() < 0.15, "{card}: {ranked:?}");
    }
}

#[test]
fn an_only_move_is_searched_when_it_is_explained() {
    let rules = graph("const SEATS = 2;", "[[1], [2], []]", "s.at % 2", "if s.at == 2 { seat } else { 0 }");
    assert_best(&rules, SEARCHES[0], "1", -1.0);
}

#[test]
fn a_rollout_that_cannot_end_is_cut_short() {
    let rules = graph("const SEATS = 2;", "[[1, 2], [1, 3], [], [1]]", "0", "if s.at == 2 { 1 - seat } else { 0 }");
    assert_eq!(ranked(&rules, SEARCHES[2], "")[0].0, "2");
}
