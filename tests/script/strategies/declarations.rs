//! Inheritance, imports, plots, notes and random numbers.

use plotwright_core::{Explanation, GivenPosition, Rules, Turn, Wanted};
use plotwright_language::take_prints;
use plotwright_script::{ScriptAgent, Strategy};
use plotwright_testing::{bundled, load_rules};

use super::{folder, load};
use crate::Solo;

pub fn explain(strategy: &Strategy) -> Explanation {
    let position = strategy.rules().set.set_up(&GivenPosition { seed: Some(0), ..GivenPosition::default() }).unwrap();
    ScriptAgent::new(strategy.clone(), 0, 0).explain(Turn { position: &*position, seat: 0 }).unwrap()
}

pub fn best_value(files: &[(&str, &str)]) -> f64 {
    explain(&load(&folder(files).path().join(files[0].0)).unwrap()).moves[0].value
}

/// What a script prints over its first few decisions, all in one position.
pub fn prints(files: &[(&str, &str)], decisions: usize, seed: u64) -> Vec<String> {
    let strategy = load(&folder(files).path().join(files[0].0)).unwrap();
    let position = strategy.rules().set.set_up(&GivenPosition { seed: Some(0), ..GivenPosition::default() }).unwrap();
    let mut agent = ScriptAgent::new(strategy, seed, 0);
    for _ in 0..decisions {
        agent.decide(Turn { position: &*position, seat: 0 }, Wanted::Move).unwrap();
    }
    take_prints()
}

#[test]
fn a_child_replaces_what_its_parent_calls_and_reads() {
    let parent = r#"const GAME = "2048"; const UNIT = 1; const TENS = 10 * UNIT; const PARAMS = #{ a: 100, b: 1000 };
        fn bonus() { 0.5 } fn evaluate(board, w) { TENS + w.a + w.b + bonus() }"#;
    let child = r#"const EXTENDS = "lib/parent.rhai"; const UNIT = 2; const PARAMS = #{ b: 3000 };
        fn bonus() { parent::bonus() + global::UNIT }"#;
    assert_eq!(best_value(&[("child.rhai", child), ("lib/parent.rhai", parent)]), 20.0 + 100.0 + 3000.0 + 2.5);
}

#[test]
fn an_import_keeps_its_own_names() {
    let main = r#"const GAME = "2048"; import "lib/tools" as tools; const K = 1; fn scale(x) { x } fn evaluate(board,
        w) { tools::big() + scale(K) + tools::K }"#;
    let tools = r#"import "more" as more; const K = 20; fn scale(x) { x * more::hundred() } fn big() { scale(K) }"#;
    assert_eq!(
        best_value(&[("main.rhai", main), ("lib/tools.rhai", tools), ("lib/more.rhai", "fn hundred() { 100 }")]),
        2021.0
    );
}

#[test]
fn plots_and_options_take_precedence_in_order() {
    let script = r#"const GAME = "2048"; const PARAMS = #{ a: 1, b: 10, c: 100 }; const PLOTS = #{ p: #{ a: 2,
        b: 20 }, q: #{} };
        fn plot(turn, w) { #{ plot: "p", set: #{ c: 300 } } } fn evaluate(board, w) { w.a + w.b + w.c }"#;
    let strategy = Strategy::from_text("s", script, &load_rules("standard").unwrap()).unwrap();
    let value = |strategy: &Strategy| explain(strategy).moves[0].value;
    assert_eq!(value(&strategy), 322.0);
    assert_eq!(value(&strategy.with_weight("a", 5.0).unwrap()), 325.0);
    assert_eq!(value(&strategy.with_weight("p.a", 7.0).unwrap().with_weight("a", 5.0).unwrap()), 327.0);
    assert_eq!(value(&strategy.with_plot("q").unwrap()), 111.0);
}

