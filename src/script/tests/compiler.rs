//! Compiled code against the interpreter, which defines what a script means.

use std::sync::Arc;

use super::generator;
use crate::game::{GivenPosition, MoveBatch, ROOT, Rng, Stream};
use crate::script::check::hook::Hook;
use crate::script::compile::{CompiledHook, HookCall, Machine};
use crate::script::run::scorer::Workspace;
use crate::script::{LoadOptions, ScriptSource, Strategy, StrategySpec};
use crate::search::Scorer;
use crate::text::Source;
use crate::{Rules, threads};

const PRELUDE: &str = r#"
const GAME = "tetris";
const WEIGHTS = #{ holes: -4, lines: 2.5 };
const PARAMS = #{ a: 3, b: -0.25, zero: 0 };
const PLOTS = #{ calm: #{}, wild: #{ a: 7 } };
const DEFAULT_PLOT = "wild";
const K = 3;
const HALF = 0.5;
const INTS = [4, -1, 0, 9];
const MIXED = [1, 2.5, -3, 0.0];
const GRID = [[1, 2], [3, 4.5, 6], []];
const VALUE = #{ I: 4, O: 1.5, T: 3, S: -1 };
const NESTED = #{ low: #{ limit: 4, costs: [1, 2] }, name: "T" };
const COLUMNS = 0..10;
fn twice(x) { x + x }
fn clamp(x, low, high) { if x < low { return low; } if x > high { return high; } x }
fn total(items) { let sum = 0; for item in items { sum += item; } sum }
fn bumped(items) { items[0] += 1; items }
fn fib(n) { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }
fn squared() { this * this }
const UP_TO_THREE = 0..=3;
fn count(range) { let n = 0; for i in range { n += 1; } n }
fn first() { this[0] }
fn increase() { this += 1; }
fn kind() { 1 }
fn int.kind() { 2 }
fn float.kind() { 3 }
fn array.kind() { 4 }
fn "string".kind() { 5 }
fn bool.kind() { 6 }
fn map.kind() { 7 }
fn board.kind() { 8 }
fn range.kind() { 9 }
fn int.scaled(by) { this * by + 1 }
fn scaled(by) { this * by + 2 }
fn scaled(x, by) { x * by + 3 }
fn int.sign() { this + 100 }
"#;

fn load(text: &str, rules: &Rules, interpret: bool) -> crate::Result<Strategy> {
    StrategySpec::new(
        ScriptSource::Text(Source::new("test", text)),
        LoadOptions { interpret, ..LoadOptions::under(rules) },
    )
    .load()
}

/// The placements on a ragged board, some of which clear lines.
fn batch(seed: u64) -> Arc<dyn MoveBatch> {
    let mut rng = Rng::new(seed, Stream::CHANCE, 0);
    let rows = rng.below(6);
    let gap = rng.below(10);
    let mut row =
        |_| (0..10).map(|x| if x == gap || rng.below(8) == 0 { '.' } else { '#' }).chain(['\n']).collect::<String>();
    let board = Some(Source::new("board", &(0..rows).map(&mut row).collect::<String>()));
    let given = GivenPosition { board, seed: Some(seed), ..GivenPosition::default() };
    Rules::load("classic").unwrap().set.set_up(&given).unwrap().tree(0, None).expand(ROOT).share()
}

fn compiled_hook(strategy: &Strategy, hook: Hook) -> Option<&CompiledHook> {
    strategy.program().hook(hook)?.compiled.as_ref()
}

/// Each lane's bits or the error, and how many calls compiled code handed back.
fn rewards(strategy: &Strategy, steps: &dyn MoveBatch) -> (Result<Vec<u64>, String>, u64) {
    let run = || {
        let mut workspace = Workspace::new(strategy.program());
        let mut scorer = workspace.scorer(strategy.program(), strategy.weights(strategy.first_plot()));
        let bits = scorer
            .score(steps, 2, false)
            .map(|scores| scores.rewards.unwrap().iter().map(|reward| reward.to_bits()).collect());
        Ok((bits.map_err(|error| error.brief()), workspace.machine.bails))
    };
    threads::with_large_stack(run).unwrap()
}

#[derive(Debug, PartialEq)]
enum Agreed {
    Compiled,
    HandedBack,
    Failed,
    Interpreted(String),
}

#[track_caller]
fn check(body: &str, seed: u64) -> Agreed {
    let text = format!("{PRELUDE}\nfn reward(step, w) {{ let board = step.board;\n{body}\n}}");
    let rules = Rules::load("classic").unwrap();
    let [compiled, interpreted] =
        [false, true].map(|interpret| load(&text, &rules, interpret).unwrap_or_else(|error| panic!("{body}\n{error}")));
    if compiled_hook(&compiled, Hook::Reward).is_none() {
        return Agreed::Interpreted(compiled.program().warnings.last().unwrap().message().to_owned());
    }
    let steps = batch(seed);
    let (ours, bails) = rewards(&compiled, &*steps);
    let (truth, _) = rewards(&interpreted, &*steps);
    assert_eq!(ours, truth, "\n{body}\n");
    match truth {
        Ok(_) if bails == 0 => Agreed::Compiled,
        Ok(_) => Agreed::HandedBack,
        Err(_) => Agreed::Failed,
    }
}

