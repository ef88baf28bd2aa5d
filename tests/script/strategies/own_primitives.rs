//! A script's own primitives, pictures, arrays and data; and scripts that used their names first.

use super::declarations::{best_value, explain, prints};
use super::{folder, load};

const LEANING: &str = r###"
const GAME = "tetris";
const PRIMITIVES = #{ lean: "Left over right", low: "Whether it lands on the floor" };
const PATTERNS = #{ corner: #{ rows: ["#.", "##"], walls: true }, floor: ["#"] };
const WEIGHTS = #{ lean: 2, low: 100, floor: 0.5, corner: 0.25 };
fn lean(board) { board.height(0) - board.height(9) }
fn low(step, w) { step.cells.some(|cell| cell[1] == 0) }
"###;

#[test]
fn own_primitives_and_pictures_are_weighed_and_explained() {
    let strategy = load(&folder(&[("mine.rhai", LEANING)]).path().join("mine.rhai")).unwrap();
    for candidate in explain(&strategy).moves {
        let reading = |name: &str| {
            let value = &candidate.readings.iter().find(|reading| reading.name == name).unwrap().value;
            value.as_f64().unwrap_or(f64::from(value == true))
        };
        let share = |name: &str| candidate.shares.iter().find(|share| share.name == name).map_or(0.0, |s| s.amount);
        assert_eq!([share("low"), share("floor"), share("lean")], [100.0, 2.0, 2.0 * reading("lean")]);
        assert_eq!(candidate.value, 102.0 + 2.0 * reading("lean") + 0.25 * reading("corner"));
    }
}

#[test]
fn both_maps_merge_through_extends_and_an_own_name_wins() {
    let child = r###"const EXTENDS = "parent.rhai"; const PRIMITIVES = #{ holes: "Mine" };
        const PATTERNS = #{ floor: ["?"] }; const WEIGHTS = #{ holes: 1, corner: 0, low: 0 };
        fn holes(board) { 1000 } fn lean(board) { 3 }"###;
    assert_eq!(best_value(&[("child.rhai", child), ("parent.rhai", LEANING)]), 1000.0 + 6.0 + 0.5 * 200.0);
}

#[test]
fn plots_and_settings_reach_the_items_of_an_array() {
    let script = r#"const GAME = "2048"; const PARAMS = #{ clear: [1, 10, 100] };
        const PLOTS = #{ whole: #{ clear: [2, 20, 200] }, item: #{ "clear[1]": 30 } };
        fn evaluate(board, w) { w.clear.reduce(|sum, item| sum + item, 0) }"#;
    let strategy = load(&folder(&[("mine.rhai", script)]).path().join("mine.rhai")).unwrap();
    let value =
        |strategy: plotwright_core::Result<plotwright_script::Strategy>| explain(&strategy.unwrap()).moves[0].value;
    assert_eq!(value(strategy.with_plot("whole")), 222.0);
    assert_eq!(value(strategy.with_plot("item")), 131.0);
    assert_eq!(value(strategy.with_weight("clear[2]", 500.0)), 511.0);
    assert_eq!(value(strategy.with_weight("item.clear[0]", 5.0).unwrap().with_plot("item")), 135.0);
    assert!(strategy.with_weight("clear[3]", 1.0).unwrap_err().to_string().contains("`clear[0]` to `clear[2]`"));
}

#[test]
fn data_is_a_constant_found_beside_the_file_that_loads_it() {
    let main = r#"const GAME = "2048"; import "lib/book" as book; const MINE = load("book.json");
        fn evaluate(board, w) { MINE.values[1] + book::BOOK["é"] + (MINE.nothing ?? 1000) }"#;
    let files = |number: &'static str| {
        [
            ("main.rhai", main),
            ("book.json", "\u{feff}{ \"values\": [1, 2.5],\r\n \"nothing\": null }"),
            ("lib/book.rhai", r#"const BOOK = load("book.json");"#),
            ("lib/book.json", number),
        ]
    };
    assert_eq!(best_value(&files(r#"{ "é": 40 }"#)), 1042.5);
    let fingerprint = |number| load(&folder(&files(number)).path().join("main.rhai")).unwrap().fingerprint();
    assert_ne!(fingerprint(r#"{ "é": 40 }"#), fingerprint(r#"{ "é": 41 }"#));
}

#[test]
fn a_scripts_own_functions_win_over_the_librarys_and_the_hosts() {
    let script = r#"const GAME = "tetris";
        const SIZE = load("abc");
        fn load(name) { name.len() }
        fn sign(x) { 10 }
        fn max(a, b) { a + b }
        fn moves() { 7 }
        fn sample(board) { 8 }
        fn count_ones() { 9 }
        fn column(x) { x }
        fn plot(turn, w) {
            let board = turn.board;
            print([[1].map(sign)[0], [1].map(Fn("sign"))[0], [2, 3].reduce(max, 1), SIZE, board.moves(),
                sample(board), SIZE.count_ones(), board.column(77), board.holes]);
        }"#;
    assert_eq!(prints(&[("mine.rhai", script)], 1, 0), ["[10, 10, 6, 3, 7, 8, 9, 77, 0]"]);
}