#[test]
fn notes_last_for_a_game_and_are_shared_with_helpers_and_parents() {
    let parent =
        r#"const GAME = "2048"; fn count() { this.seen = (this.seen ?? 0) + 1; } fn plot(turn, w) { this.count(); }"#;
    let child = r#"const EXTENDS = "parent"; fn plot(turn, w) { parent::plot(turn, w); print(this.seen); }"#;
    assert_eq!(prints(&[("child.rhai", child), ("parent.rhai", parent)], 3, 0), ["1", "2", "3"]);
}

#[test]
fn random_numbers_follow_the_seed_and_include_both_ends() {
    let files =
        [("dice.rhai", r#"const GAME = "2048"; fn choose(turn, w) { print(rand_int(1, 3)); pick(turn.moves) }"#)];
    let rolls = prints(&files, 40, 1);
    assert_eq!(rolls, prints(&files, 40, 1));
    assert_ne!(rolls, prints(&files, 40, 2));
    assert_eq!(rolls.iter().map(String::as_str).collect::<std::collections::BTreeSet<_>>(), ["1", "2", "3"].into());
}

#[test]
fn the_line_hook_scores_alike_tabulated_called_and_interpreted() {
    let script = r#"const EXTENDS = "expectimax"; fn plot(turn, w) { print(line([1, 1, 1, 0], w)); print(line([3, 1,
        2, 0], w).round()); }"#;
    assert_eq!(prints(&[("known.rhai", script)], 1, 0), ["202337.0", "198915.0"]);
    for size in ["3", "5"] {
        let rules = load_rules("standard").unwrap().with("size", size).unwrap();
        let boards = ["", "fn line(ranks, w) { try { return parent::line(ranks, w); } catch {} }"].map(|extra| {
            let strategy = Strategy::from_text(
                "s",
                &format!("const EXTENDS = \"expectimax\"; const SEARCH = #{{ depth: 1 }}; {extra}"),
                &rules,
            )
            .unwrap();
            let mut game = Solo::new(&strategy, 3);
            game.advance(60).unwrap();
            (strategy.hooks()[0].engine, game.board())
        });
        assert_eq!((boards[0].0, boards[1].0, &boards[0].1), ("compiled", "interpreted", &boards[1].1));
    }
}

#[test]
fn the_script_chooses_its_search() {
    let depth_reached = |rules: &Rules, search: &str| {
        let script = format!("const GAME = {:?}; const SEARCH = #{{ depth: 2, {search} }};", rules.game());
        let strategy = Strategy::from_text("s", &script, rules).unwrap();
        explain(&strategy).moves.iter().map(|candidate| candidate.depth).min().unwrap()
    };
    let tiles = load_rules("standard").unwrap();
    assert_eq!([depth_reached(&tiles, ""), depth_reached(&tiles, "method: \"beam\"")], [2, 1]);
    // A beam drops most first moves at once, and expectimax follows them all.
    let pieces = load_rules("classic").unwrap().with("previews", "1").unwrap();
    assert_eq!([depth_reached(&pieces, ""), depth_reached(&pieces, "method: \"expectimax\"")], [1, 2]);
}

#[test]
fn every_bundled_strategy_loads_without_a_warning() {
    let registry = bundled();
    for name in registry.strategy_names() {
        let model = if name == "scholar_large" {
            plotwright_language::ModelChoice::Unread
        } else {
            plotwright_language::ModelChoice::Declared
        };
        let options = plotwright_language::LoadOptions { model, ..plotwright_language::LoadOptions::new(&registry) };
        let strategy = plotwright_script::StrategySpec::find(name.as_ref(), options).unwrap().load().unwrap();
        assert!(strategy.program().warnings.is_empty(), "{name}: {}", strategy.program().warnings[0]);
    }
}

