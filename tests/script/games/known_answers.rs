use plotwright_core::{Actor, Moment, Rules, perft};
use plotwright_testing::{read, rules};
use serde_json::{Value, json};

use super::{NOUGHTS, REVERSI, after, explain, game, strategy};

fn counts(rules: &Rules, deepest: u32) -> Vec<u64> {
    (1..=deepest).map(|depth| perft(&*after(rules, ""), depth).unwrap()).collect()
}

#[test]
fn noughts_and_reversi_have_their_known_counts() {
    assert_eq!(counts(&game("noughts", NOUGHTS), 9), [9, 72, 504, 3024, 15120, 54720, 148_176, 200_448, 127_872]);
    assert_eq!(counts(&game("reversi", REVERSI), 7), [4, 12, 56, 244, 1396, 8200, 55092]);
}

#[test]
fn connect4_has_its_known_counts_and_is_solved_as_the_solver_does() {
    let known: Value = serde_json::from_str(include_str!("../../data/connect4.json")).unwrap();
    let rules = rules("connect4");
    assert_eq!(json!(counts(&rules, 8)), known["perft"]);
    let solver = strategy(&rules, "const SEARCH = #{ depth: 42 };");
    for case in known["cases"].as_array().unwrap() {
        let ranked = explain(&solver, &*after(&rules, case["moves"].as_str().unwrap())).moves;
        let result = |value: f64| ["loss", "draw", "win"][usize::from(value >= 0.0) + usize::from(value > 0.0)];
        assert_eq!(result(ranked[0].value), case["result"], "{case}");
        let keeps_it = ranked.iter().filter(|candidate| result(candidate.value) == case["result"]);
        let mut best: Vec<&str> = keeps_it.map(|candidate| &*candidate.label).collect();
        best.sort_unstable();
        assert_eq!(json!(best), case["best"], "{case}");
    }
}

#[test]
fn holdem_pays_what_the_acpc_dealer_does() {
    let known: Value = serde_json::from_str(include_str!("../../data/holdem.json")).unwrap();
    let compiled = rules("holdem hands=1");
    for rules in [compiled.clone(), compiled.interpreted().unwrap()] {
        for case in known["cases"].as_array().unwrap() {
            let end = after(&rules, case["moves"].as_str().unwrap());
            assert_eq!(end.actor(), Actor::Nobody, "{case}");
            assert_eq!(json!([end.payoff(0), end.payoff(1)]), case["payoffs"], "{case}");
        }
    }
}

#[test]
fn primitives_are_measured_for_the_seat_that_decides() {
    let flop = "Ah Kh 7c 7d Qh Jh 2c 3d 9s raise call";
    for (game, moves, expected) in [
        ("connect4", "4 1 4 1 4", &[("centre", -3.0), ("rival_threats", 1.0), ("rival_wins_at_hand", 1.0)][..]),
        ("connect4", "2 2 3 3 4 4", &[("threats", 2.0), ("good_threats", 2.0), ("rival_good_threats", 2.0)]),
        ("holdem", flop, &[("hand_class", 1.0), ("in_position", 0.0), ("round", 1.0), ("rival_raise_rate", 1.0)]),
        ("holdem", &format!("{flop} raise"), &[("outs", 12.0), ("pot", 10.0), ("pot_odds", 2.0 / 12.0)]),
        ("holdem", "2c 3c Ah Kh Qh Jh Th 3d 9s call call", &[("hand_class", 8.0), ("strength", 1.0)]),
        ("holdem", "2c 3c 4d 5d Qh Jh Th Ah Kh call call call call call call", &[("strength", 0.5)]),
    ] {
        let rules = rules(game);
        let position = after(&rules, moves);
        let Actor::Seat(seat) = position.actor() else { panic!("{moves}") };
        let board = plotwright_core::Turn { position: &*position, seat }.board().unwrap();
        for &(name, value) in expected {
            assert_eq!(read(&rules, &*board, name, Moment::After), [[value]], "{name} after {moves}");
        }
    }
}
