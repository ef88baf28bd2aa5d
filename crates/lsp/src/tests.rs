//! Tests of writing slider values back to a script, and of editor help. In a test's text, `§` marks the cursor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_core::text::Source;
use plotwright_core::{Result, threads};
use plotwright_files::read_source;
use plotwright_language::{LoadOptions, ScriptSource};
use plotwright_script::{Adjustments, LiveStrategy, NumberKey, StrategySpec, write_numbers};
use plotwright_search::Settings;
use plotwright_testing::bundled;

use crate::editing::project::{GameCache, Project};
use crate::editing::review::{quick_fix_for, review};
use crate::editing::symbols::Name;

fn options() -> LoadOptions {
    LoadOptions::new(&bundled())
}

fn key(text: &str) -> NumberKey {
    match text.split_once('.') {
        Some((plot, name)) => NumberKey { plot: Some(plot.to_owned()), name: name.to_owned() },
        None => NumberKey { plot: None, name: text.to_owned() },
    }
}

fn adjustments(numbers: &[(&str, f64)]) -> Adjustments {
    Adjustments(numbers.iter().map(|&(name, value)| (key(name), value)).collect())
}

fn saved(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    std::fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

/// Writes `numbers` into a script made of `bytes`, and returns the file's new bytes and the outcome.
fn written(bytes: impl AsRef<[u8]>, numbers: &[(&str, f64)]) -> (Vec<u8>, Result<()>) {
    let folder = tempfile::tempdir().unwrap();
    let parent = r#"const EXTENDS = "dellacherie"; const PARAMS = #{ clear: [1, 2] };
        const PLOTS = #{ "a b": #{ holes: -1 } };"#;
    saved(folder.path(), "parent.rhai", parent);
    let path = saved(folder.path(), "mine.rhai", bytes);
    let spec = StrategySpec::find(&path, options()).unwrap();
    let outcome = write_numbers(&spec, &spec.load().unwrap(), read_source(&path).ok().as_ref(), &adjustments(numbers));
    assert_eq!(std::fs::read_to_string(folder.path().join("parent.rhai")).unwrap(), parent);
    (std::fs::read(path).unwrap(), outcome)
}

#[track_caller]
fn becomes(before: &str, numbers: &[(&str, f64)], after: &str) {
    let start = "const EXTENDS = \"parent\"; // é\n";
    let (bytes, outcome) = written(format!("{start}{before}"), numbers);
    outcome.unwrap();
    assert_eq!(String::from_utf8(bytes).unwrap(), format!("{start}{after}"));
}

#[test]
fn only_the_numbers_are_written() {
    becomes(
        "// holes: -4\nconst WEIGHTS = #{ \"holes\" : - 4 /* 4 */, wells: 1.0, lines: 1e0 };",
        &[("holes", 2.5), ("wells", -3.0)],
        "// holes: -4\nconst WEIGHTS = #{ \"holes\" : 2.5 /* 4 */, wells: -3.0, lines: 1e0 };",
    );
    becomes(
        "const PARAMS = #{ clear: [3, 4], n: 5 }; const WEIGHTS = #{};",
        &[("clear[1]", 7.0), ("n", 1e300), ("holes", -1e-7)],
        "const PARAMS = #{ clear: [3, 7], n: 1e300 }; const WEIGHTS = #{ holes: -1e-7 };",
    );
}

#[test]
fn a_number_that_is_inherited_is_added_to_the_script_itself() {
    becomes("", &[("holes", -5.0)], "const WEIGHTS = #{ holes: -5 };\n");
    becomes(
        "const WEIGHTS = #{\n  wells: -1 // deep\n};\nfn f() {}",
        &[("holes", -5.0), ("clear[0]", 9.0), ("a b.holes", 2.0)],
        "const WEIGHTS = #{\n  wells: -1, // deep\n  holes: -5,\n};\nconst PARAMS = #{ \"clear[0]\": 9 };\n\
         const PLOTS = #{ \"a b\": #{ holes: 2 } };\nfn f() {}",
    );
    becomes("const PLOTS = #{ c: #{} }", &[("a b.holes", 2.0)], "const PLOTS = #{ c: #{}, \"a b\": #{ holes: 2 } }");
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let text = |holes: &str, added: &str| {
        format!("// 😀 é\r\nconst EXTENDS = \"parent\";\r\nconst WEIGHTS = #{{\r\n  holes: {holes},\r\n{added}}};\r\n")
    };
    let wide = |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).collect::<Vec<u16>>();
    type Encoding<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encoding<'_>; 5] = [
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace("\r\n", "\r").into(),
        &|text| text.chars().map(|c| if c.is_ascii() { c as u8 } else { 0xe9 }).collect(),
        &|text| wide(text).into_iter().flat_map(u16::to_le_bytes).collect(),
        &|text| wide(text).into_iter().flat_map(u16::to_be_bytes).collect(),
    ];
    for encoded in encodings {
        let (bytes, outcome) = written(encoded(&text("-4", "")), &[("holes", -4.5), ("wells", 2.0)]);
        outcome.unwrap();
        assert_eq!(bytes, encoded(&text("-4.5", "  wells: 2,\r\n")));
    }
}

