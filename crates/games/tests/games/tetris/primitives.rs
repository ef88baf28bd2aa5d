use plotwright_core::{Moment, PrimitiveKind, ROOT, Tree};
use plotwright_games::tetris::evaluation::batch::Batch;
use plotwright_games::tetris::evaluation::parent::{Parent, Queue};
use plotwright_games::tetris::evaluation::primitives::TABLE;
use plotwright_games::tetris::rules::LONGEST_QUEUE;
use plotwright_testing::{read, rules};

use super::reference::Cells;
use super::*;

const VERSUS: &[&str] =
    &["battle", "guideline", "guideline all_spins=mini half_turns=true", "ppt show_incoming=true", "tetrio"];

/// A board primitive of one position, by the reference.
fn of_position(name: &str, rules: &TetrisRules, position: &WellState, cells: &Cells, queue: &[Piece]) -> Vec<i32> {
    let WellState { board, hold, counters, next, .. } = *position;
    let to_t = queue.iter().skip(next.into()).position(|&piece| piece == Piece::T).unwrap_or(7);
    vec![match name {
        "heights" | "height" => return (0..WIDTH).map(|x| board.height(x) as i32).collect(),
        "column" => return board.0.map(|column| column as i32).to_vec(),
        "filled" | "row" => return Vec::new(),
        "queue" => return counted(queue.get(next.into()..).unwrap_or_default(), LONGEST_QUEUE),
        "bag" => return counted(&Piece::ALL, Piece::ALL.len()),
        "bank" => counters.bank.into(),
        "incoming" => counters.incoming.into(),
        "combo" => counters.combo.into(),
        "back_to_back" => (counters.b2b_chain > 0).into(),
        "back_to_back_chain" => counters.b2b_chain.into(),
        "hold" => hold.map_or(7, |piece| piece as i32),
        "pieces_to_t" => i32::from(hold != Some(Piece::T)) * to_t as i32,
        _ => cells.primitive(name, rules.height as i32).expect(name),
    }]
}

/// A list of pieces as a primitive gives it: its length, and then the pieces, padded with zeros.
fn counted(pieces: &[Piece], room: usize) -> Vec<i32> {
    let mut columns = vec![pieces.len() as i32];
    columns.extend(pieces.iter().map(|&piece| piece as i32));
    columns.resize(room + 1, 0);
    columns
}

/// A step primitive of one placement, by the rules that live play follows.
fn of_step(
    name: &str,
    rules: &TetrisRules,
    mut position: WellState,
    queue: &[Piece],
    placement: Placement,
) -> Vec<f64> {
    let before = position.board;
    let well = Well { state: position, queue: queue.to_vec(), ..Well::new(Arc::new(rules.clone())) };
    let at = placement.location;
    let cells = placement.location.cells();
    let effect = position.lock(rules, queue, placement);
    let cleared = effect.cleared_rows;
    let lines = cleared.count_ones();
    let rows = cells.map(|(_, y)| y as u32);
    vec![f64::from(match name {
        "landing_height" => return vec![f64::from(rows.iter().min().unwrap() + rows.iter().max().unwrap()) / 2.0],
        "cells" => return cells.iter().flat_map(|&(x, y)| [x.into(), y.into()]).collect(),
        "lines" => lines,
        "eroded_cells" => lines * rows.iter().map(|y| cleared >> y & 1).sum::<u32>(),
        "attack" => effect.attack,
        "cancelled" => effect.cancelled,
        "garbage" => effect.garbage,
        "perfect_clear" => (position.board == Board::default()).into(),
        "spin" => placement.spin as u32,
        "wasted_t" => (at.piece == Piece::T && !(placement.spin == Spin::Full && lines > 0)).into(),
        "held" => placement.held.into(),
        "tucked" => cells.iter().any(|&(x, y)| (y as u32..CEILING).any(|y| before.filled(x as usize, y))).into(),
        "inputs" => u32::from(at.x.abs_diff(4) + at.rotation.min(4 - at.rotation)),
        "frames" if rules.is_timed() => well.timing(placement).unwrap().next_piece,
        "frames" => 0,
        "piece" => at.piece as u32,
        _ => panic!("`{name}` has no reference"),
    })]
}

