use std::collections::HashMap;

use plotwright::{Action, Actor, ErrorKind, Match, Play, Rng, Rules, State};

use crate::{any_of, every_kind_of_game};

/// The positions of a random game at which a seat is to move; at most 60.
fn turns(rules: &Rules, seed: u64) -> Vec<(usize, State)> {
    let (mut state, mut rng, mut turns) = (rules.start().unwrap(), Rng::seeded(seed), Vec::new());
    while turns.len() < 60 {
        state.sample(&mut rng).unwrap();
        let Actor::Seat(seat) = state.actor() else { break };
        turns.push((seat, state.clone()));
        state.apply(any_of(&state.legal_actions(), &mut rng)).unwrap();
    }
    turns
}

fn game_file(text: &str) -> Rules {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.game.rhai");
    std::fs::write(&path, text).unwrap();
    Rules::load(path).unwrap()
}

#[test]
fn masks_names_and_observations_are_consistent_in_every_game() {
    for rules in every_kind_of_game() {
        let turns: Vec<_> = (0..3).flat_map(|seed| turns(&rules, seed)).collect();
        let parts = turns[0].1.observe(0).unwrap().parts;
        for (seat, state) in turns {
            let mask = state.action_mask().unwrap();
            assert_eq!(mask.len(), rules.action_count().unwrap());
            let allowed: Vec<Action> =
                (0..).zip(mask).filter(|&(_, is_legal)| is_legal).map(|(at, _)| Action(at)).collect();
            let mut legal = state.legal_actions();
            legal.sort();
            assert_eq!(allowed, legal, "{rules}");
            assert_eq!(state.action_named(&state.action_name(legal[0]).unwrap()).unwrap(), legal[0], "{rules}");

            let seen = state.observe(seat).unwrap();
            assert_eq!(seen.parts, parts, "{rules}");
            assert_eq!(seen.values.len(), parts.iter().map(|part| part.shape.iter().product::<usize>()).sum::<usize>());
            assert_eq!(state.view(seat).unwrap().observe(seat).unwrap(), seen, "{rules}");
        }
    }
}

#[test]
fn an_action_keeps_its_name_whatever_else_is_legal() {
    for rules in ["connect4", "standard"].map(|name| Rules::load(name).unwrap()) {
        let mut names = HashMap::new();
        for (_, state) in (0..20).flat_map(|seed| turns(&rules, seed)) {
            for action in state.legal_actions() {
                let name = state.action_name(action).unwrap();
                assert_eq!(*names.entry(action).or_insert(name.clone()), name);
            }
        }
        assert_eq!(names.len(), if rules.game() == "2048" { 4 } else { 7 });
    }
}

#[test]
fn a_refused_action_changes_nothing() {
    for rules in every_kind_of_game() {
        let (seat, mut state) = turns(&rules, 1).remove(0);
        let before = state.observe(seat).unwrap();
        for number in [-1, i64::MAX, 1 << 32, 1_000_000] {
            assert_eq!(state.apply(Action(number)).unwrap_err().kind(), ErrorKind::Input, "{rules}");
        }
        assert_eq!(state.observe(seat).unwrap(), before);
        assert!(state.observe(state.seats()).is_err() && state.action_named("nonsense").is_err());
    }
}

#[test]
fn chance_lays_tiles_by_the_rules() {
    let outcomes = Rules::load("standard").unwrap().start().unwrap().chance_outcomes().unwrap();
    let count =
        |probability: f64| outcomes.iter().filter(|(_, given)| (given - probability / 16.0).abs() < 1e-12).count();
    assert_eq!((outcomes.len(), count(0.9), count(0.1)), (32, 16, 16));
}

#[test]
fn a_seat_observes_its_own_secret_and_not_its_rivals() {
    let rules = game_file(
        "const SEATS = 2;
        fn start() { #{ cards: [0, 0], turn: 0 } }
        fn to_move(state) { if state.turn < 2 { CHANCE } else { state.turn % 2 } }
        fn moves(state) { if state.turn < 4 { [1, 2] } else { [] } }
        fn play(state, move) { if state.turn < 2 { state.cards[state.turn] = move; } state.turn += 1; state }
        fn payoff(state, seat) { state.cards[seat] - state.cards[1 - seat] }
        fn view(state, seat) { state.cards[1 - seat] = 0; state }",
    );
    let dealt = |cards: [i64; 2]| {
        let mut state = rules.start().unwrap();
        cards.into_iter().for_each(|card| state.apply(Action(card)).unwrap());
        state
    };
    assert_eq!(dealt([1, 1]).observe(0).unwrap(), dealt([1, 2]).observe(0).unwrap());
    assert_ne!(dealt([1, 1]).observe(1).unwrap(), dealt([1, 2]).observe(1).unwrap());
    let view = dealt([1, 2]).view(0).unwrap();
    assert!(view.observe(1).is_err() && view.view(1).is_err());
}

#[test]
fn a_mistake_in_the_rules_is_returned_and_spoils_no_other_state() {
    let rules = game_file(
        r#"const SEATS = 1;
        const GOAL = "score";
        fn start() { #{ run: 0, turn: 0 } }
        fn moves(state) { if state.turn < 12 { 0..10 } else { [] } }
        fn play(state, move) {
            state.run = if move == 7 { state.run + 1 } else { 0 };
            if state.run == 11 { throw "too many sevens"; }
            state.turn += 1;
            state
        }
        fn payoff(state, seat) { state.run }"#,
    );
    let mut state = rules.start().unwrap();
    (0..10).for_each(|_| state.apply(Action(7)).unwrap());
    let error = state.clone().apply(Action(7)).unwrap_err();
    assert!(error.kind() == ErrorKind::Game && error.to_string().contains("too many sevens"), "{error}");
    state.apply(Action(0)).unwrap();
    assert_eq!(state.payoffs().unwrap(), [0]);
}

#[test]
fn negative_moves_are_numbered_from_0_and_huge_ones_get_an_error_that_says_what_to_declare() {
    let start = |moves: &str| {
        let text = "const SEATS = 1;
            fn start() { #{ sum: 0 } }
            fn moves(state) { if state.sum == 0 { MOVES } else { [] } }
            fn play(state, move) { state.sum += move; state }
            fn payoff(state, seat) { state.sum }";
        game_file(&text.replace("MOVES", moves)).start().unwrap()
    };
    assert_eq!(start("[-1, 1]").action_mask().unwrap(), [true, false, true]);
    assert_eq!(start("[-1, 1]").action_name(Action(0)).unwrap(), "-1");
    assert!(start("[1, 2_000_000]").action_mask().unwrap_err().to_string().contains("ACTIONS"));
}

#[test]
fn a_match_waits_for_its_caller_in_every_game() {
    for rules in every_kind_of_game() {
        let (mut game, mut rng) = (Match::new(&rules, 3).unwrap(), Rng::seeded(1));
        while let Some((_, view)) = game.turn() {
            let action = any_of(&view.legal_actions(), &mut rng);
            assert!(game.apply(Action(-5)).is_err(), "{rules}");
            game.apply(action).unwrap();
        }
        assert!(game.is_over() && game.apply(Action(0)).is_err(), "{rules}");
    }
}

#[test]
fn a_match_of_scripts_is_the_first_game_of_play() {
    let game = Match::with_seats(&Rules::load("standard").unwrap(), 9, [Some("random_slide".into())]).unwrap();
    assert_eq!(game.scores()[0] as f64, Play::new("random_slide").seed(9).run().unwrap().mean_score());
}
