//! Routes under any kick table, against a search that goes a cell at a time.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use plotwright_core::GivenPosition;
use plotwright_games::tetris::rules::{Rotation, with_routes};
use plotwright_testing::rules;

use super::*;

const ODD_KICKS: &str = r#"kicks=(JLSTZ:{"0R":[(3,-1),(0,-4)],"R2":[(-1,1)],"L0":[(1,1),(-4,0)]},I:{"0L":[(0,-3)]})"#;

type Found = BTreeMap<([(i8, i8); 4], Spin), u32>;

fn plain_routes(rules: &TetrisRules, board: &Board, start: Location) -> Found {
    let mut frontier = BTreeSet::from([(0, 0, start.rotation, start.x, start.y, Spin::None)]);
    let mut seen = HashSet::new();
    let mut found = Found::new();
    while let Some((frames, fallen, rotation, x, y, spin)) = frontier.pop_first() {
        let at = Location { rotation, x, y, ..start };
        if !board.fits(at) || !seen.insert((at, spin as u8)) {
            continue;
        }
        if !board.fits(at.shifted(0, -1)) {
            let is_unmoved = at.piece != Piece::T && at.cells() == start.cells();
            found.entry((at.cells(), if is_unmoved { Spin::None } else { spin })).or_insert(frames);
        }
        frontier.insert((frames, fallen + 1, rotation, x, y - 1, Spin::None));
        let later = frames + fallen * rules.soft_drop_delay + rules.input_delay;
        frontier.extend([x - 1, x + 1].map(|x| (later, 0, rotation, x, y, Spin::None)));
        for quarters in [1, 2, 3].into_iter().filter(|&quarters| quarters != 2 || rules.half_turns) {
            let to = (rotation + quarters) % 4;
            let tests = rules.kicks.tests(at.piece, Rotation { from: rotation, to });
            let kicked = tests.iter().map(|&(dx, dy)| Location { rotation: to, ..at }.shifted(dx, dy));
            if let Some((test, at)) = kicked.enumerate().find(|&(_, place)| board.fits(place)) {
                let spin = super::movegen::spin_of(board, at, test == 4 && quarters != 2, rules.moveset());
                frontier.insert((later, 0, to, at.x, at.y, spin));
            }
        }
    }
    found
}

fn found_routes(rules: &TetrisRules, board: &Board, start: Location) -> Found {
    let mut movegen = plotwright_games::tetris::rules::MoveGenerator::default();
    movegen.find_by_rules(rules, Level::new(), board, start);
    let mut found = Found::new();
    with_routes(rules, board, start, |routes| {
        movegen.for_each(start.piece, |at, spin| {
            found.insert((at.cells(), spin), routes.frames_to(at, spin).unwrap());
        });
    });
    found
}

proptest! {
    #![proptest_config(plotwright_testing::seeded(250))]

    #[test]
    fn routes_are_those_of_a_plain_search(
        board in prop_oneof![any_board(24), any_board(16), any_board(8)],
        turning in prop::sample::select(&["", "half_turns=true", "kicks=srs_plus half_turns=true", ODD_KICKS][..]),
        spins in prop::sample::select(&["off", "mini", "full"][..]),
        (input, soft_drop) in (1..4u32, 0..4u32),
    ) {
        let name = format!("ppt {turning} all_spins={spins} input_delay={input} soft_drop_delay={soft_drop}");
        let rules = fields(&rules(&name));
        for start in Piece::ALL.map(|piece| Location::spawn(piece, 19)).into_iter().filter(|&start| board.fits(start)) {
            assert_eq!(found_routes(&rules, &board, start), plain_routes(&rules, &board, start), "{start:?}");
        }
    }
}

fn count(name: &str, rows: &str, pieces: &str) -> u64 {
    let options = [("queue".to_owned(), pieces.to_owned())].into();
    let board = Some(Source::new("board", &rows.replace(' ', "\n")));
    rules(name)
        .set
        .notation()
        .own_perft(&GivenPosition { board, options, ..GivenPosition::default() })
        .unwrap()
        .unwrap()
}

#[test]
fn perft_honours_a_kick_table() {
    let slot = "###....... ##........ ##.####### ##..###### ##.#######";
    assert_eq!(count("guideline kicks=none", slot, "T") + 1, count("guideline", slot, "T"));
    let last_kick_only = r#"guideline kicks=(T:{"0->R":[(-1,-2)]})"#;
    assert_eq!(count(last_kick_only, slot, "T"), count("guideline", slot, "T"));
}
