use std::collections::{BTreeSet, HashSet};

use plotwright_games::tetris::modes::Route;
use plotwright_games::tetris::rules::{MoveGenerator, Moveset, Well};

use super::*;

type Resting = ([(i8, i8); 4], Spin);

/// Tries every input from every place, one at a time.
fn plain_search(board: &Board, start: Location, moveset: Moveset) -> BTreeSet<Resting> {
    let mut seen = HashSet::new();
    let mut frontier = vec![(start, Spin::None)];
    let mut found = BTreeSet::new();
    while let Some((at, spin)) = frontier.pop() {
        if !board.fits(at) || !seen.insert((at, spin as u8)) {
            continue;
        }
        if !board.fits(at.shifted(0, -1)) {
            let is_unmoved = at.piece != Piece::T && at.cells() == start.cells();
            found.insert((at.cells(), if is_unmoved { Spin::None } else { spin }));
        }
        frontier.extend([(-1, 0), (1, 0), (0, -1)].map(|(dx, dy)| (at.shifted(dx, dy), Spin::None)));
        for quarters in [1, 2, 3].into_iter().filter(|&quarters| quarters != 2 || moveset.half_turns) {
            let turned = Location { rotation: (at.rotation + quarters) % 4, ..at };
            let kicked = at.piece.kicks(at.rotation, turned.rotation).map(|(dx, dy)| turned.shifted(dx, dy));
            if let Some(test) = kicked.iter().position(|&place| board.fits(place)) {
                frontier.push((kicked[test], spin_of(board, kicked[test], test == 4 && quarters != 2, moveset)));
            }
        }
    }
    found
}

pub fn spin_of(board: &Board, at: Location, by_last_kick: bool, moveset: Moveset) -> Spin {
    let corners = [(-1, 1), (1, 1), (1, -1), (-1, -1)].map(|(dx, dy)| board.blocked(at.x + dx, at.y + dy));
    let faced = corners[usize::from(at.rotation)] && corners[usize::from(at.rotation + 1) % 4];
    let is_stuck = [(-1, 0), (1, 0), (0, 1)].iter().all(|&(dx, dy)| !board.fits(at.shifted(dx, dy)));
    match at.piece {
        Piece::T if !moveset.t_spins || corners.iter().filter(|&&filled| filled).count() < 3 => Spin::None,
        Piece::T if faced || by_last_kick => Spin::Full,
        Piece::T => Spin::Mini,
        Piece::O => Spin::None,
        _ if is_stuck && at.canonical().y < 25 => moveset.other_spins,
        _ => Spin::None,
    }
}

fn generated(
    movegen: &mut MoveGenerator,
    level: Level,
    board: &Board,
    start: Location,
    moveset: Moveset,
) -> Vec<(Location, Spin)> {
    movegen.find(level, board, start, moveset);
    let mut found = Vec::new();
    movegen.for_each(start.piece, |location, spin| found.push((location, spin)));
    found
}

proptest! {
    #![proptest_config(plotwright_testing::seeded(600))]

    #[test]
    fn placements_are_those_of_a_plain_search(
        board in prop_oneof![any_board(26), any_board(8)],
        (half_turns, t_spins, other_spins) in (any::<bool>(), any::<bool>(), prop::sample::select(&Spin::ALL[..])),
        (rotation, x, y) in (0..4u8, 0..10i8, 0..28i8),
    ) {
        let moveset = Moveset { half_turns, t_spins, other_spins };
        let mut movegen = MoveGenerator::default();
        let starts = Piece::ALL.map(|piece| [Location::spawn(piece, 19), Location { piece, rotation, x, y }]);
        for start in starts.concat().into_iter().filter(|&start| board.fits(start)) {
            let expected = Vec::from_iter(plain_search(&board, start, moveset));
            for level in levels() {
                let found = generated(&mut movegen, level, &board, start, moveset);
                let mut found: Vec<Resting> = found.iter().map(|&(at, spin)| (at.cells(), spin)).collect();
                found.sort();
                assert_eq!(found, expected, "from {start:?}");
            }
        }
    }

    #[test]
    fn every_placement_has_a_route(board in any_board(20), piece in any_piece(), half_turns: bool, y in 8..22u32) {
        let start = Location::spawn(piece, y);
        let rules = TetrisRules { half_turns, ..TetrisRules::default() };
        let moveset = rules.moveset();
        let mut well = Well::new(rules.into());
        well.state.board = board;
        if board.fits(start) {
            for (target, _) in generated(&mut MoveGenerator::default(), Level::new(), &board, start, moveset) {
                let route = Route::plan(&well, start, target).unwrap();
                assert!(route.reaches_target(&well, start, |at| assert!(board.fits(at))), "to {target:?}");
            }
        }
    }
}
