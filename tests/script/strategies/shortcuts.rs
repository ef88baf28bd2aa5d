//! Compares the fast paths of a 2048 search with the plain path, and tests the search keys that scripts set.

use plotwright_core::{SeatControl, Setup, Turn, Wanted, threads};
use plotwright_script::{ScriptAgent, Strategy};
use plotwright_testing::{Deciding, finish, rules, setup};

use super::engines::load;

/// Turns the fast paths off, since a script that may print has every move scored one by one.
const PLAINLY: &str = "fn finish(turn, w) { print(0); }";

const PLOTS: &str = r#"
const GAME = "2048";
const SEARCH = #{ depth: 3, loss: -5, floor: -2 };
const PARAMS = #{ power: 1.5 };
const PLOTS = #{ even: #{}, odd: #{ power: 0.7 } };
fn plot(turn, w) {
    if turn.board.empty % 3 == 0 { return #{ set: #{ power: 0.1 * turn.board.empty } }; }
    if turn.board.empty % 2 == 0 { "even" } else { "odd" }
}
"#;

const BY_LINES: &str = "fn line(ranks, w) {
    let value = 9.0;
    for (rank, place) in ranks { value -= rank ** w.power / (place + 1); }
    value
}";

const BY_CELLS: &str = "fn evaluate(board, w) {
    let value = 0.3 * board.empty;
    for row in 0..board.size {
        for column in 0..board.size {
            value += board.rank(row, column) ** w.power / (row + 1) - board.tile(column, row) / (column + 2.0);
        }
    }
    value
}";

/// The nodes and the bits of every move's value, at each decision of a short game.
fn game(strategy: &Strategy, max_moves: u64) -> Vec<(u64, Vec<u64>)> {
    let play = || {
        let mut agent = ScriptAgent::new(strategy.clone(), 1, 0);
        let mut seen = Vec::new();
        let decide = |turn: Turn<'_>| {
            let decision = agent.decide(turn, Wanted::MoveAndExplanation).unwrap();
            let moves = decision.explanation.unwrap().unwrap().moves;
            seen.push((decision.cost.nodes, moves.iter().map(|mv| mv.value.to_bits()).collect()));
            Some(decision.choice.mv)
        };
        let setup = Setup { max_moves: Some(max_moves), ..setup(3, vec![SeatControl::Agent]) };
        finish(&mut *strategy.rules().set.start(&setup).unwrap(), &mut Deciding(decide));
        Ok(seen)
    };
    threads::with_large_stack(play).unwrap()
}

#[test]
fn judging_each_board_once_gives_the_same_values_and_nodes() {
    for (name, moves) in [
        ("standard", 150),
        ("standard size=2", 50),
        ("standard size=3 merge_from=far_end", 200),
        ("standard max_merge=4 spawns={2:3,8:1,512:1}", 40),
        ("standard size=5", 8),
        ("standard size=8", 1),
        ("classroom", 20),
    ] {
        for hook in [BY_LINES, BY_CELLS] {
            let played = |extra| game(&load(&format!("{PLOTS}{hook}{extra}"), &rules(name), false).unwrap(), moves);
            assert_eq!(played(""), played(PLAINLY), "{name}\n{hook}");
        }
    }
}

#[test]
fn compiled_code_reads_the_cells_that_the_interpreter_does() {
    let reward =
        "fn reward(step, w) { step.before.rank(step.depth % 2, 1) - step.board.tile(1, step.board.empty % 2) }";
    for size in [2, 4, 5] {
        let text = format!("{PLOTS}{BY_CELLS}{reward}").replace("depth: 3", "depth: 2");
        let [compiled, interpreted] =
            [false, true].map(|interpret| load(&text, &rules(&format!("standard size={size}")), interpret).unwrap());
        assert_eq!(compiled.program().warnings.len(), 0);
        assert_eq!(game(&compiled, 6), game(&interpreted, 6));
    }
}

#[test]
fn a_cell_outside_the_board_is_an_error_in_compiled_code_too() {
    for place in ["0, 4", "-1, 0", "board.empty, 0"] {
        let text = format!("const GAME = \"2048\"; fn evaluate(board, w) {{ board.rank({place}) }}");
        let [compiled, interpreted] = [false, true].map(|interpret| {
            let strategy = load(&text, &rules("standard"), interpret).unwrap();
            crate::Solo::new(&strategy, 1).advance(1).unwrap_err().brief()
        });
        assert_eq!(compiled, interpreted);
    }
}

#[test]
fn only_checks_that_cannot_fail_are_dropped() {
    const CELL: &str = "let n = board.rank(0, 0) | board.rank(3, 3) | 2; n &= 15;";
    for body in [
        "n * 4611686018427387904",
        "n + 9223372036854775806",
        "-9223372036854775807 - n",
        "abs(-9223372036854775807 - (n & 2) / 2)",
        "for i in 0..7 { n *= n; } n",
        "while n > 0 { n *= 3; } n",
        "if board.empty > 0 { n = 9223372036854775807; } n + 1",
        "let m = if board.empty < 0 { 1 } else { 9223372036854775807 }; m + n",
        "[1, 2][n]",
    ] {
        let text = format!("const GAME = \"2048\"; fn evaluate(board, w) {{ {CELL} {body} }}");
        let [compiled, interpreted] = [false, true].map(|interpret| {
            let strategy = load(&text, &rules("standard"), interpret).unwrap();
            assert_eq!(strategy.program().warnings.len(), 0, "{body}");
            crate::Solo::new(&strategy, 1).advance(1).expect_err(body).brief()
        });
        assert_eq!(compiled, interpreted);
    }
}

#[test]
fn threads_change_nothing_in_the_play_of_a_script_that_looks_ahead() {
    let played = |threads: u32| {
        let text = format!(
            "const GAME = \"tetris\";
            const SEARCH = #{{ depth: 3, width: 150, unknown: 0, threads: {threads} }};
            fn evaluate(board, w) {{ board.moves(\"O\").len() - board.holes * 4.1 - board.bumpiness }}"
        );
        game(&load(&text, &rules("classic previews=2"), false).unwrap(), 3)
    };
    assert_eq!(played(2), played(1));
}
