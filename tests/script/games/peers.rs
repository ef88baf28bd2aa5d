//! The bundled games, against what other programs say of the same games.

use plotwright_arena::{MatchConfig, play_game, silent};
use plotwright_core::{Actor, perft};
use plotwright_testing::rules;
use serde_json::{Value, json};

use super::{after, bundled, set_up};

fn rows(text: &str, key: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(text).unwrap()[key].as_array().unwrap().clone()
}

fn numbers(text: &Value) -> Vec<i64> {
    text.as_str().unwrap().split(' ').map(|number| number.parse().unwrap()).collect()
}

#[test]
fn chess_has_the_standard_counts() {
    let chess = rules("chess");
    for (fen, depth, count) in [
        (None, 4, 197_281),
        (Some("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"), 3, 97_862),
        (Some("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"), 5, 674_624),
        (Some("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"), 4, 422_333),
        (Some("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8"), 3, 62_379),
    ] {
        assert_eq!(perft(&*set_up(&chess, fen, "").unwrap(), depth).unwrap(), count, "{fen:?}");
    }
}

#[test]
fn chess_agrees_with_python_chess() {
    let chess = rules("chess");
    for game in rows(include_str!("../../data/chess.json"), "games") {
        let end = after(&chess, game["moves"].as_str().unwrap());
        assert_eq!((end.actor(), json!([end.payoff(0), end.payoff(1)])), (Actor::Nobody, game["payoffs"].clone()));
        let (mut position, counts) = (after(&chess, ""), numbers(&game["counts"]));
        let in_uci = end.written(0).unwrap().unwrap().options["moves"].clone();
        for (ply, name) in in_uci.split(' ').enumerate() {
            assert_eq!(position.moves().len() as i64, counts[ply]);
            position
                .play(position.moves().into_iter().find(|&mv| position.move_name(mv).unwrap() == name).unwrap())
                .unwrap();
            if let Some(fen) = game["fens"][(ply + 1).to_string()].as_str() {
                assert_eq!(position.text().unwrap().unwrap(), fen);
                assert_eq!(set_up(&chess, Some(fen), "").unwrap().text().unwrap().unwrap(), fen);
            }
        }
    }
}

#[test]
fn the_other_games_agree_with_openspiel() {
    let games = rows(include_str!("../../data/openspiel.json"), "games");
    for of_one in games.chunk_by(|a, b| a["rules"] == b["rules"]) {
        let rules = rules(of_one[0]["rules"].as_str().unwrap());
        for game in of_one {
            let mut position = after(&rules, "");
            for (action, count) in numbers(&game["actions"]).into_iter().zip(numbers(&game["counts"])) {
                assert_eq!(position.moves().len() as i64, count, "{game}");
                position.play(position.legal_move(plotwright_core::Action(action)).unwrap()).unwrap();
            }
            // Our Reversi pays the margin.
            let paid = [0, 1]
                .map(|seat| position.payoff(seat))
                .map(|it| if rules.game() == "reversi" { it.signum() } else { it });
            assert_eq!((position.actor(), json!(paid)), (Actor::Nobody, game["returns"].clone()), "{game}");
        }
    }
}

#[test]
fn the_classic_strategies_score_as_in_the_axelrod_library() {
    let dilemma = rules("dilemma");
    let known = rows(include_str!("../../data/dilemma.json"), "strategies");
    let players = Vec::from_iter(known.iter().map(|row| silent(bundled(&dilemma, row["name"].as_str().unwrap(), ""))));
    let config = MatchConfig::new(dilemma, None);
    for (own, row) in players.iter().zip(&known) {
        let scores = players.iter().map(|rival| play_game(&config, 1, &[&**own, &**rival]).unwrap()[0].score);
        assert_eq!(json!(Vec::from_iter(scores)), row["scores"], "{row}");
    }
}
