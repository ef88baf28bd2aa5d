//! Each kind of mistake, and its message.

use super::{folder, load};
use crate::arena::{self, rehearsal};

/// What `check` would say of `mine.rhai`, the first file.
fn message(files: &[(&str, &str)]) -> String {
    let folder = folder(files);
    let tried = load(&folder.path().join(files[0].0)).and_then(|strategy| {
        crate::threads::with_large_stack(|| {
            rehearsal::rehearse(&*arena::silent(strategy.clone()), strategy.rules(), 1)
        })?;
        Ok(strategy.warnings().iter().map(crate::Error::as_warning).collect::<String>())
    });
    let text = tried.unwrap_or_else(|error| format!("error: {error}"));
    text.replace(&format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR), "")
}

fn report(cases: &[(&str, &str)]) -> String {
    let one = |(kind, script): &(&str, &str)| {
        let game = if script.contains("GAME") || script.contains("EXTENDS") || *kind == "no game" {
            ""
        } else {
            "const GAME = \"tetris\";\n"
        };
        let others = [
            ("other.rhai", "const EXTENDS = \"mine.rhai\";"),
            ("helpers.rhai", "fn double(x) { 2 * x }"),
            ("loop.rhai", "import \"loop\" as again;"),
        ];
        format!(
            "== {kind}\n{}\n\n",
            message(&[[("mine.rhai", format!("{game}{script}").as_str())].as_slice(), &others].concat())
        )
    };
    cases.iter().map(one).collect()
}

#[test]
fn mistakes_at_load() {
    insta::assert_snapshot!(report(&[
        ("syntax", "fn evaluate(board, w) { board.holes + }"),
        ("missing semicolon", "const WEIGHTS = #{ holes: -4 }\nconst SEARCH = #{ depth: 1 };"),
        ("curly quotes", "const GAME = “tetris”;"),
        ("no game", "const WEIGHTS = #{ holes: -4 };"),
        ("unknown game", "const GAME = \"tetirs\";"),
        ("rules of another game", "const GAME = \"tetris\";\nconst RULES = \"standard\";"),
        ("unknown primitive in WEIGHTS", "const WEIGHTS = #{ holse: -4 };"),
        (
            "unknown primitive in a rare branch",
            "fn evaluate(board, w) { if board.holes > 99 { board.bumpyness } else { 0 } }"
        ),
        ("unknown primitive in a helper", "fn cost(b) { b.max_hieght }\nfn reward(step, w) { cost(step.board) }"),
        ("board primitive on a step", "fn reward(step, w) { step.holes }"),
        ("unknown weight", "const PARAMS = #{ tower: 1 };\nfn evaluate(board, w) { w.towr }"),
        ("unknown weight in a plot", "const PLOTS = #{ dig: #{ hols: -8 } };"),
        ("unknown plot", "const PLOTS = #{ dig: #{} };\nfn plot(turn, w) { \"digg\" }"),
        (
            "unknown plot in a comparison",
            "const PLOTS = #{ dig: #{} };\nfn evaluate(board, w) { if w.plot == \"Dig\" { 1 } else { 0 } }"
        ),
        ("unknown search key", "const SEARCH = #{ dept: 2 };"),
        ("search out of range", "const SEARCH = #{ width: 0 };"),
        ("unknown constant", "const LIMIT = 4;\nfn evaluate(board, w) { LIMT }"),
        ("misspelt contract constant", "const WEIGHT = #{ holes: -4 };"),
        ("unknown function", "fn evaluate(board, w) { sqr(board.holes) }"),
        ("unknown field of turn", "fn plot(turn, w) { if turn.bnak > 2 { () } }"),
        ("weight that is not a number", "const WEIGHTS = #{ holes: \"-4\" };"),
        ("name in both maps", "const WEIGHTS = #{ holes: -4 };\nconst PARAMS = #{ holes: 1 };"),
        ("wrong parameters", "fn evaluate(board) { 0 }"),
        ("swapped parameters", "fn evaluate(w, board) { 0 }"),
        ("misspelt hook", "fn evaluat(board, w) { 0 }"),
        ("cycle in EXTENDS", "const EXTENDS = \"other.rhai\";"),
        ("cycle in imports", "import \"loop\" as first;"),
        ("unknown parent", "const EXTENDS = \"dellacheri\";"),
        ("unknown function of a module", "import \"helpers\" as h;\nfn evaluate(board, w) { h::doubel(1) }"),
        ("import from outside", "import \"../secret\" as s;"),
        ("random numbers in a pure hook", "fn evaluate(board, w) { rand_float() }"),
        ("sleep", "fn plot(turn, w) { sleep(10); }"),
        ("unknown function at the top level", "const LIMIT = sqr(4);"),
        ("constant changed at the top level", "const A = [2, 1];\nA.sort();"),
        ("another program's name as a weight", "const WEIGHTS = #{ aggregate_height: -0.5 };"),
        ("another program's name in a hook", "fn reward(step, w) { step.complete_lines }"),
        ("attack that is never called", "fn attack(turn, w) { () }"),
        ("depth past the pieces known", "const SEARCH = #{ depth: 2 };"),
        ("a rival's hidden queue", "fn plot(turn, w) { for rival in turn.rivals { print(rival.board.pieces_to_t); } }"),
        ("unread parameter", "const PARAMS = #{ tower: 1 };"),
        ("hook that is not compiled", "fn evaluate(board, w) { board.heights.reduce(|sum, h| sum - h, 0) }"),
    ]));
}

#[test]
fn mistakes_in_play() {
    insta::assert_snapshot!(report(&[
        ("throw", "fn evaluate(board, w) { if board.max_height > 3 { throw \"too high\"; } 0 }"),
        ("no value", "fn evaluate(board, w) { if board.holes > 0 { -1 } }"),
        ("not finite", "fn evaluate(board, w) { 1.0 / board.holes }"),
        ("division by zero", "fn reward(step, w) { 10 / step.lines }"),
        ("outside the board", "fn evaluate(board, w) { board.height(10) }"),
        ("illegal move", "const GAME = \"2048\";\nfn choose(turn, w) { \"left\" }"),
        ("bad target", "const EXTENDS = \"brawler\";\nfn attack(turn, w) { #{ target: 9 } }"),
        ("endless recursion", "fn deeper(n) { deeper(n + 1) }\nfn evaluate(board, w) { deeper(0) }"),
    ]));
}