#[test]
fn what_people_write_runs_wholly_compiled() {
    for body in [
        "let sum = 0; for h in board.heights { sum += if h > 2 { w.b * h } else { h }; } sum / 2",
        "let sum = 0; for (h, x) in board.heights { if x == 3 { continue; } if h > 5 { break; } sum += h * x; } sum",
        "let s = 0; for x in 0..9 { s += abs(board.height(x) - board.heights[x + 1]); } s",
        "let s = 0; for x in COLUMNS { for y in 0..=3 { if step.before.filled(x, y) { s += 1 << y; } } } s",
        "let s = 0; for x in range(9, -1, -2) { s = s * 3 + x; } for x in range(0, 5, -1) { s += 1; \
            } for x in range(0, 7, 3) { s += x; } s",
        "let n = board.max_height; let steps = 0; while n > 1 { n = if n.is_even() { n / 2 } else { 3 * n + 1 }; \
            steps += 1; } steps",
        "let i = 0; let found = loop { i += 1; if i * i > board.total_height { break i * 0.5; } }; found",
        "let i = 0; do { i += 1; if i == 3 { continue; } } while i < 3; do { i += 2; } until i > 9; i",
        "[0, 40, 100.5, 300, 1200][step.lines] + INTS[-1] + GRID[1][-2] + MIXED[board.holes % 4] + GRID.len \
            + GRID[2].len()",
        "let a = [1, 2]; let b = a; a[0] = 2.5; b[-1] *= 7; a[0] + b[0] + b[1] + bumped(b)[0] + b[0] + bumped(INTS)[0]",
        "let a = []; for h in board.heights { if h > 0 { a.push(h); } } a.sort(); a.push(3); let last = a.pop(); \
            a[a.len() / 2] + last + a.len",
        "let counts = []; counts.pad(21, 0); for h in board.heights { counts[h] += 1; } counts[0]",
        "let rows = [[0, 0], [0, 0]]; for cell in step.cells { rows[cell[0] % 2][cell[1] % 2] += w.b; \
            } rows[0][1] - rows[1][0]",
        "let a = [1, 2, 3]; for x in a { a.push(x); a[1] = 9; } total(a)",
        "(VALUE[step.piece] ?? 0) + VALUE.I + VALUE[\"O\"] + NESTED.low.costs[1] + (NESTED.missing ?? 2) \
            + WEIGHTS.holes",
        "let m = #{ high: board.max_height, cost: 0 }; m.cost += 1.5; m[\"high\"] -= 1; m.cost * m.high",
        "let s = 0; for name in [\"a\", \"b\"] { s += w[name]; } s + w[\"holes\"]",
        "switch step.lines { 0 if board.holes > 2 => -1, 1 | 2 => 0.5, 3..=4 => 10, _ => 0 }",
        "switch board.max_height { 2 if false => 1, 0..4 => 2, _ => 3 } \
            + switch step.landing_height { 0 => 9, 0..2 => 1, _ => 2 }",
        "switch step.piece { \"I\" | \"O\" => 1, \"T\" => 2, _ => 3 } + switch w.plot { \"wild\" => 10, _ => 20 }",
        "if w.plot != \"calm\" && (step.piece in [\"S\", \"Z\"] || step.piece == NESTED.name || step.piece in \
            VALUE) { 1 } else { 2 }",
        "if board.holes !in 1..3 || !(step.lines in INTS) { K } else { HALF }",
        "((board.holes ^ 5 | 2) & 0xff) + (board.wells >> 1) + 2 ** step.lines + board.holes ** 2 + 7 % K \
            + 7.5 % K + 2 ** w.b",
        "sqrt(board.holes) + board.wells.sqrt() + exp(w.b).ln() + log(8, 2) + 2.7.floor + round(w.b) + atan(1, 2) \
            + PI() + tanh(K)",
        "min(board.holes, 2.5) + max(1, K) + board.holes.min(2) + sign(w.b) + (-w.a).abs() + w.a.to_int() / 2 \
            + K.to_float() / 2",
        "clamp(board.holes, 1, 2.5) + twice(K) / 4 + twice(HALF) + fib(board.max_height % 9) + K.squared()",
        "let s = 0; for n in [K, 2] { n += 1; s += n; } for n in INTS { n *= 2; s += n; } s",
        "step.weighted(w) + board.weighted(w) - step.before.weighted(w) * step.depth",
        "if 0.1 + 0.2 == 0.3 && 1e-20 == 0 && !(1e-20 > 0) && 1e300 * 1e300 != 5 { 1 } else { 2 }",
        "board.holes.kind() + 10 * HALF.kind() + 100 * INTS.kind() + kind() + step.piece.kind() + board.kind() \
            + K.sign()",
        "let s = 0; for h in board.heights { s += if h > 3 { continue; } else { h.scaled(2) }; } s",
        "if board.holes > 1000 { throw \"never\"; } return -step.landing_height;",
    ] {
        for seed in 0..3 {
            assert_eq!(check(body, seed), Agreed::Compiled, "{body}");
        }
    }
}

