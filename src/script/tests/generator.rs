//! Writes random hooks. A template's letters stand for random parts: `N` a number, `J` an integer,
//! `B` a boolean, `A` an array, `Z` a string, `R` a range, `V` a variable, `X` statements, `L` an exit from a
//! loop, and `Q` something odd, which the compiler may decline. Each comes after a `$`.

use crate::game::{Rng, Stream};

const NUMBER_LEAVES: &[&str] = &[
    "$V",
    "$V",
    "$V",
    "$J",
    "$J",
    "0.5",
    "-2.25",
    "0.0",
    "0.1",
    "3.0",
    "1e-17",
    "w.a",
    "w.b",
    "w.zero",
    "HALF",
    "step.landing_height",
    "VALUE.O",
    "board.weighted(w)",
];
const NUMBERS: &[&str] = &[
    "($N + $N)",
    "($N - $N)",
    "($N * $N)",
    "($N / $N)",
    "($N % $N)",
    "($N ** 2)",
    "(abs($N) ** $N)",
    "(-($N))",
    "abs($N)",
    "min($N, $N)",
    "($N).max($N)",
    "sqrt(abs($N))",
    "floor($N)",
    "($N).round()",
    "to_float($N)",
    "(if $B { $N } else { $N })",
    "$A[$J % 2]",
    "$A[$J]",
    "GRID[$J % 2][-1]",
    "total($A)",
    "twice($N)",
    "clamp($N, $N, $N)",
    "(VALUE[$Z] ?? $N)",
    "(switch $N { 0 => $N, 1 | 2 if $B => $N, 1..4 => $N, 3..=9 if $B => $N, _ => $N })",
    "(switch $Z { \"I\" | \"T\" => $N, \"Z\" if $B => $N, _ => $N })",
    "({ let t = $N; t * t })",
    "#{ p: $N, q: $A }.q[0]",
    "$J",
    "$J",
    "($N * 1e300)",
    "($J).kind()",
    "to_float($N).kind()",
    "$A.kind()",
    "$Z.kind()",
    "($B).kind()",
    "kind()",
    "($J).scaled($N)",
    "HALF.scaled($N)",
    "scaled($N, $N)",
    "($J).sign()",
    "K.squared()",
    "MIXED.first()",
    "NESTED.low.costs.first()",
    "(if $B { return $N; } else { $N })",
    "twice({ if $B { return $N; } $N })",
    "list[{ if $B { return $N; } 1 }]",
    "(switch $B { true => $N, false => { return $N; } })",
    "(loop { if $B { break $N; } break $N; })",
];
const INTEGER_LEAVES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "7",
    "K",
    "i",
    "board.holes",
    "step.before.max_height",
    "step.lines",
    "step.depth",
    "board.edge_drop",
];
const INTEGERS: &[&str] = &[
    "($J + $J)",
    "($J - $J)",
    "($J * $J)",
    "($J / 3)",
    "($J % 4)",
    "($J / $J)",
    "($J & $J)",
    "($J | $J)",
    "($J ^ $J)",
    "($J << 3)",
    "($J << $J)",
    "($J >> $J)",
    "($J ** $J)",
    "sign($N)",
    "to_int($N)",
    "$A.len()",
    "board.height(abs($J) % 11)",
    "board.heights[$J]",
    "step.cells[$J % 4][1]",
    "fib($J % 7)",
    "($J * 4611686018427387904)",
    "min($J, $J)",
    "INTS.len()",
    "count($R)",
];
const BOOLEAN_LEAVES: &[&str] = &["true", "false", "step.tucked", "($N < $N)", "($N == $N)"];
const BOOLEANS: &[&str] = &[
    "($N < $N)",
    "($N <= $N)",
    "($N > $N)",
    "($N >= $N)",
    "($N == $N)",
    "($N != $N)",
    "($B && $B)",
    "($B || $B)",
    "!$B",
    "($B ^ $B)",
    "($B == $B)",
    "($Z == $Z)",
    "($Z in VALUE)",
    "($J in 0..4)",
    "($N in $A)",
    "($J in $R)",
    "$R.contains($J)",
    "INTS.contains($J)",
    "($B && { if $B { return $N; } $B })",
    "($J).is_odd()",
    "board.filled(abs($J) % 10, 1)",
];
const ARRAY_LEAVES: &[&str] = &["list", "list", "INTS", "MIXED", "board.heights"];
const ARRAYS: &[&str] = &["[$N, $N]", "[$J, $J, $J]", "bumped($A)", "(if $B { $A } else { $A })", "GRID[1]"];
const STRINGS: &[&str] = &["step.piece", "step.piece", "NESTED.name", "[\"I\", w.plot][step.lines % 2]"];
const RANGES: &[&str] =
    &["($J % 5..$J % 7)", "($J % 3..=$J % 6)", "(0..3)", "COLUMNS", "UP_TO_THREE", "range(1, $J % 5)"];
