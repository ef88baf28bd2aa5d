//! Scripts that look ahead, and what they may know.

use std::collections::BTreeSet;

use plotwright_core::{Decision, GivenPosition, Result, Turn, Wanted, threads};
use plotwright_language::take_prints;
use plotwright_script::{ScriptAgent, Strategy};
use plotwright_testing::rules;

use crate::Solo;

struct Decided {
    decision: Decision,
    prints: Vec<String>,
}

/// The first decision of a game.
fn decide(rule_set: &str, script: &str, seed: u64) -> Result<Decided> {
    let rules = rules(rule_set);
    let strategy = Strategy::from_text("mine", &format!("const GAME = \"{}\"; {script}", rules.game()), &rules)?;
    let position = rules.set.set_up(&GivenPosition { seed: Some(1), ..GivenPosition::default() })?;
    threads::with_large_stack(|| {
        let turn = Turn { position: &*position, seat: 0 };
        let decision = ScriptAgent::new(strategy, seed, 0).decide(turn, Wanted::MoveAndExplanation)?;
        Ok(Decided { decision, prints: take_prints() })
    })
}

#[test]
fn every_move_that_a_script_makes_is_a_node() {
    let script = r#"fn choose(turn, w) {
        print(turn.board.moves("O").len() + turn.moves[0].board.moves("I").len());
        turn.moves[0]
    }"#;
    let Decided { decision, prints } = decide("classic", script, 0).unwrap();
    assert_eq!((&*prints[0], decision.cost.nodes), ("26", 26));

    let plain = decide("classic", "", 0).unwrap().decision.cost.nodes;
    let deeper = decide("classic", r#"fn evaluate(board, w) { board.moves("O").len() }"#, 0).unwrap();
    assert_eq!(deeper.decision.cost.nodes, plain + 9 * plain);
}

#[test]
fn a_script_s_search_agrees_with_the_host_s_and_choose_narrows_it() {
    let weights = "const WEIGHTS = #{ holes: -4, landing_height: -1, row_transitions: -1 };";
    let hosts =
        decide("classic previews=2", &format!("{weights} const SEARCH = #{{ depth: 3 }};"), 0).unwrap().decision;
    let best = hosts.explanation.unwrap().unwrap().moves.remove(0);
    let own = "fn choose(turn, w) {
        let ranked = turn.search(turn.moves, #{ depth: 3 });
        print(ranked[0].value);
        print(ranked.len() == turn.moves.len());
        for i in 1..ranked.len() { if ranked[i].value > ranked[i - 1].value { throw i; } }
        ranked[0].step
    }";
    let Decided { decision, prints } = decide("classic previews=2", &format!("{weights} {own}"), 0).unwrap();
    assert_eq!((decision.choice.mv, decision.cost.nodes), (best.mv, hosts.cost.nodes));
    assert_eq!((prints[0].parse::<f64>().unwrap(), &*prints[1]), (best.value, "true"));

    let searched = |answer: &str| {
        let decided = decide("classic", &format!("{weights} fn choose(turn, w) {{ {answer} }}"), 0).unwrap();
        decided.decision.explanation.unwrap().unwrap().moves.len()
    };
    assert_eq!(searched("[turn.moves[3], turn.moves[5], turn.moves[3]]"), 2);
    assert_eq!(searched("[]"), searched("()"));
}

#[test]
fn plot_can_change_the_search_for_one_decision() {
    let nodes = |script: &str| decide("standard", script, 0).unwrap().decision.cost.nodes;
    assert_eq!(nodes("fn plot(turn, w) { #{ search: #{ depth: 3 } } }"), nodes("const SEARCH = #{ depth: 3 };"));
    assert!(nodes("") < nodes("const SEARCH = #{ depth: 3 };"));
}

#[test]
fn a_sample_follows_the_script_s_own_numbers_and_the_bag() {
    let script = "fn choose(turn, w) { print(turn.bag); print(turn.moves[0].board.sample().queue[0]); }";
    let drawn: Vec<Vec<String>> =
        (0..60).map(|seed| decide("classic randomizer=bag", script, seed).unwrap().prints).collect();
    let pieces: BTreeSet<&String> = drawn.iter().map(|prints| &prints[1]).collect();
    assert_eq!(pieces.len(), 6, "one game, and every piece that its bag still has");
    assert!(drawn.iter().all(|prints| prints[0].contains(&prints[1])));
}

#[test]
fn the_bag_holds_each_piece_that_is_dealt_next_and_a_rival_shows_its_screen() {
    let script = r#"const EXTENDS = "dellacherie";
        fn choose(turn, w) {
            let known = turn.board.queue;
            if known[0] != turn.piece || known.len() != turn.queue.len() + 1 { throw "another queue"; }
            if turn.bag != turn.board.bag || turn.bag.len() != 7 - (turn.move_number + 2) % 7 { throw turn.bag; }
            if this.bag != () && known[-1] !in this.bag { throw "not from the bag"; }
            this.bag = turn.bag;
        }"#;
    let strategy = Strategy::from_text("mine", script, &rules("classic randomizer=bag previews=2")).unwrap();
    Solo::new(&strategy, 3).advance(50).unwrap();

    let rival =
        "fn choose(turn, w) { for r in turn.rivals { print(r.piece != () && r.queue.len() == 5); print(r.hold); } }";
    let rules = rules("guideline");
    let strategy = Strategy::from_text("mine", &format!("const GAME = \"tetris\"; {rival}"), &rules).unwrap();
    let seats = vec![plotwright_core::SeatControl::Agent; 2];
    let view = rules.set.start(&plotwright_testing::setup(1, seats)).unwrap().view(0).unwrap();
    ScriptAgent::new(strategy, 0, 0).decide(Turn { position: &*view, seat: 0 }, Wanted::Move).unwrap();
    assert_eq!(take_prints(), ["true", ""]);
}

#[test]
fn the_moves_of_a_script_count_against_a_search_s_budget() {
    let script = r#"const SEARCH = #{ nodes: 5000 }; fn evaluate(board, w) { board.moves("T").len() }"#;
    let nodes = decide("classic previews=5", script, 0).unwrap().decision.cost.nodes;
    assert!((1000..8000).contains(&nodes), "{nodes}");
}
