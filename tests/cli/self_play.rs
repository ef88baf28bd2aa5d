//! Models with a policy, which learn by self-play with search.

use serde_json::Value;

use crate::Desk;

const QUICKLY: &str = "--seed 1 --threads 1 --test-games 0";

/// Each seat in turn takes 1 to 3 of the counters, and whoever takes the last wins.
fn nim(seats: usize) -> String {
    format!(
        "const SEATS = {seats};
        fn start() {{ #{{ left: 23, seat: 0 }} }}
        fn to_move(state) {{ state.seat }}
        fn moves(state) {{ 1..=min(state.left, 3) }}
        fn play(state, move) {{ #{{ left: state.left - move, seat: (state.seat + 1) % SEATS }} }}
        fn payoff(state, seat) {{
            if state.left > 0 {{ 0 }} else if (seat + 1) % SEATS == state.seat {{ 1 }} else {{ -1 }}
        }}"
    )
}

/// Roll a die up to six times, and stop when you like: the last roll is the score, in hundreds.
const DIE: &str = "const SEATS = 1;
    fn start() { #{ die: 0, rolls: 0, is_over: false } }
    fn to_move(state) { if state.die == 0 { CHANCE } else { 0 } }
    fn moves(state) { if state.die == 0 { 1..=6 } else if state.is_over || state.rolls == 6 { [] } else { [0, 1] } }
    fn play(state, move) {
        if state.die == 0 { state.die = move; state.rolls += 1; }
        else if move == 0 { state.is_over = true; } else { state.die = 0; }
        state
    }
    fn payoff(state, seat) { 100 * state.die }";

fn learner(game: &str, keys: &str) -> String {
    format!("const GAME = \"{game}\"; const MODEL = #{{ file: \"mine\", policy: true, hidden: [64, 16], {keys} }};")
}

fn desk_with(game: &str) -> Desk {
    let desk = Desk::new();
    desk.write("own.game.rhai", game).write("mine.rhai", learner("own", ""));
    desk
}

/// What the network alone says of each move: its name, its prior, and the value of the board after it.
fn opinions(desk: &Desk, line: &str) -> Vec<(String, f64, f64)> {
    let explained = desk.json(&format!("explain {line} --search playouts=1"));
    let number = |value: &Value| value.as_f64().unwrap();
    let of_move = |mv: &Value| {
        (mv["label"].as_str().unwrap().to_owned(), number(&mv["prior"]), number(&mv["primitives"]["learned"]))
    };
    explained["moves"].as_array().unwrap().iter().map(of_move).collect()
}

#[test]
fn from_the_view_alone_it_learns_to_play_nim_perfectly() {
    let desk = desk_with(&nim(2));
    let trained = desk.json(&format!("train mine.rhai --games 3000 {QUICKLY}"));
    let last = trained["curve"].as_array().unwrap().last().unwrap();
    assert!(
        last["mean"].as_f64().unwrap() > 100.0 && trained["curve_unit"] == "Elo above the untrained network",
        "{last}"
    );
    for (moves, best) in [("", "3"), ("1", "2"), ("2", "1"), ("3 1", "3"), ("3 3", "1"), ("3 3 3", "2")] {
        let opinions = opinions(&desk, &format!("mine.rhai --moves '{moves}'"));
        assert!((opinions.iter().map(|(_, prior, _)| prior).sum::<f64>() - 1.0).abs() < 1e-6);
        for (name, prior, value) in opinions {
            assert_eq!((prior > 0.5, value > 0.0), (name == best, name == best), "{moves}, {name}: {prior} {value}");
        }
    }
}

#[test]
fn it_learns_the_expected_score_of_a_game_of_dice() {
    let desk = desk_with(DIE);
    desk.run(&format!("train mine.rhai --games 10000 {QUICKLY}"));
    // With one roll left, rolling again is worth 350. With five left, it is worth 513.
    for (moves, again) in [("1 1 1 1 1 1 1 1 4", 350.0), ("4", 513.0)] {
        let explained = desk.json(&format!("explain mine.rhai --moves '{moves}' --search depth=1"));
        let rolling = explained["moves"].as_array().unwrap().iter().find(|mv| mv["label"] == "1").unwrap();
        assert!((rolling["primitives"]["learned"].as_f64().unwrap() - again).abs() < 45.0, "{rolling}");
    }
}

#[test]
fn each_of_three_seats_has_a_value_of_its_own() {
    let desk = desk_with(&nim(3));
    desk.run(&format!("train mine.rhai --games 2000 {QUICKLY}"));
    desk.write("mine.rhai", learner("own", "") + "const SEARCH = #{ depth: 1, method: \"expectimax\" };");
    // Whoever leaves 3 or fewer loses, to the next seat.
    let explained = desk.json("explain mine.rhai --moves '3 3 3 3 3 3 1'");
    let values = explained["moves"].as_array().unwrap().iter().map(|mv| mv["primitives"]["learned"].as_f64().unwrap());
    assert!(values.clone().count() == 3 && values.clone().all(|value| value < -0.8), "{explained}");
}

#[test]
fn a_seed_repeats_the_file_and_every_kind_of_game_trains_and_plays() {
    for (game, keys, rule) in [
        ("connect4", "inputs: [\"cells\", \"centre\"]", ""),
        ("reversi", "", ""),
        ("hex", "inputs: [\"cells\"]", "--rule size=4 --rule swap=true"),
        ("leduc", "", ""),
        ("tron", "", ""),
        ("chess", "inputs: [\"cells\"]", "--max-moves 6"),
    ] {
        let files = [Desk::new(), Desk::new()].map(|desk| {
            let script = learner(game, &format!("playouts: 8, {keys}")) + "const SEARCH = #{ playouts: 10 };";
            let notices =
                desk.write("mine.rhai", script).notices(&format!("train mine.rhai --games 30 {QUICKLY} {rule}"));
            assert!(!notices.contains("SYMMETRIES"), "{game}: {notices}");
            let again = desk.json(&format!("train mine.rhai --games 5 --threads 1 --test-games 2 {rule}"));
            assert_eq!((&again["games"], &again["test"]["games"]), (&35.into(), &2.into()));
            std::fs::read(desk.path("mine.safetensors")).unwrap()
        });
        assert!(files[0] == files[1], "{game}");
    }
}

#[test]
fn hooks_read_the_same_value_that_the_search_does_and_prior_adds_to_the_policy() {
    let desk = Desk::new();
    desk.write("mine.rhai", learner("connect4", "inputs: [\"cells\"]") + "const SEARCH = #{ playouts: 30 };");
    desk.run(&format!("train mine.rhai --games 200 {QUICKLY}"));
    desk.write("hooked.rhai", "const EXTENDS = \"mine.rhai\"; fn evaluate(board, w) { board.learned }");
    let ranking = |line: &str| desk.json(&format!("explain {line} --moves '4 4 5'"))["moves"].clone();
    assert_eq!(ranking("hooked.rhai"), ranking("mine.rhai"));
    assert_eq!(ranking("hooked.rhai --interpret"), ranking("mine.rhai"));
    assert_ne!(ranking("mine.rhai --set centre=0.1"), ranking("mine.rhai"));

    desk.write(
        "edgy.rhai",
        "const EXTENDS = \"mine.rhai\"; fn prior(step, w) { if step.move == 1 { 2.0 } else { 0.0 } }",
    );
    let odds = |script: &str| {
        let prior = opinions(&desk, script).into_iter().find(|(name, ..)| name == "1").unwrap().1;
        prior / (1.0 - prior)
    };
    assert!((odds("edgy.rhai --top 7") / odds("mine.rhai --top 7") - 2.0_f64.exp()).abs() < 1e-3);
}

#[test]
fn a_game_that_cannot_be_learned_so_says_what_to_declare() {
    let fails = |game: String, message: &str| {
        desk_with(&game).fails(1, &format!("train mine.rhai --games 300 {QUICKLY}"), message)
    };
    let with_moves = |moves: &str| nim(2).replace("1..=min(state.left, 3)", moves).replace("- move", "- 1");
    fails(with_moves("if state.left > 0 { [1 << 40] } else { [] }"), "keep them below `ACTIONS`");
    fails(with_moves("if state.left > 0 { [200_000] } else { [] }"), "declare their count as `ACTIONS`");
    fails(nim(2) + "fn view(state, seat) { state }", "declare `guess`");
    let desk = Desk::new();
    for (script, message) in [
        (learner("2048", ""), "goes on until it is lost"),
        (learner("connect4", "inputs: [\"move\"]"), "`move` describes a move"),
        (learner("connect4", "goal: \"reward\""), "leave `goal` out"),
        (learner("connect4", "playouts: 1"), "`playouts` must be a whole number from 4"),
        (learner("connect4", "").replace("true", "1"), "`policy` must be true or false"),
        (learner("connect4", "inputs: [\"cells\"], playouts: 9").replace("true", "false"), "are for training a policy"),
    ] {
        desk.write("mine.rhai", script).fails(1, "check mine.rhai", message);
    }
}

#[test]
fn a_value_network_and_a_policy_are_never_taken_for_each_other() {
    let with_policy = learner("connect4", "inputs: [\"cells\"]");
    let without = with_policy.replace("true", "false");
    for (trained, other, message) in
        [(&with_policy, &without, "`policy: true`"), (&without, &with_policy, "`policy: false`")]
    {
        let desk = Desk::new();
        desk.write("mine.rhai", trained).run(&format!("train mine.rhai --games 3 {QUICKLY}"));
        desk.write("mine.rhai", other).fails(1, "train mine.rhai", &format!("was made for a `MODEL` with {message}"));
    }
}

#[test]
fn a_wrong_symmetry_is_an_error_and_one_that_misses_an_input_is_left_out() {
    let row = "const SEATS = 2;
        fn start() { #{ cells: [0, 0, 0, 0], seat: 0 } }
        fn to_move(state) { state.seat }
        fn moves(state) { (0..4).filter(|cell| state.cells[cell] == 0) }
        fn play(state, move) { state.cells[move] = 1 + state.seat; state.seat = 1 - state.seat; state }
        fn payoff(state, seat) { (state.cells[1] == 1 + seat).to_int() + (state.cells[2] == 1 + seat).to_int() }";
    let with = |symmetry: &str| desk_with(&format!("const SYMMETRIES = [#{{ {symmetry} }}]; {row}"));
    let train = format!("train mine.rhai --games 3 {QUICKLY}");
    assert!(!with("moves: [3, 2, 1, 0], \"view.cells\": [3, 2, 1, 0]").notices(&train).contains("SYMMETRIES"));
    assert!(with("moves: [3, 2, 1, 0]").notices(&train).contains("no list for the input `view.cells`"));
    for (symmetry, message) in [
        ("moves: [3, 2, 1, 0], \"view.cells\": [3, 1, 2, 0]", "`SYMMETRIES[0]` of own is wrong about `view.cells`"),
        ("moves: [1, 0, 2, 3], \"view.cells\": [1, 0, 2, 3]", "is wrong about the turn or the payoffs"),
        ("moves: [3, 2, 2, 0]", "must hold each number from 0 to 3 once, and fails at 2"),
        ("cells: [3, 2, 1, 0]", "does not say where the `moves` go"),
    ] {
        with(symmetry).fails(1, &train, message);
    }
}

/// Each seat gets one of five cards. The first may double the stake, and the second then only looks.
const HIGH_CARD: &str = "const SEATS = 2; const GOAL = \"score\";
    fn start() { #{ cards: [0, 0], stake: 1, step: 0 } }
    fn to_move(state) { if state.step < 2 { CHANCE } else { state.step % 2 } }
    fn moves(state) {
        switch state.step { 0 | 1 => (1..=5).filter(|card| card != state.cards[0]), 2 => [1, 2], 3 => [0], _ => [] }
    }
    fn play(state, move) {
        if state.step < 2 { state.cards[state.step] = move; } else if state.step == 2 { state.stake = move; }
        state.step += 1;
        state
    }
    fn payoff(state, seat) {
        if state.step < 4 { 0 } else { state.stake * sign(state.cards[seat] - state.cards[1 - seat]) }
    }
    fn view(state, seat) { state.cards[1 - seat] = 0; state }
    fn guess(view, seat) { view.cards[1 - seat] = pick((1..=5).filter(|card| card != view.cards[seat])); view }";

#[test]
fn with_secrets_a_value_rests_on_the_readers_own_cards_and_the_curve_is_a_lead() {
    let desk = desk_with(HIGH_CARD);
    let trained = desk.json(&format!("train mine.rhai --games 12000 {QUICKLY}"));
    assert_eq!(trained["curve_unit"], "score ahead of the untrained network");
    for (card, stake, value) in [(1, "1", -1.0), (5, "2", 2.0)] {
        for search in ["playouts=4", "depth=1"] {
            let best =
                desk.json(&format!("explain mine.rhai --moves '{card} 3' --search {search}"))["moves"][0].clone();
            assert!(best["label"] == stake && (best["value"].as_f64().unwrap() - value).abs() < 1e-6, "{best}");
            assert_eq!(best["primitives"]["learned"], value);
        }
    }
}
