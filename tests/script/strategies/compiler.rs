//! Compiled code against the interpreter, which defines what a script means.

use std::sync::Arc;

use plotwright_compiler::{HookCall, Machine};
use plotwright_language::Hook;
use plotwright_script::Measurer;
use plotwright_testing::load_rules;

use super::engines::{Agreed, check, check_helper, check_if_it_loads, check_primitive, compiled_hook, load};
use super::generator;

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
        "board.heights.map(|h| h * w.b).filter(|h, x| h < 0 || x > K).reduce(|sum, h| sum + h, 0)",
        "let top = 2; if board.heights.some(|h| h > top) && !step.cells.all(|c| c[1] < top) { 1 } else { 0 }",
        "let s = 0; INTS.map(twice).for_each(|| s += this); s + (board.heights.find(is_large) ?? -1)",
        "let a = [1, 2]; a.for_each(|i| this += i); a.index_of(|n| n == 3) + (a.reduce(|s, n| (s ?? 0) + n) ?? 0)",
        "let s = 0; for row in ROWS { for c in row.chars() { if c != '.' && c <= 'Z' { s += row.len(); } } } s",
        "if ROWS[0][board.holes % 4].to_string() == step.piece || ROWS[2][0] == 'é' { ROWS[2].len } else { 0 }",
        "let best = (); for h in board.heights { if best == () || h > best { best = h; } } best",
        "let best = (); for s in board.moves() { if best == () || s.board.holes < best.board.holes { best = s; } } \
            if best == () { 0 } else { best.landing_height }",
        "let b = (); if step.lines == 0 { b = step.before; } (b ?? board).holes + lowest(board, 2)",
        "board.column(3).count_ones() + board.row(0).trailing_zeros() + K.leading_zeros() + board.queue.len()",
        "board.lean + board.notch + step.bonus + w.clear[step.lines % 3] + w.clear.len() + board.bag.len()",
        "let best = (); for h in board.heights { if h > best || best == () { best = h; } } best",
        "if step.cells[0] == [0, 0] || [4, 1] in step.cells || step.cells == [] { 1 } else { 2 }",
        "let a = board.heights.extract(1..8); a.reverse(); let first = a.shift(); let b = a.extract(-3, 2); a.clear(); \
            first + b[0] * b.len() + a.len() + INTS.extract(1)[0]",
        "BOOK.lines[step.lines.to_string()] + (BOOK.lines[(board.holes - 500).to_string()] ?? 2) + BOOK[\"row\"][1]",
        "let cells = []; for i in 0..200 { cells.push(i); } if board.row(0)[3] { cells.len() } else { 1 }",
        "let s = 0.0; for r in 0..2 { for c in 0..=K - 2 { if r == c { continue; } \
            s += GRID[r][c] * 2.0 ** (INTS[c] - r) + log2(board.height(r + c) + 2) ** w.b; } } s",
        "let s = 0; for (h, i) in [board.holes, K, -1] { s += [2, h][i % 2] * INTS[i - 3] + [h, 1][-2]; } s",
        "let n = 1; let a = [n, board.holes]; n += 1; let b = a; b[0] = 7; a[0] + b[0] + bumped(a)[0] + a[0] + n",
        "1 + clear(step, w)",
        "let a = board.heights + INTS + []; let gone = a.remove(-2); a.insert(3, gone); a.insert(a.len(), 7); \
            a.append([K, 2]); a += INTS; a.truncate(board.holes + 9); a.reduce(|sum, n| sum * 3 + n, 0)",
        "let m = #{ kept: board.heights }; m.kept.retain(|h| h != board.max_height); m.kept += K; total(m.kept)",
        "let a = [[1, 2], [3]]; a.insert(1, [4, 5, 6]); let row = a.remove(0); a.truncate(-1); row[1] + a.len()",
        "let total = 1; let twice = [2, K]; [1, K].for_each(|| total += twice(this) + twice[1]); \
            twice.map(|count| #{ total: total(twice) }.total + total + twice.len() + count)[0] + total",
        "let n = board.holes; n.increase(); let copy = n; n.increase(); n * 100 + copy",
        "let m = #{ items: [1], n: 0 }; for h in board.heights { m.note(h); } \
            let kept = m.note(3); total(m.items) + kept",
    ] {
        for seed in 0..3 {
            assert_eq!(check(body, seed), Agreed::Compiled, "{body}");
        }
    }
}

