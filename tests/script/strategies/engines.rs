//! Runs one piece of a script compiled and interpreted, and compares the two.

use std::sync::Arc;

use plotwright_compiler::Compiled;
use plotwright_core::text::Source;
use plotwright_core::{GivenPosition, MoveBatch, Position, ROOT, Rng, Rules, Turn, Wanted, threads};
use plotwright_language::{Hook, LoadOptions, ScriptSource, meter, take_prints};
use plotwright_script::{ScriptAgent, Strategy, StrategySpec, Workspace};
use plotwright_search::Scorer;
use plotwright_testing::load_rules;

const PRELUDE: &str = r###"
const GAME = "tetris";
const WEIGHTS = #{ holes: -4, lines: 2.5, lean: 0.5, notch: -2 };
const PRIMITIVES = #{ lean: "Left over right", bonus: "For a clear" };
const PATTERNS = #{ notch: #{ rows: ["#.", "##"], mirror: true } };
const PARAMS = #{ a: 3, b: -0.25, zero: 0, clear: [0, 1.5, 3] };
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
const BOOK = #{ row: [1, 2], lines: #{ "0": 1, "1": 2, "2": 3, "3": 4, "4": 5, "-12": 6 }, odd: #{ pair: ["T", 1] } };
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
fn note(n) { if n == 0 { return 0; } this.items.push(n); this.n += n; this.n }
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
const ROWS = ["TI.Z", "", "é..O", "S"];
fn lean(board) { board.height(0) - board.height(9) }
fn bonus(step, w) { step.lines * w.a }
fn is_large(n) { n > 2 }
fn clear(step, w) { w.clear[step.lines % 3] }
fn lowest(board, depth) {
    if depth == 0 { return board.max_height; }
    let best = ();
    for step in board.moves("O") {
        let height = lowest(step.board, depth - 1);
        if best == () || height < best { best = height; }
    }
    best ?? 99
}
"###;
/// A busy loop, so that the interpreter's operation count shows whether a helper ran compiled.
const BALLAST: &str = "for ballast in 0..1000 {}";

pub fn load(text: &str, rules: &Rules, interpret: bool) -> plotwright_core::Result<Strategy> {
    StrategySpec::new(
        ScriptSource::Text(Source::new("test", text)),
        LoadOptions { interpret, ..LoadOptions::under(rules) },
    )
    .load()
}

fn rules() -> Rules {
    load_rules("classic").unwrap().with("previews", "1").unwrap()
}

/// A ragged board, on which some placements clear lines.
fn position(seed: u64) -> Box<dyn Position> {
    let mut rng = Rng::seeded(seed);
    let rows = rng.below(6);
    let gap = rng.below(10);
    let mut row =
        |_| (0..10).map(|x| if x == gap || rng.below(8) == 0 { '.' } else { '#' }).chain(['\n']).collect::<String>();
    let board = Some(Source::new("board", &(0..rows).map(&mut row).collect::<String>()));
    let given = GivenPosition { board, seed: Some(seed), ..GivenPosition::default() };
    rules().set.set_up(&given).unwrap()
}

pub fn compiled_hook(strategy: &Strategy, hook: Hook) -> Option<&Compiled> {
    strategy.program().hook(hook)?.compiled.as_ref()
}

/// Each lane's bits and the count of moves made, or the error; and how many calls compiled code handed back.
fn rewards(strategy: &Strategy, steps: &dyn MoveBatch) -> (Result<Vec<u64>, String>, u64) {
    let run = || {
        let mut workspace = Workspace::new(strategy.program());
        let mut scorer = workspace.scorer(strategy.weights(strategy.first_plot()));
        meter::start_decision();
        let bits = scorer.score(steps, 2, false).map(|scores| {
            scores.rewards.unwrap().iter().map(|reward| reward.to_bits()).chain([scores.nodes]).collect()
        });
        Ok((bits.map_err(|error| error.brief()), workspace.machine.bails))
    };
    threads::with_large_stack(run).unwrap()
}

#[derive(Debug, PartialEq)]
pub enum Agreed {
    Compiled,
    HandedBack,
    Failed,
    Interpreted(String),
}