#[test]
fn a_number_that_the_script_works_out_is_never_written_over() {
    for weights in ["#{ wells: 1, holes: -2 * 2 }", "#{ wells: 1, holes: 1 } + #{ holes: 2 }", "f(); fn f() { #{} }"] {
        let text = format!("const EXTENDS = \"parent\"; const WEIGHTS = {weights};");
        let (bytes, outcome) = written(&text, &[("wells", 3.0), ("holes", 3.0)]);
        assert!(outcome.unwrap_err().message().contains("out"), "{weights}");
        assert_eq!(bytes, text.as_bytes());
    }
}

#[test]
fn an_adjusted_script_has_the_weights_that_it_would_have_if_they_were_written() {
    let folder = tempfile::tempdir().unwrap();
    let text = "const EXTENDS = \"dellacherie\"; const PLOTS = #{ a: #{ holes: -9 }, b: #{ wells: -9 } };";
    let path = saved(folder.path(), "mine.rhai", text);
    let spec = StrategySpec::find(&path, options()).unwrap();
    let live = LiveStrategy::from_spec(spec.clone(), Arc::new(drop)).unwrap();
    let moved = adjustments(&[("holes", 1.0), ("b.wells", 2.0)]);
    live.adjust(|adjustments, _| adjustments.clone_from(&moved)).unwrap();
    let adjusted = live.current();
    write_numbers(&spec, &live.version().saved, read_source(&path).ok().as_ref(), &moved).unwrap();
    let written = spec.load().unwrap();
    for (key, value) in [("holes", 1.0), ("a.holes", -9.0), ("b.holes", 1.0), ("a.wells", -1.0), ("b.wells", 2.0)] {
        assert_eq!([adjusted.weight(key).unwrap(), written.weight(key).unwrap()], [value; 2], "{key}");
    }
}

fn at_cursor<T: Send>(name: &str, text: &str, ask: impl FnOnce(&Project, usize) -> T + Send) -> T {
    let source = Source::new(name, &text.replace('§', ""));
    let project = || Project::new(&ScriptSource::Text(source.clone()), &source, &options(), &mut GameCache::default());
    threads::with_large_stack(|| Ok(ask(&project(), text.find('§').unwrap()))).unwrap()
}

fn offered(name: &str, text: &str) -> Vec<Name> {
    at_cursor(name, text, |project, offset| project.completions(offset).names)
}

/// Asserts that the completions include every name in `has` and none in `lacks`. Both are space-separated lists.
#[track_caller]
fn offers(name: &str, text: &str, has: &str, lacks: &str) {
    let labels: Vec<String> = offered(name, text).into_iter().map(|name| name.label).collect();
    let is_offered = |name: &str| labels.iter().any(|label| label == name);
    assert!(has.split_whitespace().all(is_offered) && !lacks.split_whitespace().any(is_offered), "{text}: {labels:?}");
}

#[test]
fn a_strategy_is_offered_what_may_stand_at_the_cursor() {
    for (text, has, lacks) in [
        ("fn evaluate(b, w) { b.§", "holes height weighted", "lines empty"),
        ("fn reward(step, w) { step.ho§ + 1 }", "lines board before", "holes"),
        ("fn reward(m, k) { let after = m.board; if after.§", "holes", "lines"),
        ("fn reward(m, k) { k.§ }", "tower hole plot", "holes"),
        ("fn plot(turn, w) { for r in turn.rivals { r.§", "bank board", "moves"),
        ("fn plot(turn, w) { turn.rivals[0].board.§", "holes", "piece"),
        ("fn choose(turn, w) { turn.moves.filter(|m| m.§", "lines", "holes"),
        ("fn choose(t, w) { t.search()[0].step.board.moves()[1].§", "lines", "holes"),
        ("fn choose(turn, w) { print(`a ${turn.§} b`) }", "queue search", "lines"),
        ("fn choose(turn, w) { turn.search(#{ §", "depth pause", "holes"),
        ("fn plot(turn, w) { this.calm = 1; this.§ }", "calm", ""),
        ("fn plot(turn, w) { if w.plot == \"§", "defend hoard", "holes"),
        ("fn plot(turn, w) { if true { \"§\" } }", "defend", ""),
        ("fn plot(turn, w) { #{ plot: \"hoard\", set: #{ §", "tower holes", "depth"),
        ("fn reward(step, w) { step.piece == \"§", "T I", "defend"),
        ("fn reward(step, w) { let sum = 1; s§", "sum step shape PARAMS max", "holes"),
        ("fn reward(step, w) { parent::§", "shape reward", "max"),
        ("const WEIGHTS = #{ holes: -1, §\nfn reward(step, w) { 0 }", "wells lines", "height piece"),
        ("const PRIMITIVES = #{ tilt: \"How\" }; const WEIGHTS = #{ §", "tilt", ""),
        ("const PLOTS = #{ dig: #{ holes: 1, § } };", "tower search wells", "depth"),
        ("const PLOTS = #{ dig: #{ search: #{ method: \"§", "beam mcts", ""),
        ("const MODEL = #{ §", "tuples inputs", ""),
        ("const RULES = \"§\";", "battle classic", "standard"),
        ("fn §", "evaluate attack shape", "line WEIGHTS"),
        ("const §", "WEIGHTS SEARCH", "evaluate"),
        ("fn plot(turn, w) {}\n§", "evaluate WEIGHTS", "plot EXTENDS"),
        ("fn reward(step, w) { // step.§", "", "lines step"),
    ] {
        offers("mine.rhai", &format!("const EXTENDS = \"tactician\";\n{text}"), has, lacks);
    }
}