fn check_batch(rules: &plotwright_core::Rules, position: WellState, queue: &[Piece]) {
    let fields = fields(rules);
    let mut trees = Vec::from_iter(levels().iter().map(|&l| tree(rules, l, position, queue)));
    let placements: Vec<Placement> = trees[0].expand(ROOT).unwrap().moves().iter().map(|&mv| mv.into()).collect();
    let predicted: Vec<_> = placements.iter().map(|&placement| position.predict(&fields, queue, placement)).collect();
    let after: Vec<WellState> = predicted.iter().map(|predicted| predicted.state).collect();
    let lost: Vec<usize> = (0..predicted.len()).filter(|&lane| predicted[lane].is_lost).collect();
    let batches: Vec<_> = trees.iter_mut().map(|tree| tree.expand(ROOT).unwrap()).collect();
    for batch in &batches {
        assert_eq!((batch.moves(), batch.lost()), (batches[0].moves(), &lost[..]));
        for (lane, after) in after.iter().enumerate() {
            assert_eq!(batch.grid(lane).unwrap(), drawing::grid(&after.board, fields.height));
            let cell = |name: &str, a, b| {
                batch.cell(TABLE.iter().position(|entry| entry.primitive.name == name)?, Moment::After, lane, a, b)
            };
            assert_eq!(cell("filled", 3, 2), Some(after.board.filled(3, 2).into()));
            assert_eq!(cell("filled", 3, 1000), Some(0));
            assert_eq!(cell("row", 2, 0), Some((0..WIDTH).map(|x| i64::from(after.board.filled(x, 2)) << x).sum()));
        }
    }
    if placements.is_empty() {
        return;
    }
    let cells_before = Cells::new(&position.board);
    let cells = Vec::from_iter(after.iter().map(|p| Cells::new(&p.board)));
    for entry in TABLE {
        let name = &*entry.primitive.name;
        let of_board =
            |(position, cells)| of_position(name, &fields, position, cells, queue).into_iter().map(f64::from);
        let expected: Vec<(Moment, Vec<Vec<f64>>)> = match entry.primitive.kind {
            PrimitiveKind::Board => vec![
                (Moment::Before, vec![of_board((&position, &cells_before)).collect(); after.len()]),
                (Moment::After, after.iter().zip(&cells).map(|pair| of_board(pair).collect()).collect()),
            ],
            PrimitiveKind::Step => {
                vec![(Moment::After, placements.iter().map(|&p| of_step(name, &fields, position, queue, p)).collect())]
            }
        };
        for (batch, (moment, expected)) in batches.iter().flat_map(|batch| expected.iter().map(move |e| (batch, e))) {
            assert_eq!(&read(rules, *batch, name, *moment), expected, "{name} {moment:?}");
        }
    }
    for batch in &batches {
        check_weighing(rules, *batch);
    }
}

/// The weights are chosen so that any other order of addition would round differently.
fn check_weighing(rules: &plotwright_core::Rules, batch: &dyn plotwright_core::MoveBatch) {
    let mut expected = vec![0.0; batch.moves().len()];
    let mut out = vec![f64::NAN; batch.stride()];
    let mut terms = Vec::new();
    for (primitive, entry) in TABLE.iter().enumerate() {
        let term = plotwright_core::Weighted { primitive, weight: (primitive as f64).sin() };
        if batch.weigh(&[term], &mut out) {
            terms.push(term);
            for (sum, values) in expected.iter_mut().zip(read(rules, batch, &entry.primitive.name, Moment::After)) {
                *sum += term.weight * values[0];
            }
        }
    }
    assert!(terms.len() > 30 && batch.weigh(&terms, &mut out));
    assert_eq!(out[..expected.len()], expected);
}

proptest! {
    #![proptest_config(plotwright_testing::seeded(100))]

    #[test]
    fn drops_match_the_reference_at_every_level(board in any_board(24), piece in any_piece()) {
        let rules = rules(&format!("classic height={}", board.max_height().max(4)));
        check_batch(&rules, WellState { board, ..WellState::default() }, &[piece]);
    }

    #[test]
    fn versus_moves_match_the_reference_at_every_level(
        name in prop::sample::select(VERSUS),
        board in any_board(23),
        queue in prop::collection::vec(any_piece(), 1..5),
        hold in prop::option::of(any_piece()),
        (combo, b2b_chain, bank, incoming) in (0..4u16, 0..7u16, 0..3u16, -12..12i16),
    ) {
        let counters = Counters { combo, b2b_chain, bank, incoming: incoming.max(0) as u16, ..Counters::default() };
        let garbage_rows = board.max_height() as u8 / 2;
        check_batch(&rules(name), WellState { board, hold, counters, garbage_rows, ..WellState::default() }, &queue);
    }

    #[test]
    fn a_stack_may_reach_the_ceiling(board in any_board(CEILING)) {
        let rules = rules("guideline");
        let position = WellState { board, ..WellState::default() };
        let parent = Parent::new(position, Queue::of(&[]), Bag::default(), PieceState::FRESH);
        let cells = Cells::new(&board);
        for level in levels() {
            let still = Batch::still(fields(&rules), level, parent);
            for name in TABLE.iter().map(|entry| &*entry.primitive.name) {
                if let Some(expected) = cells.primitive(name, 20) {
                    assert_eq!(read(&rules, &still, name, Moment::After), [[f64::from(expected)]], "{name}");
                }
            }
        }
    }
}

