//! Each kind of mistake, and its message.

use plotwright_arena::smoke_test;

use super::{folder, load};

/// The report that `check` would give for `mine.rhai`, which is the first file.
fn message(files: &[(&str, &str)]) -> String {
    let folder = folder(files);
    let tried = load(&folder.path().join(files[0].0)).and_then(|strategy| {
        plotwright_core::threads::with_large_stack(|| {
            smoke_test::play_short_games(&*plotwright_arena::silent(strategy.clone()), strategy.rules(), 1)
        })?;
        Ok(strategy.warnings().iter().map(plotwright_core::Error::as_warning).collect::<String>())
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
            ("comma.json", "{\n  \"a\": [1, 2,]\n}"),
            ("twice.json", "{ \"a\": 1, \"a\": 2 }"),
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
fn mistakes_in_a_model() {
    let tiles = |keys: &str| format!("const GAME = \"2048\";\nconst MODEL = #{{ file: \"m\", {keys} }};");
    let blocks = |keys: &str| format!("const MODEL = #{{ file: \"m\", {keys} }};");
    let cases = [
        ("not trained", tiles("tuples: [[0, 1]]")),
        ("off the board", tiles("tuples: [[0, 1], [14, 15, 16]]")),
        ("a cell twice", tiles("tuples: [[0, 1, 1]]")),
        ("one tuple", tiles("tuples: [0, 1, 2]")),
        ("too large", tiles("tuples: [[0, 1, 2, 3, 4, 5, 6, 7]]")),
        ("far too large", tiles("tuples: [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]]")),
        ("misspelt key", tiles("tupels: [[0]]")),
        ("both kinds", tiles("tuples: [[0]], inputs: [\"empty\"]")),
        ("unknown goal", tiles("tuples: [[0]], goal: \"rewards\"")),
        ("no square", blocks("tuples: [[0, 1]]")),
        ("unknown input", blocks("inputs: [\"heights\", \"hols\"]")),
        ("no fixed size", blocks("inputs: [\"filled\"]")),
        ("a layer of nothing", blocks("inputs: [\"holes\"], hidden: [32, 0]")),
        ("no file", "const MODEL = #{ inputs: [\"holes\"] };".to_owned()),
        ("outside the folder", "const MODEL = #{ file: \"../m\", inputs: [\"holes\"] };".to_owned()),
        ("no model", "fn evaluate(board, w) { board.learned }".to_owned()),
        ("a constant of the script's own", "const MODEL = \"mark 2\";\nconst WEIGHTS = #{ holes: -1 };".to_owned()),
    ];
    insta::assert_snapshot!(report(&cases.each_ref().map(|(kind, script)| (*kind, script.as_str()))));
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
        (
            "rivals where there are none",
            "fn plot(turn, w) { for rival in turn.rivals { print(rival.board.pieces_to_t); } }"
        ),
        ("unread parameter", "const PARAMS = #{ tower: 1 };"),
        ("hook that is not compiled", "fn evaluate(board, w) { `${board.holes}`.len() }"),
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

#[test]
fn mistakes_in_primitives_pictures_arrays_and_data() {
    insta::assert_snapshot!(report(&[
        ("unknown mark", "const PATTERNS = #{ slot: [\"#.\",\n  \"#x\"] };"),
        ("ragged picture", "const PATTERNS = #{ slot: #{ rows: [\"#.#\", \"##\"] } };"),
        ("picture wider than the well", "const PATTERNS = #{ slot: [\"...........\"] };"),
        ("unknown key of a picture", "const PATTERNS = #{ slot: #{ rows: [\"#\"], miror: true } };"),
        ("picture in 2048", "const GAME = \"2048\";\nconst PATTERNS = #{ slot: [\"#\"] };"),
        ("primitive with no function", "const PRIMITIVES = #{ lean: \"\" };\nconst WEIGHTS = #{ lean: 1 };"),
        ("primitive that reads itself", "const PRIMITIVES = #{ lean: \"\" };\nfn lean(board) { board.lean }"),
        (
            "primitives that read each other",
            "const PRIMITIVES = #{ a: \"\", b: \"\" };\nfn a(board) { board.b }\nfn b(board) { c(board) }\n\
                fn c(board) { board.a }"
        ),
        (
            "primitive that weighs itself",
            "const PRIMITIVES = #{ a: \"\" };\nconst WEIGHTS = #{ a: 1 };\nfn a(board, w) { board.weighted(w) }"
        ),
        (
            "primitive that gives no number",
            "const PRIMITIVES = #{ a: \"\" };\nconst WEIGHTS = #{ a: 1 };\nfn a(board) { \"high\" }"
        ),
        ("near miss of a newer constant", "const PATERNS = #{ slot: [\"#\"] };"),
        ("array of words", "const PARAMS = #{ clear: [1, \"two\"] };"),
        ("array of another length", "const PARAMS = #{ clear: [1, 2] };\nconst PLOTS = #{ dig: #{ clear: [1] } };"),
        ("malformed data", "const BOOK = load(\"comma.json\");"),
        ("repeated key in data", "const BOOK = load(\"twice.json\");"),
        ("missing data", "const BOOK = load(\"book.json\");"),
        ("data from outside", "const BOOK = load(\"../book.json\");"),
        ("data loaded in a hook", "fn plot(turn, w) { load(\"twice.json\"); }"),
    ]));
}

#[test]
fn mistakes_in_looking_ahead_and_finishing() {
    insta::assert_snapshot!(report(&[
        ("chance is due", "const GAME = \"2048\";\nfn evaluate(board, w) { board.moves().len() }"),
        ("sample in a pure hook", "fn evaluate(board, w) { board.sample().holes }"),
        ("no such piece", "fn evaluate(board, w) { board.moves(\"X\").len() }"),
        ("a move of another board", "fn choose(turn, w) { turn.moves[0].board.moves(\"T\") }"),
        ("unknown search key", "fn choose(turn, w) { turn.search(turn.moves, #{ dept: 2 })[0].step }"),
        ("stats that are not numbers", "fn finish(turn, w) { #{ style: \"flat\" } }"),
        ("a float in a range", "const PARAMS = #{ n: 3 };\nfn plot(turn, w) { for i in 0..w.n {} }"),
        ("steps compared", "fn plot(turn, w) { turn.moves[0] == turn.moves[1]; }"),
        ("a missing page", "const BOOK = #{};\nfn plot(turn, w) { BOOK[turn.piece].x }"),
        ("slow loop beside notes", "fn plot(turn, w) { this.n = 0; for i in 0..30000 { this.n += i; } }"),
    ]));
}

#[test]
fn habits_from_other_languages() {
    let cases = [
        "if a & 2 != 0 { }",
        "print(1 << a + 1);",
        "print((a & 2) != 0 && (a > 1) & (a < 9) && (1 << a) + 1 > 0);",
        "print(Math.max(1, 2));",
        "print(a > 1 ? 2 : 3);",
        "print(2 if a else 3);",
        "[a].map(x => x + 1);",
        "[a].reduce((x, y) => x + y);",
        "print(turn.moves.length);",
        "print(turn.queue.length);",
        "print(#{ length: 2 }.length);",
        "print('text');",
        "for (let i = 0; i < 3; i++) { }",
        "console.log(a);",
        "print(turn.board[0][0]);",
        "switch a { LIMIT => 1, _ => 2 }",
        "def helper(x):",
        "if a > 1 { } elif a > 2 { }",
        "if a > 1:",
        "print(True);",
        "if a > 1 and a < 3 { }",
        "print(1 < a < 3);",
        "let half = a // 2;\nprint(half);",
        "let half = a / 2 // Rounded down.\nprint(half);",
        "total = 0;",
        "for i in range(3) { }",
        "let all = [x for x in turn.moves];",
        "let pairs = [(0, 2), (1, 3)];",
        "print(f\"{a}\");",
        "print(turn.queue[0:2]);",
    ];
    let scripts = cases.map(|line| format!("const LIMIT = 3; fn plot(turn, w) {{ let a = turn.score;\n{line}\n}}"));
    let cases: Vec<(&str, &str)> = cases.into_iter().zip(scripts.iter().map(String::as_str)).collect();
    insta::assert_snapshot!(report(&cases));
}

#[test]
fn readings_that_cannot_mean_what_they_seem_to() {
    let in_battle =
        |test: &str| format!("const EXTENDS = \"brawler\";\nfn plot(turn, w) {{ if {test} {{ \"defend\" }} }}");
    let cases = [
        ("a word among steps", "const GAME = \"2048\";\nfn plot(turn, w) { if \"left\" in turn.moves { } }".to_owned()),
        (
            "a number among steps",
            "const GAME = \"connect4\";\nfn plot(turn, w) { if turn.moves.contains(3) { } }".to_owned(),
        ),
        ("an array and a number", in_battle("turn.board.heights > 10")),
        (
            "an array and a weight",
            "const PARAMS = #{ a: 1 };\nfn plot(turn, w) { if w.a < turn.board.heights { } }".to_owned(),
        ),
        ("incoming in battle", in_battle("turn.incoming > 0")),
        ("the first rival", in_battle("turn.rivals[0].bank > 3")),
        ("the first rival, if there is one", in_battle("turn.rivals.len() > 0 && turn.rivals[0].bank > 3")),
        ("a helper called finish", "fn finish(a, b) { a + b }\nfn plot(turn, w) { finish(1, 2); }".to_owned()),
        ("own PRIMITIVES", "const PRIMITIVES = [1];\nfn plot(turn, w) { PRIMITIVES.len(); }".to_owned()),
    ];
    insta::assert_snapshot!(report(&cases.each_ref().map(|(kind, script)| (*kind, script.as_str()))));
}
