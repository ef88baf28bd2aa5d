//! Tetris against known answers, and against plain references that work a cell at a time.

mod battle;
mod guideline;
mod known_answers;
mod movegen;
mod notation;
mod other_referees;
mod pictures;
mod primitives;
mod reference;
mod routes;
mod timed;

use std::any::Any;
use std::sync::Arc;

use fearless_simd::Level;
use plotwright_core::text::Source;
use plotwright_games::tetris::evaluation::parent::PieceState;
use plotwright_games::tetris::evaluation::tree::PlacementTree;
use plotwright_games::tetris::notation::diagram::Diagram;
use plotwright_games::tetris::notation::drawing;
use plotwright_games::tetris::notation::text::parse_queue;
use plotwright_games::tetris::rule_set::Tetris;
use plotwright_games::tetris::rules::{
    Bag, Board, CEILING, Clear, Colours, Counters, Location, Piece, Placement, Spin, TetrisRules, WIDTH, Well,
    WellState, board_of, rows_below,
};
use plotwright_testing::levels;
use proptest::prelude::*;

fn fields(rules: &plotwright_core::Rules) -> Arc<TetrisRules> {
    (&*rules.set as &dyn Any).downcast_ref::<Tetris>().unwrap().rules.clone()
}

/// Parses a board whose rows are separated by spaces, top row first.
fn colours(rows: &str) -> Colours {
    Diagram::read(&Source::new("board", &rows.replace(' ', "\n")), CEILING).unwrap().colours
}

fn board(rows: &str) -> Board {
    board_of(&colours(rows))
}

fn queue(letters: &str) -> Vec<Piece> {
    parse_queue(letters).unwrap()
}

fn tree(rules: &plotwright_core::Rules, level: Level, position: WellState, queue: &[Piece]) -> PlacementTree {
    let mut tree = PlacementTree::new(fields(rules), level);
    tree.reset(position, queue, Bag::default(), PieceState::FRESH);
    tree
}

fn any_piece() -> impl Strategy<Value = Piece> {
    prop::sample::select(&Piece::ALL[..])
}

/// Stacks up to `rows` high with no full row: solid, riddled with holes, or nearly empty.
fn any_board(rows: u32) -> impl Strategy<Value = Board> {
    let column = (0..=5u32, any::<[u32; 3]>());
    (0..=rows, 0..5usize, prop::array::uniform10(column), 0..WIDTH).prop_map(|(top, density, columns, gap)| {
        let mut board =
            Board(columns.map(|(dip, [a, b, c])| {
                rows_below(top.saturating_sub(dip)) & [!0, a | b | c, a | b, a, a & b][density]
            }));
        board.0[gap] &= !board.0.iter().fold(!0, |full, column| full & column);
        board
    })
}
