//! Keys, repetition, growing states, and positions and records as people give them.

use plotwright_core::{Actor, Position, Wanted};
use plotwright_script::ScriptAgent;
use plotwright_testing::rules;

use super::{after, bundled, decide, explain, game, set_up, strategy, try_to_load};

const SHUFFLE: &str = "g1f3 g8f6 f3g1 f6g8";

fn names(position: &dyn Position) -> String {
    position.written(0).unwrap().unwrap().options["moves"].clone()
}

#[test]
fn a_third_repetition_ends_the_game_and_search_knows() {
    let chess = rules("chess");
    assert_eq!(after(&chess, SHUFFLE).actor(), Actor::Seat(0));
    assert_eq!(after(&chess, &[SHUFFLE; 2].join(" ")).actor(), Actor::Nobody);

    let player = strategy(&chess, "const WEIGHTS = #{ material: 1 }; const SEARCH = #{ depth: 2 };");
    let queen_down = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
    let position = set_up(&chess, Some(queen_down), &format!("{SHUFFLE} g1f3 g8f6 f3g1")).unwrap();
    let ranked = explain(&player, &*position).moves;
    assert_eq!((&*ranked[0].label, ranked[0].value, ranked[1].value), ("f6g8", 0.0, -9.0));

    // White can only check for ever, from e8 and h5.
    let perpetual = set_up(&chess, Some("6k1/6p1/8/7Q/8/1r6/qr6/7K w - -"), "").unwrap();
    let player = strategy(&chess, "const WEIGHTS = #{ material: 1 }; const SEARCH = #{ depth: 9 };");
    let decision = decide(&mut ScriptAgent::new(player, 1, 0), &*perpetual, Wanted::MoveAndTrace);
    assert_eq!(decision.trace.unwrap().value, Some(0.0));
}

#[test]
fn repetitions_do_not_spoil_the_table_in_fines_number_70() {
    let chess = rules("chess");
    let position = set_up(&chess, Some("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"), "").unwrap();
    let ranked = explain(&bundled(&chess, "strategist", ""), &*position).moves;
    assert!(ranked[0].label == "a1b1" && ranked[0].value > ranked[1].value + 80.0, "{}", ranked[0].value);
}

#[test]
fn records_are_read_as_people_paste_them() {
    for (game, pasted, meant) in [
        ("connect4", "4453", "4 4 5 3"),
        ("reversi", "f5d6c3", "f5 d6 c3"),
        ("reversi", "1. F5 D6 2. C3", "f5 d6 c3"),
        ("reversi", "d3c3b3b2f5a3a1c1e3", "d3 c3 b3 b2 f5 a3 a1 c1 pass e3"),
        (
            "chess",
            "[Event \"?\"] 1.e4 e5 2. Nf3! {a comment} Nc6 3. Bc4 Nf6 4. O-O 1-0",
            "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 e1g1",
        ),
        ("chess", "1. e4 $1 e5 (1... c5 (1... e6) 2. Nf3) 2. Ng1-f3", "e2e4 e7e5 g1f3"),
        ("kuhn", "k j check bet call", "K J pass bet bet"),
        ("dilemma", "C+D d+c", "cooperate+defect defect+cooperate"),
    ] {
        assert_eq!(names(&*after(&rules(game), pasted)), meant);
    }
}

#[test]
fn what_cannot_be_read_says_where_and_why() {
    let said = [
        ("connect4 columns=12", None, "1112"),
        ("reversi", None, "f5d6c9"),
        ("chess", None, "Nf3 e5 d3 d5 Nd2"),
        ("chess", Some("rnbqkbnr/ppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"), ""),
        ("chess", Some("8/8/8/8/8/8/8/K7 w"), ""),
        ("hex size=2", Some("X./.?"), ""),
        ("kuhn", Some("K J"), ""),
    ]
    .map(|(game, board, moves)| set_up(&rules(game), board, moves).err().unwrap().to_string());
    insta::assert_snapshot!(said.join("\n\n"));
}

const PILE: &str = "const SEATS = 1;
fn start() { #{ pile: [], turn: 0 } }
fn moves(state) { if state.turn < 3 { 0..2 + state.turn } else { [] } }
fn play(state, move) {
    for i in 0..1000 { state.pile.push(#{ by: move, pair: [i, state.turn] }); }
    state.turn += 1;
    state
}
fn payoff(state, seat) { state.pile.map(|item| item.by * item.pair[1]).sum() }
";

#[test]
fn an_array_grows_to_thousands_of_maps() {
    let compiled = game("pile", PILE);
    for rules in [compiled.clone(), compiled.interpreted().unwrap()] {
        assert_eq!(after(&rules, "1 2 3").payoff(0), 8_000);
    }
}

#[test]
fn a_key_or_a_board_that_breaks_the_rules_names_its_function() {
    let joins = try_to_load("pile", &format!("{PILE}fn key(state) {{ state.turn / 2 }}").replace("1000", "1"));
    let other_shape = game("pile", &format!("{PILE}fn from_text(text) {{ #{{ pile: [], turn: text }} }}"));
    let said = [joins.err().unwrap(), set_up(&other_shape, Some("2"), "").err().unwrap()];
    insta::assert_snapshot!(said.map(|error| error.to_string()).join("\n\n"));
}