proptest::proptest! {
    #![proptest_config(plotwright_testing::seeded(150))]

    #[test]
    fn a_damaged_script_loads_or_says_why(
        which in 0..18usize,
        at in 0.0..1.0f64,
        cut in 0..12usize,
        insert in "[-+*/(){}\\[\\];:,.\"`'#|!?a-z0-9 é\n]{0,4}",
    ) {
        let plotwright_core::NamedText { name, text } = bundled().strategies()[which].clone();
        let start = text.floor_char_boundary((at * text.len() as f64) as usize);
        let damaged = [&text[..start], &insert, &text[text.ceil_char_boundary(start + cut)..]].concat();
        if let Err(error) = load(&folder(&[("damaged.rhai", &damaged)]).path().join("damaged.rhai")) {
            let said = error.to_string();
            assert!(said.contains("damaged") || said.contains("<bundled>"), "{name}: {said}");
        }
    }
}

#[test]
fn exports_load_as_in_the_rhai_book() {
    let library =
        "const COST = 4; export COST as HOLE; export let bonus = 20; let hidden = 300; export hidden as shown;
        export const MORE = 5000; let plain = 60000; export plain; fn int.tripled() { this * 3 } fn nine() { \
            3.tripled() }";
    let script = "const GAME = 2048; import \"lib\" as lib;
        fn evaluate(board, w) { lib::HOLE + lib::bonus + lib::shown + lib::MORE + lib::plain + lib::nine() * 100000 }";
    assert_eq!(best_value(&[("mine.rhai", script), ("lib.rhai", library)]), 965_324.0);
}

#[test]
fn a_function_called_with_a_bang_sees_its_callers_variables() {
    let script =
        "const GAME = 2048; fn cost() { gaps += 1; gaps * 4 } fn evaluate(board, w) { let gaps = 2; cost!() + gaps }";
    assert_eq!(best_value(&[("mine.rhai", script)]), 15.0);
}

#[test]
fn a_child_replaces_a_typed_method() {
    let parent = "const GAME = 2048; fn int.f() { 1 } fn float.f() { 20 } fn evaluate(board, w) { 0.f() + 0.5.f() }";
    let child = "const EXTENDS = \"parent\"; fn int.f() { 3 }";
    assert_eq!(best_value(&[("child.rhai", child), ("parent.rhai", parent)]), 23.0);
}

#[test]
fn a_closure_reads_the_variable_whose_method_it_is_given_to() {
    for (body, value) in [
        ("if step.cells.all(|c| c[1] < 4 && step.piece != \"\") { 1 } else { 0 }", 1.0),
        ("let a = [1, 5, 9]; a.filter(|x| x > a[0]).len()", 2.0),
        ("let a = [[1, 2], [4, 3]]; a.filter(|row| row.all(|x| x >= row[0])).len()", 1.0),
        ("let a = [1, 2]; let t = 0; a.for_each(|| t += this * a.len()); t", 6.0),
        ("let a = [1, 2]; let size = || a.len(); a.for_each(|| this += 1); a[1] + size.call()", 5.0),
    ] {
        let script = format!("const GAME = \"tetris\"; fn reward(step, w) {{ {body} }}");
        assert_eq!(best_value(&[("mine.rhai", &script)]), value, "{body}");
    }
}

#[test]
fn a_constant_refuses_change_but_its_copies_do_not() {
    let script = |body: &str| {
        format!(
            "const GAME = 2048; const A = [2, 1]; const M = #{{ a: [1] }}; fn bump() {{ this[0] += 1; }}
        fn sorted(a) {{ a.sort(); a }} fn evaluate(board, w) {{ {body} }}"
        )
    };
    for body in ["A.sort(); 0", "global::A.push(3); 0", "M.a.clear(); 0", "A.bump(); 0", "A.pop()"] {
        let strategy = load(&folder(&[("mine.rhai", &script(body))]).path().join("mine.rhai")).unwrap();
        let error = Solo::new(&strategy, 1).advance(1).unwrap_err();
        assert!(error.message().contains("constant") && error.brief().starts_with("mine.rhai:"), "{body}: {error}");
    }
    for body in ["let b = A; b.sort(); b[0]", "sorted(A)[0]", "let A = [2, 1]; A.sort(); A[0]", "A.map(|x| x).pop()"] {
        assert_eq!(best_value(&[("mine.rhai", &script(body))]), 1.0, "{body}");
    }
}
