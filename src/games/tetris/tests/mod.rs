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

use crate::testing::levels;
use proptest::prelude::*;

use super::evaluation::batch::PieceState;
use super::evaluation::tree::PlacementTree;
use super::notation::diagram::Diagram;
use super::notation::drawing;
use super::notation::text::parse_queue;
use super::rules::bag::Bag;
use super::rules::board::{Board, rows_below};
use super::rules::colours::board_of;
use super::rules::state::WellState;
use super::rules::tally::{Clear, Tally};
use super::{CEILING, Colours, Location, Piece, Placement, Spin, Tetris, TetrisRules, WIDTH, Well};
use crate::text::Source;

fn fields(rules: &crate::Rules) -> Arc<TetrisRules> {
    (&*rules.set as &dyn Any).downcast_ref::<Tetris>().unwrap().0.clone()
}

/// Rows between spaces, top row first.
fn colours(rows: &str) -> Colours {
    Diagram::read(&Source::new("board", &rows.replace(' ', "\n")), CEILING).unwrap().colours
}

fn board(rows: &str) -> Board {
    board_of(&colours(rows))
}

fn queue(letters: &str) -> Vec<Piece> {
    parse_queue(letters).unwrap()
}

fn tree(rules: &crate::Rules, level: Level, position: WellState, queue: &[Piece]) -> PlacementTree {
    let mut tree = PlacementTree::new(fields(rules), level);
    tree.reset(position, queue, Bag::default(), PieceState::FRESH);
    tree
}

fn any_piece() -> impl Strategy<Value = Piece> {
    prop::sample::select(&Piece::ALL[..])
}

/// Stacks up to `rows` high with no full row: solid, riddled with holes, or mere scaffolding.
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
