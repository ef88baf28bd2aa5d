//! Writes random hooks. A template's letters stand for random parts: `N` a number, `J` an integer,
//! `B` a boolean, `A` an array, `Z` a string, `R` a range, `V` a variable, `X` statements, `L` an exit from a
//! loop, `C` a character, `O` a number or `()`, `D` a board, `S` a step, `M` a board's moves, and `Q` something odd,
//! which the compiler may decline. Each comes after a `$`.

use plotwright_core::{Rng, Stream};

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
    "$A.reduce(|sum, x| sum + x * $N, $N)",
    "$A.reduce(|sum, x, i| if $B { sum } else { x }, 0)",
    "($O ?? $N)",
    "($O ?? $O ?? $N)",
    "w.clear[$J % 3]",
    "total(w.clear)",
    "$D.weighted(w)",
    "$S.landing_height",
    "$S.bonus",
    "(BOOK.lines[$Z] ?? $N)",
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
    "($J).count_ones()",
    "leading_zeros($J)",
    "($J).trailing_zeros()",
    "$A.index_of(|x| $B)",
    "$A.index_of($N)",
    "$Z.len()",
    "$Z.index_of($C)",
    "$C.to_int()",
    "$D.holes",
    "$D.lean",
    "$D.notch",
    "$D.column(abs($J) % 10)",
    "$D.row(abs($J))",
    "$D.heights[$J % 10]",
    "$D.queue.len()",
    "$S.depth",
    "$S.cells[1][0]",
    "$M.len()",
    "lowest($D, 1)",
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
    "$D.filled(3, abs($J) * 9)",
    "$A.all(|x| $B)",
    "$A.some(|x, i| x > $N)",
    "$A.some(is_large)",
    "$M.some(|step| step.lines > $J)",
    "($C == $C)",
    "($C < $C)",
    "($C != $Z)",
    "($C in $Z)",
    "($Z in $D.bag)",
    "$Z.is_empty()",
    "($O == ())",
    "($O != $O)",
    "($O < $N)",
    "($O >= $O)",
    "($A == $A)",
    "($A != $A)",
    "($A in GRID)",
    "([$J % 9, 0] in $S.cells)",
    "((if $B { $A }) == (if $B { $A }))",
    "($J)[$J]",
    "($J).get_bit(2)",
    "(type_of($O) == \"()\")",
];
const ARRAY_LEAVES: &[&str] = &["list", "list", "INTS", "MIXED", "board.heights"];
const ARRAYS: &[&str] = &[
    "[$N, $N]",
    "[$J, $J, $J]",
    "bumped($A)",
    "(if $B { $A } else { $A })",
    "GRID[1]",
    "$A.map(|x| $N)",
    "$A.map(|y, i| { if $B { return i; } y })",
    "$A.map(twice)",
    "$A.extract($R)",
    "$A.extract($J)",
    "$A.extract($J, $J)",
    "BOOK.row",
    "$A.filter(|x, i| i < 2 || $B)",
    "$M.map(|next| next.board.holes + $J)",
];
const STRING_LEAVES: &[&str] =
    &["step.piece", "step.piece", "NESTED.name", "[\"I\", w.plot][step.lines % 2]", "ROWS[0]"];
const STRINGS: &[&str] = &[
    "ROWS[$J % 4]",
    "$C.to_string()",
    "$S.piece",
    "$D.hold",
    "step.before.queue[-1]",
    "($J).to_string()",
    "($J * -4).to_string()",
];
const CHARACTER_LEAVES: &[&str] = &["'T'", "'.'", "'é'", "step.piece[0]"];
const CHARACTERS: &[&str] = &["ROWS[0][$J % 4]", "ROWS[2][$J % 4]", "$Z[-1]", "(if $B { $C } else { $C })"];
const OPTIONAL_LEAVES: &[&str] = &["maybe", "maybe", "()", "$N"];
const OPTIONALS: &[&str] =
    &["$A.find(|x| $B)", "(if $B { $N })", "VALUE[$Z]", "$A.reduce(|most, x| max(most ?? x, x))"];
const BOARD_LEAVES: &[&str] = &["board", "step.before", "kept"];
const BOARDS: &[&str] = &["$S.board", "$S.before", "(if $B { $D } else { $D })"];
const STEP_LEAVES: &[&str] = &["step"];
const STEPS: &[&str] = &["$M[$J % 9]", "($M.find(|next| next.board.holes < $J) ?? step)", "(if $B { $S } else { $S })"];
const MOVES_LEAVES: &[&str] = &["step.before.moves()", "board.moves()", "kept.moves(\"O\")"];
const MOVES: &[&str] =
    &["$D.moves(\"S\")", "$D.moves(step.piece)", "$M.filter(|next, i| i < 9 || next.lines > 0)", "$M.extract($J, 9)"];