#[test]
fn the_functions_of_arrays_and_integers_run_compiled() {
    for body in [
        "board.heights.sum() + board.heights.min() * 100 + max(board.heights) * 10_000 \
            + [0.5, w.b].sum() + MIXED.max()",
        "let none = INTS.filter(|n| n > 999); none.sum() + none[0..0].len()",
        "board.heights.zip(INTS, |h, n| h * n + 1).reduce(|sum, n| sum * 3 + n, 0)",
        "let a = board.heights; a.sort(|x, y| y - x); a.reduce(|sum, n| sum * 3 + n, 0)",
        "let a = (0..10).map(|x| #{ x: x, h: board.height(x) }); a.sort(|p, q| p.h - q.h); a[0].x * 10 + a[-1].x",
        "let a = [2.5, w.b, 0.5]; a.sort(|x, y| x - y); a[0] + 2 * a[1]",
        "board.heights[2..5].sum() + board.heights[7..=9][-1] * 10 + INTS[1..board.holes].len()",
        "(0..board.max_height).filter(|n| n.is_odd()).map(|n| n * n).sum() + (1..=K).map(|n| n * 0.5)[-1]",
        "(board.holes > 2).to_int() + 2 * to_int(step.lines == 0)",
        "board.holes.wrapping_mul(0x7777_7777_7777_7777).wrapping_add(1 << 62).wrapping_sub(-5) \
            .unsigned_shift_right(40)",
        "(-1 - board.holes).unsigned_shift_right(board.max_height + 1) % 1000 + sign(board.holes - 2)",
        "let a = []; for i in 0..3000 { a.push(#{ n: i, pair: [i, board.holes] }); } a[-1].pair[1] + a[1500].n",
        "let deck = board.heights; let hand = [0, 0, 0]; for i in 0..3 { hand[deck.pop() % 3] += i + 1; } \
            hand[0] * 100 + hand[1] * 10 + deck.len()",
    ] {
        for seed in 0..3 {
            assert_eq!(check(body, seed), Agreed::Compiled, "{body}");
        }
    }
}

/// Compiled code hands collections over by address, keeps their cells in registers, and drops checks by their ranges.
#[test]
fn no_shortcut_of_the_optimiser_shows() {
    for body in [
        "let a = [1, 2]; let b = [3, 4]; let c = if board.holes > 2 { a } else { b }; a[0] = 9; b[0] = 8; c[0] + a[0]",
        "let a = [1]; a.push(2); let s = 0; for x in (if K > 0 { a } else { [] }) { a[1] = 7; s += x; } s + a[1]",
        "let a = [1, 2]; let b = (if board.holes >= 0 { a } else { [0, 0] }).map(|x| { a[1] += 5; x }); b[1] + a[1]",
        "let m = #{ items: [1, 2], n: 0 }; let old = m; m.note(m.items[0]); m.items = old.items; m.n + total(m.items)",
        "let rows = [[1, 2], [3, 4]]; rows[0] = rows[board.holes % 2]; rows[1][0] = 9; rows = rows; total(rows[0])",
        "let a = [1, 2]; a += a; a.append(a); a += []; a[7] + a.len()",
        "let a = [5, 6, 7]; let n = a.len(); a.pop(); a[board.holes % 2] = 1; n * 100 + a.len() * 10 + a[-1] + a[0]",
        "let a = [0]; a.pop(); for x in 0..10 { if board.height(x) > 2 { a.push(x * K - 1); } } total(a) + a.len()",
        "let a = []; a.pad(40, board.holes > 1); a[board.max_height] = true; a.filter(|b| b).len()",
        "let s = 0; for x in -9..9 { s += (x + board.holes) / 4 + (x - board.holes) % 8 + board.holes % 4; } s",
        "let x = board.holes - 3; let s = 0; while x < 700 { x += 100; s += if x > 300 { x / 2 } else { -x }; } s",
        "let s = 0; for d in [[1, 2], [3, -4]] { if d[1] < -board.holes { break; } s += d[0]; } s",
        "let big = 9223372036854775807; let n = if board.holes < 0 { big + board.wells + 1 } else { 1 }; n",
        "let a = [1, 2]; let b = [0, 0]; for i in 0..board.max_height { let t = a; a = b; b = t; a[0] += i; } a[0] - b[0]",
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
        "let s = 0; for i in 0..5 { s += INTS[i]; } s",
        "let s = 0; for i in 0..3 { s += [1, K][i] / (2 - i); } s",
        "let n = 9223372036854775800; while n > 0 { n += 1; } 1",
        "let a = [1, 2, 3]; a.pop(); let s = 0; for i in 0..3 { s += a[i]; } s",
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
        "let a = [1]; a.remove(3)",
    ] {
        assert_eq!(check(body, 1), Agreed::Failed, "{body}");
    }
}