#[test]
fn what_is_offered_is_of_the_scripts_own_game() {
    offers("a.rhai", "const GAME = 2048; fn evaluate(board, w) { board.§", "empty line_total", "holes");
    offers("a.rhai", "const GAME = 2048; fn §", "line", "attack");
    offers("a.rhai", "const GAME = \"connect4\"; fn evaluate(board, w) { board.state.§", "discs", "holes");
    offers("a.rhai", "const EXTENDS = \"caller\"; fn reward(step, w) { step.§", "move name", "lines");
    offers("a.rhai", "const GAME = \"§", "tetris holdem", "");
    let game = "const OPTIONS = #{ size: 3 };\nfn start() { #{ cells: [#{ inner: 1 }], mover: 0 } }\n";
    offers("a.game.rhai", &format!("{game}fn moves(s) {{ s.§"), "cells mover", "inner holes");
    offers("a.game.rhai", &format!("{game}fn moves(s) {{ OPTIONS.§"), "size", "cells");
    offers("a.game.rhai", &format!("{game}fn §"), "payoff view", "evaluate");
    offers("a.game.rhai", &format!("{game}fn to_move(state) {{ §"), "CHANCE state OPTIONS", "WEIGHTS");
}

#[test]
fn every_name_of_the_host_has_its_help() {
    for game in ["tetris", "2048", "connect4"] {
        let members = ["board.§", "step.§", "turn.§", "turn.rivals[0].§"].map(|text| format!("fn f() {{ {text}"));
        for text in members.iter().map(String::as_str).chain(["§", "const SEARCH = #{ §"]) {
            for name in offered("a.rhai", &format!("const GAME = {game:?};\n{text}")) {
                assert!(!name.help.is_empty(), "{game}: {}", name.label);
            }
        }
    }
    offers("a.rhai", "const SEARCH = #{ §", &Settings::KEYS.join(" "), "");
    assert!(offered("a.game.rhai", "§").iter().all(|name| !name.help.is_empty()));
}

#[test]
fn a_quick_fix_leaves_a_script_with_no_mistake() {
    for body in [
        "const WEIGHTS = #{ holse: 1 };",
        "const WEIGHTS = #{ \"holse\": 1 };",
        "const WIEGHTS = #{ holes: 1 };",
        "const RULES = \"batle\";",
        "const SEARCH = #{ dept: 1 };",
        "const SEARCH = #{ method: \"baem\" };",
        "const PLOTS = #{ dig: #{ holse: 1 } };",
        "const PLOTS = #{ dig: #{} }; fn plot(turn, w) { \"dgi\" }",
        "fn evaluat(board, w) { 0 }",
        "fn evaluate(board, w) { board.holse }",
        "fn evaluate(board, w) { w.holse }",
        "fn evaluate(board, w) { holes }",
        "fn evaluate(board, w) { let total = 1; totl }",
        "fn evaluate(board, w) { sqtr(2.0) }",
        "fn reward(step, w) { step.holes }",
        "fn plot(turn, w) { turn.qeue; }",
        "fn plot(turn, w) { turn.holes; }",
    ] {
        let mut text = format!("const EXTENDS = \"dellacherie\";\n{body}");
        let mistakes = |text: &str| {
            let source = Source::new("mine.rhai", text);
            let found = || Ok(review(&ScriptSource::Text(source.clone()), &source, &options()).findings);
            threads::with_large_stack(found).unwrap()
        };
        let (span, name) = quick_fix_for(&mistakes(&text)[0].error, &Source::new("mine.rhai", &text)).expect(body);
        text.replace_range(span, &name);
        assert!(mistakes(&text).is_empty(), "{text}");
    }
}

proptest::proptest! {
    #![proptest_config(plotwright_testing::seeded(300))]

    #[test]
    fn no_text_is_too_broken_to_ask_about(
        words in proptest::collection::vec(
            "fn|const|let|for|in|import|as|export|this|PLOTS|PRIMITIVES|start|plot|step|é|1|\
             #\\{|::|[{}()\\[\\].,:;|=\"`\n]",
            0..25,
        ),
    ) {
        let text = words.join(" ") + "§";
        for name in ["a.rhai", "a.game.rhai"] {
            at_cursor(name, &text, |project, end| {
                for offset in (0..=end).filter(|&offset| text.is_char_boundary(offset)) {
                    let span = project.completions(offset).span;
                    assert!(span.start <= offset && offset <= span.end);
                    project.name_at(offset);
                }
                project.headings();
            });
        }
    }
}
