//! Moves that the seats make at once.

use plotwright_core::{Actor, Rules, SeatControl, Setup, Wanted, perft, view_of};
use plotwright_script::ScriptAgent;
use plotwright_testing::rules;

use super::{after, decide, explain, game, set_up, strategy};

/// Rock beating scissors pays 2, so the equilibrium is 1/4, 1/2, 1/4.
const RPS: &str = r#"const SEATS = 2;
const GOAL = "score";
const PAY = [[0, -1, 2], [1, 0, -1], [-2, 1, 0]];
fn start() { #{ shown: [-1, -1] } }
fn to_move(state) { EVERYONE }
fn moves(state, seat) { if state.shown[0] < 0 { [0, 1, 2] } else { [] } }
fn play_all(state, moves) { state.shown = moves; state }
fn payoff(state, seat) { if state.shown[0] < 0 { 0 } else { PAY[state.shown[seat]][state.shown[1 - seat]] } }
fn move_name(state, move) { ["R", "P", "S"][move] }"#;

fn shares(rules: &Rules, script: &str, moves: &str) -> [f64; 3] {
    let (player, position) = (strategy(rules, script), after(rules, moves));
    let mut shares = [0.0; 3];
    for seed in 0..2_000 {
        let chosen = decide(&mut ScriptAgent::new(player.clone(), seed, 0), &*position, Wanted::Move).choice.mv;
        shares[chosen.0 as usize] += 1.0 / 2_000.0;
    }
    shares
}

#[test]
fn the_default_search_plays_the_equilibrium_from_either_seat() {
    let rules = game("rps", RPS);
    for moves in ["", "S"] {
        let shares = shares(&rules, "", moves);
        assert!(shares.iter().zip([0.25, 0.5, 0.25]).all(|(own, best)| (own - best).abs() < 0.05), "{shares:?}");
    }
}

#[test]
fn alpha_beta_takes_the_rival_to_answer_whichever_seat_it_has() {
    let rules = game("rps", RPS);
    let player = strategy(&rules, "const SEARCH = #{ method: \"alphabeta\", depth: 1 };");
    for moves in ["", "R", "S"] {
        let ranked = explain(&player, &*after(&rules, moves)).moves;
        let found = Vec::from_iter(ranked.iter().map(|it| (&*it.label, it.value, it.line.join(" "))));
        assert_eq!(found, [("R", -1.0, "P".into()), ("P", -1.0, "S".into()), ("S", -2.0, "R".into())]);
    }
}

#[test]
fn the_seat_that_is_asked_later_sees_nothing_of_the_earlier_choice() {
    let rules = rules("tron riders=3");
    let seen = ["up", "down"].map(|first| {
        let view = view_of(&*after(&rules, &format!("right+left+down {first}")), 1).unwrap();
        let ranked = explain(&strategy(&rules, "const WEIGHTS = #{ territory: 1 };"), &*view).moves;
        format!("{} {:?} {:?} {ranked:?}", view.to_json(1).unwrap(), view.observe(1).unwrap(), view.draw(0).unwrap())
    });
    assert_eq!(seen[0], seen[1]);
}

#[test]
fn a_joint_move_counts_once_and_a_seat_without_moves_sits_out() {
    assert_eq!(perft(&*after(&rules("tron"), ""), 2).unwrap(), 81);
    assert_eq!(perft(&*after(&rules("dilemma noise=0.1"), ""), 3).unwrap(), 4 * 4 * 4);
    let three = rules("tron riders=3 size=7");
    let crashed = after(&three, "up+left+down up+left+down");
    assert_eq!((crashed.actor(), perft(&*crashed, 1).unwrap()), (Actor::Seat(1), 9));
    let error = set_up(&three, None, "up+left+down up+left+down left+down+left").err().unwrap();
    assert!(error.to_string().contains("leave out a seat that has no move"), "{error}");
}

#[test]
fn riders_that_meet_head_on_draw() {
    let end = after(&rules("tron size=5"), "right+left down+up");
    assert_eq!((end.actor(), end.payoff(0), end.payoff(1)), (Actor::Nobody, 0, 0));
}

#[test]
fn a_random_opening_is_of_whole_joint_moves() {
    let seats = vec![SeatControl::Agent; 3];
    let game = rules("tron riders=3").set.start(&Setup { seats, opening: 2, ..Setup::default() }).unwrap();
    assert!(game.outcomes().iter().all(|outcome| outcome.moves == 2));
}