const LOOP_EXITS: &[&str] = &["break;", "continue;", "return $N;"];
const ODDITIES: &[&str] = &[
    "x += switch $R { 0..3 => 1, 0..=3 => 2, _ => 3 };",
    "x += switch $A { [1, 2] => 1, _ => 2 };",
    "x += switch () { () => 1, _ => 2 };",
    "x += [{ if $B { return $N; } 1 }][{ if $B { return $N; } $J }];",
    "x += ({ if $B { return $N; } $N }).max({ if $B { return $N; } $N });",
    "x += GRID[{ if $B { return $N; } 0 }][1 / $J];",
    "let grid = [[1, 2], [3]]; grid[{ if $B { return $N; } 0 }][1 / $J] = 2;",
    "let grid = [[1, 2], [3]]; grid[1 / $J].push({ if $B { return $N; } 0 });",
    "x += ($N).kind() + $R.kind() + w.kind() + board.kind() + step.kind() + NESTED.kind();",
    "x += ($N).abs() + ($N).sign();",
    "INTS.sort();",
    "x += MIXED.pop();",
    "NESTED.low.costs.push($J);",
    "sort(INTS); x += INTS[0];",
    "K.increase(); x += K;",
    "x.increase();",
    "x += list.pop() + list.len();",
    "const LOCAL = [2, 1]; LOCAL.sort();",
    "if $R == $R { x += 1; }",
    "let units = []; units.pad($J, ()); x += units.len();",
];
const VARIABLES: &[&str] = &["x", "y", "z"];
const STATEMENT_LEAVES: &[&str] = &[
    "$V = $N;",
    "$V += $N;",
    "$V -= $N;",
    "$V *= $J;",
    "$V /= 2;",
    "$V %= 5;",
    "list[$J % 2] = $N;",
    "list[-1] += $N;",
    "list.push($N);",
];
const STATEMENTS: &[&str] = &[
    "$X $X",
    "$X $X",
    "if $B { $X }",
    "if $B { $X } else { $X }",
    "for i in 0..$J % 5 { $X }",
    "for i in range(4, $J % 5, -2) { $X if $B { continue; } $X }",
    "for (y, i) in $A { $X if $B { break; } }",
    "{ let i = 0; while i < 3 && $B { i += 1; $X } }",
    "{ let x = $N; $X }",
    "if $B { return $N; }",
    "{ let old = list; $X z += old[0]; }",
    "list = $A;",
    "for i in $R { $X }",
    "{ let r = $R; if $B { r = $R; } for i in r { x += i; } }",
    "for i in 0..3 { $V += if $B { $L } else { $N }; $X }",
    "for i in 0..3 { list.push(twice({ if $B { $L } $N })); }",
    "for i in 0..3 { list[{ if $B { $L } 0 }] += [$N, { if $B { $L } $N }].len; }",
    "{ let i = 0; while i < twice({ if $B { return $N; } 2 }) { i += 1; z += switch i { 1 => { $L }, _ => $N }; } }",
    "list.pad($J % 5, $N);",
    "switch $J { 0 => { $X }, 1..3 => { $X } };",
    "{ let i = 0; do { i += 1; $X } until i > 1; }",
];

pub fn hook(seed: u64) -> String {
    let variables = "let i = 1; let x = 0; let y = 2; let z = 0.5; let list = [1, 2];";
    let statements = if seed.is_multiple_of(4) { "$Q\n$X" } else { "$X\n$X" };
    let template = format!("{variables} {statements}\nx + y + z + total(list) + $N");
    expand(&template, 3, &mut Rng::new(seed, Stream::SCRIPT, 0))
}

fn expand(template: &str, depth: u32, rng: &mut Rng) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (leaves, branches) = match &part[..1] {
            "N" => (NUMBER_LEAVES, NUMBERS),
            "J" => (INTEGER_LEAVES, INTEGERS),
            "B" => (BOOLEAN_LEAVES, BOOLEANS),
            "A" => (ARRAY_LEAVES, ARRAYS),
            "Z" => (STRINGS, STRINGS),
            "R" => (RANGES, RANGES),
            "L" => (LOOP_EXITS, LOOP_EXITS),
            "Q" => (ODDITIES, ODDITIES),
            "V" => (VARIABLES, VARIABLES),
            _ => (STATEMENT_LEAVES, STATEMENTS),
        };
        let choices = if rng.below(u64::from(depth) + 1) == 0 { leaves } else { branches };
        text += &expand(choices[rng.below(choices.len() as u64) as usize], depth.saturating_sub(1), rng);
        text += &part[1..];
    }
    text
}