#[track_caller]
fn both(body: &str, text: &str) -> [Strategy; 2] {
    [false, true].map(|interpret| load(text, &rules(), interpret).unwrap_or_else(|error| panic!("{body}\n{error}")))
}

/// Compares the engines with this code as the body of `reward`.
#[track_caller]
pub fn check(body: &str, seed: u64) -> Agreed {
    compare_rewards(body, &with_reward(body), seed)
}

/// Like `check`, for text that may be no code at all.
pub fn check_if_it_loads(body: &str) -> Option<Agreed> {
    let strategy = load(&with_reward(body), &rules(), true).ok()?;
    strategy.program().hook(Hook::Reward).map(|_| check(body, 1))
}

fn with_reward(body: &str) -> String {
    format!("{PRELUDE}\nfn reward(step, w) {{ let board = step.board;\n{body}\n}}")
}

/// Compares the engines on a weighted primitive, which `reward` also reads from a step that it creates.
#[track_caller]
pub fn check_primitive(body: &str, seed: u64) -> Agreed {
    let prelude = PRELUDE.replace("bonus: ", "own: \"Generated\", bonus: ").replace("lean: 0.5", "own: 3, lean: 0.5");
    let primitive = format!("fn own(step, w) {{ let board = step.board;\n{body}\n}}");
    let reward = "fn reward(step, w) { step.weighted(w) + step.before.moves()[0].own }";
    compare_rewards(body, &format!("{prelude}\n{primitive}\n{reward}"), seed)
}

#[track_caller]
fn compare_rewards(body: &str, text: &str, seed: u64) -> Agreed {
    let [compiled, interpreted] = both(body, text);
    if compiled_hook(&compiled, Hook::Reward).is_none() {
        return Agreed::Interpreted(compiled.program().warnings.last().unwrap().message().to_owned());
    }
    let steps: Arc<dyn MoveBatch> = position(seed).tree(0, None).unwrap().expand(ROOT).unwrap().share();
    let (ours, bails) = rewards(&compiled, &*steps);
    let (truth, _) = rewards(&interpreted, &*steps);
    assert_eq!(ours, truth, "\n{body}\n");
    match truth {
        Ok(_) if bails == 0 => Agreed::Compiled,
        Ok(_) => Agreed::HandedBack,
        Err(_) => Agreed::Failed,
    }
}

/// Compares the engines on a helper that `choose` calls. The random stream and the node count must agree too.
#[track_caller]
pub fn check_helper(body: &str, seed: u64) -> Agreed {
    let helper = format!("fn helper(turn, step, w) {{ {BALLAST} let board = step.board;\n{body}\n}}");
    let choose = "fn choose(turn, w) {
        this.result = helper(turn, turn.moves[-1], w);
        debug([this.result, rand_int(0, 1 << 40)]);
        turn.moves[0]
    }";
    let [compiled, interpreted] = both(body, &format!("{PRELUDE}\n{helper}\n{choose}"));
    let (ours, operations) = decision(&compiled, seed);
    let (truth, _) = decision(&interpreted, seed);
    assert_eq!(ours, truth, "\n{body}\n");
    match truth {
        Err(_) => Agreed::Failed,
        Ok(_) if operations < 1000 => Agreed::Compiled,
        Ok(_) if compiled.compiled_helpers().contains("helper") => Agreed::HandedBack,
        Ok(_) => Agreed::Interpreted(String::new()),
    }
}

/// What was printed and the nodes, or the error; and how many operations the interpreter made.
fn decision(strategy: &Strategy, seed: u64) -> (Result<(Vec<String>, u64), String>, u64) {
    let run = || {
        let turn = Turn { position: &*position(seed), seat: 0 };
        let decided = ScriptAgent::new(strategy.clone(), seed, 0).decide(turn, Wanted::Move);
        let prints = take_prints();
        Ok((decided.map(|decision| (prints, decision.cost.nodes)).map_err(|error| error.brief()), meter::operations()))
    };
    threads::with_large_stack(run).unwrap()
}
