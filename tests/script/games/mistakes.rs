//! The error messages that a game's author gets.

use plotwright_core::GameScript;
use plotwright_script::ScriptedRules;

use super::try_to_load;

const COUNTING: &str = "const SEATS = 2;
fn start() { #{ total: 0, taken: [0, 0], seat: 0 } }
fn to_move(state) { state.seat }
fn moves(state) { if state.total < 3 { [1] } else { [] } }
fn play(state, move) { state.total += move; state.seat = 1 - state.seat; state }
fn payoff(state, seat) { state.taken[seat] }
";
const HIDING: &str = "fn view(state, seat) { state.taken[1 - seat] = -1; state }";

/// The message for this game, which must be the same whether it is compiled or interpreted.
fn said_of(text: &str) -> String {
    let [compiled, interpreted] = [false, true].map(|interpret| {
        let rules =
            try_to_load("counting", text).and_then(|rules| if interpret { rules.interpreted() } else { Ok(rules) });
        let tried = rules.and_then(|rules| ScriptedRules::of(&rules).unwrap().playtest());
        tried.err().unwrap_or_else(|| panic!("nothing is wrong with\n{text}")).to_string()
    });
    assert_eq!(compiled, interpreted);
    compiled
}

fn changed(changes: &[(&str, &str)]) -> String {
    let said = changes.iter().map(|(old, new)| {
        assert!(COUNTING.contains(old), "{old}");
        said_of(&COUNTING.replacen(old, new, 1))
    });
    said.collect::<Vec<_>>().join("\n\n")
}

#[test]
fn mistakes_in_play_name_the_function_and_the_moves() {
    insta::assert_snapshot!(changed(&[
        ("state.total += move;", "state.total += move; if state.total == 2 { state.taken.push(1); }"),
        ("state.total += move;", "state.total += move; if state.total == 2 { state.totl = 1; }"),
        ("state.total += move;", "state.total += if state.total == 1 { 0.5 } else { move };"),
        ("1 - state.seat; state }", "1 - state.seat; }"),
        ("{ [1] }", "{ if state.total == 2 { [\"up\"] } else { [1] } }"),
        ("{ [1] }", "{ [1.5] }"),
        ("state.total < 3", "true"),
        ("{ state.seat }", "{ state.total }"),
        ("state.taken[seat]", "state.taken[seat] + 0.5"),
        ("state.taken[seat]", "state.taken[state.total]"),
        ("state.total += move;", "while state.total == 1 {} state.total += move;"),
    ]));
}

#[test]
fn mistakes_at_load_name_the_place() {
    insta::assert_snapshot!(changed(&[
        ("{ #{ total: 0,", "{ let big = []; big.pad(20000, 0); #{ big: big, total: 0,"),
        ("total: 0", "total: \"none\""),
        ("SEATS = 2", "SEATS = 9"),
        ("const SEATS = 2;", ""),
        ("fn payoff(", "fn payof("),
        ("fn to_move(state)", "fn veiw(state, seat) { state } fn to_move(state)"),
        ("{ [1] }", "{ [rand_int(1, 2)] }"),
        ("const SEATS = 2;", "const SEATS = 2; const PRIMITIVES = #{ lead: \"Ahead\" };"),
    ]));
}

#[test]
fn a_guess_must_fit_its_view() {
    let said = said_of(&format!("{COUNTING}{HIDING}\nfn guess(view, seat) {{ view.total += 1; view }}"));
    assert!(said.contains("`guess` returned a state that contradicts its view: the view has `total: 0`"), "{said}");
}

#[test]
fn slips_that_still_play_get_a_warning() {
    for (text, expected) in [
        (COUNTING.replace("fn to_move", "fn whose_turn"), "seat 1 never had a move"),
        (COUNTING.replace("[1] }", "[1, 1] }"), "lists the move 1 twice"),
        (COUNTING.replace("(state, seat) { state.taken[seat]", "(s, seat) { s.totl ?? 0"), "`s` has no key `totl`"),
        (format!("{COUNTING}{HIDING} fn guess(view, seat) {{ view }}"), "`guess` never changed a view"),
        (format!("{COUNTING}fn view(state, seat) {{ state.total = 3; state }}"), "another turn or other moves"),
    ] {
        let rules = try_to_load("counting", &text).unwrap();
        let scripted = ScriptedRules::of(&rules).unwrap();
        let warnings = [scripted.take_warnings(), scripted.playtest().unwrap().warnings].concat();
        assert!(warnings.iter().any(|warning| warning.message().contains(expected)), "{expected}");
    }
}