#[test]
fn fuzzing_compares_only_what_loads() {
    assert_eq!(["1 +", "1 + 1"].map(check_if_it_loads), [None, Some(Agreed::Compiled)]);
}

#[test]
fn the_rest_is_interpreted_and_named() {
    for (body, cause) in [
        ("let double = |h| h * 2; board.heights.map(double)[0]", "a closure that is not written inside"),
        ("let a = [1, 2]; a.len() + a.pop()", "a change to a variable in the middle of an expression"),
        ("print(board.holes); 1", "`print`"),
        ("BOOK.len()", "`BOOK.odd.pair`, whose items differ"),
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
fn helpers_that_draw_and_look_ahead_run_wholly_compiled() {
    for body in [
        "rand_int(1, 6) + rand_float() + pick(INTS)",
        "let lines = 0; for i in 0..60 { let moves = board.sample().moves(); if moves.is_empty() { break; } \
            let next = pick(moves); lines += next.lines; board = next.board; } [lines, board.holes]",
        "turn.moves.filter(|s| s.board.holes <= turn.board.holes).map(|s| #{ x: s.cells[0][0], piece: s.piece })",
        "if turn.piece in turn.bag { turn.queue } else { [turn.hold ?? \"none\"] }",
        "let seen = []; for i in 0..3000 { seen.push(rand_int(0, i)); } total(seen)",
    ] {
        for seed in 0..3 {
            assert_eq!(check_helper(body, seed), Agreed::Compiled, "{body}");
        }
    }
}

/// Requires that most cases compile and some fail. Otherwise a compiler that always bailed would pass.
fn check_generated(usual_cases: u64, check_one: impl Fn(u64) -> Agreed) {
    let cases = crate::generated_cases(usual_cases);
    let outcomes: Vec<Agreed> = (0..cases).map(check_one).collect();
    let share = |kind: Agreed| outcomes.iter().filter(|outcome| **outcome == kind).count() as f64 / cases as f64;
    println!("{:?}", [Agreed::Compiled, Agreed::HandedBack, Agreed::Failed].map(share));
    assert!(share(Agreed::Compiled) > 0.5 && share(Agreed::Failed) > 0.02, "{outcomes:?}");
}

#[test]
fn generated_hooks_give_the_same_bits_or_the_same_error() {
    check_generated(400, |seed| {
        let body = generator::hook(seed);
        println!("{body}\n");
        check(&body, seed)
    });
}

#[test]
fn generated_primitives_give_the_same_bits_or_the_same_error() {
    check_generated(150, |seed| check_primitive(&generator::primitive(seed), seed));
}

#[test]
fn generated_helpers_give_the_same_values_and_draw_the_same_numbers() {
    check_generated(300, |seed| check_helper(&generator::helper(seed), seed));
}

#[test]
fn work_on_whole_arrays_spends_fuel() {
    let rules = load_rules("classic").unwrap();
    // Counted by its syntax alone, each of these would stay far below the operation limit.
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
            primitives: &Measurer(strategy.weights(None)),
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
    let rules = load_rules("classic").unwrap();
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
    // Another test may hold a reference for a moment, while it searches the cache of compiled code.
    assert!((0..1000).any(|_| {
        std::thread::yield_now();
        weak.strong_count() == 0
    }));
}