/// Templates that only a helper of `choose` may use, keyed by their placeholder letter.
const DRAWN: &[(&str, &str)] = &[
    ("N", "rand_float()"),
    ("N", "pick($A)"),
    ("J", "rand_int(-2, 3 + abs($J))"),
    ("J", "turn.move_number"),
    ("Z", "pick(turn.bag)"),
    ("D", "$D.sample()"),
    ("D", "turn.board"),
    ("S", "pick($M)"),
    ("M", "$D.sample().moves()"),
    ("M", "turn.moves"),
];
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
    "x += list.map(|item| item + list[0])[0];",
    "x += list.filter(|| this > $N).len();",
    "x += $A.filter(|item| $N).len();",
    "list.for_each(|| list.push(1));",
    "x += $A.reduce(|sum| sum + this, 0);",
    "x += $O;",
    "x += INTS.extract(1..=0).len() + INTS.extract(-2..3).len();",
    "if $O > $N { x += 1; }",
    "x += $D.moves().len();",
    "x += $D.moves($Z).len();",
    "x += switch $C { 'T' => 1, \"I\" => 2, _ => 3 };",
    "x += switch $O { () => 1, 2 => 2, _ => 3 };",
    "if $Z < $Z { x += 1; }",
    "x += [$Z, $Z].index_of($Z);",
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
    "maybe = $O;",
    "kept = $D;",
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
    "list.reverse();",
    "{ let first = list.shift(); list.push(first); }",
    "{ let rows = [$A, $A, $A]; rows.reverse(); let top = rows.shift(); list = rows[0]; z += total(top); }",
    "{ list.clear(); list.pad(2, $N); }",
    "switch $J { 0 => { $X }, 1..3 => { $X } };",
    "{ let i = 0; do { i += 1; $X } until i > 1; }",
    "$A.for_each(|i| { $V += this * i; });",
    "list.for_each(|| this += $J);",
    "for c in $Z.chars() { if c == $C { $X } }",
    "for (c, i) in $Z { if c > $C { $X } }",
    "if maybe != () { $V += maybe; }",
    "for (next, i) in $M { if i > 1 { break; } kept = next.board; $X }",
    "{ let best = (); for s in $M { if best == () || s.lines > best.lines { best = s; } } x += (best ?? step).depth; }",
    "for i in 0..30 { let moves = board.moves(\"O\"); if i == $J { kept = moves[0].board; } }",
];

struct Writer {
    rng: Rng,
    may_draw: bool,
}

pub fn hook(seed: u64) -> String {
    body(seed, Writer { rng: Rng::new(seed, Stream::SCRIPT, 0), may_draw: false })
}

pub fn primitive(seed: u64) -> String {
    body(seed, Writer { rng: Rng::new(seed, Stream::SCRIPT, 1), may_draw: false })
}

pub fn helper(seed: u64) -> String {
    body(seed, Writer { rng: Rng::new(seed, Stream::SCRIPT, 2), may_draw: true })
}

fn body(seed: u64, mut writer: Writer) -> String {
    let variables =
        "let i = 1; let x = 0; let y = 2; let z = 0.5; let list = [1, 2]; let maybe = (); let kept = board;";
    let statements = if seed.is_multiple_of(4) { "$Q\n$X" } else { "$X\n$X" };
    let template = format!("{variables} {statements}\nx + y + z + total(list) + (maybe ?? 0) + kept.holes + $N");
    expand(&template, 3, &mut writer)
}

fn expand(template: &str, depth: u32, writer: &mut Writer) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (leaves, branches) = match &part[..1] {
            "N" => (NUMBER_LEAVES, NUMBERS),
            "J" => (INTEGER_LEAVES, INTEGERS),
            "B" => (BOOLEAN_LEAVES, BOOLEANS),
            "A" => (ARRAY_LEAVES, ARRAYS),
            "Z" => (STRING_LEAVES, STRINGS),
            "C" => (CHARACTER_LEAVES, CHARACTERS),
            "O" => (OPTIONAL_LEAVES, OPTIONALS),
            "D" => (BOARD_LEAVES, BOARDS),
            "S" => (STEP_LEAVES, STEPS),
            "M" => (MOVES_LEAVES, MOVES),
            "R" => (RANGES, RANGES),
            "L" => (LOOP_EXITS, LOOP_EXITS),
            "Q" => (ODDITIES, ODDITIES),
            "V" => (VARIABLES, VARIABLES),
            _ => (STATEMENT_LEAVES, STATEMENTS),
        };
        let rng = &mut writer.rng;
        let mut choices = if rng.below(u64::from(depth) + 1) == 0 { leaves } else { branches }.to_vec();
        let drawn: Vec<&str> = DRAWN.iter().filter(|drawn| drawn.0 == &part[..1]).map(|drawn| drawn.1).collect();
        if writer.may_draw && !drawn.is_empty() && rng.below(5) == 0 {
            choices = drawn;
        }
        let chosen = choices[rng.below(choices.len() as u64) as usize];
        text += &expand(chosen, depth.saturating_sub(1), writer);
        text += &part[1..];
    }
    text
}
