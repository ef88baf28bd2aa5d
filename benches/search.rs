//! What search costs: the keys `milliseconds`, `threads` and `unknown`, and 2048 off its fastest path.

mod common;

use anyhow::{Context, Result, ensure};
use common::{compare, moves_a_second, play};

/// Penalises large tiles, and neighbours that differ.
const BY_LINES: &str = r#"
const GAME = "2048";
const SEARCH = #{ depth: 3 };
const PARAMS = #{ bulk: -1, step: -3 };
fn line(ranks, w) {
    let value = 0;
    for i in 0..4 { value += w.bulk * ranks[i] ** 2; }
    for i in 1..4 { value += w.step * abs(ranks[i] - ranks[i - 1]); }
    value
}
"#;

/// The same, and it plays the same games.
const BY_CELLS: &str = r#"
const GAME = "2048";
const SEARCH = #{ depth: 3 };
const PARAMS = #{ bulk: -1, step: -3 };
fn evaluate(board, w) {
    let bulk = 0;
    let steps = 0;
    for a in 0..4 {
        for b in 0..4 {
            bulk += 2 * board.rank(a, b) ** 2;
            if b > 0 {
                steps += abs(board.rank(a, b) - board.rank(a, b - 1)) + abs(board.rank(b, a) - board.rank(b - 1, a));
            }
        }
    }
    w.bulk * bulk + w.step * steps
}
"#;

/// Turns `expectimax`'s `line`, renamed, into an `evaluate`.
const OVER_ALL_LINES: &str = "
fn evaluate(board, w) {
    let total = 0.0;
    for i in 0..4 {
        total += worth([board.rank(i, 0), board.rank(i, 1), board.rank(i, 2), board.rank(i, 3)], w);
        total += worth([board.rank(0, i), board.rank(1, i), board.rank(2, i), board.rank(3, i)], w);
    }
    total
}";

fn main() -> Result<()> {
    by_the_clock()?;
    on_two_threads("champion", "--search nodes=0 --search depth=6 --search width=2000 --max-moves 20")?;
    on_two_threads("champion", "--search nodes=0 --search depth=6 --search width=20000 --max-moves 4")?;
    on_two_threads("dt10", "--rule previews=5 --search depth=6 --search width=10000 --max-moves 30")?;
    past_the_known()?;
    off_the_fastest_path()
}

fn by_the_clock() -> Result<()> {
    for (strategy, options) in [
        ("champion", "--search nodes=0"),
        ("champion", "--search nodes=0 --search threads=2"),
        ("dt10", "--search unknown=3"),
        ("expectimax", "--search depth=32"),
        ("expectimax", "--search depth=32 --rule size=6"),
    ] {
        let rate = moves_a_second(strategy, &format!("{options} --search milliseconds=10 --max-moves 300"))?;
        println!("{strategy} {options}, given 10 ms: {:.2} ms a move", 1000.0 / rate);
    }
    Ok(())
}

fn on_two_threads(strategy: &str, options: &str) -> Result<()> {
    let shared = format!("{options} --search threads=2");
    let [one, two] = [play(strategy, options)?.json, play(strategy, &shared)?.json];
    ensure!(one["games"] == two["games"] && one["nodes"] == two["nodes"], "the games differ");
    let name = format!("moves of {strategy} {options}, on two threads and on one");
    compare(&name, || moves_a_second(strategy, &shared), || moves_a_second(strategy, options))
}

fn past_the_known() -> Result<()> {
    for unknown in [0, 1] {
        let played = play("dt10", &format!("--rule height=6 --games 5000 --search unknown={unknown}"))?;
        let score = &played.json["summary"]["score"];
        let rate = played.moves / played.seconds;
        println!("dt10, unknown={unknown}: {} ± {} lines, {rate:.0} moves a second", score["mean"], score["stderr"]);
    }
    Ok(())
}

fn off_the_fastest_path() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let save = |name: &str, text: &str| -> Result<String> {
        std::fs::write(folder.path().join(name), text)?;
        Ok(folder.path().join(name).to_string_lossy().into_owned())
    };
    let usual = || nodes_a_second("expectimax", "--games 10");
    for size in [5, 6] {
        let large = || nodes_a_second("expectimax", &format!("--rule size={size} --max-moves 2000"));
        compare(&format!("nodes on {size}x{size}, beside 4x4"), large, usual)?;
    }

    let by_lines = save("lines.rhai", BY_LINES)?;
    let by_cells = save("cells.rhai", BY_CELLS)?;
    ensure!(play(&by_lines, "")?.json["games"] == play(&by_cells, "")?.json["games"], "the games differ");
    let name = "nodes of a heuristic as `evaluate`, beside `line`";
    compare(name, || nodes_a_second(&by_cells, "--games 20"), || nodes_a_second(&by_lines, "--games 20"))?;

    let bundled = include_str!("../strategies/2048/expectimax.rhai").replace("fn line", "fn worth");
    let whole = save("whole.rhai", &(bundled + OVER_ALL_LINES))?;
    compare("the same for the heuristic of `expectimax`", || nodes_a_second(&whole, "--games 1"), usual)
}

fn nodes_a_second(strategy: &str, options: &str) -> Result<f64> {
    let played = play(strategy, options)?;
    Ok(played.json["nodes"].as_f64().context("no nodes")? / played.seconds)
}