/// These shapes get their own test, because random stacks seldom contain them.
#[test]
fn spin_slots_promise_what_a_t_then_clears() {
    let rules = rules("guideline");
    for (rows, name, lines) in [
        ("##........ #...###### ##.#######", "t_slot_lines", 2.0),
        ("##........ #...###### ##.######.", "t_slot_lines", 1.0),
        ("###....... ##........ ##.####### ##..###### ##.#######", "t_twist_lines", 3.0),
        (".......### ........## #######.## .#####..## #######.##", "t_twist_lines", 2.0),
    ] {
        let position = WellState { board: board(rows), ..WellState::default() };
        check_batch(&rules, position, &[Piece::T]);
        let mut tree = tree(&rules, Level::new(), position, &[Piece::T]);
        let batch = tree.expand(ROOT).unwrap();
        let [cleared, spins] = ["lines", "spin"].map(|name| read(&rules, batch, name, Moment::After).concat());
        assert_eq!(read(&rules, batch, name, Moment::Before)[0], [lines]);
        assert!(cleared.into_iter().zip(spins).any(|pair| pair == (lines, 2.0)), "{rows}");
    }
}

#[test]
fn separated_rows_clear_together_and_solid_rows_never_do() {
    let rules = rules("guideline");
    let split = board("#########. ####.####. #########. #########.");
    check_batch(&rules, WellState { board: split, ..WellState::default() }, &[Piece::I]);
    let under_fire = Counters { incoming: 13, ..Counters::default() };
    for name in ["ppt show_incoming=true", "tetrio"] {
        for board in [split, board("#########. #########. #########. #########.")] {
            let position = WellState { board, garbage_rows: 2, counters: under_fire, ..WellState::default() };
            check_batch(&plotwright_testing::rules(name), position, &[Piece::I]);
        }
    }
    let mut raised = board("#########. #########. #########. #########.");
    check_batch(&rules, WellState { board: raised, ..WellState::default() }, &[Piece::I]);
    raised.raise(2);
    check_batch(&rules, WellState { board: raised, solid: 2, ..WellState::default() }, &[Piece::I]);
}

#[test]
fn a_batch_of_several_positions_has_the_lanes_of_each() {
    let stacks = ["#########. #########. ##.######.", "", &"####..#### ".repeat(17)];
    for (name, rows) in ["classic", "guideline", "tetrio"].into_iter().flat_map(|name| stacks.map(|rows| (name, rows)))
    {
        let rules = rules(name);
        let counters = Counters { incoming: if name == "classic" { 0 } else { 3 }, ..Counters::default() };
        let position = WellState { board: board(rows.trim()), counters, ..WellState::default() };
        let lanes_of = |batch: &dyn plotwright_core::MoveBatch| {
            let mut lanes = Vec::from_iter(batch.moves().iter().map(|&mv| (mv, false, Vec::new())));
            batch.lost().iter().for_each(|&lane| lanes[lane].1 = true);
            for primitive in &rules.info().primitives {
                for moment in [Moment::Before, Moment::After] {
                    if !lanes.is_empty() && primitive.value_type.columns() > 0 {
                        let values = read(&rules, batch, &primitive.name, moment);
                        lanes.iter_mut().zip(values).for_each(|(lane, values)| lane.2.extend(values));
                    }
                }
            }
            lanes
        };
        for level in plotwright_testing::levels() {
            let mut tree = tree(&rules, level, position, &[Piece::I, Piece::T, Piece::S]);
            let moves = tree.expand(ROOT).unwrap().moves().to_vec();
            let nodes = Vec::from_iter(moves.iter().step_by(3).take(9).map(|&mv| tree.child(ROOT, mv).unwrap()));
            let each = Vec::from_iter(nodes.iter().map(|&node| lanes_of(tree.expand(node).unwrap())));
            let mut ends = Vec::new();
            assert!(lanes_of(tree.expand_each(&nodes, &mut ends).unwrap()) == each.concat(), "{name} at {level:?}");
            assert_eq!(ends, Vec::from_iter((1..=each.len()).map(|count| each[..count].concat().len())));
        }
    }
}
