use plotwright_core::{Moment, ROOT, Tree};
use plotwright_games::tetris::rules::perft::perft;
use plotwright_testing::{read, rules};
use serde_json::{Value, from_value};

use super::*;

/// Deeper counts would only add time.
const LARGEST_COUNT: u64 = 1_000_000;

fn rows(value: &Value) -> Board {
    board(&from_value::<Vec<String>>(value.clone()).unwrap().join(" "))
}

#[test]
fn primitives_match_mdptetris() {
    let data: Value = serde_json::from_str(include_str!("../../../../../tests/data/tetris_primitives.json")).unwrap();
    for (case, level) in
        data["cases"].as_array().unwrap().iter().flat_map(|c| levels().into_iter().map(move |l| (c, l)))
    {
        let rules = rules(&format!("classic height={}", case["height"]));
        let position = WellState { board: rows(&case["before"]), ..WellState::default() };
        let mut tree = tree(&rules, level, position, &queue(case["piece"].as_str().unwrap()));
        let batch = tree.expand(ROOT).unwrap();
        let mut cells: [(i8, i8); 4] = from_value(case["cells"].clone()).unwrap();
        cells.sort();
        let lane = batch.moves().iter().position(|&mv| Placement::from(mv).location.cells() == cells).unwrap();
        assert_eq!(Value::from(batch.grid(lane).unwrap().lines()), case["after"]);
        for (name, expected) in case["primitives"].as_object().unwrap() {
            assert_eq!(
                read(&rules, batch, name, Moment::After)[lane],
                [expected.as_f64().unwrap()],
                "{name} of {case}"
            );
        }
        let heights: Vec<f64> = from_value(case["heights"].clone()).unwrap();
        assert_eq!(read(&rules, batch, "heights", Moment::After)[lane], heights);
    }
}

#[test]
fn placement_counts_match_cobra() {
    let data: Value = serde_json::from_str(include_str!("../../../../../tests/data/tetris_perft.json")).unwrap();
    let rules = fields(&plotwright_testing::rules("guideline"));
    for (list, spins) in [("cases", false), ("tspin_cases", true)] {
        for case in data[list].as_array().unwrap() {
            let board = rows(&data["boards"][case["board"].as_str().unwrap()]);
            let queue = queue(case["queue"].as_str().unwrap());
            let counts: Vec<u64> = from_value(case["counts"].clone()).unwrap();
            for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count <= LARGEST_COUNT) {
                let ours = perft(&rules, &board, &queue[..=index], spins);
                assert_eq!(ours, count, "depth {} of {list} {case}", index + 1);
            }
        }
    }
}