#[test]
fn both_engines_fail_alike() {
    for body in [
        "9223372036854775807 + 1 + board.holes",
        "K / (board.holes - board.holes)",
        "(-9223372036854775807 - 1) / -1",
        "2 ** -1",
        "1.0 / w.zero",
        "INTS[4]",
        "INTS[-5]",
        "GRID[2][0]",
        "board.height(10)",
        "board.height(-1)",
        "if board.filled(0, -1) { 1 } else { 0 }",
        "let key = if K > 0 { \"no\" } else { \"I\" }; VALUE[key] + 1",
        "if board.holes > 1000 { 1 }",
        "board.holes > 0",
        "throw \"no\";",
        "1e30.to_int()",
        "for x in range(0, 5, 0) {} 1",
        "fib(500)",
        "loop {}",
    ] {
        assert_eq!(check(body, 1), Agreed::Failed, "{body}");
    }
}

#[test]
fn the_rest_is_interpreted_and_named() {
    for (body, cause) in [
        ("board.heights.map(|h| h * 2)[0]", "closures"),
        ("print(board.holes); 1", "`print`"),
        ("let x = 1; x = \"one\"; 2", "sometimes an integer and sometimes a string"),
        ("const A = [1]; A.push(2); 1", "a change to `A`"),
        ("switch (step.lines..3) { 0..3 => 1, _ => 2 }", "a `switch` on a range"),
        ("[{ return 1; }][{ return 2; }]", "in the middle of a chain"),
        ("let a = []; a.pad(9223372036854775807, ()); 1", "local arrays this large"),
        ("let x = 1; x + { x = 5; 1 }", "in the middle of an expression"),
    ] {
        assert!(matches!(check(body, 1), Agreed::Interpreted(notice) if notice.contains(cause)), "{body}");
    }
}

#[test]
fn generated_hooks_give_the_same_bits_or_the_same_error() {
    let cases: u64 = std::env::var("PLOTWRIGHT_CASES").map_or(400, |cases| cases.parse().unwrap());
    let outcomes: Vec<Agreed> = (0..cases).map(|seed| check(&generator::hook(seed), seed)).collect();
    let share = |kind: Agreed| outcomes.iter().filter(|outcome| **outcome == kind).count() as f64 / cases as f64;
    println!("{:?}", [Agreed::Compiled, Agreed::HandedBack, Agreed::Failed].map(share));
    // Without these, a compiler that always gave up would pass.
    assert!(share(Agreed::Compiled) > 0.5 && share(Agreed::Failed) > 0.04, "{outcomes:?}");
}

#[test]
fn work_on_whole_arrays_spends_fuel() {
    let rules = Rules::load("classic").unwrap();
    // Each takes far fewer than a call's operations if only its syntax is counted.
    for work in ["if -1 in a { t += 1; }", "let b = a; b[0] = i; t += b[0];", "a.sort();", "a.pad(9000, 1);"] {
        let text = format!(
            "const GAME = \"tetris\";
            fn reward(step, w) {{ let a = []; a.pad(9000, 1); let t = 0; for i in 0..20000 {{ {work} }} t }}"
        );
        let strategy = load(&text, &rules, false).unwrap();
        let hook = compiled_hook(&strategy, Hook::Reward).unwrap();
        let columns = vec![0.0; hook.columns];
        let run = HookCall {
            columns: &columns,
            stride: 1,
            weights: &strategy.weights(None).values,
            plot: None,
            depth: 1,
            batch: None,
        };
        assert_eq!(Machine::default().run(hook, &run, 0, &mut [0.0]).unwrap(), 0, "{work}");
        assert!(Machine::default().run(hook, &HookCall { columns: &[], ..run }, 0, &mut [0.0]).is_err());
    }
}

#[test]
fn a_change_of_weights_compiles_nothing_and_replaced_code_is_freed() {
    let rules = Rules::load("classic").unwrap();
    let code = |weight: u32, factor: u32| {
        let text = format!(
            "const GAME = \"tetris\"; const PARAMS = #{{ a: {weight} }}; \
                fn evaluate(board, w) {{ w.a * board.holes * {factor} }}"
        );
        compiled_hook(&load(&text, &rules, false).unwrap(), Hook::Evaluate).unwrap().code.clone()
    };
    let first = code(1, 7001);
    assert!(Arc::ptr_eq(&first, &code(2, 7001)) && !Arc::ptr_eq(&first, &code(1, 7002)));
    let weak = Arc::downgrade(&first);
    drop(first);
    // Another test's load may be holding it for a comparison.
    assert!((0..1000).any(|_| {
        std::thread::yield_now();
        weak.strong_count() == 0
    }));
}
